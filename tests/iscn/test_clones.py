from collections import Counter

import pytest

from karyodesk.iscn.checker import read
from karyodesk.iscn.clones import Study, mosaicism_excluded, summarize
from karyodesk.iscn.complement import complements
from karyodesk.iscn.disagreement import disagreements

PH = "t(9;22)(q34;q11.2)"
HAPLOID, DOUBLED = "26,X,+10,+18,+21", "52,XX,+10,+10,+18,+18,+21,+21"
LOST = (2, 3, 4, 7, 12, 13, 15, 16, 17)
LOW = "37,XX" + "".join(f",-{n}" for n in LOST)
LOW_DOUBLED = "74<4n>,XXXX" + "".join(f",-{n},-{n}" for n in LOST)


def case(cells, counted=None, **study):
    """`cells` gives the number of cells of each karyotype."""
    analysed = {
        f"{text} #{n}": Counter(complements(read(text))[0].chromosomes)
        for text, number in cells.items()
        for n in range(number)
    }
    return summarize(analysed, counted, Study(**study))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"46,XX": 20}, "46,XX[20]"),
        ({"46,XX": 13, "45,XX,-4": 1, "47,XX,+21": 5, "46,XX,-9,+21": 1}, "mos 47,XX,+21[6]/46,XX[14]"),
        ({"46,XX": 18, "45,X": 2}, "46,XX[20]"),
        ({"46,XX": 17, "45,X": 3}, "mos 45,X[3]/46,XX[17]"),
        ({"46,XX": 2, "45,X": 18}, "mos 45,X[18]/46,XX[2]"),
        ({"45,X": 20}, "45,X[20]"),
        ({"45,X": 17, "46,XY": 3}, "mos 45,X[17]/46,XY[3]"),
        ({"47,XXY": 18, "46,XY": 1, "46,XX": 1}, "mos 47,XXY[18]/46,XX[1]/46,XY[1]"),
        ({f"46,XY,{PH}": 3, "46,XY": 1}, f"mos 46,XY,{PH}[3]/46,XY[1]"),
        ({f"46,XY,{PH}": 3, "45,XY,-8": 1}, f"mos 46,XY,{PH}[3]/46,XY[1]"),
        ({f"46,XY,{PH}": 3, "44,XY,-8,-9": 1}, f"46,XY,{PH}[3]"),
        ({"47,XY,+21": 2, "46,XY": 2}, "mos 47,XY,+21[2]/46,XY[2]"),
        ({"47,XX,+21": 5, "46,XY": 1}, "mos 47,XX,+21[5]/46,XY[1]"),
        ({"48,XXYY": 5, "46,XY": 1}, "mos 48,XXYY[5]/46,XY[1]"),
        ({"45,X": 19, "46,XX": 1}, "mos 45,X[19]/46,XX[1]"),
        ({"47,XY,+21": 19, "46,XY": 1}, "mos 47,XY,+21[19]/46,XY[1]"),
        ({"47,XY,+21": 17, "46,XY": 3}, "mos 47,XY,+21[17]/46,XY[3]"),
        ({"47,XXX": 5, "45,X": 5, "46,XX": 10}, "mos 45,X[5]/47,XXX[5]/46,XX[10]"),
        ({"45,X": 4, "46,X,i(X)(q10)": 9}, "mos 46,X,i(X)(q10)[9]/45,X[4]"),
        ({"45,X": 2, "46,X,r(X)": 3}, "46,X,r(X)[5]"),
        ({"45,X": 2, "46,X,idic(Y)(q11.2)": 2}, "46,X,idic(Y)(q11.2)[4]"),
        ({"45,X": 2, "46,X,r(X)": 3, "46,XX": 2}, "mos 46,X,r(X)[3]/46,XX[4]"),
        ({"45,XY,der(13;14)(q10;q10)": 18, "44,XY,-13,-14": 2}, "45,XY,der(13;14)(q10;q10)[20]"),
        ({"46,XX": 18, "46,XY": 2}, "mos 46,XX[18]/46,XY[2]"),
        ({"69,XXY": 19, "68,XXY,-3": 1}, "69,XXY[20]"),
        ({"46,XY": 18, "25,X,+1,+2": 1, "25,X,+1,+3": 1}, "46,XY[20]"),
        ({"47,XY,+21": 1}, "47,XY,+21[1]"),
        ({"45,XY,-7": 2}, "45,XY,-7[2]"),
    ],
)
def test_constitutional_studies(cells, expected):
    summary = case(cells)
    assert str(summary.karyotype) == expected
    assert not summary.single_findings


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"45,X": 12, "46,XY": 8}, "45,X,-Y[12]/46,XY[8]"),
        ({"46,XX": 12, "46,XY": 8}, "46,XX[12]/46,XY[8]"),
        ({f"46,XY,{PH}": 5, f"46,XX,{PH}": 3}, f"46,XY,{PH}[5]/46,idem,+X,-Y[3]"),
        ({"45,XY,-7": 5, "47,XY,+8": 5}, "47,XY,+8[5]/45,XY,-7[5]"),
        ({"45,XY,-7": 6, "47,XY,+8": 5}, "45,XY,-7[6]/47,XY,+8[5]"),
        ({f"46,XX,{PH}": 9, f"45,XX,-7,{PH}": 2, "46,XX": 1}, f"46,XX,{PH}[9]/45,idem,-7[2]/46,XX[1]"),
        ({f"46,XX,{PH}": 9, f"45,XX,-7,{PH}": 1}, f"46,XX,{PH}[10]"),
        ({"46,XY,-3,+8": 1, "46,XY,-4,+8": 1, "46,XY": 3}, "47,XY,+8[2]/46,XY[3]"),
        ({HAPLOID: 2, DOUBLED: 8}, f"{HAPLOID}[2]/52,idem×2[8]"),
        ({HAPLOID: 8, DOUBLED: 2, "46,XX": 3}, f"{HAPLOID}[8]/52,idem×2[2]/46,XX[3]"),
        ({HAPLOID: 1, "25,X,-4,+10,+18,+21": 1, DOUBLED: 8}, f"{HAPLOID}[2]/52,idem×2[8]"),
        ({HAPLOID: 2, "46,XX": 18}, f"{HAPLOID}[2]/46,XX[18]"),
        ({"25,X,+1,+2": 1, "25,X,+1,+3": 1, "46,XX": 18}, "46,XX[20]"),
        ({LOW: 2, LOW_DOUBLED: 8, "46,XX": 5}, f"{LOW}[2]/74<4n>,idem×2[8]/46,XX[5]"),
        ({LOW: 8, LOW_DOUBLED: 2}, f"{LOW}[8]/74<4n>,idem×2[2]"),
        ({"47,XXY": 2, "46,XY": 18}, "47,XY,+X[2]/46,XY[18]"),
        ({"46,XY,del(7)(q22)": 19, "45,XY,-7": 1}, "46,XY,del(7)(q22)[20]"),
        ({"46,XY,del(7)(q22)": 19, "45,XY,-8": 1}, "46,XY,del(7)(q22)[19]/46,XY[1]"),
        ({"47,XY,+8": 19, "46,XY": 1}, "47,XY,+8[19]/46,XY[1]"),
        ({f"47,XX,+8,{PH}": 17, f"46,XX,{PH}": 3}, f"46,XX,{PH}[3]/47,idem,+8[17]"),
        ({f"45,X,{PH}": 5, f"46,XY,{PH}": 3}, f"46,XY,{PH}[3]/45,idem,-Y[5]"),
        (
            {f"48,XX,+8,{PH},+19": 6, f"47,XX,+8,{PH}": 4, f"46,XX,{PH}": 3, "47,XX,+12": 7, "46,XX": 9},
            f"46,XX,{PH}[3]/47,sl,+8[4]/48,sdl1,+19[6]/47,XX,+12[7]/46,XX[9]",
        ),
        ({f"46,XX,{PH}": 9, f"92,XXXX,{PH}×2": 2}, f"46,XX,{PH}[9]/92,idem×2[2]"),
        ({f"46,XX,{PH}": 9, f"45,XX,der(9){PH},-22": 2, "46,XX": 4}, f"46,XX,{PH}[11]/46,XX[4]"),
        ({"45,XX,-7,del(20)(q12)": 2, "46,XX": 4}, "45,XX,-7,del(20)(q12)[2]/46,XX[4]"),
        (
            {"48,XX,+8,+9": 1, "48,XX,+8,+21": 1, "48,XX,+9,+21": 1, "46,XX": 4},
            "48,XX,+8,+9,+21[cp3]/46,XX[4]",
        ),
    ],
)
def test_neoplastic_studies(cells, expected):
    assert str(case(cells, neoplastic=True).karyotype) == expected


