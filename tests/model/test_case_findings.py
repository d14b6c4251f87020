"""What recurs is found, described and named. What errors and broken spreads explain is not."""

from dataclasses import replace

import numpy as np
import pytest

from karyodesk.model import case_findings, checks, edits, findings, tally
from karyodesk.model.case_findings import verdicts
from karyodesk.model.case_findings.recurrent import RECURRENT
from karyodesk.model.checks import earlier
from karyodesk.model.proposal import CLASSES
from karyodesk.model.record import Counts, StudyType
from karyodesk.model.wording.findings import sentence
from karyodesk.model.worksheet import MicroscopeCell
from tests.cases import FEMALE, case_of
from tests.measured import carrying, changed, measured
from tests.page.drawn import NORMAL

PH = "t(9;22)(q34;q11.2)"
LONE_X = NORMAL[:-1]


def cells(number, change=lambda cell: cell, labels=NORMAL, seed=0):
    return [change(measured(labels, seed + n)) for n in range(number)]


def found(*groups, earlier=(), **record):
    return case_findings.of_case(case_of(*(cell for group in groups for cell in group), **record), earlier)


def said(*groups, **options):
    return [(f.term, sentence(f)) for f in found(*groups, **options)]


def without(label):
    return [*NORMAL[: NORMAL.index(label)], *NORMAL[NORMAL.index(label) + 1 :]]


def accepted(cell):
    return edits.accept(cell, [c.id for c in cell.chromosomes])


def test_a_trisomy():
    assert said(cells(17, labels=[*NORMAL, "21"]), cells(3)) == [("+21", "a third 21 in 17 of 20 cells")]


def test_errors_and_chance_losses_are_no_findings():
    strays = [*cells(2, labels=[*NORMAL, "8"]), *cells(3, labels=without("21")), *cells(1, labels=NORMAL[9:])]
    assert said(strays, cells(1, lambda c: changed(c, "4", q=900)), cells(13)) == []
    assert said(cells(1, labels=[*NORMAL, "21"])) == []


def test_two_reviewed_cells_are_a_clone_though_two_proposals_are_not():
    assert [f.term for f in found(cells(2, accepted, [*NORMAL, "8"]), cells(18))] == ["+8"]


@pytest.mark.parametrize(("carriers", "others"), [(7, 13), (2, 4), (20, 40)])
def test_a_mosaic_in_a_third_of_the_cells_shows(carriers, others):
    rest = cells(others, seed=100)
    for term, abnormal in (
        ("+8", cells(carriers, labels=[*NORMAL, "8"])),
        ("del(5)(q13q33)", cells(carriers, lambda c: carrying(c, "del(5)(q13q33)", 0.97))),
    ):
        [finding] = found(abnormal, rest)
        assert (finding.term, finding.cells) == (term, tuple(range(1, carriers + 1)))


@pytest.mark.parametrize(
    ("abnormal", "others", "sex", "terms"),
    [
        (LONE_X, [], "", ["-X"]),
        (LONE_X, [], "male", ["-Y"]),
        (LONE_X, [NORMAL] * 10, "", ["-Y"]),
        (LONE_X, [FEMALE] * 10, "male", ["-X"]),
        (LONE_X, [NORMAL], "", ["-X"]),
        ([*NORMAL, "X"], [], "", ["+X"]),
        ([*NORMAL, "Y"], [], "", ["+Y"]),
        ([*FEMALE, "X"], [], "", ["+X"]),
        (FEMALE, [NORMAL] * 10, "", []),
    ],
)
def test_sex_chromosomes(abnormal, others, sex, terms):
    rest = [measured(labels, seed) for seed, labels in enumerate(others, 100)]
    assert [f.term for f in found(cells(7, labels=abnormal), rest, sex=sex)] == terms


def test_a_complementary_pair_is_one_finding():
    assert said(cells(14, lambda c: carrying(c, PH)), cells(6, seed=50)) == [
        (PH, "one 9 long in q and one 22 short in q, in 14 of 20 cells")
    ]


