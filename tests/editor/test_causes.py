"""An odd count leads to its cause, and a real gain or loss is one item."""

from dataclasses import replace

import pytest

from karyodesk.editor import clusters, review
from karyodesk.editor.proposals import solve
from karyodesk.model import edits, tally
from karyodesk.model.case import Alternative
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import Proposal
from karyodesk.model.wording.cells import in_words, odd_counts
from tests.editor.test_review import bar, cell_of, outlined, reading, reasons
from tests.page.drawn import NORMAL

ONE_22 = NORMAL[:43] + NORMAL[44:]


def read(outline, label):
    return Proposal(outline, reading({label: 1}))


def fused(joined=0.15):
    """One 22 lies end to end with a 16, and the two are taken for a 16."""
    cell = cell_of(ONE_22, id16=reading({"16": 1}, whole=1 - joined, joined=joined))
    return solve(edits.change_each(cell, [16], lambda c: outlined(c, bar(16, "16", "22"), c.reading)))


def split(probability, by=0):
    upper = Outline.from_mask(bar(16, "16").mask[by:], 0, bar(16, "16").left)
    lower = replace(bar(16, "22"), top=upper.bottom)
    return Alternative((16,), (read(upper, "16"), read(lower, "22")), probability)


def repaired(cell):
    first = review.queue(cell)[0]
    return in_words(first.repair), tally.karyotype(solve(edits.without_outdated(first.mend(cell))))


def test_a_missing_copy_leads_to_the_outline_that_holds_it_with_the_split_ready():
    cell = replace(fused(), alternatives=(split(0.02),))
    [(label, *said)] = reasons(cell)
    assert (label, "only one 22" in said, repaired(cell)) == ("16", True, ("Split", "46,XY"))


def test_it_leads_there_too_where_the_engine_has_no_split():
    [doubt] = review.queue(fused())
    assert (doubt.key, doubt.repair) == (16, None)
    assert {"may be two chromosomes", "only one 22"} <= set(map(in_words, doubt.reasons))


def test_accepting_the_suspect_leaves_the_count_to_be_accepted():
    cell = solve(review.settle(fused(), review.queue(fused())[0]))
    assert reasons(cell) == [(None, "only one 22")]


def test_a_missing_copy_leads_to_the_set_aside_object_that_looks_like_it():
    cell = cell_of(
        [*NORMAL, "3"],
        id47=reading({"3": 1}, whole=0.5, debris=0.5),
        id46=reading({"Y": 1}, whole=0.1, debris=0.9),
    )
    cell = solve(replace(cell, chromosomes=cell.chromosomes[:45], set_aside=cell.chromosomes[:44:-1]))
    assert repaired(cell) == ("Bring Back", "46,XY")


def test_an_extra_copy_leads_to_the_one_that_may_be_debris():
    cell = cell_of([*NORMAL, "21"], id47=reading({"21": 1}, whole=0.55, debris=0.45))
    assert ([doubt.key for doubt in review.queue(cell)], repaired(cell)) == ([47], ("Set Aside", "46,XY"))


def test_a_gain_with_a_loss_leads_to_the_copy_that_may_be_the_other():
    cell = cell_of(id5=reading({"4": 0.998, "5": 0.002}))
    assert (tally.karyotype(cell), repaired(cell)) == ("46,XY,+4,-5", ("Move to 5", "46,XY"))


def test_the_clear_extra_copies_of_a_hyperdiploid_cell_are_one_item():
    gained = ["4", "6", "10", "14", "17", "18", "21", "21"]
    cell = cell_of([*NORMAL, *gained])
    [doubt] = review.queue(cell)
    assert odd_counts(doubt.reasons) == "three copies of 4, 6, 10, 14, 17 and 18; four copies of 21"
    assert (len(doubt.shows), doubt.repair) == (22, None)
    after = solve(review.settle(cell, doubt))
    assert (review.queue(after), after.unreviewed) == ((), 54 - 22)


def test_an_outline_that_may_be_two_is_not_confident_however_plain_the_rest_of_the_cell():
    assert cell_of(id6=reading({"6": 1}, whole=0.4, joined=0.6)).chromosome(6).doubtful


def test_nor_is_one_of_the_wrong_size():
    piece = reading({"2": 1}, whole=0.9, piece=0.1)
    cell = solve(edits.change_each(cell_of(id2=piece), [2], lambda c: replace(c, outline=bar(2, "16"))))
    assert not cell_of(id2=piece).chromosome(2).doubtful
    assert reasons(cell) == [("2", "too small for a 2", "may be only part of a chromosome")]


@pytest.mark.parametrize(
    "idle",
    [
        split(0.01, by=2),  # as another way is
        Alternative((16,), (read(bar(16, "16", "21"), "16"),), 0.1),  # as it is outlined now
        Alternative((16,), (read(bar(16, "Y"), "Y"), read(bar(16, "20"), "20")), 0.0001),
    ],
)
def test_a_way_that_makes_no_difference_or_stands_no_chance_is_not_offered(idle):
    cell = replace(fused(), alternatives=(idle, split(0.02)))
    assert [way.alternative for way in clusters.ways(cell, [16])] == [None, split(0.02)]


def test_nor_is_one_that_changes_only_a_neighbour():
    cell = replace(fused(), alternatives=(split(0.02),))
    beside = replace(bar(16, "3"), left=cell.chromosome(16).outline.right)
    cell = edits.change_each(cell, [3], lambda c: replace(c, outline=beside))
    assert [way.alternative for way in clusters.ways(cell, [3])] == [None]


def test_only_the_least_sure_of_three_copies_is_doubted_for_being_extra():
    fair = {
        f"id{n}": reading({"21": 1}, whole=whole, debris=1 - whole)
        for n, whole in ((21, 0.99), (43, 0.99), (47, 0.98))
    }
    assert [c.doubtful for c in cell_of([*NORMAL, "21"], **fair).in_class("21")] == [False, False, True]
