"""Times what is done in the real window, and sees for how long the window is held meanwhile."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QProgressBar

from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.case.hand import CountingHand
from karyodesk.benchmarks.gestures_hand import shown_window, wait_until
from karyodesk.gui.shell import app
from karyodesk.gui.shell.window import Window

BEAT_MS, LOOK_MS = 5, 100  # between turns of the event loop, and between looks for a progress bar
AFTERMATH_MS = 30  # what a feature leaves for the next turns of the event loop holds the window too
SETTLING_MS = 300

Timings = dict[str, dict[str, float]]  # by feature and key


@contextmanager
def timed_window(folder: Path) -> Iterator["Stopwatch"]:
    """On its first screen, once it has loaded all that it needs for a case."""
    app.tune()
    with shown_window(folder) as window:
        watch = Stopwatch(window)
        with watch.time("first_screen"):
            window.warm_up()
            watch.until(lambda: window.is_prepared)
            watch.pause(SETTLING_MS)
        del watch.timings["first_screen"]["s"], watch.timings["first_screen"]["silence_s"]  # nobody waits
        watch.hand = CountingHand(window)
        yield watch


class Stopwatch:
    hand: CountingHand

    def __init__(self, window: Window) -> None:
        self.window, self.session = window, window.session
        self.timings: Timings = {}
        self._beat = self._told = self._block = self._silence = self._cpu = self._block_cpu = 0.0
        self._timers = [QTimer(window, timerType=Qt.TimerType.PreciseTimer) for _ in range(2)]
        for timer, note, period in zip(
            self._timers, (self._note_beat, self._look), (BEAT_MS, LOOK_MS), strict=True
        ):
            timer.timeout.connect(note)
            timer.start(period)

    @contextmanager
    def time(self, feature: str) -> Iterator[None]:
        """Up to the finished frame. `block_ms` is the longest gap between two turns of the event loop.

        `silence_s` is the longest time for which the feature was under way and no progress bar showed.
        Of a gesture that is timed again and again, the worst counts.
        """
        self.breathe()
        start = self._beat = self._told = time.perf_counter()
        self._block = self._block_cpu = self._silence = 0.0
        self._cpu = time.thread_time()
        yield
        self.breathe()
        self._look()
        seconds, silence = time.perf_counter() - start, self._silence
        self.pause(AFTERMATH_MS)
        found = {
            "s": seconds,
            "block_ms": 1000 * self._block,
            "block_cpu_ms": 1000 * self._block_cpu,
            "silence_s": silence,
        }
        earlier = self.timings.get(feature, found)
        self.timings[feature] = {key: max(value, earlier[key]) for key, value in found.items()}

    def breathe(self) -> None:
        """Lets the window draw, as it does between two of a person's gestures."""
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # as the real event loop does
        self._note_beat()

    def pause(self, milliseconds: int) -> None:
        end = time.perf_counter() + milliseconds / 1000
        self.until(lambda: time.perf_counter() > end)

    def until(self, done: Callable[[], object]) -> None:
        self.breathe()
        wait_until(lambda: bool(done()))

    def until_analysed(self) -> None:
        self.until(lambda: not self.session.engine.waiting())
        for cell in self.session.case.cells:
            if reason := self.session.engine.held(cell.id):
                raise BenchmarkError(f"{cell.name}: {reason}")

    def act(self, name: str) -> None:
        if not (action := self.window.commands[name]).isEnabled():
            raise BenchmarkError(f"“{name}” cannot be chosen")
        action.trigger()
        self.breathe()

    def choose(self, feature: str, path: Path, done: Callable[[], object]) -> None:
        """In the file dialog that is open. That is the system's own, so the time begins as it closes."""
        dialog = self.hand.dialog(QFileDialog)
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        assert field
        field.setText(str(path))
        with self.time(feature):
            dialog.accept()
            self.until(done)
        self.dismiss()

    def export(self, feature: str, action: str, path: Path) -> None:
        self.act(action)
        self.choose(feature, path, path.exists)

    def dismiss(self) -> None:
        while dialog := QApplication.activeModalWidget():
            dialog.close()
            self.breathe()

    def _note_beat(self) -> None:
        now, cpu = time.perf_counter(), time.thread_time()
        self._block, self._beat = max(self._block, now - self._beat), now
        self._block_cpu, self._cpu = max(self._block_cpu, cpu - self._cpu), cpu

    def _look(self) -> None:
        now = time.perf_counter()
        self._silence = max(self._silence, now - self._told)
        if any(
            bar.isVisible()
            for top in QApplication.topLevelWidgets()
            for bar in top.findChildren(QProgressBar)
        ):
            self._told = now
