"""Outlines, axes and contrast, changed in the karyogram itself."""

import numpy as np
import pytest

from karyodesk.page.renderer import alterations
from tests import standin
from tests.gui.hand import CTRL
from tests.standin import ACROSS, DOWN, JOINED, ONE, OTHER_ONE, THREE


def stroke(hand, chromosome, *points):
    hand.drag(*(hand.in_karyogram(chromosome, point) for point in points))
    hand.settle()


@pytest.mark.parametrize("pose", [(), ("T", "R", "R", "K")])
def test_an_edge_is_erased_and_restored_and_the_homologues_stay(hand, pose):
    hand.click(hand.in_karyogram(hand.at(ONE)))
    hand.keys(*pose, "Esc", "F8", "E", "S")
    hand.settle()
    before, other = hand.at(ONE), hand.at(OTHER_ONE)
    stroke(hand, before, (60, 30), (100, 30))
    assert [hand.at(ONE).outline.contains(at) for at in ((80, 31), (80, 42), (130, 31))] == [
        False,
        True,
        True,
    ]
    assert hand.cell.in_class("1") == (hand.at(ONE), other)
    hand.keys("B", "S")
    stroke(hand, hand.at(ONE), (55, 36), (55, 31), (105, 31))
    assert hand.at(ONE).outline.iou(before.outline) > 0.97
    assert hand.cell.in_class("1") == (hand.at(ONE), other)
    assert np.array_equal(hand.session.editor.pixels(hand.session.image), standin.pixels())


def test_a_stroke_spares_the_chromosome_that_crosses_out_of_sight(launch):
    hand = launch()
    hand.drop(hand.image("crowd.png", standin.CROWDED))
    hand.settle()
    hand.keys("P")
    hand.stroke((34, 87), (146, 87))
    hand.settle()
    down, across = hand.at(DOWN), hand.at(ACROSS)
    hand.keys("C")
    stroke(hand, down, (85, 74), (95, 100))
    assert hand.at(DOWN).parents == (down.id,)
    assert hand.at(ACROSS).outline == across.outline


def test_a_chromosome_is_cut_and_its_pieces_are_joined(hand):
    whole, lower = hand.at(JOINED), (200, 287)
    hand.keys("C")
    stroke(hand, whole, (130, 274), (130, 300))
    assert hand.at(JOINED) != hand.at(lower)
    assert hand.at(JOINED).outline.bottom == pytest.approx(130, abs=3)
    hand.keys("Esc")
    hand.click(hand.in_karyogram(hand.at(JOINED)))
    hand.click(hand.in_karyogram(hand.at(lower)), CTRL)
    hand.keys("M")
    assert hand.at(JOINED).outline == whole.outline


def test_the_axis_is_dragged_in_either_view_and_reset(hand):
    before = hand.at(THREE)
    hand.keys("Shift+S")
    stroke(hand, before, (80, 236.5), (80, 241))
    moved = np.subtract(hand.at(THREE).axis, before.axis)[:, 1]
    assert (moved.max(), moved[0], moved[-1]) == pytest.approx((4.5, 0, 0), abs=1.2)
    assert hand.at(THREE).outline == before.outline
    kept = hand.at(THREE)
    hand.stroke((80, 240), (80, 390))
    assert hand.at(THREE) == kept
    assert "along the chromosome" in hand.remark
    hand.window.commands["Reset Axis"].trigger()
    assert (hand.at(THREE).axis, hand.at(THREE).pose) == (before.axis, before.pose)


def test_a_chromosome_has_its_own_contrast_which_the_sheet_declares(hand):
    view = hand.window.workspace.karyogram

    def pictures():
        return {p.chromosome.id: image for p, image in hand.session.renderer.pictures(view.shown, view.page)}

    hand.click(hand.in_karyogram(hand.at(ONE)))
    before = pictures()
    hand.keys("Z")
    hand.window.workspace.adjustments.own.sliders["brightness"].setValue(10)
    hand.window.workspace.adjustments.close()
    assert [i for i, image in pictures().items() if image != before[i]] == [hand.at(ONE).id]
    assert alterations(hand.cell) == ["Own contrast: chromosome 1"]
    hand.session.show(untouched=True)
    assert pictures() == before
