"""What the cells show reaches the result, or stands between the case and its signature."""

from dataclasses import replace
from datetime import date
from typing import get_args

import numpy as np
import pytest

from karyodesk.assays.dose.records import CALIBRATION, SCORING, Calibration, Find, Scoring
from karyodesk.model import checks, clearing, counting, edits, findings, groups
from karyodesk.model.assay import rules
from karyodesk.model.case import Case
from karyodesk.model.checks.identity import Elsewhere, OtherCase
from karyodesk.model.edits import EditError
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CLASSES, DoubleMinute, Reading, point_along
from karyodesk.model.record import CONSTITUTIONAL, Counts, Record, StudyType
from karyodesk.model.report import compose
from karyodesk.model.result import result
from karyodesk.model.settlement import CoreKind, CoreReason
from karyodesk.model.wording import checks as check_words
from karyodesk.model.worksheet import Spread
from tests.cases import FEMALE, PROPOSED, case_of, proposed, reviewed
from tests.page.drawn import NORMAL

LENIENT = StudyType("Lenient", Counts(), cleared=0)
TRISOMY, LONE_X = [*NORMAL, "21"], NORMAL[:-1]


def study(*cells, **record):
    return case_of(*cells, **{"study_type": LENIENT, "patient": "A", "interpretation": "Seen."} | record)


def left(case):
    return [check for check in checks.of_case(case) if check.is_open]


def kinds_beside(case, elsewhere):
    own = checks.of_case(case)
    return [check.kind for check in checks.before_signing(case, "Laboratory", elsewhere) if check not in own]


def kinds(case):
    return [check.kind for check in left(case)]


def settled(case, reason):
    [check] = left(case)
    return replace(case, record=checks.settle(case.record, check, reason))


def each(case, change, *ids):
    return replace(case, cells=tuple(change(c) if not ids or c.id in ids else c for c in case.cells))


def flagged(cell, chromosome, span=(0.6, 0.8)):
    def flag(c):
        return replace(c, flagged=True, reading=Reading(c.axis, (), (), 1, 1, 0, 0, 0, 0.9, span))

    return edits.change_each(cell, [chromosome], flag)


def with_recorded(text, *ids):
    return findings.record(reviewed(), ids, text)


def test_twenty_normal_cells_and_chance_losses_leave_nothing():
    case = study(*[reviewed()] * 20, proposed(), proposed(NORMAL[1:]), proposed(TRISOMY))
    assert (kinds(case), result(case).mosaicism_excluded) == ([], 14)


@pytest.mark.parametrize(("labels", "term"), [(TRISOMY, "+21"), (LONE_X, "-Y"), ([*NORMAL, "mar"], "+mar")])
@pytest.mark.parametrize("excluded", [False, True])
@pytest.mark.parametrize("first", [proposed, reviewed])
def test_a_change_that_recurs_outside_the_karyotype_is_looked_at_first(labels, term, excluded, first):
    case = study(*[reviewed()] * 20, first(labels), replace(proposed(labels), excluded=excluded))
    [check] = left(case)
    assert (check.kind, check.terms, check.cells) == ("recurring_change", (term,), (21, 22))
    assert result(case).mosaicism_excluded is None


def test_only_a_refuted_change_lets_mosaicism_be_excluded():
    case = study(*[reviewed()] * 20, *[proposed(TRISOMY)] * 3)
    refuted, unclear = settled(case, "misread"), settled(case, "too_poor")
    assert (kinds(refuted), kinds(unclear)) == ([], [])
    assert compose(refuted).limitations == ["Mosaicism of 14% or more is excluded, at 95% confidence."]
    assert compose(unclear).limitations == [
        "+21 was suspected in 3 cells, and the cells were too poor to confirm it."
    ]


def test_a_settlement_lapses_with_what_it_settled_and_with_nothing_else():
    cells = *[reviewed()] * 20, *[proposed(TRISOMY)] * 2
    case = settled(study(*cells), "misread")
    assert not left(each(case, lambda cell: edits.turn(cell, [3]), 1, 21))
    further = replace(study(*cells, proposed(TRISOMY)), record=case.record)
    confirmed = each(case, lambda _: replace(study(reviewed(TRISOMY)).cells[0], id=21, images=_.images), 21)
    for changed in (further, confirmed, each(case, lambda cell: edits.swap(cell, 20, 21), 22)):
        assert (kinds(changed), result(changed).mosaicism_excluded) == (["recurring_change"], None)
    assert kinds(replace(case, record=checks.reopen(case.record, checks.of_case(case)[0])))


