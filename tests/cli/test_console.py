import io
import sys
from pathlib import Path

import pytest

from karyodesk.resources import VERSION
from tests.cli.blobs import save_field


def test_redirected_output_keeps_every_name_under_a_windows_code_page(karyodesk, monkeypatch):
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
    save_field(Path("王芳×2.png"), [0, 1])
    assert karyodesk("analyze 王芳×2.png --coco 结果.json --jobs 1").status == 0
    assert "王芳×2.png: 2 chromosomes" in sys.stdout.buffer.getvalue().decode()
    assert "Wrote 结果.json" in sys.stderr.buffer.getvalue().decode()


def test_the_version_is_printed(karyodesk, capsys):
    with pytest.raises(SystemExit, match="0"):
        karyodesk("--version")
    assert capsys.readouterr().out == f"Karyodesk {VERSION}\n"
