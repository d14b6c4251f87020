from dataclasses import replace

import numpy as np
import pytest

from karyodesk.analysis.pairing.anomaly import FLAGGED
from karyodesk.editor import review
from karyodesk.editor.proposals import solve
from karyodesk.editor.update import CellUpdate
from karyodesk.iscn import bands
from karyodesk.model import edits, findings
from karyodesk.model.case import Case, Image
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CLASSES, Reading
from karyodesk.model.wording.cells import in_words
from karyodesk.storage import coco
from tests.page.drawn import NORMAL, drawn_cell


def reading(chances, **changes):
    likelihood = np.array([chances.get(label, 1e-6) for label in CLASSES])
    plain = Reading(((0, 0), (9, 0)), (0.4,), tuple(likelihood / likelihood.sum()), 1.0, 1.0, 0.0, 0.0, 0.0)
    return replace(plain, **changes)


def bar(place, *labels):
    """As long as those chromosomes together."""
    rows = round(83 * sum(map(bands.length, labels)) / bands.length("1"))
    return Outline.from_mask(np.ones((rows, 12), bool), *np.multiply(divmod(place - 1, 28), (90, 14)))


def cell_of(labels=NORMAL, **readings):
    """Every chromosome plainly looks like its label, but for those given as `id7=...`."""
    cell, _ = drawn_cell(labels)
    read = (
        outlined(c, bar(c.id, c.label), readings.get(f"id{c.id}", reading({c.label: 1})))
        for c in cell.chromosomes
    )
    return solve(replace(cell, chromosomes=tuple(read), next_id=99))


def outlined(c, outline, read):
    axis = tuple((outline.top + outline.height * n / 20, outline.left + 6) for n in range(21))
    return replace(c, outline=outline, reading=replace(read, axis=axis))


def reasons(cell):
    return [
        (doubt.chromosome and doubt.chromosome.label, *map(in_words, doubt.reasons))
        for doubt in review.queue(cell)
    ]


def without(*labels):
    return [label for label in NORMAL if label not in labels]


@pytest.mark.parametrize("labels", [NORMAL, [*without("Y"), "X"], NORMAL * 2])
def test_a_plain_cell_has_nothing_to_check(labels):
    assert reasons(cell_of(labels)) == []


def test_the_most_doubtful_comes_first_with_its_reason():
    cell = cell_of(
        id1=reading({"1": 1}, upright=0.75),
        id2=reading({"2": 1}, whole=0.002, joined=0.998),
        id4=reading({"4": 0.55, "5": 0.45}),
        id5=reading({"4": 0.45, "5": 0.55}),
    )
    first, *middle, last = reasons(cell)
    assert (first, last) == (("2", "may be two chromosomes"), ("1", "may be upside down"))
    assert sorted(middle) == [("4", "could be 4 or 5"), ("5", "could be 5 or 4")]


def test_an_overruled_classifier_is_said_however_sure_the_pairing():
    cell = cell_of(id5=reading({"4": 0.55, "5": 0.45}))
    assert not cell.chromosome(5).doubtful
    assert reasons(cell) == [("5", "looks more like 4, placed as 5 to make up the pairs")]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ([*NORMAL, "21"], [(None, "three copies of 21")]),
        ([*without("17"), "17"], [(None, "only one 17")]),
        (without("17"), [(None, "no 17")]),
        (without("Y"), [(None, "one X and no Y")]),
    ],
)
def test_an_odd_count_is_always_put_to_the_reader(labels, expected):
    assert reasons(cell_of(labels)) == expected


def test_a_marker_is_always_put_to_the_reader():
    assert reasons(edits.classify(cell_of([*NORMAL, "21"]), [47], "mar")) == [(None, "a marker")]


def test_a_homologue_that_goes_missing_is_said_after_the_other_was_accepted():
    cell = solve(edits.remove(edits.accept(cell_of(), [17]), [39]))
    assert reasons(cell) == [(None, "only one 17")]


