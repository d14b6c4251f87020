"""Every page, and every dialog that a menu opens, on small screens."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QPushButton,
    QToolBar,
    QWidget,
)

from karyodesk.gui.actions import table
from karyodesk.gui.state.view_state import PAGES
from karyodesk.gui.widgets import theme
from karyodesk.model.assay import assays
from karyodesk.storage.case_format import FORMAT
from tests.formats.reading import unpack
from tests.standin import ONE

# What a task bar and a title bar leave of 1366 × 768, and of 1920 × 1080 at 200%.
LAPTOP, DOUBLED = QSize(1366, 690), QSize(960, 470)


def clipped(window, room):
    """What sticks out of the screen or of its parent, or is too small for its text."""
    if window.size().boundedTo(room) != window.size():
        yield f"{type(window).__name__} takes {window.width()} × {window.height()}"
    for widget in window.findChildren(QWidget):
        if widget.window() is not window or not widget.isVisible() or widget.size().isEmpty():
            continue
        parent = widget.parentWidget()
        scrolls = isinstance(area := parent.parentWidget(), QAbstractScrollArea) and area.viewport() is parent
        if not (scrolls or parent.rect().contains(widget.geometry())) or is_cramped(widget):
            text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""
            yield f"{type(widget).__name__} {text[:40]!r} in {type(parent).__name__}"
        elif isinstance(widget, QToolBar) and room == LAPTOP:  # on the smaller, some are under its arrow
            yield from (
                a.text() for a in widget.actions() if a.text() and widget.widgetForAction(a).isHidden()
            )


def still_clipped(hand, window, room):
    """Layouts take a few turns of the event loop to settle."""
    for _ in range(10):
        hand.qtbot.wait(20)
        if not (found := list(clipped(window, room))):
            break
    return found


def is_cramped(widget):
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.height() < widget.heightForWidth(widget.width())
    if isinstance(widget, theme.ElidedLabel) or not isinstance(widget, QLabel | QAbstractButton | QComboBox):
        return False  # an elided label gives the rest in its tooltip
    lines = widget.currentText() if isinstance(widget, QComboBox) else widget.text().replace("&", "")
    if isinstance(widget, QLabel):
        return bool(lines) and widget.minimumSizeHint().boundedTo(widget.size()) != widget.minimumSizeHint()
    needed = widget.fontMetrics().size(0, lines)
    worded = isinstance(widget, QPushButton | QComboBox)
    return worded and bool(lines) and needed.boundedTo(widget.size()) != needed


def test_the_check_sees_what_is_clipped(themed, qtbot):
    qtbot.addWidget(window := QWidget())
    window.resize(200, 100)
    QPushButton("Out", window).move(180, 0)
    theme.label("Too long for its room", "").setParent(window)
    window.findChild(QLabel).setFixedWidth(30)
    window.show()
    assert len(list(clipped(window, QSize(150, 150)))) == 3


def on_pages(hand, room, pages=PAGES):
    for page in pages:
        if hand.window.commands[page].isEnabled():
            hand.window.commands[page].trigger()
            yield from (f"{page}: {each}" for each in still_clipped(hand, hand.window, room))


def in_dialogs(hand, room):
    window = hand.window
    names = [row.name for menu in table.MENUS for row in menu.actions() if row.name.endswith("…")]
    for name in (*names, "Keys and Gestures", "Manual"):
        for page in ("Cell", "Report"):
            hand.session.show_page(page)
            if window.commands[name].isEnabled():
                break
        window.commands[name].trigger()
        hand.qtbot.wait(30)
        for dialog in QApplication.topLevelWidgets():
            if dialog.isVisible() and dialog is not window:
                if not isinstance(dialog, QFileDialog):  # those are the system's
                    yield from (f"{name} {each}" for each in still_clipped(hand, dialog, room))
                dialog.close()


@pytest.mark.parametrize("room", [LAPTOP, DOUBLED], ids=["laptop", "doubled"])
def test_nothing_is_clipped(launch, room, tmp_path):
    hand = launch()
    hand.window.resize(room)
    found = still_clipped(hand, hand.window, room)
    hand.drop(hand.image("spread.png"))
    hand.settle()
    hand.session.select([hand.at(ONE).id])
    for view in ("Karyogram", "Metaphase", ""):
        hand.session.show(alone=view)
        found += still_clipped(hand, hand.window, room)
    found += [*on_pages(hand, room), *in_dialogs(hand, room)]
    for assay in assays():
        hand.session.set_record("Assay", replace(hand.session.case.record, assay=assay.name))
        found += on_pages(hand, room, ["Assay"])
    hand.window.cases.open_case(unpack(FORMAT, tmp_path) / "case.karyo")  # it holds some of everything
    found += on_pages(hand, room)
    hand.window.cases.close()  # the first screen now lists both
    found += still_clipped(hand, hand.window, room)
    assert not found, "\n".join(found)
