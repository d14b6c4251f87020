from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from karyodesk.analysis.separation import intent
from karyodesk.editor import lasso, outlining, proposals
from karyodesk.editor.scene import Scene
from karyodesk.model import edits
from karyodesk.model.edits import EditError
from karyodesk.model.outline import Outline
from karyodesk.model.presentation import Note, Pose
from tests import standin
from tests.standin import ACROSS, DOWN, JOINED, at


def scene_of(mood, change=lambda cell: cell, pixels=None):
    proposal = standin.Metaphase(standin.pixels(mood)).propose()
    cell = change(proposals.proposed_cell("drawn.png", b"", proposal))
    return Scene(cell, cell.images[0].digest, standin.pixels(mood) if pixels is None else pixels)


CROWD = scene_of(standin.CROWDED)
POINTS = st.lists(st.tuples(st.floats(-90, 390), st.floats(-90, 490)), min_size=1, max_size=5)


@settings(max_examples=40)
@given(POINTS)
def test_any_stroke_gives_outlines_inside_the_image_or_a_message(points):
    lasso.is_loop(CROWD, points)
    lasso.sort(CROWD, points, only=False)
    for gesture in (
        lambda: outlining.cut_or_lift(CROWD, points),
        lambda: outlining.lift(CROWD, points),
        lambda: outlining.paint(CROWD, points, 4, snap=True),
        lambda: outlining.erase(CROWD, points, 4, snap=True),
    ):
        try:
            cell = gesture().apply(CROWD.cell)
        except EditError:
            continue
        outlines = [c.outline for c in cell.chromosomes]
        assert all(min(o.top, o.left) >= 0 and o.bottom <= 300 and o.right <= 400 for o in outlines)


def test_a_dark_field_in_sixteen_bits_gives_the_same_lift():
    inverted = (255 - CROWD.pixels).astype(np.uint16) * 200
    dark = scene_of(standin.CROWDED, lambda cell: replace(cell, dark_field=True), inverted)
    [ours], [theirs] = (outlining.cut_or_lift(s, [(32, 85), (148, 88)]).made for s in (CROWD, dark))
    assert ours.iou(theirs) > 0.97


def test_lifting_the_second_of_a_crossing_leaves_the_first_as_it_was():
    cell = outlining.cut_or_lift(CROWD, [(32, 85), (148, 88)]).apply(CROWD.cell)
    after = outlining.cut_or_lift(replace(CROWD, cell=cell), [(92, 37), (88, 138)]).apply(cell)
    assert at(after, DOWN) == at(cell, DOWN)
    assert at(after, ACROSS).outline.iou(at(cell, ACROSS).outline) > 0.9


def test_a_lift_that_stops_short_of_the_tips_leaves_no_rim_on_the_neighbour():
    lifted = outlining.cut_or_lift(CROWD, [(33, 261), (127, 261)])
    assert [(o.left, o.right) for o in lifted.made + lifted.leftovers] == [
        pytest.approx((255, 269), abs=1),
        pytest.approx((240, 255), abs=3),
    ]


def test_a_stroke_picks_a_chromosome_off_a_nucleus():
    pixels = standin.pixels()
    rows, columns = np.indices(pixels.shape)
    pixels[np.hypot(rows - 235, columns - 320) < 55] = 130
    pixels[200:270, 313:327] = 60
    [outline] = outlining.cut_or_lift(scene_of(standin.PLAIN, pixels=pixels), [(202, 323), (268, 318)]).made
    assert (outline.top, outline.left, outline.bottom, outline.right) == pytest.approx(
        (200, 313, 270, 327), abs=2
    )


def test_an_unclear_stroke_lifts_where_a_cut_would_part_a_sure_outline_unless_that_is_selected(monkeypatch):
    read = intent.of
    monkeypatch.setattr(intent, "of", lambda patch: replace(read(patch), along=-4.0))
    scene, stroke = scene_of(standin.PLAIN), [(80, 29), (82, 44)]
    one = at(scene.cell, standin.ONE)
    scene = replace(scene, cell=replace(scene.cell, chromosomes=(replace(one, confidence=1.0),)))
    assert outlining.cut_or_lift(scene, stroke).title != "Split"
    assert outlining.cut_or_lift(replace(scene, chosen=[one.id]), stroke).title == "Split"
    assert outlining.cut_or_lift(scene, [(80, 18), (82, 56)]).title == "Split"


def test_a_scrap_that_is_clicked_comes_with_the_rest_of_its_chromosome():
    scene, scrap = scene_of(standin.PLAIN), Outline.from_mask(np.ones((24, 9), bool), 218, 202)
    aside = replace(scene.cell.set_aside[0], outline=scrap)
    scene = replace(scene, cell=replace(scene.cell, set_aside=(aside,)))
    for cell in (outlining.pick_up(scene, scrap).apply(scene.cell), outlining.bring_back(scene, aside)):
        whole = at(cell, standin.MISSED).outline
        assert (whole.top, whole.left, whole.bottom, whole.right) == pytest.approx(
            (195, 200, 265, 214), abs=2
        )
        assert not cell.set_aside
    own = outlining.bring_back(scene, replace(aside, decided=frozenset({"outline"})))
    assert at(own, standin.MISSED).outline == scrap


def test_an_arrow_stays_with_the_piece_that_it_points_at_and_survives_a_new_analysis():
    note = Note((200, 287), (5, 0), "break")

    def annotated(cell):
        marked = replace(at(cell, JOINED), pose=Pose(notes=(note,)))
        return replace(cell, chromosomes=tuple(marked if c.id == marked.id else c for c in cell.chromosomes))

    scene = scene_of(standin.PLAIN, annotated)
    cell = outlining.cut_or_lift(scene, [(130, 270), (130, 304)]).apply(scene.cell)
    assert [at(cell, point).pose.notes for point in (JOINED, note.at)] == [(), (note,)]
    again = proposals.take_proposal(
        edits.analyse_again(scene.cell, None), standin.Metaphase(scene.pixels).propose()
    )
    assert at(again, JOINED).pose.notes == (note,)


def test_homologues_keep_their_places_while_one_is_edited():
    scene = scene_of(standin.PLAIN)
    first, second = scene.cell.in_class("1")
    edge = [(row, first.outline.left) for row in (first.outline.top, first.outline.bottom)]
    cell = outlining.erase(scene, edge, 2, snap=False).apply(scene.cell)
    assert [c.parents or c.id for c in cell.in_class("1")] == [(first.id,), second.id]


def test_a_dragged_axis_outlasts_a_new_outline_and_its_reading_until_it_is_reset():
    scene = scene_of(standin.PLAIN)
    c = scene.cell.in_class("1")[0]
    own = tuple((row, column + 2) for row, column in c.axis)
    scene = replace(scene, cell=edits.set_axis(scene.cell, [c.id], own))
    edge = [(row, c.outline.left) for row in (c.outline.top, c.outline.bottom)]
    cell = outlining.erase(scene, edge, 2, snap=False).apply(scene.cell)
    new = cell.in_class("1")[0]
    cell = proposals.take_readings(cell, {new.id: (reading := standin.reading(new.outline))})
    assert (cell.chromosome(new.id).axis, cell.chromosome(new.id).decided) == (own, {"outline"})
    reset = edits.set_axis(cell, [new.id], None).chromosome(new.id)
    assert (reset.axis, reset.pose) == (reading.axis, Pose())
