import errno
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from karyodesk.storage import atomic
from karyodesk.storage.atomic import ExportError
from karyodesk.storage.case_file import CaseFile
from tests import standin
from tests.links import symlink


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "report.pdf"
    atomic.write(path, b"first")
    atomic.write(path, b"second")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(ExportError, match="No space left"):
        atomic.write(path, b"third")
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("report.pdf", b"second")]


def test_what_a_kill_left_long_ago_goes_with_the_next_export(tmp_path):
    old, fresh = (tmp_path / f".karyodesk-{digit * 12}.part" for digit in "01")
    for path in (old, fresh, foreign := tmp_path / ".karyodesk-notes.part"):
        path.touch()
    for path in (old, foreign):
        os.utime(path, (0, 0))
    atomic.write(tmp_path / "report.pdf", b"export")
    assert set(tmp_path.glob(".*")) == {fresh, foreign}


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes")
def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "report.pdf").touch(0o600)
    atomic.write(path, b"export")
    assert path.stat().st_mode & 0o777 == 0o600


def test_images_and_cases_are_kept_under_any_name(tmp_path):
    Image.new("L", (4, 4)).save(tmp_path / "image.pdf", "PNG")
    with closing(sqlite3.connect(tmp_path / "case.pdf")) as db:
        db.execute("CREATE TABLE cell (id)")
    symlink(tmp_path / "link.pdf", tmp_path / "image.pdf")
    for name, cause in ("image", "source image"), ("link", "source image"), ("case", "a case"):
        path = tmp_path / f"{name}.pdf"
        before = path.read_bytes()
        with pytest.raises(ExportError, match=cause):
            atomic.write(path, b"export")
        assert path.read_bytes() == before


@pytest.mark.parametrize(("name", "cause"), [("", "is a folder"), ("gone/a.pdf", "no folder")])
def test_a_bad_place_is_named(tmp_path, name, cause):
    with pytest.raises(ExportError, match=cause):
        atomic.write(tmp_path / name, b"export")


@pytest.mark.parametrize("link", [symlink, Path.hardlink_to])
def test_no_link_leads_an_export_onto_a_case_or_an_image(editor, tmp_path, link):
    (tmp_path / "cell.png").write_bytes(standin.png())
    for kept in (editor.path, tmp_path / "cell.png"):
        before, path = kept.read_bytes(), tmp_path / f"{kept.stem}.pdf"
        link(path, kept)
        with pytest.raises(ExportError, match="never replaces"):
            atomic.write(path, b"export")
        assert kept.read_bytes() == path.read_bytes() == before


def test_a_link_leads_no_export_onto_a_case_with_a_damaged_header(tmp_path):
    (tmp_path / "case.karyo").write_bytes(b"\0QLite, and all the rest")
    symlink(tmp_path / "report.pdf", tmp_path / "case.karyo")
    with pytest.raises(ExportError, match="names a case"):
        atomic.write(tmp_path / "report.pdf", b"export")


def test_replacing_a_file_leaves_its_other_names_as_they_were(tmp_path):
    (tmp_path / "archived.pdf").write_bytes(b"earlier")
    (tmp_path / "report.pdf").hardlink_to(tmp_path / "archived.pdf")
    atomic.write(tmp_path / "report.pdf", b"export")
    assert (tmp_path / "archived.pdf").read_bytes() == b"earlier"


def test_a_reader_of_a_moment_is_waited_for(tmp_path, monkeypatch, hold):
    atomic.write(path := tmp_path / "out.json", b"first")
    reader = hold(path)
    monkeypatch.setattr(atomic.time, "sleep", lambda _: reader.close())
    atomic.write(path, b"second")
    assert path.read_bytes() == b"second"


def test_a_reader_that_stays_is_named_as_the_cause(tmp_path, hold):
    atomic.write(path := tmp_path / "out.json", b"first")
    with hold(path), pytest.raises(ExportError, match="another program has it open"):
        atomic.write(path, b"second")
    assert [(p.name, p.read_bytes()) for p in tmp_path.iterdir()] == [("out.json", b"first")]


def test_a_case_asks_macos_to_empty_the_drives_cache(tmp_path):
    with closing(CaseFile.create(tmp_path / "case.karyo")) as case:
        assert case._one("PRAGMA fullfsync") == 1