def test_what_the_engine_set_aside_waits_for_a_decision():
    cell = cell_of([*NORMAL, "21"])
    cell = solve(replace(cell, chromosomes=cell.chromosomes[:46], set_aside=cell.chromosomes[46:]))
    assert [doubt.kind for doubt in review.queue(cell)] == ["set aside"]
    assert review.queue(review.leave_aside(cell, {47})) == review.queue(review.accept_rest(cell)) == ()


def test_only_what_was_solved_again_counts_as_moved():
    cell = cell_of(id4=reading({"4": 0.55, "5": 0.45}), id5=reading({"4": 0.45, "5": 0.55}))
    assert CellUpdate.between(cell, solve(edits.classify(cell, [4], "5"))).moved == {5: "5"}


def test_an_accepted_odd_count_is_kept_with_the_cell():
    cell = cell_of(without("17"))
    assert reasons(edits.accept(cell, range(99))) == [(None, "no 17")]
    assert reasons(review.settle(cell, review.queue(cell)[0])) == []


def flagged(*spans):
    odd = {f"id{n}": reading({str(n): 1}, rearranged=1 - n / 100, odd_span=span) for n, span in spans}
    return cell_of(**odd)


@pytest.mark.parametrize(
    ("span", "turned", "place"),
    [
        ((0.8, 1), False, "in the distal q arm"),
        ((0.8, 1), True, "in the distal p arm"),
        ((0.3, 0.5), False, "around the centromere"),
        ((0, 0.4), False, "along the p arm"),
    ],
)
def test_a_flag_says_where_and_outlasts_accepting_all(span, turned, place):
    cell = flagged((5, span))
    cell = edits.change_each(cell, [5], lambda c: replace(c, axis=c.reading.axis))
    [doubt] = review.queue(review.accept_rest(edits.turn(cell, [5] * turned)))
    assert [*map(in_words, doubt.reasons)] == [f"may be rearranged: its bands differ from a normal 5 {place}"]


def test_a_flag_ranks_higher_when_it_recurs_at_the_same_place():
    cell = flagged((2, (0.1, 0.2)), (5, (0.6, 0.8)))
    other = replace(flagged((2, (0.7, 0.9)), (5, (0.7, 0.9))), id=2, images=(Image("2", "2.png"),))
    for second, order in (
        (other, [5, 2]),
        (findings.dismiss(other, [5]), [5, 2]),
        (replace(other, excluded=True), [5, 2]),
        (replace(other, images=cell.images), [2, 5]),  # the same cell again
    ):
        assert [doubt.key for doubt in review.ranked(Case((cell, second)), cell)] == order


def test_coco_has_the_score_until_the_reader_decides():
    cell = findings.record(
        findings.dismiss(flagged(*((n, (0, 1)) for n in (1, 2, 3))), [2]), [3], "del(3)(p21)"
    )
    still_open, dismissed, recorded, *_ = (row["anomaly"] for row in coco.annotations(cell, (300, 400)))
    assert FLAGGED <= still_open == cell.chromosome(1).anomaly
    assert (dismissed, recorded) == (0, 1)


def tangle():
    """A 1 and a 2 that touch, and a 9 apart from them, all with doubtful outlines."""
    cell = cell_of(**{f"id{n}": reading({str(n): 1}, whole=0.002, joined=0.998) for n in (1, 2, 9)})
    first, second, *rest = cell.chromosomes
    moved = Outline.from_mask(second.outline.mask, first.outline.top, first.outline.right)
    return solve(replace(cell, chromosomes=(first, outlined(second, moved, second.reading), *rest)))


def test_doubtful_outlines_that_touch_are_put_together():
    cell = tangle()
    doubts = {doubt.key: doubt for doubt in review.queue(cell)}
    assert {key: doubt.shows for key, doubt in doubts.items()} == {1: (1, 2), 2: (2, 1), 9: (9,)}
    assert [doubt.key for doubt in review.queue(review.settle(cell, doubts[1]))] == [9]


def test_a_clear_gain_waits_for_what_is_in_doubt():
    cell = cell_of([*NORMAL, "21"], id1=reading({"1": 1}, upright=0.75))
    assert [doubt.kind for doubt in review.queue(cell)] == ["counted", "cell"]