@pytest.mark.parametrize("text", [*RECURRENT, "der(13;14)(q10;q10)", "der(14;21)(q10;q10)"])
def test_each_well_known_change_is_named(text):
    assert [f.term for f in found(cells(10, lambda c: carrying(c, text)))] == [text]


@pytest.mark.parametrize(
    ("change", "term"),
    [
        (lambda c: changed(c, "10", q=-2000, span=(0.85, 1)), "del(10)(q23)"),
        (lambda c: changed(c, "2", q=-1500, span=(0.55, 0.65)), "del(2)(q14.3q23)"),
        (lambda c: changed(c, "19", p=1200, span=(0, 0.3)), "add(19)(p13.3)"),
        (lambda c: changed(c, "1", q=1800, span=(0.55, 0.7)), "dup(1)(q21q31)"),
        (lambda c: changed(c, "6", p=1500, q=-1500, span=(0.2, 0.7)), "inv(6)(p21.3q22)"),
        (lambda c: changed(changed(c, "2", q=-3000), "10", q=3000, span=(0.65, 1)), "t(2;10)(q13;q25)"),
    ],
)
def test_another_change_is_named_at_the_bands_measured(change, term):
    assert [f.term for f in found(cells(8, change))] == [term]


def test_whatever_is_measured_the_term_can_be_recorded():
    random = np.random.default_rng(0)
    for label in CLASSES * 3:
        p, q, span = random.uniform(-700, 2500), random.uniform(-1700, 3000), sorted(random.random(2))
        for finding in found([changed(measured(seed=n), label, p, q, tuple(span)) for n in range(4)]):
            assert finding.kind != "structural" or label in findings.term_of(finding.term).head.chromosomes


def test_a_marker_in_place_of_a_22_is_the_philadelphia_chromosome():
    def misplaced(cell):
        return changed(carrying(cell, PH, 0.1), "22", anomaly=0.1, stands_as="mar")

    assert said(cells(6, misplaced)) == [
        (PH, "one 9 long in q and a marker in place of one 22, in 6 of 6 cells")
    ]


def test_a_fusion_that_stands_in_another_class_explains_the_gain_and_both_losses():
    def misplaced(cell):
        return changed(carrying(cell, "der(13;14)(q10;q10)"), "13", stands_as="3")

    assert [f.term for f in found(cells(5, misplaced))] == ["der(13;14)(q10;q10)"]


def test_a_gain_beside_a_loss_is_no_derivative_if_its_bands_are_normal():
    assert sorted(f.term for f in found(cells(5, labels=[*without("7"), "8"]))) == ["+8", "-7"]


def test_many_gains_in_the_same_cells_all_show():
    gained = ["4", "6", "10", "14", "17", "18", "21", "X"]
    assert {f.labels[0] for f in found(cells(7, labels=NORMAL + gained), cells(13))} == set(gained)


def test_an_earlier_clone_comes_first_even_if_no_cell_shows_it():
    earlier = ["47,XY,+8,t(9;22)(q34;q11.2)[18]/46,XY[2]", "no karyotype"]
    listed = found(
        cells(1, lambda c: carrying(c, PH)), cells(9, labels=[*NORMAL, "21"], seed=1), earlier=earlier
    )
    assert [(f.term, len(f.cells), f.earlier) for f in listed] == [
        (PH, 1, True),
        ("+8", 0, True),
        ("+21", 9, False),
    ]


def test_a_recorded_term_is_looked_for_in_the_other_cells():
    first, *others = cells(5, lambda c: carrying(c, "del(5)(q13q33)"))
    first = findings.record(first, [first.in_class("5")[-1].id], "del(5)(q14q34)")
    [finding] = found([first], others)
    assert (finding.term, finding.open_cells, len(finding.cells)) == ("del(5)(q14q34)", (2, 3, 4, 5), 5)


def test_excluded_cells_take_no_part():
    assert said(cells(5, lambda c: replace(c, excluded=True), [*NORMAL, "21"]), cells(3)) == []


