"""The sentences here are those that formats 1 and 2 stored."""

import json
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace

import pytest

from karyodesk.editor import review
from karyodesk.editor.editor import Editor
from karyodesk.model.case import USUAL
from karyodesk.model.doubts import OddCount
from karyodesk.model.notice import Notice
from karyodesk.model.proposal import CellProposal
from karyodesk.model.wording import cells as wording
from karyodesk.storage import case_file_cells, case_file_reports, old_sentences
from karyodesk.storage.journal import Journal, Result
from tests import signers
from tests.editor.test_review import NORMAL, cell_of, without
from tests.formats.reading import unpack

UNFAMILIAR = "This image is unlike those that the engine learned from. Check every chromosome."


def as_stored(cell, **old):
    text, shapes = case_file_cells.encode(cell)
    return case_file_cells.decode(
        json.dumps(json.loads(text) | old), lambda digests: {each: shapes[each].encode() for each in digests}
    )


@pytest.mark.parametrize(
    ("sentence", "notice"),
    [
        ("", None),
        ("no metaphase found", Notice("no_metaphase")),
        ("no metaphase found by the classical methods (Otsu)", Notice("no_metaphase_by_method", ("Otsu",))),
        ("Outlined by the classical methods (Level set).", Notice("classical", ("Level set",))),
        (UNFAMILIAR, Notice("unfamiliar")),
        (
            "The colours are hard to tell apart. Check the kit and the dyes, and then every chromosome.",
            Notice("unclear_colours"),
        ),
        (
            "By the {Own} (2) table, many classes have the wrong size. Unless the cell is incomplete or much "
            "changed, this is another kit, or the dyes are mixed up.",
            Notice("wrong_kit", ("{Own} (2)",)),
        ),
        ("Some {other} warning.", Notice("verbatim", ("Some {other} warning.",))),
    ],
)
def test_a_notice_becomes_its_record(sentence, notice):
    cell = replace(cell_of(["1"]), notice=notice)
    assert as_stored(cell, notice=sentence) == as_stored(cell) == cell


@pytest.mark.parametrize(
    ("labels", "sentences"),
    [
        (without("17"), ["no 17"]),
        ([*without("17", "Y"), "17"], ["only one 17", "one X and no Y"]),
        ([*NORMAL, "21", *["8"] * 5], ["7 copies of 8", "three copies of 21"]),
        ([*without("5") * 2, "5", "5", "5"], ["only three 5s"]),
    ],
)
def test_an_accepted_odd_count_is_not_put_again(labels, sentences):
    cell = review.accept_rest(cell_of(labels))
    assert review.queue(as_stored(cell, noted=[])) != ()
    assert as_stored(cell, noted=sentences) == cell and review.queue(cell) == ()


def test_markers_and_numbers_by_size():
    assert old_sentences.odd_count("a marker") == OddCount("markers", (("mar", 1),))
    assert old_sentences.odd_count("two markers") == OddCount("markers", (("mar", 2),))
    sentence = "40 chromosomes in 3 cells; 39 chromosomes in 1 cell"
    assert old_sentences.chromosome_numbers(sentence) == [(40, 3), (39, 1)]


def test_rewording_reopens_nothing(monkeypatch):
    cell = as_stored(review.accept_rest(cell_of(without("17"))))
    monkeypatch.setattr(wording, "_NUMBERS", ("kein",))
    assert ([*map(wording.in_words, cell.noted)], review.queue(cell)) == (["kein 17"], ())


@pytest.mark.parametrize("version", [1, 2])
def test_signed_revisions_stay_byte_for_byte(version, tmp_path):
    def stored():
        with closing(sqlite3.connect(path)) as db:
            return db.execute("SELECT json, pdf FROM report").fetchall()

    path = unpack(version, tmp_path) / "case.karyo"
    before = stored()
    assert any('"notice":"<b>two' in text for text, _ in before)
    with Editor.open(path) as editor:
        signers.amend(editor)
        editor.edit_cells([cell.id for cell in editor.case.cells], "Accept all", review.accept_rest)
    with Editor.open(path) as editor:
        assert {each.state for each in editor.signatures.verified} == {"no digital signature"}
        for report in editor.signatures.reports:
            assert case_file_reports.decode(case_file_reports.encode(report)) == report
    assert stored() == before


def test_a_result_that_an_earlier_batch_left_is_read(tmp_path):
    proposal = {"stain": "G", "dark_field": False, "width": 9.0, "chromosomes": [], "notice": UNFAMILIAR}
    for old, answer in (
        ("no metaphase found", Notice("no_metaphase")),
        (proposal, CellProposal("G", False, 9.0, (), notice=Notice("unfamiliar"))),
    ):
        result = Result("options", USUAL, None, answer, "")
        with closing(Journal(tmp_path / "journal")) as journal:
            journal.keep("digest", result)
            assert journal.result("digest", "options") == result
            text = json.dumps(
                [{"options": "options", "method": {}, "stain": None, "answer": old, "model": ""}]
            )
            with closing(sqlite3.connect(journal.path)) as db, db:
                db.execute("UPDATE result SET result = ?", [zlib.compress(text.encode())])
            assert journal.result("digest", "options") == result