VARIED = "43,XY,-3,-5,+9,-10,-14 44,XY,-5,+9,-12,-19 44,XY,-5,-18 46,XY,-5,+9 42,XY,-2,-16,-20,-22"
OPPOSED = "48,XY,+4,+13 48,XY,+13,+21 46,XY,+4,-13 46,XY,-13,+21 47,XY,+4,-13,+21"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (VARIED, "43~46,XY,-5,+9[cp4]"),
        (f"{VARIED} 46,XY", "43~46,XY,-5,+9[cp4]/46,XY[2]"),
        (
            "47,XY,+4 47,XY,+4 48,XY,+4,+8 46,XY,-4,+8 45,XY,-4 45,XY,-4",
            "45~48,XY,+4,-4,+8[cp4]/47,XY,+4[2]",
        ),
        (OPPOSED, "46~48,XY,+4,+13,-13,+21[cp5]"),
        ("48,XY,+Y,+4 48,XY,+Y,+21 46,X,-Y,+4 46,X,-Y,+21 47,X,-Y,+4,+21", "46~48,X,+Y,-Y,+4,+21[cp5]"),
        (
            "48,XX,+4,+7 48,XX,+7,+21 47,XX,+4,del(7)(q22) 47,XX,del(7)(q22),+21",
            "47~48,XX,+4,+7,del(7)(q22),+21[cp4]",
        ),
        (
            f"46,XY,{PH} 46,XY,{PH} 48,XY,+4,+6,{PH} 48,XY,+4,+8,{PH} 49,XY,+4,+6,+8,{PH}",
            f"46,XY,{PH}[2]/48~49,idem,+4,+6,+8[cp3]",
        ),
    ],
)
def test_composites(cells, expected):
    summary = case(Counter(cells.split()), neoplastic=True)
    assert str(summary.karyotype) == expected
    assert not summary.single_findings
    assert disagreements(read(expected), summary) == []