def test_normal_cells_beside_a_trisomy_and_hyperdiploid_ones_beside_normal_cells_are_raised():
    [check] = left(study(*[reviewed(TRISOMY)] * 5, *[proposed()] * 2))
    assert (check.kind, check.terms) == ("recurring_change", ("-21",))
    many = proposed([*NORMAL, *CLASSES[3:13]]), proposed([*NORMAL, *CLASSES[9:20]])
    assert kinds(study(*[reviewed()] * 5, *many)) == ["many_gains"]
    assert kinds(study(*[reviewed()] * 5, *[proposed(NORMAL[20:])] * 2)) == ["many_losses"]


def test_what_is_recorded_in_one_cell_or_in_an_excluded_one_is_raised():
    deleted = with_recorded("del(5)(q13)", 5)
    [check] = left(study(*[reviewed()] * 5, deleted))
    assert (check.kind, check.terms, check.labels) == ("single_finding", ("46,XY,del(5)(q13)",), ("5",))
    assert kinds(study(*[reviewed()] * 5, replace(deleted, excluded=True))) == ["uncounted_abnormality"]
    assert kinds(study(*[reviewed()] * 5, replace(PROPOSED, chromosomes=(), analysed=False))) == ["unread"]


@pytest.mark.parametrize(("labels", "term"), [(TRISOMY, "+21"), (LONE_X, "45,X"), (FEMALE, "XX")])
def test_a_change_that_recurs_in_removed_cells_is_raised(labels, term):
    def without(case, *ids):
        record = case.record
        for cell in map(case.cell, ids):
            record = checks.removed.remember(record, cell)
        return Case(tuple(cell for cell in case.cells if cell.id not in ids), record)

    whole = study(*[reviewed()] * 20, *[proposed(labels)] * 2)
    [check] = left(case := without(whole, 1, 2, 21, 22))
    assert (check.kind, check.terms) == ("removed_change", (term,))
    assert not result(case).mosaicism_excluded and result(settled(case, "misread")).mosaicism_excluded
    assert [c.cells for c in left(without(whole, 21)) if c.kind == "removed_change"] == [(22,)]
    assert "removed_change" not in kinds(replace(whole, record=case.record))  # they were added again
    assert kinds(without(study(reviewed(), proposed(labels)), 2)) == []


def with_aside(like, whole=0.9, number=1):
    """The reader has removed objects that read as class `like`, or as none."""
    likelihood = tuple(float(label == like) if like else 1 / 24 for label in CLASSES)
    ids = range(47, 47 + number)

    def read(c):
        return replace(c, reading=Reading(c.axis, (), likelihood, 1, whole, 0, 0, 1 - whole))

    return edits.remove(edits.change_each(reviewed([*NORMAL, *["mar"] * number]), ids, read), ids)


@pytest.mark.parametrize(("like", "label"), [("21", "21"), ("", "mar")])
def test_what_is_set_aside_alike_in_two_cells_is_raised(like, label):
    cell = with_aside(like)
    case = study(*[reviewed()] * 18, cell, replace(cell, excluded=True))
    [check] = left(case)
    assert (check.kind, check.labels, check.cells) == ("recurring_aside", (label,), (19, 20))
    assert not result(case).mosaicism_excluded and result(settled(case, "strays")).mosaicism_excluded
    assert compose(settled(case, "too_poor")).limitations[0].startswith(f"A further {label} was suspected")
    redrawn = edits.change_each(cell, [46], lambda c: replace(c, outline=cell.set_aside[0].outline))
    for other in (reviewed(), with_aside("7"), with_aside(like, 0.02), with_aside(like, number=4), redrawn):
        assert kinds(study(cell, other)) == []


def test_double_minutes_that_are_rejected_in_two_cells_are_raised():
    cell = replace(reviewed(), double_minutes=(DoubleMinute((5, 5), 2, "rejected"),))
    assert (kinds(study(cell, reviewed())), kinds(study(cell, cell))) == ([], ["rejected_minutes"])