def test_a_finding_without_any_flag_stops_a_normal_result():
    abnormal = cells(6, lambda c: accepted(carrying(c, PH, 0.45)))
    case = case_of(
        *abnormal, study_type=StudyType("", Counts(), cleared=0), patient="A", interpretation="Seen."
    )
    assert [(c.kind, c.terms, c.is_open) for c in checks.of_case(case)] == [("open_finding", (PH,), True)]


def decided(case, verdict, *text):
    [finding] = case_findings.of_case(case)
    ids = {s.cell: s.ids for s in finding.sightings if s.shows}
    changed = (verdict(c, finding, ids[c.id], *text) if c.id in ids else c for c in case.cells)
    return replace(case, cells=tuple(changed))


@pytest.mark.parametrize(
    ("abnormal", "term", "karyotype", "accepted"),
    [
        (cells(3, lambda c: carrying(c, PH)), PH, f"46,XY,{PH}", 2),
        (cells(3, lambda c: carrying(c, PH)), f"der(22){PH}", f"46,XY,der(22){PH}", 1),
        (cells(3, lambda c: changed(carrying(c, PH), "22", stands_as="mar")), PH, f"46,XY,{PH}", 2),
        (
            cells(3, lambda c: carrying(c, "der(14;21)(q10;q10)")),
            "rob(14;21)(q10;q10)",
            "45,XY,rob(14;21)(q10;q10)",
            1,
        ),
        (cells(4, labels=[*NORMAL, "mar"]), "+r", "47,XY,+r", 1),
        (cells(3, labels=[*NORMAL, "21"]), "+21", "47,XY,+21", 3),
        (cells(3, labels=LONE_X), "-X", "45,X", 1),
    ],
)
def test_recording_accepts_only_the_chromosomes_in_question(abnormal, term, karyotype, accepted):
    case = decided(case_of(*abnormal), verdicts.record, term)
    assert {(tally.karyotype(c), len(c.chromosomes) - c.unreviewed) for c in case.cells} == {
        (karyotype, accepted)
    }
    assert not [f for f in case_findings.of_case(case) if f.open_cells and "der(22)" not in term]


@pytest.mark.parametrize("text", ["t(9;11)(p21;q23)", "del(5)(q13)", "+8", "+mar", "nonsense"])
def test_a_term_about_other_chromosomes_is_refused(text):
    with pytest.raises(edits.EditError):
        decided(case_of(*cells(3, lambda c: carrying(c, PH))), verdicts.record, text)


@pytest.mark.parametrize(
    ("abnormal", "kind", "asked"),
    [
        (cells(4, lambda c: carrying(c, PH)), "rejected_finding", False),
        (cells(4, labels=[*NORMAL, "8"]), "recurring_change", True),
    ],
)
def test_a_rejected_finding_goes_accepts_nothing_and_is_still_put_to_the_signers(abnormal, kind, asked):
    case = decided(case_of(*abnormal, *cells(2, accepted, seed=50)), verdicts.reject)
    assert case_findings.of_case(case) == ()
    assert not any(c.decided for cell in case.cells[:4] for c in cell.chromosomes)
    listed = {check.kind: check.is_open for check in checks.of_case(case)}
    assert listed[kind] == asked and "recurring_flag" not in listed


@pytest.mark.parametrize(
    ("term", "again"),
    [
        ("+8", cells(1, labels=[*NORMAL, "8"])),
        ("-7", cells(1, accepted, without("7"))),
        (PH, cells(1, lambda c: carrying(c, PH))),
    ],
)
def test_an_earlier_change_in_one_cell_is_raised_unless_it_is_reported(term, again):
    karyotype = f"{46 + {'+': 1, '-': -1}.get(term[0], 0)},XY,{term}"

    def raised(*groups, **record):
        case = case_of(*groups, *cells(19, accepted, seed=50), **record)
        return [(c.terms, c.cells) for c in earlier.checks(case, [f"{karyotype}[20]"])]

    assert raised(*again) == [((term,), (1,))]
    assert raised(microscope=(MicroscopeCell("1", "K1", int(karyotype[:2]), karyotype),)) == [
        ((term,), (-1,))
    ]
    assert raised() == raised(*again, karyotype=f"{karyotype.replace('q11.2', 'q11')}[1]/46,XY[19]") == []