def test_a_broken_cell_is_left_out_and_stands_for_no_normal_line():
    (stray,) = case(Counter(VARIED.split()), neoplastic=True).random_losses
    assert (str(stray.karyotype), stray.line) == ("42,XY,-2,-16,-20,-22", "")


def test_a_gain_and_a_loss_of_one_chromosome_cannot_both_be_dropped():
    summary = case(Counter(OPPOSED.split()), neoplastic=True)
    (note,) = disagreements(read("46~48,XY,+4,+21[cp5]"), summary)
    assert "leaves out +13 and -13" in note


def test_one_near_haploid_cell_beside_its_double_is_a_finding():
    summary = case({HAPLOID: 1, DOUBLED: 8}, neoplastic=True)
    assert [str(stray.karyotype) for stray in summary.single_findings] == [HAPLOID]


@pytest.mark.parametrize(
    ("cells", "recipient", "expected", "donor_cells"),
    [
        ({"46,XX": 8, "46,XY": 12}, "XX", "46,XX[8]//46,XY[12]", 12),
        ({"46,XX": 8, "46,XY": 12}, "XY", "46,XY[12]//46,XX[8]", 8),
        ({"46,XX": 20}, "XY", "//46,XX[20]", 20),
        ({"46,XY": 20}, "XY", "46,XY[20]//", 0),
        ({"46,XX": 19, "45,XY,-4": 1}, "XY", "46,XY[1]//46,XX[19]", 19),
        ({"46,XX": 19, f"46,XY,{PH}": 1}, "XY", f"46,XY,{PH}[1]//46,XX[19]", 19),
        ({"46,XX": 14, "45,X": 1, f"45,X,{PH}": 5}, "XY", f"45,X,-Y,{PH}[5]//46,XX[15]", 15),
        (
            {f"46,XX,{PH}": 3, f"47,XX,+8,{PH}": 4, "47,XY,+21": 2, "46,XY": 9},
            "XX",
            f"46,XX,{PH}[3]/47,idem,+8[4]//47,XY,+21[2]/46,XY[9]",
            11,
        ),
    ],
)
def test_after_a_transplant_the_recipient_comes_first(cells, recipient, expected, donor_cells):
    summary = case(cells, neoplastic=True, recipient=recipient)
    assert (str(summary.karyotype), len(summary.other_sex)) == (expected, donor_cells)
    assert disagreements(read(expected), summary) == []