def test_a_gain_that_recurs_in_a_group_is_raised_though_the_cells_are_excluded():
    def solid(labels):
        return replace(groups.to_groups(replace(proposed(labels), stain="solid")), excluded=True)

    assert kinds(study(reviewed(), solid(NORMAL), solid(NORMAL), solid(TRISOMY))) == []
    [check] = left(study(reviewed(), solid(TRISOMY), solid([*NORMAL, "22"])))
    assert (check.kind, check.terms, check.labels) == ("recurring_change", ("+G",), ("G",))


def test_a_dismissed_flag_reaches_the_signers_and_one_that_recurs_needs_a_reason():
    dismissed = findings.dismiss(flagged(reviewed(), 11), [11])
    [lone] = checks.of_case(study(reviewed(), dismissed))
    assert (lone.kind, lone.labels, lone.is_open) == ("dismissed_flags", ("11",), False)
    for other in (
        dismissed,
        clearing.clear(flagged(reviewed(), 11), "11"),
        replace(flagged(proposed(), 11), excluded=True),
    ):
        case = study(reviewed(), dismissed, other)
        [check] = left(case)
        assert (check.kind, check.labels, check.cells) == ("recurring_flag", ("11",), (2, 3))
        assert not result(case).mosaicism_excluded and result(settled(case, "variant")).mosaicism_excluded
    elsewhere = findings.dismiss(flagged(reviewed(), 11, (0.1, 0.2)), [11])
    assert kinds(study(dismissed, elsewhere)) == []
    assert kinds(study(dismissed, elsewhere, findings.dismiss(flagged(reviewed(), 11, (0.9, 1)), [11])))
    assert "recurring_flag" in kinds(study(dismissed, *[with_recorded("del(11)(q23)", 11)] * 2))


def test_a_flag_counts_once_for_a_cell_whichever_of_its_images_shows_it():
    dismissed, spread = findings.dismiss(flagged(reviewed(), 11), [11]), Spread(bytes(8))
    again = replace(flagged(proposed(), 11), spread=Spread(bytes(16), spread.identity))
    assert kinds(study(replace(dismissed, spread=spread), again)) == ["same_cell"]
    _, check = left(study(dismissed, replace(reviewed(), spread=spread), again))
    assert (
        check_words.sentence(check) == "The bands of chromosome 11 are flagged in 2 cells and dismissed in 1."
    )


def crossed(cell, chromosome, at):
    """Its last chromosome lies across that one."""
    row, column = map(round, point_along(cell.chromosome(chromosome).axis, at))
    across = Outline.from_mask(np.ones((7, 7), bool), row - 3, column - 3)
    return edits.change_each(cell, [46], lambda c: replace(c, outline=across))


def test_every_class_is_cleared_in_two_cells_and_a_crossing_does_not_count():
    def all_cleared(cell):
        for label in CLASSES:
            cell = clearing.clear(cell, label)
        return cell

    whole = edits.change_each(
        PROPOSED, range(47), lambda c: replace(c, decided=reviewed().chromosomes[0].decided)
    )
    done, study_type = all_cleared(whole), replace(LENIENT, cleared=CONSTITUTIONAL.cleared)
    [check] = left(study(done, whole, study_type=study_type))
    assert (check.kind, check.labels, check.reasons) == ("uncleared", CLASSES, ())
    assert kinds(study(done, done, study_type=study_type)) == []
    assert kinds(study(done, done, whole, study_type=replace(study_type, cleared=3))) == ["uncleared"]

    high, low = crossed(done, 7, 0.2), crossed(done, 7, 0.8)
    case = study(done, high, high, crossed(whole, 7, 0.2), crossed(whole, 7, 0.8), study_type=study_type)
    seven = clearing.progress(case)["7"]
    assert (seven.cleared, seven.times, seven.following) == ((1, 2, 3), (1, 2), (5,))
    assert kinds(study(done, high, low, study_type=study_type)) == []
    stuck = study(done, high, high, study_type=study_type)
    assert (
        "Not every band of 7 could be compared in 2 cells."
        in compose(settled(stuck, "no_more_cells")).limitations
    )
    one_seven = clearing.clear(edits.remove(done, [7]), "7")
    assert clearing.progress(study(done, done, one_seven, study_type=study_type))["7"].cleared == (1, 2)


