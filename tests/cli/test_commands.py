import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from karyodesk.editor.editor import Editor
from karyodesk.resources import RESOURCES
from tests import printed
from tests.cli.blobs import save_field


def test_a_bare_case_gives_a_draft_with_its_karyograms_and_is_left_alone(karyodesk):
    for name, classes in ("1.png", [0, 1]), ("2.png", []), ("3.png", [2]), ("4.png", [1]):
        save_field(Path("slide", name), classes)
    karyodesk("analyze slide --case case.karyo")
    with Editor.open(Path("case.karyo")) as editor:
        editor.edit(4, "Exclude cell", lambda cell: replace(cell, excluded=True))
    before = Path("case.karyo").read_bytes()
    result = karyodesk("report case.karyo --out report.pdf")
    assert (result.status, result.lines) == (
        0,
        ["Wrote report.pdf (DRAFT, 2 karyograms, 2 with unreviewed proposals)"],
    )
    assert "2.png: left out (no metaphase found)" in result.errors
    assert "4.png: left out (excluded)" in result.errors
    pages = printed.pages(Path("report.pdf").read_bytes())
    assert all("DRAFT" in page for page in pages) and "No result yet" in pages[0]
    assert re.findall(r"Karyogram of (\S+) +Unreviewed proposals", "".join(pages)) == ["1.png", "3.png"]
    assert karyodesk("export case.karyo --anonymous a.karyo --csv a.csv --fhir a.json").status == 0
    assert json.loads(Path("a.json").read_bytes())["status"] == "partial"
    assert len(Path("a.csv").read_bytes().splitlines()) == 5
    assert karyodesk("report a.karyo --out a.pdf").lines[0].endswith("2 with unreviewed proposals)")
    assert Path("case.karyo").read_bytes() == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("report gone.karyo --out a.pdf", "no such file"),
        ("report empty.png --out a.pdf", "not a Karyodesk case"),
        ("report case.karyo --out a.png", "must end in .pdf"),
        ("report case.karyo --out case.karyo", "names a case"),
        ("report case.karyo --out a.pdf", "no karyogram"),
        ("report case.karyo --out a.pdf --revision 1", "has 0 signed revisions"),
        ("export case.karyo", "say what to export"),
        ("export case.karyo --anonymous case.karyo", "never replaces"),
        ("benchmark accuracy .", "no labelled set"),
        ("anaylze empty.png", "neither a file nor a command"),
    ],
)
def test_mistakes_get_a_plain_message(karyodesk, line, cause):
    save_field(Path("empty.png"), [])
    karyodesk("analyze empty.png --case case.karyo")
    result = karyodesk(line)
    assert result.status == 1
    assert cause in result.errors
    assert not Path("a.pdf").exists()


@pytest.mark.parametrize(
    ("line", "works"),
    [
        ("analyze 1.png --coco kept.json", True),
        ("report case.karyo --out kept.pdf", True),
        ("export case.karyo --csv kept.csv", True),
        ("export case.karyo --fhir kept.json", True),
        ("chromatin gone.png --csv kept.csv", False),
        ("chromatin gone.png --csv new.csv --slides kept.csv", False),
        ("chromatin gone.png --csv new.csv --labels gone.csv --roc kept.pdf", False),
        ("benchmark accuracy . --json kept.json", False),
    ],
)
def test_a_file_is_replaced_only_on_request(karyodesk, line, works):
    save_field(Path("1.png"), [0])
    karyodesk("analyze 1.png --case case.karyo")
    (kept := Path(line.split()[-1])).write_bytes(b"a colleague's")
    result = karyodesk(line)
    assert (result.status, "add --replace" in result.errors, kept.read_bytes()) == (1, True, b"a colleague's")
    assert "already exists" not in karyodesk(f"{line} --replace").errors
    assert (kept.read_bytes() != b"a colleague's") == works


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_editor_says_that_it_needs_a_display(karyodesk, monkeypatch):
    for name in "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM":
        monkeypatch.delenv(name, raising=False)
    assert "needs a display" in karyodesk("").errors


def test_the_accuracy_benchmark_names_its_figures_by_set(karyodesk):
    save_field(Path("data/bars/dev/1.png"), [0, 1])
    labels = [{"image_id": 1, "category_id": 1, "bbox": [left, 10, 6, 30]} for left in (6, 18)]
    split = {
        "info": {"match": "box", "iou": 0.6, "box_margin": [0, 0, 0, 0]},
        "images": [{"id": 1, "file_name": "dev/1.png", "finding": "other"}],
        "annotations": labels,
    }
    Path("data/bars/dev.json.gz").write_bytes(gzip.compress(json.dumps(split).encode()))
    assert karyodesk("benchmark accuracy data --json figures.json").status == 0
    figures = json.loads(Path("figures.json").read_text())
    assert (figures["bars_found"], figures["bars_right"], figures["bars_corrections"]) == (100, 50, 1)


def test_the_real_engine_with_no_display_on_an_ascii_console(tmp_path):
    shutil.copy(min((RESOURCES / "sample").glob("*.png")), tmp_path / "细胞.png")
    hidden = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    environment = {k: v for k, v in os.environ.items() if k not in hidden} | {"PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "karyodesk", "analyze", "细胞.png", "--karyograms", "out"]
    result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("[1/1] \\u7ec6\\u80de.png: 4")
    assert (tmp_path / "out" / "细胞-karyogram.pdf").read_bytes().startswith(b"%PDF")
