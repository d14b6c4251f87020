"""Each gesture that takes a cluster apart, through the real window."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from karyodesk.editor.editor import Editor
from karyodesk.gui.metaphase import cut_handles
from tests import standin
from tests.standin import ACROSS, DEBRIS, DOWN, JOINED, LOWER_PIECE, MISSED, ONE, SPECK, UPPER_PIECE

SHIFT = Qt.KeyboardModifier.ShiftModifier
LEFT_TWIN, RIGHT_TWIN = (80, 247), (80, 261)  # side by side, and proposed as one
ROUND_DEBRIS = ((200, 22), (200, 75), (262, 75), (262, 22), (203, 22))


@pytest.fixture
def crowd(launch):
    """A window on the drawn clusters."""
    hand = launch()
    hand.drop(hand.image("clusters.png", standin.CROWDED))
    hand.settle()
    return hand


def box(chromosome):
    outline = chromosome.outline
    return outline.top, outline.left, outline.bottom, outline.right


def handle(hand, name):
    view, [cut] = hand.window.workspace.pane.close_up, hand.session.state.cuts
    return hand.on(view, cut_handles.handles(cut, view.view())[name])


def test_a_cut_snaps_to_the_pale_seam_unless_shift_is_held(crowd):
    crowd.keys("F7")  # where a screen pixel is finer than the image's
    crowd.settle()
    crowd.stroke((22, 257), (138, 257))
    assert box(crowd.at(LEFT_TWIN)) == pytest.approx((30, 240, 130, 255), abs=2)
    assert 253 <= crowd.at(LEFT_TWIN).outline.right == crowd.at(RIGHT_TWIN).outline.left <= 256  # the seam
    crowd.keys("Ctrl+Z")
    crowd.stroke((22, 259), (138, 259), modifier=SHIFT)
    assert crowd.at(LEFT_TWIN).outline.right == pytest.approx(259, abs=1)


def test_a_stroke_along_lifts_out_of_a_crossing_and_the_preview_changes_nothing(crowd):
    before, places = crowd.cell, [crowd.in_metaphase(p) for p in ((32, 85), (90, 90), (148, 86))]
    QTest.mouseMove(crowd.window.windowHandle(), crowd.in_metaphase(ACROSS))
    assert crowd.window.workspace.metaphase.pointed == crowd.at(ACROSS).id
    plain = crowd.window.grab().toImage().pixelColor(crowd.in_metaphase(ACROSS))
    crowd.hold(*places)
    assert crowd.window.grab().toImage().pixelColor(crowd.in_metaphase(ACROSS)) != plain
    assert crowd.cell == before
    crowd.release(places[-1])
    crowd.settle()
    down, across = crowd.at(DOWN), crowd.at(ACROSS)
    assert box(down) == pytest.approx((30, 80, 150, 94), abs=4)
    assert box(across) == pytest.approx((83, 35, 97, 140), abs=1)
    assert across.outline.area == pytest.approx(14 * 105, rel=0.03)
    assert (crowd.session.selected, down.label, across.decided) == ([down], "1", set())


def test_a_stroke_along_joins_the_pieces_that_it_runs_through(hand):
    hand.stroke((33, 339), (118, 335))
    assert hand.at(UPPER_PIECE) == hand.at(LOWER_PIECE)
    assert hand.at(JOINED).decided == set()


def test_the_brush_stops_at_the_edge_unless_told_not_to_and_keeps_the_class(hand):
    hand.click(hand.in_metaphase(ONE))
    hand.keys("7", "E", "]", "]", "]")
    hand.stroke((146, 20), (146, 55))
    assert hand.at(ONE).outline.bottom == pytest.approx(139, abs=3)
    hand.keys("B")
    hand.stroke((135, 37), (160, 37))
    assert box(hand.at(ONE)) == pytest.approx((30, 30, 150, 44), abs=1)
    hand.keys("S")
    hand.stroke((135, 37), (160, 37))
    hand.settle()
    assert (hand.at(ONE).outline.bottom > 160, hand.at(ONE).label) == (True, "7")
    hand.keys("S", "E")
    hand.stroke((60, 27), (100, 27), (140, 27), (150, 27), (158, 37))
    assert hand.at(ONE).outline.contains((100, 31)) and not hand.at(ONE).outline.contains((160, 37))


def test_a_loop_leaves_out_takes_in_or_keeps_only_what_it_holds(hand):
    count = len(hand.cell.chromosomes)
    hand.stroke(*ROUND_DEBRIS)
    assert (len(hand.cell.chromosomes), hand.session.editor.undo_title) == (count - 1, "Leave out")
    hand.keys("L")
    hand.stroke(*ROUND_DEBRIS[:4])
    assert hand.session.selected == [hand.at(DEBRIS)]
    hand.stroke((205, 22), (205, 150), (255, 150), (255, 22), modifier=SHIFT)
    assert set(hand.cell.chromosomes) == {hand.at(DEBRIS), hand.at(SPECK)}


def test_a_loop_round_what_the_engine_passed_over_has_it_look_again(hand):
    hand.keys("W", "L")
    hand.stroke((185, 180), (185, 235), (275, 235), (275, 180))
    hand.settle()
    assert (box(hand.at(MISSED)), hand.at(MISSED).decided) == ((195, 200, 265, 214), set())


def test_a_proposed_cut_is_accepted_dragged_or_removed(crowd):
    upper, lower = (50, 337), (130, 337)
    crowd.click(crowd.in_metaphase(upper))
    before = crowd.cell
    crowd.click(handle(crowd, "accept"))
    assert (crowd.session.state.cuts, crowd.at(lower).decided) == ((), {"outline"})
    crowd.keys("Ctrl+Z", "A")
    assert (crowd.session.state.cuts, crowd.at(lower).decided) == ((), {"outline"})
    crowd.keys("Ctrl+Z")
    crowd.drag(handle(crowd, "middle"), crowd.in_close_up((104, 337)) + QPoint(1, 0))
    assert crowd.at(upper).outline.bottom == pytest.approx(104, abs=4)
    crowd.keys("Ctrl+Z")
    assert crowd.cell == before
    crowd.click(crowd.in_metaphase(upper))
    crowd.click(handle(crowd, "remove"))
    assert crowd.at(upper) == crowd.at(lower)


def test_space_cycles_through_the_ways_and_enter_accepts_one(crowd):
    before, cards = crowd.cell, crowd.window.workspace.pane.cards
    assert not cards.isVisible()
    seen = []
    for _ in range(4):
        crowd.keys("Space")
        seen.append([c.label for c in crowd.session.state.way.in_question])
    assert seen == [["3", "3"], ["8", "8"], ["3"], ["3", "3"]]
    crowd.keys("Esc")
    assert (crowd.session.state.way, crowd.cell, crowd.session.selected) == (
        None,
        before,
        [crowd.at(LEFT_TWIN)],
    )
    close_up = crowd.window.workspace.pane.close_up
    assert cards.isVisible() and close_up.to_screen(RIGHT_TWIN).x() < cards.x()
    crowd.click(crowd.on(cards, cards.card(1).center()))
    crowd.keys("Return")
    assert set(crowd.session.selected) == {crowd.at(LEFT_TWIN), crowd.at(RIGHT_TWIN)}
    assert [(c.label, c.decided) for c in crowd.session.selected] == [("3", {"outline"})] * 2
    assert (crowd.cell.alternatives, crowd.session.engine.waiting()) == ((), [])
    crowd.keys("Ctrl+Z")
    with Editor.open(crowd.session.editor.path, read_only=True) as disk:
        assert disk.case.cells[0].alternatives == before.alternatives


def test_a_cell_spans_images_and_counts_what_shows_in_both_once(hand):
    count, first = len(hand.cell.chromosomes), hand.session.image
    hand.keys("Ctrl+Shift+I")
    hand.type_file_name(hand.image("edge.png", standin.BEYOND))
    hand.settle()
    [outlier] = hand.cell.in_image(hand.session.image)
    assert (len(hand.session.case.cells), len(hand.cell.chromosomes), outlier.label) == (1, count + 1, "5")
    assert hand.window.workspace.tray.pictures.count() == 1
    hand.keys("D")
    assert hand.session.image == first
    hand.click(hand.in_karyogram(outlier))
    tabs = hand.window.workspace.pane.images
    assert (hand.session.image, tabs.tabText(tabs.currentIndex())) == (outlier.image, "edge.png (1)")
    hand.window.commands["Remove Image from Cell"].trigger()
    assert (hand.session.image, len(hand.cell.chromosomes), tabs.isVisible()) == (first, count, False)
