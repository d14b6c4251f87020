from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from karyodesk.model import clearing, counting, edits, findings, tally
from karyodesk.model.case import LABELS
from karyodesk.model.edits import EditError
from karyodesk.model.record import NEOPLASTIC, Counts
from karyodesk.model.result import matching_clone, result
from karyodesk.model.status import mark_karyotyped, status
from tests.cases import PROPOSED, case_of, reviewed
from tests.page.drawn import NORMAL, drawn_cell

PHILADELPHIA = "t(9;22)(q34;q11.2)"


def result_of(*cells, **record):
    return result(case_of(*cells, **record))


def kinds(found):
    """Of the checks that come from what the cells show."""
    usual = "no_patient", "no_interpretation", "cells_owed", "uncleared", "unclearable"
    return [check.kind for check in found.checks if check.kind not in usual]


def test_no_status_rests_on_a_proposal():
    cell = mark_karyotyped(reviewed(), True)
    assert status(cell) == "karyotyped"
    flagged = edits.change_each(cell, [1], lambda c: replace(c, flagged=True))
    unread = edits.change_each(cell, [1], lambda c: replace(c, decided=frozenset()))
    for doubtful in (PROPOSED, flagged, unread, replace(cell, set_aside=PROPOSED.chromosomes[:1])):
        assert status(doubtful) is None
        assert result_of(doubtful).karyotype == ""
        with pytest.raises(EditError, match="cannot be marked"):
            mark_karyotyped(doubtful, True)
    assert status(findings.dismiss(flagged, [1])) == "karyotyped"
    assert status(edits.classify(findings.dismiss(flagged, [1]), [1], "2")) is None


def test_a_counted_cell_enters_once_its_clone_is_confirmed():
    counted, excluded = counting.confirm(PROPOSED), replace(reviewed(), excluded=True)
    found = result_of(*[reviewed()] * 5, *[counted] * 15, excluded)
    assert (found.karyotype, found.owed) == ("46,XY[5]", Counts(0, 0, 2))
    assert "The karyotype leaves out 15 cells counted without a confirmed clone." in found.loose_ends
    found = result_of(*[reviewed()] * 5, *[counting.confirm_clone(counted, "46,XY")] * 15)
    assert (found.karyotype, found.mosaicism_excluded, kinds(found)) == ("46,XY[20]", 14, [])


def test_a_clone_is_offered_only_where_nothing_speaks_against_it():
    lines, counted = result_of(reviewed()).lines, counting.confirm(PROPOSED)
    assert matching_clone(counted, lines) == "46,XY"
    assert not matching_clone(edits.classify(counted, [46], "X"), lines)
    deleted = findings.record(counted, [5], "del(5)(q13)")
    assert not matching_clone(deleted, lines)
    assert "uncounted_abnormality" in kinds(result_of(reviewed(), deleted))


def test_a_cell_with_an_extra_chromosome_excludes_no_mosaicism():
    counted = counting.confirm_clone(counting.confirm(drawn_cell([*NORMAL, "8"])[0]), "46,XY")
    for odd in (counted, reviewed([*NORMAL, "8"])):
        found = result_of(*[reviewed()] * 19, odd)
        assert (found.karyotype, found.mosaicism_excluded) == ("46,XY[20]", None)
        assert kinds(found) == ["above_clone" if odd is counted else "single_finding"]
    found = result_of(*[reviewed([*NORMAL, "8"])] * 19, reviewed())
    assert (found.karyotype, found.mosaicism_excluded) == ("mos 47,XY,+8[19]/46,XY[1]", None)


def test_cells_that_hint_at_a_monosomic_line_exclude_no_mosaicism():
    lone_x = [label for label in NORMAL if label != "Y"]
    found = result_of(*[reviewed()] * 18, reviewed(lone_x), reviewed(NORMAL[1:]))
    assert (found.karyotype, found.mosaicism_excluded, kinds(found)) == ("46,XY[20]", 14, [])
    found = result_of(*[reviewed()] * 18, *[reviewed(lone_x)] * 2)
    assert (found.karyotype, found.mosaicism_excluded) == ("46,XY[20]", None)
    assert kinds(found) == ["repeated_loss"]
    counted = counting.confirm(drawn_cell(lone_x)[0])
    assert result_of(*[reviewed()] * 14, *[counted] * 6).mosaicism_excluded is None


def test_an_abnormality_that_was_moved_to_another_class_is_pointed_out():
    moved = edits.swap(findings.record(reviewed(), [5], "del(5)(q13)"), 4, 5)
    assert "del(5)(q13) is recorded on a chromosome 4." in result_of(moved).loose_ends


@pytest.mark.parametrize(
    ("record", "prefix"),
    [
        ({}, "mos "),
        ({"mos": "never"}, ""),
        ({"study_type": NEOPLASTIC}, ""),
        ({"study_type": NEOPLASTIC, "mos": "always"}, "mos "),
    ],
)
def test_mos_is_a_setting(record, prefix):
    found = result_of(*[reviewed(), reviewed([*NORMAL, "8"])] * 3, **record)
    assert found.karyotype == prefix + "47,XY,+8[3]/46,XY[3]"


def test_half_a_translocation_is_pointed_out():
    half = findings.record(reviewed(), [22], PHILADELPHIA)
    assert tally.karyotype(half) == f"46,XY,der(22){PHILADELPHIA}"
    assert kinds(result_of(half)) == ["half_exchange"]
    assert not kinds(result_of(findings.record(half, [9], PHILADELPHIA)))


def test_a_marker_that_is_identified_moves_to_its_class():
    cell = findings.record(reviewed([*NORMAL, "mar"]), [47], "I(12)(P10)")
    assert (cell.chromosome(47).label, tally.karyotype(cell)) == ("12", "47,XY,+i(12)(p10)")


@pytest.mark.parametrize("text", ["+21", "del(5)(p99)", "del(5)(q13)×2", "dmin", "", "del(5)(q13),+8"])
def test_what_no_chromosome_can_carry_is_refused(text):
    with pytest.raises(EditError):
        findings.record(reviewed(), [5], text)


def test_a_cleared_pair_lapses_when_it_changes():
    cell = clearing.clear(reviewed(), "4")
    assert clearing.cleared(cell, "4") and not clearing.cleared(cell, "5")
    assert not clearing.cleared(edits.swap(cell, 4, 5), "4")


TERMS = st.sampled_from(
    [
        PHILADELPHIA,
        "+r",
        "+mar",
        "+mar2",
        "t(9;22)(q34.1;q11)",
        "i(X)(q10)",
        "der(13;14)(q10;q10)",
        "t(X;Y)(p22;q11)",
    ]
)
SETS = st.sampled_from([[], NORMAL, NORMAL[3:], NORMAL * 2])
CELLS = st.tuples(
    SETS, st.lists(st.sampled_from(LABELS), min_size=1, max_size=4), st.lists(TERMS, max_size=2)
)


@settings(max_examples=60)
@given(st.lists(CELLS, min_size=1, max_size=3), st.integers(1, 3), st.booleans())
def test_any_reviewed_cells_give_a_result(cells, copies, neoplastic):
    made = []
    for usual, more, terms in cells:
        cell = reviewed([*more, *usual])
        for c, term in zip(cell.chromosomes, terms, strict=False):
            cell = findings.record(cell, [c.id], term)
        made += [cell] * copies
    found = result_of(*made, **{"study_type": NEOPLASTIC} if neoplastic else {})
    placed = {int(cell) for line in found.lines for cell in line.cells}
    assert len(placed | set(found.non_clonal)) == len(made) and all(found.loose_ends)
