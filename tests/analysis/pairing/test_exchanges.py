from dataclasses import replace

import numpy as np
import pytest

from karyodesk.analysis.pairing import exchanges as module
from karyodesk.analysis.pairing.exchanges import PROPOSED, exchanges
from karyodesk.editor.proposals import solve
from karyodesk.iscn import bands
from karyodesk.model import edits
from karyodesk.model.case import Cell, Chromosome, Image
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CLASSES, Reading, Segment

LABELS = [*CLASSES[:-1]] * 2
FAINT, CLEAR = 0.65 * PROPOSED, 1.05 * PROPOSED


def bar(number, label, colours=None, size=1.0, **read):
    length = round(size * bands.length(label) / 50)
    outline = Outline.from_mask(np.ones((length, 10), bool), 0, 20 * number)
    axis = (0.0, 20.0 * number + 5), (float(length), 20.0 * number + 5)
    likelihood = tuple(0.977 if each == label else 0.001 for each in CLASSES)
    reading = Reading(axis, (0.3,), likelihood, 1.0, 1.0, 0.0, 0.0, 0.0)
    reading = replace(reading, colours=colours or (Segment(label, 0, 1, 0),), **read)
    return Chromosome(number, "image", outline, axis, 0.3, label, reading=reading)


def cell(**changed):
    """46,XX. `a9` gives the first 9's differences, and `b9` the second's."""
    return [bar(n, label, **changed.get("ab"[n // 23] + label, {})) for n, label in enumerate(LABELS)]


def tip(own, other, support, **more):
    return {"colours": (Segment(own, 0, 0.85, 0), Segment(other, 0.85, 1, support)), **more}


def names(chromosomes):
    return [exchange.name for exchange in exchanges(chromosomes)]


def test_partners_support_each_other_and_homologues_do_not():
    assert not names(cell(a2=tip("2", "X", FAINT), b2=tip("2", "X", FAINT)))
    [found] = exchanges(cell(a2=tip("2", "X", FAINT), a5=tip("5", "X", FAINT), aX=tip("X", "2", FAINT)))
    assert (found.name, [c.label for c in found.chromosomes]) == ("t(X;2)", ["2", "X"])


def test_both_derivatives_may_be_mostly_of_one_colour():
    [found] = exchanges(cell(a9=tip("9", "4", FAINT), a4=tip("9", "4", FAINT)))
    assert found.reciprocal


@pytest.mark.parametrize(("odd", "shown"), [((), []), (("2",), []), (("2", "7"), ["t(2;7)"])])
def test_odd_bands_in_both_partners_bear_out_a_faint_tip(monkeypatch, odd, shown):
    odds = np.array([2.0 if label in odd and n < 23 else -3.0 for n, label in enumerate(LABELS)])
    monkeypatch.setattr(module, "compared", lambda *_: odds.copy())
    assert names(cell(a2=tip("2", "7", FAINT))) == shown


def test_a_colour_that_lengths_or_the_outline_gainsay_needs_more_support():
    longer = tip("5", "7", CLEAR, size=1.15)
    assert names(cell(a5=longer, a7={"size": 0.83})) == ["t(5;7)"]
    assert not names(cell(a5=longer))
    assert not names(cell(a5=longer | {"whole": 0.4}, a7={"size": 0.83}))
    assert names(cell(a5=tip("5", "7", 2 * PROPOSED, size=1.15, whole=0.4))) == ["t(5;7)"]


def test_a_stretch_inside_one_colour_must_take_room():
    colours = Segment("3", 0, 0.6, 0), Segment("20", 0.6, 0.8, 2 * PROPOSED), Segment("3", 0.8, 1, 0)
    assert not names(cell(a3={"colours": colours}))
    assert names(cell(a3={"colours": colours, "size": 1.2})) == ["t(3;20)"]
    assert names(cell(a3={"colours": colours, "odd_span": (0.55, 0.8)})) == ["t(3;20)"]


def test_a_recurrent_translocation_needs_less_colour_if_its_ends_and_lengths_fit():
    def philadelphia(host, size=1.15, partner=0.65):
        return cell(**{f"a{host}": tip(host, "22", FAINT, size=size), "a22": {"size": partner}})

    assert names(philadelphia("9")) == ["t(9;22)"]
    assert not names(philadelphia("10"))
    assert not names(philadelphia("9", 1.0, 1.0))
    assert not names([edits.turned(c) for c in philadelphia("9")])


def test_the_flags_follow_the_exchanges_through_an_edit():
    chromosomes = cell(a2=tip("2", "X", FAINT), aX=tip("X", "2", FAINT))
    before = solve(Cell(1, "cell", (Image("image", "cell"),), chromosomes=tuple(chromosomes)))
    two, x = (c for c in before.chromosomes if c.flagged)
    assert [two.id, x.id] == exchanges(before.chromosomes)[0].ids
    assert two.odd_span == (0.85, 1)
    after = solve(edits.remove(before, [x.id]))
    assert not exchanges(after.chromosomes) and not any(c.flagged for c in after.chromosomes)
    assert after.chromosome(two.id).odd_span == (0, 1)
