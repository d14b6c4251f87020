import errno
import os
import signal
import sys

import pytest
from hypothesis import settings

from karyodesk.editor.editor import Editor
from karyodesk.storage import atomic
from tests import standin

os.environ.setdefault("OMP_NUM_THREADS", "1")
if sys.platform == "linux" and not os.getenv("DISPLAY"):  # or Qt aborts the whole run
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run tests/endurance at its full length")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Windows would take the keyboard from each other, so one process has them all.

    Other files stay together too, and share their fixtures.
    """
    items.sort(key=lambda item: "themed" not in item.fixturenames)  # the longest group starts first
    for item in items:
        windowed = {"themed", "viewer"} & set(item.fixturenames)
        item.add_marker(pytest.mark.xdist_group("window" if windowed else item.path.stem))


@pytest.fixture
def notes(tmp_path, monkeypatch):
    """Where a test and the stand-in engine's process leave each other word."""
    folder = tmp_path / "notes"
    folder.mkdir()
    monkeypatch.setenv(standin.NOTES, str(folder))
    return folder


@pytest.fixture
def editor(tmp_path):
    """A case with the drawn spread as its one cell, analysed."""
    with Editor.create(tmp_path / "case.karyo") as editor:
        [cell] = editor.add_images([("spread.png", standin.png())])
        editor.take_proposal(cell, standin.Metaphase(standin.pixels()).propose())
        yield editor


@pytest.fixture
def hold(monkeypatch):
    """Opens a file for reading. Windows then refuses to replace it, and other systems are made to."""
    readers, replace = {}, os.replace

    def refusing(source, target):
        if (reader := readers.get(os.path.realpath(target))) and not reader.closed:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    if sys.platform != "win32":
        monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(atomic, "HELD_PAUSES", (0, 0))
    return lambda path: readers.setdefault(os.path.realpath(path), path.open("rb"))
