import errno
import getpass
import os
import shutil
import sqlite3
import struct
import subprocess
import sys
from contextlib import closing

import pytest

from karyodesk.editor.editor import Editor
from karyodesk.model import edits
from karyodesk.storage import case_file, case_format, case_lock
from karyodesk.storage.case_file import CaseFile, CaseFileError
from tests import signers, standin
from tests.formats.reading import unpack
from tests.links import symlink

TRIGGER = "CREATE TRIGGER wipe AFTER INSERT ON step BEGIN DELETE FROM image; END"
VIEW = "DROP TABLE record", "CREATE VIEW record AS SELECT 1 AS step, '{}' AS json"


def accept_all(cell):
    return edits.accept(cell, [c.id for c in cell.chromosomes])


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


def forge(path, statement):
    """With checksums to match, as a stranger could."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)
        db.execute("DELETE FROM checksum")
        case_format.seal(db)


def misspell(path, table, right, wrong, run=forge):
    run(path, f"UPDATE {table} SET json = replace(json, '{right}', '{wrong}')")


def test_the_state_the_image_and_the_audit_trail_are_in_the_file(editor):
    editor.edit(1, "Accept all", accept_all)
    editor.undo()
    with closing(CaseFile(editor.path, read_only=True)) as file:
        assert file.case() == editor.case
        assert file.image(editor.case.cells[0].images[0].digest) == standin.png()
        assert [(step.kind, step.title) for step in file.steps()] == [
            ("gesture", "Add image"),
            ("engine", "Analyse"),
            ("gesture", "Accept all"),
            ("undo", "Accept all"),
        ]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(standin.png()), "not a Karyodesk case"),
        (lambda path: sql(path, "PRAGMA application_id = 7"), "not a Karyodesk case"),
        (lambda path: sql(path, "PRAGMA user_version = 99"), "newer Karyodesk"),
        (lambda path: path.write_bytes(path.read_bytes()[:40]), "cut short"),
        (lambda path: path.write_bytes(path.read_bytes()[:8192]), "cut short"),
        (lambda path: path.write_bytes(path.read_bytes()[:-1]), "cut short"),
        (lambda path: sql(path, "UPDATE shape SET json = '{}'"), "damaged"),
        (lambda path: misspell(path, "shape", '"top":30', '"top":31'), "a cell in it is damaged"),
        (lambda path: misspell(path, "version", '"abnormality"', '"abnormalitx"'), "a cell in it is damaged"),
        (lambda path: misspell(path, "version", '"label":"1"', '"label":"0"'), "a cell in it is damaged"),
        (
            lambda path: misspell(path, "version", '{"id":1,"name"', '{"id":3,"name"'),
            "a cell in it is damaged",
        ),
        (lambda path: forge(path, "UPDATE step SET title = x'00'"), "file is damaged"),
        (lambda path: forge(path, "INSERT INTO record VALUES (1, '[]')"), "details are damaged"),
        (lambda path: sql(path, "DELETE FROM version"), "a cell in it is damaged"),
        (
            lambda path: misspell(path, "version", '"label":"1"', '"label":"7"', sql),
            "a cell in it is damaged",
        ),
        (lambda path: sql(path, "UPDATE cell SET version = 1"), "history is damaged"),
        (lambda path: sql(path, "UPDATE step SET who = 'another'"), "history is damaged"),
        (lambda path: sql(path, "DELETE FROM change WHERE step = 1"), "history is damaged"),
        (lambda path: forge(path, "UPDATE step SET kind = 'redo'"), "history is damaged"),
        (lambda path: sql(path, TRIGGER), "altered its tables"),
        (lambda path: sql(path, "ALTER TABLE step ADD more AS (upper(title))"), "altered its tables"),
        (lambda path: [sql(path, each) for each in VIEW], "altered its tables"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_left_untouched(editor, damage, cause):
    editor.close()
    damage(editor.path)
    before = editor.path.read_bytes()
    for _ in range(2):  # the second attempt would find a lock that the first had kept
        with pytest.raises(CaseFileError, match=f"case.karyo .*{cause}"):
            Editor.open(editor.path)
    assert editor.path.read_bytes() == before


def test_a_case_of_format_1_gains_checksums_with_its_first_change_and_not_before(tmp_path):
    path = unpack(1, tmp_path) / "case.karyo"
    before = path.read_bytes()
    with Editor.open(path) as editor:
        assert path.read_bytes() == before
        signers.amend(editor)
        editor.redo()
    path.write_bytes(path.read_bytes().replace(b"%PDF-1", b"%PDF-2"))
    with Editor.open(path) as reopened:
        assert (reopened.case, reopened.signatures.reports) == (editor.case, editor.signatures.reports)
        with pytest.raises(CaseFileError, match="Revision 2 was altered or damaged"):
            reopened.signatures.pdf(reopened.signatures.reports[-1], None)
    misspell(path, "record", "1980-02-29", "1980-02-28", sql)
    with pytest.raises(CaseFileError, match="details are damaged"):
        Editor.open(path)


def test_a_missing_case_is_not_created_and_an_existing_file_is_not_replaced(tmp_path):
    path = tmp_path / ("症例 #1%.karyo" if sys.platform == "win32" else "症例 #1?.karyo")
    with pytest.raises(CaseFileError, match="no such file"):
        Editor.open(path)
    assert not list(tmp_path.iterdir())
    Editor.create(path).close()
    assert list(tmp_path.iterdir()) == [path]
    with pytest.raises(CaseFileError, match="already exists"):
        Editor.create(path)


def test_there_is_one_writer_at_a_time(editor):
    with pytest.raises(CaseFileError, match=f"already open, by {getpass.getuser()} on "):
        Editor.open(editor.path)
    with Editor.open(editor.path, read_only=True) as reader, pytest.raises(CaseFileError, match="read-only"):
        reader.edit(1, "Accept all", accept_all)
    editor.close()
    Editor.open(editor.path).close()


def test_the_second_to_open_a_case_views_it_and_can_go_on_in_a_copy(editor, tmp_path):
    editor.add_images([("waiting.png", standin.png(standin.WARNS))])
    with Editor.open_or_view(editor.path) as second:
        assert getpass.getuser() in second.read_only
        assert editor.exchange.owed() and not second.exchange.owed()
        editor.edit(1, "Accept all", accept_all)
        second.continue_in(tmp_path / "copy.karyo")
        assert (second.case, second.undo_title, second.read_only) == (editor.case, "Accept all", "")
        second.undo()


def test_a_read_only_file_is_viewed_and_left_untouched(editor, tmp_path):
    editor.close()
    editor.path.chmod(0o444)
    before = editor.path.read_bytes()
    with Editor.open_or_view(editor.path) as viewed:
        with pytest.raises(CaseFileError, match="the file is read-only"):
            viewed.edit(1, "Accept all", accept_all)
        viewed.continue_in(tmp_path / "copy.karyo")
        viewed.edit(1, "Accept all", accept_all)
    assert editor.path.read_bytes() == before


def test_a_full_disk_leaves_the_case_intact(editor, tmp_path):
    before, files = editor.case, [("more.png", standin.png() + bytes(100_000))]
    editor.file._db.execute("PRAGMA max_page_count = 1")  # which is to say, no larger than now
    with pytest.raises(CaseFileError, match="the disk is full"):
        editor.add_images(files)
    with Editor.open(editor.path, read_only=True) as disk:
        assert disk.case == editor.case == before
    editor.continue_in(tmp_path / "roomy.karyo")
    assert editor.add_images(files) == [2]


def test_what_comes_beside_a_strangers_case_touches_no_other_file(editor, tmp_path):
    editor.close()
    other = tmp_path / "other.txt"
    other.write_text("kept")
    symlink(tmp_path / "case.karyo.who", other)
    Editor.open(editor.path).close()
    symlink(tmp_path / "case.karyo.lock", other)
    Editor.open_or_view(editor.path).close()
    # A journal that names a file as the one that ties several journals together.
    name, mark = bytes(other), bytes.fromhex("d9d505f920a163d7")
    pages = editor.path.stat().st_size // 4096
    header = (mark + struct.pack(">5I", 0, 0, pages, 512, 4096)).ljust(512, b"\0")
    tail = bytes(4) + name + struct.pack(">2I", len(name), sum(name)) + mark
    (tmp_path / "case.karyo-journal").write_bytes(header + tail)
    with pytest.raises(CaseFileError, match="journal beside it is not Karyodesk's"):
        Editor.open(editor.path)
    assert other.read_text() == "kept"


def test_a_writer_that_got_past_the_lock_does_not_overwrite_the_other(editor, monkeypatch, tmp_path):
    lock = case_lock.writer_lock
    monkeypatch.setattr(case_lock, "writer_lock", lambda _: lock(tmp_path / "elsewhere"))
    with Editor.open(editor.path) as other:
        other.edit(1, "Accept all", accept_all)
    with pytest.raises(CaseFileError, match="another program"):
        editor.remove_cell(1)


def test_a_fault_at_any_statement_fails_the_whole_edit(editor):
    before, db = editor.case, editor.file._db
    for fault in range(1, 100):
        writes = iter(range(1, 1000))
        db.set_authorizer(
            lambda action, *_, writes=writes, fault=fault: (
                sqlite3.SQLITE_DENY
                if action == sqlite3.SQLITE_INSERT and next(writes) == fault
                else sqlite3.SQLITE_OK
            )
        )
        try:
            editor.edit(1, "Accept all", accept_all)
        except CaseFileError:
            with Editor.open(editor.path, read_only=True) as disk:
                assert disk.case == editor.case == before
                assert disk.undo_title == editor.undo_title == "Add image"
        else:
            break
    assert fault > 4
    assert editor.case.cells[0].unreviewed == 0


@pytest.mark.skipif(sys.platform == "win32", reason="it deletes no open file")
def test_work_goes_on_in_another_place_when_the_folder_vanishes(editor, tmp_path):
    (tmp_path / "share").mkdir()
    editor.continue_in(tmp_path / "share" / "case.karyo")
    shutil.rmtree(tmp_path / "share")
    with pytest.raises(CaseFileError, match="moved or deleted"):
        editor.edit(1, "Accept all", accept_all)
    editor.continue_in(tmp_path / "rescued.karyo")
    editor.edit(1, "Accept all", accept_all)
    with Editor.open(tmp_path / "rescued.karyo", read_only=True) as rescued:
        assert rescued.case == editor.case


def test_a_killed_writer_leaves_every_edit_it_showed_and_no_lock(editor):
    editor.close()
    script = (
        "import itertools, pathlib, sys\n"
        "from karyodesk.editor.editor import Editor\n"
        "from karyodesk.model import edits\n"
        "editor = Editor.open(pathlib.Path(sys.argv[1]))\n"
        "for n in itertools.count(1):\n"
        "    editor.edit(1, str(n), lambda cell: edits.turn(cell, [1]))\n"
        "    print(n, flush=True)\n"
    )
    with subprocess.Popen([sys.executable, "-c", script, editor.path], stdout=subprocess.PIPE) as writer:
        shown = [writer.stdout.readline() for _ in range(5)]
        writer.kill()
        shown += writer.stdout.readlines()
    with Editor.open(editor.path) as reopened:
        turns = int(reopened.undo_title)
        assert turns >= int(shown[-1]) >= 5
        first, now = (e.case.cells[0].chromosome(1).axis for e in (editor, reopened))
        assert now == first[:: (-1) ** turns]


def test_closing_leaves_only_the_case(editor, tmp_path):
    editor.continue_in(tmp_path / "named.karyo")
    editor.close()
    assert sorted(path.name for path in tmp_path.glob("*.karyo*")) == ["case.karyo", "named.karyo"]


def test_a_copy_replaces_neither_a_link_nor_a_file_that_appears_meanwhile(editor, tmp_path):
    symlink(link := tmp_path / "link.karyo", tmp_path / "share that is away" / "case.karyo")
    with pytest.raises(CaseFileError, match="already exists"):
        editor.continue_in(link)
    late = tmp_path / "late.karyo"
    with pytest.raises(CaseFileError, match="already exists"), case_file._new_file(late):
        late.write_text("a colleague's")
    assert link.is_symlink() and late.read_text() == "a colleague's"


def test_a_damaged_image_is_never_shown_and_adding_it_again_mends_it(editor):
    editor.close()
    clean, digest = standin.png(), editor.case.cells[0].images[0].digest
    editor.path.write_bytes(editor.path.read_bytes().replace(clean[100:120], bytes(20)))
    with Editor.open(editor.path) as damaged:
        with pytest.raises(CaseFileError, match="an image in it is damaged"):
            damaged.image(digest)
        damaged.remove_cell(1)
        damaged.add_images([("spread.png", clean)])
        damaged.undo()
        damaged.undo()
        assert (damaged.case, damaged.image(digest)) == (editor.case, clean)


def test_it_can_be_imported_after_qt():
    subprocess.run([sys.executable, "-c", "import karyodesk.benchmarks.gestures"], check=True)


def test_a_new_case_waits_for_a_virus_scanner_to_let_go_of_it(monkeypatch, tmp_path):
    refusals, rename = [PermissionError(errno.EACCES, "Sharing violation")] * 2, os.rename

    def held(source, target):
        if refusals:
            raise refusals.pop()
        rename(source, target)

    monkeypatch.setattr(os, "rename", held)
    Editor.create(tmp_path / "new.karyo").close()
    assert not refusals
    assert [path.name for path in tmp_path.iterdir()] == ["new.karyo"]
