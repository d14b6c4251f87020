from types import SimpleNamespace

import pytest

from karyodesk.cli import main
from karyodesk.editor.shelf import Shelf
from karyodesk.engine import order, pool, worker


@pytest.fixture
def processes():
    """A test that asks for this has its engine in real processes, which take a second to start."""


@pytest.fixture
def karyodesk(qapp, tmp_path, monkeypatch, capsys, request):
    """Runs a command line in an empty folder, on the blob engine."""
    if "processes" not in request.fixturenames:
        monkeypatch.setattr(pool._Engine, "ask", lambda self, pixels: order.propose(self._order, pixels))
    monkeypatch.setattr(worker, "ANALYZER", "tests.cli.blobs:Analyzer")
    monkeypatch.setattr(Shelf, "of_user", lambda: Shelf(tmp_path / "settings"))
    monkeypatch.chdir(tmp_path)

    def run(line):
        status = main(line.split())
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, lines=out.splitlines(), errors=err)

    return run