def test_each_arm_is_cleared_by_itself_and_a_class_needs_both():
    whole, study_type = reviewed(), replace(LENIENT, cleared=2)
    short, long, both = (clearing.clear(whole, "7", arms) for arms in ("p", "q", "pq"))
    seven = clearing.progress(study(short, short, long, study_type=study_type))["7"]
    assert (seven.times, seven.done, seven.following) == ((2, 1), False, (1,))
    assert clearing.progress(study(short, long, both, study_type=study_type))["7"].done
    assert clearing.cleared(clearing.tick(both, "7", "p", wanted=False), "7") == ("q",)
    assert not clearing.ticked(edits.turn(both, [7]), "7")


def test_a_tick_accepts_no_proposal_and_dismisses_no_flag():
    proposed, odd = clearing.tick(PROPOSED, "7", "pq"), clearing.tick(flagged(reviewed(), 7), "7", "pq")
    assert proposed.chromosomes == PROPOSED.chromosomes and odd.chromosome(7).open_flag
    assert not clearing.cleared(proposed, "7") and not clearing.cleared(odd, "7")
    assert clearing.cleared(findings.dismiss(odd, [7]), "7") == ("p", "q")


def test_clearing_one_arm_leaves_a_flag_in_the_other_open():
    def far_down(c):
        return replace(c, reading=replace(c.reading, odd_span=(0.8, 0.9)))

    odd = edits.change_each(flagged(PROPOSED, 7), [7], far_down)
    assert clearing.clear(odd, "7", "p").chromosome(7).open_flag
    assert clearing.clear(odd, "7", "q").chromosome(7).dismissed


def test_a_woman_has_no_y_to_clear():
    assert list(clearing.progress(case_of(reviewed(FEMALE)))) == [*CLASSES[:-1]]


@pytest.mark.parametrize(
    ("one", "other", "ids"),
    [
        ("del(5)(q13q33)", "del(5)(q14q33)", [5]),
        ("del(5)(q13q33)", "del(5)(q13)", [5]),
        ("t(9;22)(q34;q11.2)", "t(9;22)(q34.1;q11.2)", [9, 22]),
    ],
)
def test_near_breakpoints_are_asked_about_and_one_edit_makes_them_a_clone(one, other, ids):
    case = study(
        *[reviewed()] * 18,
        with_recorded(one, *ids),
        with_recorded(other, *ids),
        study_type=replace(LENIENT, neoplastic=True),
    )
    [check] = left(case)
    assert (check.kind, set(check.terms), check.cells) == ("near_breakpoints", {one, other}, (19, 20))
    moved = findings.as_one_change(case.cells, check.terms, one)
    joined = each(case, lambda cell: findings.set_breakpoints(cell, moved))
    assert (result(joined).karyotype, kinds(joined)) == (f"46,XY,{one}[2]/46,XY[18]", [])
    assert result(settled(case, "different")).karyotype == "46,XY[20]"
    with pytest.raises(EditError, match="same change"):
        findings.as_one_change(case.cells, check.terms, "del(7)(q22)")


def test_a_der_shares_its_breakpoints_with_its_exchange_and_the_other_arm_is_another_change():
    der, exchange = with_recorded("der(22)t(9;22)(q34.1;q11.2)", 22), "t(9;22)(q34;q11.2)"
    case = study(der, with_recorded(exchange, 9, 22))
    moved = findings.as_one_change(case.cells, left(case)[0].terms, exchange)
    assert findings.set_breakpoints(der, moved).chromosome(22).abnormality == f"der(22){exchange}"
    assert "near_breakpoints" not in kinds(
        study(with_recorded("del(5)(p14)", 5), with_recorded("del(5)(q13)", 5))
    )


def test_markers_are_a_clone_only_on_the_readers_word():
    marked = reviewed([*NORMAL, "mar"])
    case = study(*[reviewed()] * 18, marked, marked)
    assert (result(case).karyotype, kinds(case)) == ("46,XY[20]", ["markers"])
    assert result(case).remarks[0].startswith("19.png is 47,XY,+mar: a single finding")
    assert kinds(settled(case, "different")) == []
    same = each(case, findings.name_marker, 19, 20)
    assert (result(same).karyotype, kinds(same)) == ("mos 47,XY,+mar[2]/46,XY[18]", [])
    first, second = findings.name_marker(marked), findings.record(marked, [47], findings.new_marker(same))
    assert result(study(first, first, first, second, second)).karyotype == "mos 47,XY,+mar1[3]/47,XY,+mar2[2]"
    assert kinds(study(first, first, marked)) == ["markers", "few_normal"]
    assert result(study(marked)).karyotype == "47,XY,+mar[1]"


