"""Works the real window with mouse and key events, and times its answers."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from karyodesk.benchmarks import BenchmarkError
from karyodesk.editor.user_data import UserData
from karyodesk.engine import jobs
from karyodesk.gui.shell.window import Window
from karyodesk.gui.widgets import theme
from karyodesk.model.case import Cell
from karyodesk.model.outline import Outline, Point

SIZE = (1366, 740)  # a small laptop's
PATIENCE = 120  # seconds
LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@contextmanager
def shown_window(folder: Path) -> Iterator[Window]:
    """A window that keeps its cases and settings in `folder`."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    theme.apply(app)
    window = Window(UserData(folder))
    window.resize(*SIZE)
    window.show()
    try:
        yield window
    finally:
        window.close()


@contextmanager
def window_in(folder: Path) -> Iterator[TimedHand]:
    with shown_window(folder) as window:
        yield TimedHand(window)


def wait_until(done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not done():
        if time.monotonic() > deadline:
            raise BenchmarkError(f"the window did not answer within {PATIENCE} s")
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


class TimedHand:
    """Events enter at the window, as the system's do."""

    def __init__(self, window: Window) -> None:
        self.window, self.session = window, window.session
        self.times: dict[str, list[float]] = defaultdict(list)  # in milliseconds
        self._frames: list[tuple[float, Cell | None]] = []  # when each was finished, and what it showed
        self._tick = QTimer(window, interval=1000)  # so that a wait can run out
        self._tick.start()
        surface = window.workspace.viewer.findChild(QOpenGLWidget)
        assert surface
        surface.frameSwapped.connect(self._note_frame)
        window.activateWindow()
        wait_until(window.isActiveWindow)

    @property
    def cell(self) -> Cell:
        assert self.session.cell
        return self.session.cell

    def outlines(self) -> list[Outline]:
        return [c.outline for c in self.cell.chromosomes]

    def add(self, path: Path) -> None:
        before = len(self.session.case.cells)
        self.window.cases.add([path])
        if len(self.session.case.cells) == before:
            raise BenchmarkError(f"{path} could not be opened")

    def turn_to(self, number: int) -> None:
        self.session.refresh(self.session.case.cells[number].id)
        self.settle()
        self.fit()

    def fit(self) -> None:
        self.window.workspace.fit()
        self._frame()

    def settle(self) -> None:
        """Waits until the engine owes the visible cell nothing."""
        wait_until(lambda: all(job.cell != self.cell.id for job in self.session.engine.waiting()))
        if reason := self.session.engine.held(self.cell.id):
            raise BenchmarkError(f"{self.cell.name}: {reason}")

    def stroke(self, points: Sequence[Point]) -> None:
        """One point is a click. The last comes with the release, which so gains nothing from the preview."""
        view, handle = self.window.workspace.metaphase, self.window.windowHandle()
        places = [view.mapTo(self.window, view.to_screen(point)).toPoint() for point in points]
        QTest.mousePress(handle, LEFT, PLAIN, places[0])
        for place in places[1:-1]:
            QTest.mouseMove(handle, place)
        self._frame()
        self._time(lambda: QTest.mouseRelease(handle, LEFT, PLAIN, places[-1]))

    def type_on(self, chromosome_id: int, keys: Sequence[str]) -> None:
        self.session.select([chromosome_id])
        self._frame()

        def press() -> None:
            for key in keys:
                QTest.keySequence(self.window.windowHandle(), QKeySequence(key))
            self.session.about_to_act.emit()  # a lone 1 or 2 would wait for a second digit

        self._time(press)

    def _time(self, gesture: Callable[[], None]) -> None:
        busy = any(isinstance(job, jobs.Analyse) for job in self.session.engine.waiting())
        before, start = self.cell, time.perf_counter()
        self._frames.clear()
        gesture()
        self.settle()
        self._frame()
        changed = [at for at, cell in self._frames if cell is not before] or [self._frames[0][0]]
        self.times["busy_frame" if busy else "idle_frame"].append(1000 * (changed[0] - start))
        if self.cell.next_id != before.next_id:
            read = next(at for at, cell in self._frames if cell is self.cell)
            self.times["proposal"].append(1000 * (read - start))

    def _frame(self) -> None:
        """Waits until all that is due has been drawn and put on the screen."""
        before = len(self._frames)
        self.window.workspace.metaphase.update()
        wait_until(lambda: len(self._frames) > before)

    def _note_frame(self) -> None:
        self._frames.append((time.perf_counter(), self.session.cell))
