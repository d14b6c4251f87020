"""Either view in the whole window, or on a second monitor."""

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from karyodesk.gui.shell import second_window
from tests.gui.hand import LEFT, PLAIN
from tests.standin import ONE, THREE


def share(hand, widget):
    return widget.width() * widget.height() / (hand.window.width() * hand.window.height())


def test_one_key_gives_either_view_the_whole_window_and_takes_it_back(hand):
    workspace = hand.window.workspace
    usual = workspace.karyogram.size()
    assert share(hand, workspace.karyogram) > 1 / 3
    for key, shown, hidden in (
        ("F8", workspace.sheet, workspace.pane),
        ("F7", workspace.pane, workspace.sheet),
    ):
        hand.keys(key)
        hand.settle()
        assert share(hand, shown) > 0.75
        assert not (hidden.isVisible() or workspace.cells.isVisible() or workspace.inspector.isVisible())
    hand.keys("Ctrl+3")
    assert hand.window.case_screen.tabs.isVisible()
    hand.keys("Ctrl+1", "F7")
    hand.settle()
    assert workspace.karyogram.size() == usual


@pytest.mark.parametrize(("key", "name"), [("Shift+F7", "metaphase"), ("Shift+F8", "karyogram")])
def test_a_view_in_the_second_window_shares_the_selection_and_the_keys(hand, key, name):
    hand.keys(key)
    hand.settle()
    second, view, c = hand.window.second, getattr(hand.window.workspace, name), hand.at(THREE)
    assert view.window() is second
    to_screen = view.to_screen if name == "metaphase" else view.to_screen(view.page.placement(c.id))
    QTest.mouseClick(
        second.windowHandle(), LEFT, PLAIN, view.mapTo(second, QPointF(to_screen(THREE))).toPoint()
    )
    assert hand.window.workspace.inspector.inspection.subjects[0].chromosome == c
    second.activateWindow()
    hand.wait(lambda: QApplication.activeWindow() is second)
    for typed in ("7", "T"):
        QTest.keySequence(second.windowHandle(), QKeySequence(typed))
    assert (hand.at(THREE).label, hand.at(THREE).axis) == ("7", c.axis[::-1])
    second.close()
    hand.settle()
    assert view.window() is hand.window
    hand.click(hand.in_metaphase(ONE))
    assert hand.session.selected == [hand.at(ONE)]


def test_each_set_of_monitors_keeps_its_layout(hand, launch, monkeypatch):
    def plug(window, *names):
        monkeypatch.setattr(second_window, "monitors", lambda: list(names))
        if window:
            window.second.follow_monitors()

    def restart(hand, *names):
        hand.window.close()
        plug(None, *names)
        again = launch()
        again.drop(path)
        again.settle()
        return again

    path = hand.session.editor.path
    plug(hand.window, "laptop", "desk")
    hand.keys("Shift+F8")
    hand.window.second.setGeometry(40, 50, 700, 500)
    hand.settle()
    hand = restart(hand, "laptop")
    assert hand.window.workspace.karyogram.window() is hand.window
    hand = restart(hand, "laptop", "desk")
    assert hand.window.workspace.karyogram.window() is hand.window.second
    assert hand.window.second.geometry().getRect() == pytest.approx((40, 50, 700, 500), abs=2)
    plug(hand.window, "laptop")
    assert hand.window.workspace.karyogram.isVisible() and not hand.window.second.isVisible()
    plug(hand.window, "laptop", "desk")
    assert hand.window.second.isVisible()
