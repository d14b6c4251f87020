"""F1: opens the manual at the page for what is in front of the reader.

A screen or a dialog names its page in `MANUAL_PAGE`, as a link from the manual's index.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QWidget

from karyodesk.gui.widgets import waiting

if TYPE_CHECKING:
    from karyodesk.gui.help.manual_window import ManualWindow


class ContextHelp(QObject):
    def __init__(self, window: QWidget, screen: Callable[[], QWidget | None]) -> None:
        super().__init__(window)
        self._window, self._screen = window, screen
        self.manual: ManualWindow | None = None

    def offer_in_dialogs(self, action: QAction) -> None:
        """The window's own keys do not reach its dialogs."""
        self._action = action
        QApplication.instance().focusChanged.connect(self._offer)  # type: ignore[union-attr]

    def show(self, page: str = "") -> None:
        waiting.load("karyodesk.gui.help.pages")
        from karyodesk.gui.help.manual_window import ManualWindow  # most runs never need it

        in_front = *_and_parents(QApplication.activeWindow()), self._screen()
        named = (getattr(widget, "MANUAL_PAGE", "") for widget in in_front)
        self.manual = self.manual or ManualWindow(self._window.size())
        self.manual.open(page or next(filter(None, named), "index.md"))

    def close(self) -> None:
        if self.manual:
            self.manual.close()

    def _offer(self) -> None:
        active = QApplication.activeWindow()
        if active and self._action not in active.actions() and self._window in _and_parents(active):
            active.addAction(self._action)


def _and_parents(widget: QWidget | None) -> Iterator[QWidget]:
    while widget:
        yield widget
        widget = widget.parentWidget()
