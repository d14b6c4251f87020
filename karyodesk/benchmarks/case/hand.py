"""Works the real window, and counts every key, click, stroke, drop and typed entry as one gesture."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QLabel, QWidget

from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.gestures_hand import LEFT, PLAIN, TimedHand, wait_until
from karyodesk.gui.shell.window import Window
from karyodesk.model.outline import Point

D = TypeVar("D", bound=QWidget)


class CountingHand(TimedHand):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self.stage = ""
        self.gestures = Counter[str]()  # by stage

    def until(self, done: Callable[[], object]) -> None:
        wait_until(lambda: bool(done()))

    def dialog(self, kind: type[D]) -> D:
        self.until(QApplication.activeModalWidget)
        if not isinstance(front := self._front(), kind):
            raise BenchmarkError(f"“{front.windowTitle()}” is on show, and no {kind.__name__}")
        return front

    def drop(self, folder: Path) -> None:
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(folder)])
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPoint(400, 300), Qt.DropAction.CopyAction, files, LEFT, PLAIN)
            QApplication.sendEvent(self.window.windowHandle(), event)
        self._count()

    def press(self, *keys: str) -> None:
        for key in keys:
            QTest.keySequence(self._front().windowHandle(), QKeySequence(key))
            self._count()

    def write(self, text: str) -> None:
        """Into whatever has the keyboard. A Tab or an Enter after it is a gesture of its own."""
        front = self._front()
        QTest.keyClicks(front.focusWidget() or front, text)
        self._count()

    def click(self, widget: QWidget, place: QPointF | QPoint | None = None) -> None:
        self._front()
        if not (widget.isVisible() and widget.isEnabled()):
            raise BenchmarkError(f"a {type(widget).__name__} that is to be clicked is hidden or disabled")
        at = widget.mapTo(widget.window(), QPointF(widget.rect().center() if place is None else place))
        QTest.mouseClick(widget.window().windowHandle(), LEFT, PLAIN, at.toPoint())
        self._count()

    def click_row(self, view: QAbstractItemView, row: int) -> None:
        """A row that is out of sight costs a turn of the wheel."""
        index = view.model().index(row, 0)
        if not view.viewport().rect().contains(view.visualRect(index).center()):
            view.scrollTo(index)
            self._count()
        self.click(view.viewport(), view.visualRect(index).center())

    def choose(self, box: QComboBox, index: int) -> None:
        """A click opens the list, and another chooses."""
        box.setCurrentIndex(index)
        box.activated.emit(index)
        self._count(2)

    def follow(self, label: QLabel, link: str) -> None:
        if not (label.isVisible() and f'href="{link}"' in label.text()):
            raise BenchmarkError(f"there is no link to {link} in: {label.text()}")
        label.linkActivated.emit(link)
        self._count()

    def stroke(self, points: Sequence[Point]) -> None:
        super().stroke(points)
        self._count()

    def _count(self, gestures: int = 1) -> None:
        self.gestures[self.stage] += gestures
        QApplication.processEvents()

    def _front(self) -> QWidget:
        """Xvfb has no window manager to give a dialog the keyboard."""
        front = QApplication.activeModalWidget() or self.window
        front.activateWindow()
        wait_until(front.isActiveWindow)
        return front
