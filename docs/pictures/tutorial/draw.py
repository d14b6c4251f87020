"""Does the tutorial in the real window, and saves its pictures: python docs/pictures/tutorial/draw.py

It stops with an error where a step no longer works as the tutorial says.
"""

import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QLineEdit, QPlainTextEdit

from karyodesk.benchmarks.gestures_hand import window_in
from karyodesk.benchmarks.gestures_launch import display

PAUSE = 600  # milliseconds, in which a page fills in


def front():
    """The window or the dialog over it. Xvfb has no window manager to give it the keyboard."""
    widget = QApplication.activeModalWidget() or next(
        each for each in QApplication.topLevelWidgets() if each.inherits("QMainWindow")
    )
    widget.activateWindow()
    assert QTest.qWaitForWindowActive(widget)
    return widget


def visible(kind):
    return [widget for widget in front().findChildren(kind) if widget.isVisible()]


def press(*keys):
    for key in keys:
        QTest.keySequence(front().windowHandle(), QKeySequence(key))
        QTest.qWait(50)


def click(text):
    next(b for b in visible(QAbstractButton) if b.text().startswith(text) and b.isEnabled()).click()
    QTest.qWait(PAUSE)


def follow(item, link):
    """A link in the list before signing."""
    next(label for label in visible(QLabel) if item in label.text()).linkActivated.emit(link)


def fill(*texts):
    for field, text in zip(visible(QLineEdit), texts, strict=False):
        QTest.keyClicks(field, text)


def picture(name, area=None):
    QTest.qWait(PAUSE)
    assert (
        front().grab(area or front().rect()).save(str(Path(__file__).with_name(f"{name}.webp")), quality=85)
    )


def review(hand):
    session = hand.window.session
    picture("start", QRect(0, 22, 1366, 310))
    click("Try the Simulated Sample")
    for number in (2, 1, 0):
        hand.turn_to(number)
    press("Tab")
    picture("review")
    press("Return", "Return")
    assert hand.cell.unreviewed == 44 and not session.state.queue

    before = hand.cell.chromosomes
    pair = next(
        (a, b) for a in hand.cell.in_class("7") for b in before if a != b and a.outline.shared(b.outline)
    )
    assert pair[1].label == "10"
    session.select(each.id for each in pair)
    press("M")
    hand.settle()
    assert len(hand.cell.chromosomes) == 46
    picture("merged")
    axis = np.array(pair[0].reading.axis)
    hand.stroke(axis[np.linspace(0, len(axis) - 1, 6).astype(int)])
    assert sorted(each.label for each in hand.cell.chromosomes) == sorted(each.label for each in before)

    press("Ctrl+Return", "Ctrl+B", "Ctrl+K")
    picture("accepted")
    press("Down", "Ctrl+Return", "Ctrl+K", "Down", "Ctrl+Return")


def conclude():
    press("Ctrl+2")
    picture("compare")
    for _ in range(24):
        QTest.qWait(PAUSE)
        press("Space")
    press("F2")
    fill("Practice case")
    click("Save")
    press("Ctrl+3")
    QTest.keyClicks(visible(QPlainTextEdit)[0], "Male karyotype with trisomy 21 in all three cells.")
    press("Ctrl+3")  # which stores it at once
    picture("result", QRect(0, 60, 1366, 370))
    follow("names no laboratory", "mend")
    fill("Your laboratory")
    click("Save")
    follow("all the bands of 10", "settle")
    click("The specimen has no more")
    picture("settle")
    click("Settle")
    follow("Still owed", "settle")
    click("The specimen has no more")
    click("Settle")


def sign(hand):
    press("Ctrl+4")
    click("Sign as Analyst")
    fill("Practice Analyst", "only for practice", "only for practice")
    picture("sign")
    click("Sign")
    click("Sign as Reviewer")
    fill("Practice Reviewer", "only for practice", "only for practice")
    click("Begin")
    press(*["Ctrl+G"] * 5)  # chromosome 21, three cells and the report
    fill("only for practice")
    click("Sign")
    [issued] = hand.window.session.editor.signatures.revisions
    assert issued.content.karyotype == "47,XY,+21[3]"
    picture("signed")


if __name__ == "__main__":
    with display(), tempfile.TemporaryDirectory() as name, window_in(Path(name)) as hand:
        review(hand)
        conclude()
        sign(hand)
