from dataclasses import replace

import cv2
import numpy as np
import pytest

from karyodesk.analysis.field.small_objects import with_small_objects
from karyodesk.analysis.shape.axis import walk
from karyodesk.editor.proposals import proposed_cell
from karyodesk.model import tally
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import Proposal, point_along
from tests.fields import WIDTH, free_places, spread, with_dots, with_minutes


def karyotype(pixels, cell):
    return tally.karyotype(proposed_cell("", b"", with_small_objects(pixels, cell)))


@pytest.mark.parametrize("dark_field", [False, True])
def test_double_minutes_are_proposed_and_not_counted(dark_field):
    pixels, cell = spread()
    pixels = with_minutes(pixels, cell, 9)
    [(row, column)] = free_places(cell, 1)
    piece = replace(cell.chromosomes[0].reading, whole=0.2, debris=0.8)
    mistaken = Proposal(Outline.from_mask(np.ones((4, 10), bool), row - 2, column - 5), piece)
    cell = replace(cell, chromosomes=(*cell.chromosomes, mistaken), dark_field=dark_field)
    assert karyotype(255 - pixels if dark_field else pixels, cell) == "46,XY,9dmin"


@pytest.mark.parametrize("seed", range(4))
def test_dirt_is_neither_a_marker_nor_double_minutes(seed):
    assert karyotype(*spread(seed=seed, debris=30, nuclei=2)) == "46,XY"


def test_nor_are_printed_numbers():
    pixels, cell = spread()
    pixels = pixels.copy()
    for number, (row, column) in enumerate(free_places(cell, 13), 10):
        cv2.putText(
            pixels, str(number), (column - 8, row + 3), cv2.FONT_HERSHEY_SIMPLEX, 0.4, 60, 1, cv2.LINE_AA
        )
    assert karyotype(pixels, cell) == "46,XY"


@pytest.mark.parametrize(("stain", "expected"), [(1.1, "47,XY,+mar"), (0.45, "46,XY")])
def test_a_speck_is_a_marker_only_if_it_is_stained_as_chromatin(stain, expected):
    pixels, cell = spread()
    assert karyotype(with_dots(pixels, cell, free_places(cell, 1), 0.4, stain), cell) == expected


def test_a_philadelphia_chromosome_that_the_networks_dropped_is_counted_and_flagged():
    pixels, cell = spread("46,XY,t(9;22)(q34;q11.2)")
    [small] = [p for p in cell.chromosomes if p.reading.rearranged and p.outline.area < 2 * WIDTH**2]
    dropped = replace(cell, chromosomes=tuple(p for p in cell.chromosomes if p is not small))
    found = proposed_cell("", b"", with_small_objects(pixels, dropped))
    assert tally.karyotype(found) == "46,XY"
    assert [c.outline.iou(small.outline) > 0.6 for c in found.in_class("22") if c.open_flag] == [True]


@pytest.mark.parametrize(("label", "end", "taken"), [("14", 0, True), ("14", -1, False), ("4", 0, False)])
def test_satellites_join_the_p_end_of_an_acrocentric_and_no_other_tip(label, end, taken):
    pixels, cell = spread()
    everything = np.concatenate([p.outline.points for p in cell.chromosomes])
    axes = {
        n: np.array(p.reading.axis)[:: end or 1]
        for n, p in enumerate(cell.chromosomes)
        if p.reading.likeliest == label
    }
    places = {n: walk(axis, np.array([-0.7 * WIDTH]))[0] for n, axis in axes.items()}
    number = max(places, key=lambda n: np.hypot(*(everything - places[n]).T).min())
    carrier, place = cell.chromosomes[number], tuple(places[number])
    dot = Outline.from_mask(np.ones((5, 5), bool), round(place[0]) - 2, round(place[1]) - 2)
    cell = replace(cell, set_aside=(Proposal(dot, carrier.reading),))
    found = with_small_objects(with_dots(pixels, cell, [place], 0.25, 0.8), cell)
    after = found.chromosomes[number]
    assert (after.outline.contains(place), not found.set_aside) == (taken, taken)
    before, now = (point_along(p.reading.axis, p.reading.centromeres[0]) for p in (carrier, after))
    assert now == pytest.approx(before, abs=1)
