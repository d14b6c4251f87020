"""What `analyze` has written."""

import json
import time
from pathlib import Path

from karyodesk.editor.editor import Editor


def cells(case="case.karyo"):
    with Editor.open(Path(case), read_only=True) as editor:
        return editor.case.cells


def names(folder):
    return sorted(path.name for path in Path(folder).glob("[!.]*"))


def listed(coco="out.json"):
    return [image["file_name"] for image in json.loads(Path(coco).read_text())["images"]]


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
