"""Lifts and cuts on drawn tangles."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from karyodesk.editor import clusters, outlining, proposals
from karyodesk.editor.scene import Scene
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CellProposal, Proposal
from tests import standin

WIDTH, SHAPE = 14, (260, 400)


def bar(top, left, height, width=WIDTH):
    return Outline.from_mask(np.ones((height, width), bool), top, left)


def scene_of(*outlines, pale=np.s_[:0]):
    outlines = (*outlines, bar(200, 300, 30), bar(200, 340, 32), bar(200, 380, 34))
    pixels = np.where(Outline.union(outlines).within(0, 0, *SHAPE), 80, 235).astype(np.uint8)
    pixels[pale] = pixels[pale].clip(150)
    found = tuple(Proposal(outline, standin.reading(outline)) for outline in outlines)
    cell = proposals.proposed_cell("", b"", CellProposal("G", False, float(WIDTH), found))
    return Scene(cell, cell.images[0].digest, cv2.GaussianBlur(pixels, (0, 0), 1))


@pytest.mark.parametrize("beyond", [6, 9, 12, 15])
def test_what_a_lift_leaves_is_not_counted_if_it_is_smaller_than_any_chromosome(beyond):
    scene = scene_of(Outline.union([bar(30, 100, 120), bar(80, 114, 14, beyond)]))
    cell = outlining.lift(scene, [(32, 106), (148, 107)]).apply(scene.cell)
    assert len(cell.chromosomes) == len(scene.cell.chromosomes)
    assert standin.at(cell, (40, 106)).outline.iou(bar(30, 100, 120)) > 0.85
    if beyond >= 12:  # it may be a small marker, and so is put to the reader
        assert [c.outline.contains((87, 120)) for c in cell.set_aside if not c.decided] == [True]


def test_a_small_chromosome_that_a_lift_frees_is_counted():
    scene = scene_of(Outline.union([bar(30, 100, 120), bar(80, 114, 14, 30)]))
    cell = outlining.lift(scene, [(32, 106), (148, 107)]).apply(scene.cell)
    assert standin.at(cell, (87, 135)) != standin.at(cell, (40, 106))


def test_a_cut_stays_by_its_line_however_deep_a_notch_lies_beyond():
    waisted = Outline.union([bar(30, 100, 60), bar(90, 105, 3, 4), bar(93, 100, 60)])
    scene = scene_of(waisted, pale=np.s_[90:93])
    near, far = (outlining.cut(scene, [(row, 92), (row, 122)]).made[0].bottom for row in (86, 78))
    assert near == pytest.approx(91.5, abs=2)
    assert far == pytest.approx(78, abs=0.5 * WIDTH)


def test_the_run_up_of_a_cut_spares_a_sure_neighbour():
    joined = Outline.union([bar(10, 100, 80), bar(90, 104, 3, 6), bar(93, 100, 80)])
    scene = scene_of(joined, bar(40, 120, 110))
    sure = tuple(replace(c, confidence=0.3 if c.id == 1 else 0.99) for c in scene.cell.chromosomes)
    scene = replace(scene, cell=replace(scene.cell, chromosomes=sure))
    assert outlining.cut(scene, [(91, 92), (91, 138)]).replaces == (1,)


@pytest.mark.parametrize("rows", [-9, -4, 3, 6, 20])
def test_a_dragged_cut_follows_the_drag_away_from_a_pale_notch(rows):
    scene = scene_of(
        Outline.union([bar(30, 100, 57), bar(87, 103, 3, 8)]), bar(90, 100, 60), pale=np.s_[87:91]
    )
    [cut] = clusters.proposed_cuts(scene.cell, scene.image)
    upper, lower = clusters.move_cut(scene, cut, [(row + rows, column) for row, column in cut.path]).made
    assert (upper.bottom, lower.top) == pytest.approx((90 + rows, 90 + rows), abs=1)
