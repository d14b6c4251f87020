"""Every key and gesture on one sheet."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QWidget

from karyodesk.gui.actions.action import Menu
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.scrolling import Dialog

COLUMNS = 4
Section = list[tuple[str, str]]

GESTURES: dict[str, Section] = {
    "In the metaphase": [
        ("Select; add to the selection", "Click; Ctrl+click"),
        ("Cut", "Draw across"),
        ("Cut exactly as drawn", "Shift+draw across"),
        ("Lift out of a crossing", "Draw along"),
        ("Pick up a missed one", "Click its stain"),
        ("Leave out or take in", "Draw a loop"),
    ],
    "In the karyogram": [
        ("Change the class", "Type 1–22, X, Y; 0 for a marker"),
        ("Add to a class", "Drag onto its slot"),
        ("Swap two", "Drag one onto the other"),
        ("Turn", "Double-click"),
        ("Rotate", "Drag the square handle"),
        ("Write at an arrow", "Double-click it"),
        ("Into another program", "Drag the heading"),
    ],
    "In both views": [("Move the centromere", "Drag the round handle"), ("Zoom; pan", "Wheel; right button")],
    "On the Compare page": [("Go to a class", "Type 1–22, X, Y; 0"), ("Scroll; zoom", "Wheel; Ctrl+wheel")],
}


def native(key: str) -> str:
    """As this system writes it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")


class ShortcutSheet(Dialog):
    MANUAL_PAGE = "reference/actions.md"

    def __init__(self, window: QWidget, menus: Iterable[Menu]) -> None:
        super().__init__(window, "Keys and Gestures")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        everything = dict(GESTURES)
        for menu in menus:
            if keys := [(row.name.removesuffix("…"), native(row.key)) for row in menu.actions() if row.keys]:
                everything[menu.name] = keys
        across = QHBoxLayout(self.content)
        across.setContentsMargins(20, 6, 20, 14)
        across.setSpacing(28)
        grids = [QGridLayout() for _ in range(COLUMNS)]
        for title, rows in everything.items():
            grid = grids[0] if title in GESTURES else min(grids, key=QGridLayout.rowCount)
            heading = theme.label(title, "strong")
            heading.setContentsMargins(0, 10, 0, 2)
            grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
            for what, how in rows:
                grid.addWidget(theme.label(what), row := grid.rowCount(), 0)
                grid.addWidget(theme.label(how, "quiet"), row, 1)
        for grid in grids:
            grid.setVerticalSpacing(1)
            grid.setHorizontalSpacing(16)
            grid.setRowStretch(grid.rowCount(), 1)
            across.addLayout(grid)
