"""What is recorded on a cell reaches the karyotype, and a normal variant does not."""

from dataclasses import replace

import pytest

from karyodesk.iscn.checker import read
from karyodesk.model import checks, double_minutes, edits, findings, tally, variants
from karyodesk.model.edits import EditError
from karyodesk.model.offers import offers
from karyodesk.model.record import NEOPLASTIC
from karyodesk.model.result import result
from karyodesk.model.worksheet import Count, Dot
from tests.cases import case_of, reviewed
from tests.measured import carrying, changed, measured
from tests.page.drawn import NORMAL


def karyotype(*cells, **record):
    text = result(case_of(*cells, **record)).karyotype
    assert str(read(text)) == text
    return text


@pytest.mark.parametrize(
    ("extra", "ids", "plain", "text", "written"),
    [
        ([], [5], "del(5)(q13)", "?del(5)(q13)", "46,XY,?del(5)(q13)"),
        ([], [9, 22], "t(9;22)(q34;q11.2)", "t(9;22)(q34;q11.2)mat", "46,XY,t(9;22)(q34;q11.2)mat"),
        ([], [3], "inv(3)(p13q21)", "?inv(3)(p13q21)pat", "46,XY,?inv(3)(p13q21)pat"),
        (["mar"], [47], "+mar", "mar mat", "47,XY,+mar mat"),
        (["21", "21"], [47], "", "+21c", "48,XY,+21c,+21"),
        (["8"], [47], "", "+?8", "47,XY,+?8"),
    ],
)
def test_doubt_and_origin_reach_the_karyotype_and_divide_no_clone(extra, ids, plain, text, written):
    cell = reviewed([*NORMAL, *extra])
    said, other = findings.record(cell, ids, text), findings.record(cell, ids, plain) if plain else cell
    assert tally.karyotype(said) == written
    assert karyotype(other, said, other) == f"{written}[3]"
    assert findings.withdraw(said, ids) == cell


def test_a_counted_cell_stays_with_its_clone():
    cell = reviewed([*NORMAL, "21"])
    counted = replace(cell, chromosomes=(), count=Count((Dot("", (0, 0)),) * 47, True, "47,XY,+21"))
    assert karyotype(findings.record(cell, [47], "+21c"), cell, counted) == "47,XY,+21c[3]"


def test_a_subclone_does_not_repeat_the_origin():
    stem = findings.record(reviewed([*NORMAL, "21"]), [47], "+21c")
    side = reviewed([*NORMAL, "21", "8"])
    assert karyotype(*[stem] * 3, side, side, study_type=NEOPLASTIC) == "47,XY,+21c[3]/48,idem,+8[2]"


@pytest.mark.parametrize(
    ("chosen", "text"), [(21, "+21"), (21, "+21c"), (21, "-21c"), (5, "+21c"), (45, "+Xc")]
)
def test_a_gain_that_the_karyogram_does_not_show_is_refused(chosen, text):
    with pytest.raises(EditError):
        findings.record(reviewed(), [chosen], text)


def test_an_origin_does_not_follow_a_chromosome_into_another_class():
    cell = edits.classify(findings.record(reviewed([*NORMAL, "21"]), [47], "+21c"), [47], "22")
    assert tally.karyotype(cell) == "47,XY,+22"


def test_two_markers_keep_their_numbers():
    cell = findings.record(findings.record(reviewed([*NORMAL, "mar", "mar"]), [47], "mar1"), [48], "mar2")
    assert (tally.karyotype(cell), karyotype(cell, cell)) == ("48,XY,+mar1,+mar2", "48,XY,+mar1,+mar2[2]")


def test_double_minutes_by_their_number():
    few, many = (double_minutes.set_number(reviewed(), number) for number in (12, 60))
    assert karyotype(few, many) == "46,XY,12~60dmin[2]"
    assert (
        tally.karyotype(double_minutes.set_number(few, 0))
        == tally.karyotype(double_minutes.reject(few))
        == "46,XY"
    )


@pytest.mark.parametrize("text", ["9qh+", "inv(9)(p12q13)"])
def test_a_variant_settles_its_flag_and_stays_out_of_the_karyotype(text):
    flagged = edits.change_each(reviewed(), [9], lambda c: replace(c, flagged=True, anomaly=0.9))
    case = case_of(*[variants.note(flagged, [9], text)] * 3)
    assert result(case).karyotype == "46,XY[3]"
    assert result(case).remarks[0].startswith(f"{text} is noted in 3 cells")
    assert not [check for check in checks.of_case(case) if "9" in check.labels and check.cells]
    with pytest.raises(EditError, match="no normal variant"):
        variants.note(flagged, [8], text)


@pytest.mark.parametrize("stands_as", ["13", "14", "3", "mar"])
def test_a_fusion_is_offered_wherever_it_stands(stands_as):
    fusion = "der(13;14)(q10;q10)"
    cell = changed(carrying(measured(), fusion), "13", stands_as=stands_as)
    [own] = [c for c in cell.chromosomes if c.anomaly > 0.8]
    assert next(iter(offers(case_of(cell), cell, own))) == fusion
    assert tally.karyotype(findings.record(cell, [own.id], fusion)) == f"45,XY,{fusion}"
    assert fusion not in offers(case_of(cell), cell, next(c for c in cell.in_class("13") if c is not own))