def test_cells_that_all_have_a_marker_are_never_called_normal():
    case = study(*[reviewed([*NORMAL, "mar"])] * 5)
    assert [(c.kind, bool(c.reasons)) for c in left(case)] == [("markers", True), ("none_normal", False)]
    assert kinds(each(case, findings.name_marker)) == []


def test_the_same_cell_counts_once_whichever_image_is_reviewed_or_excluded():
    spread = Spread(bytes(8))
    first = replace(reviewed(TRISOMY), spread=spread)
    again = replace(first, spread=Spread(bytes(16), spread.identity))
    case = study(*[reviewed()] * 3, first, again)
    assert (result(case).karyotype, result(case).counts.analysed) == ("46,XY[4]", 4)
    assert kinds(case) == ["same_cell", "single_finding"]
    apart = result(each(case, edits.count_apart))
    assert apart.karyotype == "mos 47,XY,+21[2]/46,XY[3]"
    assert [(c.kind, c.cells, c.is_open) for c in apart.checks] == [("counted_apart", (5,), False)]
    for spoiled in (replace(first, excluded=True), replace(proposed(TRISOMY), spread=spread)):
        case = study(*[reviewed()] * 3, spoiled, again)
        assert result(case).lines[0].cells == ("1", "2", "3", "5") and "recurring_change" not in kinds(case)
    [check] = left(study(replace(reviewed(), spread=spread), again))
    assert (check.kind, check.reasons) == ("same_cell_differs", ())
    assert result(Case((reviewed(), replace(reviewed(), id=2)))).karyotype == "46,XY[1]"  # one file, twice


@pytest.mark.parametrize("neoplastic", [False, True])
def test_an_xx_cell_in_an_xy_case_is_raised(neoplastic):
    study_type = replace(LENIENT, neoplastic=neoplastic)
    [check] = left(study(*[reviewed()] * 19, reviewed(FEMALE), study_type=study_type))
    assert (check.kind, check.cells, check.terms) == ("other_sex", (20,), ("XX",))
    for odd in (
        proposed(FEMALE),
        replace(reviewed(FEMALE), excluded=True),
        counting.confirm(proposed(FEMALE)),
    ):
        assert "proposed_other_sex" in kinds(study(*[reviewed()] * 19, odd, study_type=study_type))


def test_a_transplant_is_asked_about_and_written_with_the_recipient_first():
    cells, study_type = (*[reviewed(FEMALE)] * 8, *[reviewed()] * 12), replace(LENIENT, neoplastic=True)
    [check] = left(study(*cells, study_type=study_type))
    assert "transplant" in check_words.sentence(check)
    for recipient, karyotype in (("XX", "46,XX[8]//46,XY[12]"), ("XY", "46,XY[12]//46,XX[8]")):
        case = study(*cells, study_type=study_type, recipient=recipient)
        assert (result(case).karyotype, kinds(case)) == (karyotype, [])
    assert kinds(study(*cells, study_type=study_type, recipient="XY", sex="female")) == ["patient_sex"]
    assert kinds(study(*cells[8:], sex="female")) == kinds(study(*cells[:8], sex="male")) == ["patient_sex"]
    engrafted = study(*cells[8:], sex="female", recipient="XX")
    assert (result(engrafted).karyotype, kinds(engrafted)) == ("//46,XY[12]", [])


@pytest.mark.parametrize(
    ("theirs", "raised"),
    [
        ({"patient": "Test Other"}, True),
        ({"patient": "Test Pätient", "patient_id": "2"}, True),
        ({"patient": "Test Other", "patient_id": "1"}, True),
        ({"patient": "PATIENT, test"}, False),
        ({"patient_id": "1"}, False),
        ({}, False),
    ],
)
def test_a_specimen_number_in_another_patients_case_is_raised(theirs, raised):
    case = study(reviewed(), patient="Test Pätient", patient_id="1", specimen_id="BM 24-001")
    elsewhere = Elsewhere((OtherCase("other.karyo", Record(specimen_id="bm24/001", **theirs), (1,)),))
    assert kinds_beside(case, elsewhere) == ["image_elsewhere", "specimen_elsewhere"] * raised


