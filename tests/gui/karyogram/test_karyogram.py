"""How the karyogram looks, and the window's finish, through the real window."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QDrag, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from karyodesk.gui.actions.shortcut_sheet import ShortcutSheet
from karyodesk.gui.widgets import theme
from karyodesk.model import findings
from karyodesk.model.presentation import Pose, View
from karyodesk.page import export, notes
from karyodesk.page.layout import HEADER, SHEET
from karyodesk.page.sheet import draw_sheet
from tests.gui.hand import LEFT
from tests.standin import ONE, THREE


def placement(hand, point):
    return hand.window.workspace.karyogram.page.placement(hand.at(point).id)


def on_sheet(hand, place):
    view = hand.window.workspace.karyogram
    return hand.on(view, view.view().map(QPointF(*place)))


def sheet(hand):
    return hand.window.workspace.karyogram.grab().toImage()


def test_rotating_by_handle_and_keys(hand):
    view, before = hand.window.workspace.karyogram, hand.at(THREE)

    def swing(offset):
        stood = placement(hand, THREE)
        hand.drag(
            hand.on(view, view.rotation_handle(stood)),
            hand.on(view, view.on_screen(stood.box).center()) + offset,
        )

    hand.click(hand.in_karyogram(before))
    swing(QPoint(60, -60))
    assert hand.at(THREE).pose.tilt == pytest.approx(45, abs=2)
    hand.keys("Ctrl+R", "R", "Shift+R", "Shift+R")
    assert hand.at(THREE).pose.tilt == -5
    assert not hand.at(THREE).decided
    swing(QPoint(0, 60))
    assert hand.at(THREE).axis == before.axis[::-1]
    assert hand.at(THREE).pose.tilt == pytest.approx(-5, abs=2)


def test_view_settings_show_last_through_a_restart_and_undo(hand, launch):
    hand.click(hand.in_karyogram(hand.at(ONE)))
    for key in ("K", "Shift+K", "K", "J", "Shift+I", "Shift+Z"):
        before = sheet(hand)
        hand.keys(key)
        assert sheet(hand) != before
    assert hand.cell.view == View(straight=True, alignment="centromeres", ideograms=True, inverted=True)
    assert [c for c in hand.cell.chromosomes if not placement_is_straight(hand, c)] == [hand.at(ONE)]
    cell, path = hand.cell, hand.session.editor.path
    hand.window.close()
    again = launch()
    again.drop(path)
    again.settle()
    assert again.cell == cell
    assert again.window.commands["Ideograms"].isChecked()
    again.keys(*["Ctrl+Z"] * 6)
    assert (again.cell.view, again.at(ONE).pose) == (View(), Pose())
    assert not again.window.commands["Ideograms"].isChecked()


def placement_is_straight(hand, chromosome):
    return bool(hand.window.workspace.karyogram.page.placement(chromosome.id).transform.straightened)


def test_a_slider_previews_and_a_held_key_shows_the_untouched_pixels(hand):
    workspace, plain, gestures = hand.window.workspace, sheet(hand), hand.session.editor.gestures
    source = workspace.metaphase.display.planes()
    hand.keys("Z")
    slider = workspace.adjustments.whole.sliders["enhancement"]
    QTest.mousePress(slider, LEFT, pos=QPoint(6, slider.height() // 2))
    for x in (60, 120):
        QTest.mouseMove(slider, QPoint(x, slider.height() // 2))
    assert sheet(hand) != plain
    assert hand.cell.view == View()
    QTest.mouseRelease(slider, LEFT, pos=QPoint(120, slider.height() // 2))
    assert hand.cell.view.enhancement > 0.5
    assert hand.session.editor.gestures == gestures + 1
    QTest.keyClick(slider, Qt.Key.Key_Escape)
    hand.keys("Shift+K")
    altered = sheet(hand)
    assert not np.array_equal(workspace.metaphase.display.planes(), source)
    QTest.keyPress(hand.window.windowHandle(), Qt.Key.Key_U)
    assert sheet(hand) == plain
    assert np.array_equal(workspace.metaphase.display.planes(), source)
    QTest.keyRelease(hand.window.windowHandle(), Qt.Key.Key_U)
    assert sheet(hand) == altered != plain


def test_arrows_and_text_follow_their_chromosome(hand):
    def shape():
        return notes.shape_of(placement(hand, THREE), hand.at(THREE).pose.notes[0])

    def write(text, key):
        for character in text:
            QTest.keyClick(hand.window.windowHandle(), character)
        hand.keys(key)

    hand.click(hand.in_metaphase(THREE))
    hand.keys("N")
    [arrow] = hand.at(THREE).pose.notes
    hand.drag(on_sheet(hand, shape().tail), on_sheet(hand, np.add(shape().tail, (0, 8))))
    hand.drag(on_sheet(hand, shape().tip), on_sheet(hand, np.add(shape().tip, (0, -10))))
    [moved] = hand.at(THREE).pose.notes
    assert moved.reach[1] == pytest.approx(arrow.reach[1] + 8, abs=1)
    assert moved.at[0] < arrow.at[0] - 10
    hand.double_click(on_sheet(hand, shape().tail))
    write("t(9;22) x", "Return")
    assert hand.at(THREE).pose.notes[0].text == "t(9;22) x"
    assert not hand.at(THREE).decided  # what was typed ran no command

    hand.keys("9")
    assert placement(hand, THREE).box.distance(*shape().tip) < 1.5
    hand.keys("Shift+N")
    write("dropped", "Esc")
    hand.keys("Shift+N")
    write("kept", "Return")
    hand.click(on_sheet(hand, shape().tail))
    hand.keys("Del")
    assert [(note.text, note.arrow) for note in hand.at(THREE).pose.notes] == [("kept", False)]


def test_the_karyogram_is_copied_and_dragged_out(hand, monkeypatch):
    nameless, offered = replace(hand.cell, name="", slide="", coordinates=""), []
    page = export.image_of(*SHEET[2:], lambda painter: draw_sheet(painter, hand.session.renderer, nameless))
    hand.session.edit("Place", lambda cell: replace(cell, slide="7", coordinates="K34/2"))
    assert hand.session.origin.endswith(" · Slide 7 · Stage K34/2")
    hand.keys("Ctrl+C")
    assert QApplication.clipboard().image() == page
    QApplication.clipboard().clear()
    monkeypatch.setattr(
        QDrag, "exec", lambda drag, _: offered.append(drag.mimeData().urls()[0].toLocalFile())
    )
    start = on_sheet(hand, (HEADER.left + 9, HEADER.top + 4))
    hand.drag(start, start + QPoint(40, 0))
    hand.wait(lambda: offered)
    with Image.open(offered[0]) as dragged:
        assert dragged.size == page.size().toTuple()
    assert QImage(offered[0]) == page


def test_a_breakpoints_arrow_comes_by_itself_and_can_be_moved_and_copied(hand):
    c = hand.at(THREE)
    hand.keys("Ctrl+Shift+P")
    assert QApplication.clipboard().image().isNull()
    hand.session.edit("Record", lambda cell: findings.record(cell, [c.id], "del(3)(q21)"))
    hand.keys("Ctrl+Shift+P")
    assert 0 < QApplication.clipboard().image().width() < 1000
    QApplication.clipboard().clear()
    [arrow] = placement(hand, THREE).notes
    tail = notes.shape_of(placement(hand, THREE), arrow).tail
    hand.drag(on_sheet(hand, tail), on_sheet(hand, np.add(tail, (0, -8))))
    [moved] = placement(hand, THREE).notes
    assert hand.at(THREE).pose.notes == (moved,) and moved.reach[1] == pytest.approx(-8, abs=1)


def test_theme_and_layout_are_remembered(hand, launch):
    hand.window.commands["Dark"].trigger()
    hand.settle()
    assert hand.window.grab().toImage().pixelColor(20, 400).lightness() < 60
    hand.keys("I")
    views = hand.window.workspace.splitters["views"]
    hand.drag(handle := hand.on(views.handle(1)), handle + QPoint(70, 0))
    sizes, path = views.sizes(), hand.session.editor.path
    hand.window.close()
    theme.choose("Light")
    again = launch()
    again.drop(path)
    assert theme.THEME == theme.DARK
    assert again.window.workspace.splitters["views"].sizes() == pytest.approx(sizes, abs=2)
    assert not again.window.workspace.inspector.isVisible()
    again.window.commands["Reset Layout"].trigger()
    assert again.window.workspace.inspector.isVisible()
    again.window.commands["Light"].trigger()


def test_every_key_is_on_the_sheet(hand):
    actions = [action for action in hand.window.findChildren(QAction) if action.shortcuts()]
    hand.keys("?")
    dialog = hand.dialog(ShortcutSheet)
    assert {action.iconText() for action in actions if action.text()} <= {
        label.text() for label in dialog.findChildren(QLabel)
    }
    dialog.close()
