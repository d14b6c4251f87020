"""Files of every released format open whole. The zips were written by the program of their day."""

import json

import pytest

from karyodesk.analysis import lab_profile
from karyodesk.analysis.taught import TaughtAnalyzer
from karyodesk.editor.editor import Editor
from karyodesk.model.doubts import OddCount
from karyodesk.model.notice import Notice
from karyodesk.model.wording.cells import chromosome_numbers, in_words
from karyodesk.storage import case_format
from tests import signers
from tests.formats.reading import KEPT, plain, read, unpack

RENAMED = {"profile": "study_type", "profiles": "study_types"}
REWORDED = [("profile", "study type")]  # in the history
# Formats 1 and 2 held these as sentences.
AS_SENTENCE = {
    "notice": lambda found: in_words(found and Notice(**found)),
    "noted": lambda found: in_words(OddCount(**found)),
    "numbers": chromosome_numbers,
}


def losses(expected, found, place=""):
    """Fields may be added, but none may be dropped or altered."""
    if isinstance(expected, str) and not isinstance(found, str):
        found = AS_SENTENCE.get(place.rpartition(".")[2].partition("[")[0], repr)(found)
    if isinstance(expected, dict) and isinstance(found, dict):
        for key, value in expected.items():
            if place.endswith(".findings") and key not in found and not value:
                continue  # another assay's
            yield from losses(value, found.get(key, found.get(RENAMED.get(key), "dropped")), f"{place}.{key}")
    elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        for index, pair in enumerate(zip(expected, found, strict=True)):
            yield from losses(*pair, f"{place}[{index}]")
    elif expected != found and (expected, found) not in REWORDED:
        yield f"{place}: {expected!s:.60} has become {found!s:.60}"


@pytest.mark.parametrize("version", range(1, case_format.FORMAT + 1))
def test_the_files_of_each_format_open_whole(version, tmp_path):
    assert (KEPT / f"{version}.zip").exists(), "A new format needs its files: python -m tests.formats.make"
    unpack(version, tmp_path)
    assert int.from_bytes((tmp_path / "case.karyo").read_bytes()[60:64]) == version
    found = read(tmp_path)
    assert list(losses(json.loads((tmp_path / "expected.json").read_bytes()), plain(found)))[:10] == []
    TaughtAnalyzer(found["profile"][1], 1)  # raises unless the classifiers still read as they did


@pytest.mark.parametrize("version", range(1, case_format.FORMAT))
def test_the_first_change_raises_the_format_so_that_earlier_programs_refuse_the_case(version, tmp_path):
    path = unpack(version, tmp_path) / "case.karyo"
    before = path.read_bytes()
    with Editor.open(path) as editor:
        assert path.read_bytes() == before
        signers.amend(editor)
    assert int.from_bytes(path.read_bytes()[60:64]) == case_format.FORMAT


def test_a_tick_from_before_the_arms_were_told_apart_holds_for_both(tmp_path):
    with Editor.open(unpack(2, tmp_path) / "case.karyo") as editor:
        assert {pair.arms for cell in editor.case.cells for pair in cell.cleared} == {("p", "q")}


def test_the_newest_files_hold_a_profile_of_the_present_format(tmp_path):
    start = (unpack(case_format.FORMAT, tmp_path) / "lab.karyolab").read_bytes()[:8192]
    assert f'"format":"{lab_profile.FORMATS[-1]}"'.encode() in start
