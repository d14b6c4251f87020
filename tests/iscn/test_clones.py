from collections import Counter

import pytest

from karyodesk.iscn.checker import read
from karyodesk.iscn.clones import Study, mosaicism_excluded, summarize
from karyodesk.iscn.complement import complements
from karyodesk.iscn.disagreement import disagreements

PH = "t(9;22)(q34;q11.2)"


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
        ({"47,XXY": 18, "46,XY": 1, "46,XX": 1}, "47,XXY[20]"),
        ({"47,XY,+21": 19, "46,XY": 1}, "47,XY,+21[20]"),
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
        ({"46,XX": 12, "46,XY": 8}, "46,X,+X,-Y[12]/46,XY[8]"),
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