@pytest.mark.parametrize(
    ("theirs", "raised"),
    [
        ({}, True),
        ({"patient": "A", "specimen_id": "BM 2"}, True),
        ({"patient": "A", "collected": date(2020, 5, 1)}, True),
        ({"patient": "A"}, False),
        ({"specimen_id": "bm-1"}, False),
    ],
)
def test_a_cell_in_a_nameless_case_or_in_the_patients_earlier_study_is_raised(theirs, raised):
    case = study(reviewed(), specimen_id="BM 1", collected=date(2020, 1, 1))
    elsewhere = Elsewhere((OtherCase("b", Record(**theirs), (1,)),))
    assert kinds_beside(case, elsewhere) == ["image_reused"] * raised


@pytest.mark.parametrize(
    ("cells", "dicentrics", "kind"),
    [
        (1, 1, "too_few_for_dose"),
        (49, 0, "too_few_for_dose"),
        (50, 0, "triage_dose"),
        (15, 2, "triage_dose"),
        (50, 2, None),
        (500, 0, None),
    ],
)
def test_a_dose_needs_enough_cells(cells, dicentrics, kind):
    c = PROPOSED.chromosomes[0]
    cell = SCORING.put(
        PROPOSED,
        Scoring(finds=(Find(c.outline, c.axis, 2, confirmed=True),) * dicentrics, finished=True),
    )
    case = study(*[cell] * cells, assay="dicentrics")
    case = replace(case, record=CALIBRATION.put(case.record, Calibration("Curve", ())))
    assert kinds(case) == ([kind] if kind else [])
    if kind == "too_few_for_dose":
        with pytest.raises(EditError, match="has to be mended"):
            checks.settle(case.record, left(case)[0], "other", "Urgent.")
    elif kind:
        assert compose(settled(case, "triage")).limitations[0].endswith("serves for triage.")
    elif dicentrics:
        assert "uncounted_dicentrics" in kinds(each(case, lambda cell: replace(cell, excluded=True), 1))


def test_a_report_needs_a_patient_a_laboratory_and_an_interpretation():
    case = study(reviewed(), patient=" ", interpretation=" - ")
    found = checks.before_signing(case, " ", Elsewhere())
    assert [(c.kind, c.reasons) for c in found] == [
        ("no_patient", ()),
        ("no_interpretation", ()),
        ("no_laboratory", ()),
    ]


def test_a_normal_karyotype_typed_over_abnormal_cells_needs_the_readers_own_words():
    case = study(*[reviewed(TRISOMY)] * 3, karyotype="46,XY")
    [check] = left(case)
    assert check_words.sentence(check) == "You wrote 46,XY, but the cells give 47,XY,+21[3]."
    with pytest.raises(EditError, match="Write down"):
        checks.settle(case.record, check, "other", " ")


def test_every_kind_and_reason_has_its_words():
    assert set(check_words.reasons()) == {
        *get_args(CoreReason),
        *(r for rule in rules().values() for r in rule.reasons),
    }
    for kind in (*get_args(CoreKind), *rules()):
        assert check_words.sentence(checks.Check(kind, (1,), ("5",), ("+5", "+7"), (1, 2, 3, 4)))[-1] in ".?"


def test_an_abnormality_that_a_clone_has_is_no_suspicion_in_further_cells():
    deleted = with_recorded("del(5)(q13)", 5)
    unreviewed = (replace(c, decided=bool(c.abnormality)) for c in deleted.chromosomes)
    clone, further = [deleted] * 5, replace(deleted, chromosomes=tuple(unreviewed))
    counted = counting.confirm_clone(counting.confirm(further), "46,XY,del(5)(q13)")
    assert kinds(study(*clone, counted, replace(further, excluded=True))) == []
    case = study(*clone, further)
    assert kinds(case) == ["outside_clone"]
    assert not any("suspected" in each for each in compose(settled(case, "too_poor")).limitations)
