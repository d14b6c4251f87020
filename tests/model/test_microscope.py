"""Cells without images, in the karyotype, the checks and the report."""

from dataclasses import replace

import pytest

from karyodesk.model import checks, microscope
from karyodesk.model.edits import EditError
from karyodesk.model.record import NEOPLASTIC, Counts
from karyodesk.model.report import compose
from karyodesk.model.result import matching_clone, result
from karyodesk.model.summary import counted_only
from karyodesk.model.wording import checks as check_words
from tests.cases import case_of, reviewed


def with_entries(case, *results, analysed=False):
    for text in results:
        entry = microscope.entered("1", f"K{len(case.record.microscope)}", text, analysed)
        case = replace(case, record=microscope.put(case, entry))
    return case


def kinds(case):
    return {check.kind for check in checks.of_case(case)}


def test_counted_cells_enter_the_karyotype_once_their_clone_is_confirmed():
    case = with_entries(case_of(reviewed(), reviewed()), *["46"] * 18)
    found = result(case)
    assert (found.counts, found.karyotype) == (Counts(20, 2), "46,XY[2]") and "no_clone" in kinds(case)
    clones = {cell.id: matching_clone(cell, found.lines) for cell in counted_only(case)}
    case = replace(case, record=microscope.confirm_clones(case.record, clones))
    content = compose(case)
    assert (content.karyotype, content.mosaicism_excluded) == ("46,XY[20]", 14)
    assert "no image kept: 18 cells" in content.limitations[0] and "no_clone" not in kinds(case)
    assert result(with_entries(case, "47")).mosaicism_excluded is None


def test_scored_cells_make_a_clone_with_an_imaged_one_but_are_not_analysed():
    one = with_entries(case_of(*[reviewed()] * 3), "47,XY,+21")
    [single] = [check for check in checks.of_case(one) if check.kind == "single_finding"]
    assert "See Slide 1, K0" in check_words.in_full(single, one)
    found = result(with_entries(one, "47, XY, +21"))
    assert (found.karyotype, found.counts) == ("mos 47,XY,+21[2]/46,XY[3]", Counts(5, 3))


@pytest.mark.parametrize(
    "text",
    [
        "46,XX,t(9;22)(q34;q11.2)",
        "47,XY,t(9;22)(q34;q11.2),+der(22)t(9;22)(q34;q11.2)",
        "45,XX,der(13;14)(q10;q10)",
        "45,X,-Y",
        "47,XX,+mar",
        "47,XY,+r",
        "46,XY,del(5)(q13q33),3dmin",
        "46,X,i(X)(q10)",
    ],
)
def test_a_case_of_analysed_entries_has_their_karyotype(text):
    sex = "XY" if "Y" in text else "XX"
    case = with_entries(case_of(study_type=NEOPLASTIC, sex_chromosomes=sex), text, text, text, analysed=True)
    assert (result(case).karyotype, result(case).counts) == (f"{text}[3]", Counts(3, 3))
    assert kinds(case) == {"cells_owed", "no_patient", "no_interpretation"}


@pytest.mark.parametrize(
    ("results", "kind"),
    [(["46,XX", "46,XX"], "other_sex"), (["45,X", "45,X"], "repeated_loss"), (["45"], "no_clone")],
)
def test_the_checks_see_them(results, kind):
    assert kind in kinds(with_entries(case_of(*[reviewed()] * 4), *results))


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (("", "K1", "46", False), "slide and the coordinates"),
        (("1", "K1", "", False), "number of chromosomes"),
        (("1", "K1", "0", False), "between 1 and"),
        (("1", "K1", "9" * 5000, False), "between 1 and"),
        (("1", "K1", "46", True), "karyotype of an analysed cell"),
        (("1", "K1", "47,XY", False), "47"),
        (("1", "K1", "46,XY[3]", False), "one cell in full"),
        (("1", "K1", "45,X/46,XX", False), "one cell in full"),
        (("1", "K1", "47,XY,+?21", False), "only what is certain"),
        (("1", "K1", "47,XY,+21c", False), "origin"),
    ],
)
def test_a_bad_entry_is_refused(typed, cause):
    with pytest.raises(EditError, match=cause):
        microscope.entered(*typed)


def test_no_cell_counts_twice():
    case = with_entries(case_of(reviewed()), "46")
    with pytest.raises(EditError, match="already has the cell"):
        microscope.put(case, microscope.entered("1", "k 0", "46", False))
    corrected = microscope.put(case, microscope.entered("1", "K0", "45", False), 0)
    assert [entry.number for entry in corrected.microscope] == [45]
    captured = replace(case.cells[0], slide="1", coordinates="K0")
    assert "same_place" in kinds(replace(case, cells=(captured,)))
    assert "same_place" not in kinds(replace(case, cells=(replace(captured, excluded=True),)))


@pytest.mark.parametrize(
    ("abnormal", "normal", "asked"),
    [("46,XY,t(9;22)(q34;q11.2)", 1, False), ("47,XY,+21", 2, True), ("47,XY,+21", 3, False)],
)
def test_normal_cells_make_a_mosaic_and_are_asked_about_if_a_loss_could_explain_them(abnormal, normal, asked):
    entered = with_entries(case_of(), *["46,XY"] * normal, analysed=True)
    for case in (entered, case_of(*[reviewed()] * normal)):
        case = with_entries(case, *[abnormal] * 3, analysed=True)
        assert result(case).karyotype == f"mos {abnormal}[3]/46,XY[{normal}]"
        assert ("few_normal" in kinds(case)) == asked
        assert "few_normal" not in kinds(replace(case, record=replace(case.record, study_type=NEOPLASTIC)))