@pytest.mark.parametrize("study", [{}, {"neoplastic": True}, {"neoplastic": True, "sex": "XY"}])
def test_cells_of_the_other_sex_are_named_and_never_merged(study):
    summary = case({"46,XX": 8, "46,XY": 12}, **study)
    assert str(summary.karyotype).removeprefix("mos ") == "46,XY[12]/46,XX[8]"
    assert summary.other_sex == tuple(f"46,XX #{n}" for n in range(8))
    assert str(case({"46,XX": 8, "46,XY": 12}, recipient="XY", **study).karyotype) == "46,XY[12]//46,XX[8]"


def test_donor_and_recipient_cannot_be_exchanged_unnoticed():
    summary = case({"46,XX": 8, "46,XY": 12}, neoplastic=True, recipient="XX")
    assert "are the donor's" in disagreements(read("46,XY[12]//46,XX[8]"), summary)[0]


def test_what_one_cell_shows_is_listed_and_counts_with_its_clone():
    odd = ["47,XX,+8", "46,XX,del(5)(q13)", "92,XXXX"]
    summary = case({"46,XX": 16, "45,XX,-7": 1} | dict.fromkeys(odd, 1))
    assert str(summary.karyotype) == "46,XX[20]"
    assert [str(stray.karyotype) for stray in summary.single_findings] == odd
    assert [(stray.cell, stray.line) for stray in summary.random_losses] == [("45,XX,-7 #0", "46,XX")]


def test_a_counted_cell_enters_once_its_clone_is_confirmed():
    summary = case({"46,XX": 3, "47,XX,+21": 2}, {"a": "47,XX,+21", "b": None, "c": "45,X"}, mos=False)
    assert str(summary.karyotype) == "47,XX,+21[3]/46,XX[3]"
    assert summary.unplaced == ("b", "c")
    assert case({}, {"a": "46,XX"}).karyotype is None


def test_a_constitutional_sex_complement_in_a_neoplastic_study():
    assert str(case({"48,XXY,+8": 5}, neoplastic=True, sex="XXY").karyotype) == "48,XXYc,+8[5]"


def test_mosaicism_excluded():
    assert [mosaicism_excluded(20), mosaicism_excluded(30), mosaicism_excluded(20, 0.99)] == [14, 10, 21]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("47,xx,+21c[6]/46,XX[14]", []),
        ("47,U,+21/46,U", []),
        ("mos 47,XX,+21[7]/46,XX[14]", ["47,XX,+21 is written with 7 cells, but there are 6."]),
        ("46,XX", ["The clone 47,XX,+21, seen in 6 cells, is left out."]),
        ("47,XX,+21/45,X/46,XX", ["No cell shows 45,X."]),
        ("47,XX,+21/47,XX,+8/46,XX", ["47,XX,+8 is seen in 1 cell, too few for a clone."]),
        (
            "47,XX,+18/46,XX",
            ["The cells show 47,XX,+21, not 47,XX,+18: they have more of 21 and less of 18."],
        ),
    ],
)
def test_disagreements(written, expected):
    summary = case({"47,XX,+21": 6, "46,XX": 13, "47,XX,+8": 1})
    assert disagreements(read(written), summary) == expected


@pytest.mark.parametrize(
    ("cells", "composite"),
    [
        ({"47,XYY": 5, "48,XYY,+21": 1, "46,X,+21": 1, "45,X": 1, "47,XY,+8": 1}, "45~48,XY,+21"),
        ({"48,XXY,+21": 3, "47,XX,+21": 1, "45,X": 2}, "45~47,XX,+21"),
        ({"47,XXY": 3, "46,X,+21": 2, "48,XYY,+21": 2}, "46,X,-Y,+21"),
    ],
)
def test_a_composite_beside_a_line_with_an_extra_sex_chromosome_is_valid(cells, composite):
    summary = case(cells)
    assert [line.name.split("[")[0] for line in summary.lines if line.clone.composite] == [composite]
    assert not disagreements(read(str(summary.karyotype)), summary)
