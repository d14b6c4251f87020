from collections import Counter
from contextlib import suppress
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from karyodesk.iscn import bands
from karyodesk.iscn.cell import Recorded, cell_karyotype, hold
from karyodesk.iscn.checker import check, read, read_term
from karyodesk.iscn.clones import Study, summarize
from karyodesk.iscn.complement import complements, products
from karyodesk.iscn.derivatives import derivatives
from karyodesk.iscn.disagreement import disagreements
from karyodesk.iscn.explanation import describe, explain
from karyodesk.iscn.forms import term_problems
from karyodesk.iscn.karyotype import (
    AUTOSOMES,
    CHROMOSOMES,
    Change,
    Clone,
    Karyotype,
    Numerical,
    Parent,
    Range,
    Rearrangement,
    Unidentified,
)
from karyodesk.iscn.parser import parse
from karyodesk.iscn.problem import IscnError
from karyodesk.iscn.symbols import SYMBOLS

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
one_of = st.sampled_from

ranges = st.builds(lambda low, more: Range(low, low + more), st.integers(1, 99), one_of([0, 0, 3]))
numbers = st.none() | st.integers(1, 9)


@st.composite
def changes(draw):
    symbol = draw(one_of(sorted(SYMBOLS)))
    shape = draw(one_of(SYMBOLS[symbol].shapes[:3]))
    names = [draw(one_of([*CHROMOSOMES, "?"])) for _ in shape]
    groups = []
    for name, breaks in zip(names, shape, strict=True):
        known = ["?"] if name == "?" else ["q10", "p10", "q?", *(b.name for b in bands.bands(name, 850))]
        groups.append(tuple(draw(one_of(known)) for _ in range(breaks)))
    if any(group[:-1].count("?") or group[:-1].count("q?") or "?" in group[1:] for group in groups):
        groups = [group[:1] for group in groups]  # q? and then q21 cannot be told from q and ?q21
    return Change(symbol, tuple(names), tuple(groups) if all(shape) else ())


common = {
    "sign": one_of(["", "+", "-"]),
    "doubtful": st.booleans(),
    "copies": st.just(Range.of(1)) | ranges,
    "origin": one_of(["", "", "c", "mat", "pat", "dn", "dmat", "inh"]),
}
rearrangements = st.builds(Rearrangement, st.lists(changes(), min_size=1, max_size=3).map(tuple), **common)
terms = (
    st.builds(Numerical, one_of(CHROMOSOMES), **common | {"sign": one_of("+-")})
    | st.builds(Unidentified, one_of(["mar", "r", "dmin"]), ranges, numbers, **common)
    | rearrangements
)
tails = {"terms": st.lists(terms, max_size=4).map(tuple), "ploidy": numbers, "cells": numbers}
parents = st.builds(Parent, one_of(["idem", "sl", "sdl"]), numbers, st.integers(1, 3))
clones = st.builds(Clone, ranges, one_of(["XX", "XY", "X", "XXY", ""]), **tails) | st.builds(
    Clone, ranges, parent=parents, **tails | {"cells": st.integers(1, 30), "composite": st.booleans()}
)
karyotypes = st.builds(
    Karyotype, st.lists(clones, min_size=1, max_size=3).map(tuple), one_of(["", "mos", "chi"])
)


@quick
@given(karyotypes)
def test_what_is_written_is_read_back_however_it_is_typed(karyotype):
    text = str(karyotype)
    assert parse(text) == karyotype
    assert parse(text.upper().replace(",", " , ").replace("×", "x").replace("-", "–")) == karyotype


@quick
@given(karyotypes, st.data())
def test_a_slip_of_the_finger_gets_an_explanation_or_a_placed_problem(karyotype, data):
    text = str(karyotype)
    place = data.draw(st.integers(0, len(text)))
    slip = data.draw(st.text("()[];,/?~+-.:→xpq019", max_size=2) | st.text(max_size=1))
    text = text[:place] + slip + text[place + data.draw(st.integers(0, 2)) :]
    try:
        assert explain(read(text))
    except IscnError as error:
        assert all(0 <= p.span[0] <= p.span[1] <= len(text) for p in error.problems)


@quick
@given(changes(), one_of(bands.LEVELS))
def test_a_valid_change_is_explained_and_drawn_or_refused(change, level):
    derived = Change("der", change.chromosomes[:1])
    for term in (Rearrangement((change,)), Rearrangement((derived, change))):
        if not list(term_problems(term)):
            assert describe(term)
            with suppress(IscnError):
                assert all(made.segments for made in derivatives(term, level))


ABNORMAL = [
    Recorded(read_term(text), slot)
    for text in ("t(9;22)(q34;q11.2)", "del(9)(q22)", "i(X)(q10)", "der(21;22)(q10;q10)", "t(X;9)(q22;p13)")
    for slot in (*(one.label for one in products(read_term(text))), "mar")
]


@st.composite
def cells(draw):
    counts = Counter((*AUTOSOMES, *AUTOSOMES, *draw(one_of(["XX", "XY", "XY"]))) * draw(one_of([1, 1, 1, 2])))
    few = st.lists(one_of(["9", "21", "22", "X", "Y", "mar"]), max_size=2)
    counts = counts + Counter(draw(few)) - Counter(draw(few))
    recorded = draw(st.lists(one_of(ABNORMAL), max_size=3))
    return hold(counts | Counter(one.slot for one in recorded), recorded)


@quick
@given(cells(), st.booleans(), one_of(["", "XX", "XY", "XXY", "X"]))
def test_a_cell_is_written_as_valid_iscn_that_holds_its_chromosomes(held, neoplastic, sex):
    karyotype = read(str(cell_karyotype(held, neoplastic=neoplastic, sex=sex)))
    assert Counter(complements(karyotype)[0].chromosomes) == held


@quick
@given(
    st.lists(st.tuples(cells(), st.integers(1, 3)), min_size=1, max_size=4),
    st.booleans(),
    one_of(["", "", "XX", "XY"]),
)
def test_a_case_is_valid_iscn_that_counts_every_cell_once_and_agrees_with_itself(
    kinds, neoplastic, recipient
):
    analysed = {f"{kind}.{n}": held for kind, (held, copies) in enumerate(kinds) for n in range(copies)}
    summary = summarize(analysed, study=Study(neoplastic, recipient=recipient))
    written = parse(str(summary.karyotype))
    assert check(written) == [], str(written)
    left_out = [stray.cell for stray in (*summary.single_findings, *summary.random_losses) if not stray.line]
    assert sorted([*left_out, *(name for line in summary.lines for name in line.cells)]) == sorted(analysed)
    assert disagreements(replace(written, mosaic=""), summary) == []


@quick
@given(
    st.lists(st.tuples(cells(), st.integers(1, 4)), min_size=1, max_size=4),
    st.lists(one_of(["XX", "XY", "XY"]), min_size=1, max_size=3),
    st.booleans(),
)
def test_a_normal_cell_always_counts_with_a_normal_line(kinds, sexes, neoplastic):
    analysed = {f"{kind}.{n}": held for kind, (held, copies) in enumerate(kinds) for n in range(copies)}
    normal = {f"normal {n}": hold(Counter((*AUTOSOMES, *AUTOSOMES, *sex))) for n, sex in enumerate(sexes)}
    lines = summarize(analysed | normal, study=Study(neoplastic)).lines
    assert normal.keys() <= {name for line in lines if line.clone.normal for name in line.cells}
