"""Work that the reader waits for. Another thread does it, while the window draws and offers to cancel."""

import gc
import importlib
import threading
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from PySide6.QtCore import QAbstractEventDispatcher, QDeadlineTimer, QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QProgressDialog, QPushButton

from karyodesk import progress

QUIET_MS, LOOK_MS = 400, 50  # before the dialog opens, and between its updates
FLAG = QEventLoop.ProcessEventsFlag

T = TypeVar("T")

_thread = ThreadPoolExecutor(1, "waited for")
_under_way: list["_Task"] = []
_cancelled = threading.Event()
_put_off = deque[Callable[[], object]]()


def wait(doing: str, work: Callable[[], T]) -> T:
    """Returns or raises as `work` does, which must touch no widget. It may raise `progress.Cancelled`.

    Keys and clicks wait their turn meanwhile, so the case stays as it is. A Cancel that comes too late for
    this work holds for whatever else the same gesture would wait for.
    """
    _under_way.append(task := _Task(doing))
    try:
        _go_on()
        QApplication.processEvents(FLAG.ExcludeUserInputEvents)  # it would draw slowly beside the thread
        outcome, events = _thread.submit(task.run, work), QAbstractEventDispatcher.instance()
        outcome.add_done_callback(lambda _: events.wakeUp())
        while not outcome.done():
            taken = FLAG.AllEvents if task.dialog and task.dialog.isVisible() else FLAG.ExcludeUserInputEvents
            QApplication.processEvents(FLAG.WaitForMoreEvents | taken)
        return outcome.result()
    except BaseException:
        _cancelled.clear()
        raise
    finally:
        _under_way.pop().end()
        QTimer.singleShot(0, _catch_up)


def load(module: str) -> None:
    """Before a slow import. It must define no Qt class, for the reason that `shell.loading` gives."""
    wait("Loading…", lambda: importlib.import_module(module))


def when_free(call: Callable[[], object]) -> None:
    """For whatever a timer or another thread would do to the case: at once, or else after the wait."""
    _put_off.append(call)
    _catch_up()


def _catch_up() -> None:
    if not _under_way:
        _cancelled.clear()
    while _put_off and not _under_way:
        _put_off.popleft()()


def _go_on() -> None:
    if _cancelled.is_set():
        raise progress.Cancelled


class _Task:
    def __init__(self, doing: str) -> None:
        self.dialog: QProgressDialog | None = None
        self._state = doing, 0, 0
        self._quiet, self._timer = QDeadlineTimer(QUIET_MS), QTimer(interval=LOOK_MS)
        self._timer.timeout.connect(self._show)
        self._timer.start()

    def run(self, work: Callable[[], T]) -> T:
        with progress.watched(self._follow):
            return work()

    def end(self) -> None:
        # The task may be freed by another thread, where parting it from a signal can deadlock the window.
        del self._timer
        if self.dialog:
            self.dialog.reset()
            self.dialog.deleteLater()

    def _follow(self, items: Collection[T], doing: str) -> Iterator[T]:
        before = self._state
        gc.enable()  # a search for garbage that the work puts off would hold the window in one piece
        for done, item in enumerate(items):
            _go_on()
            if len(items) > 1:
                self._state = f"{doing}: {done + 1} of {len(items)}", done, len(items)
            yield item
        _go_on()
        self._state = before

    def _show(self) -> None:
        if _cancelled.is_set() or not self._quiet.hasExpired():
            return
        text, done, total = self._state
        if not self.dialog:
            parent = QApplication.activeModalWidget() or QApplication.activeWindow()
            self.dialog = QProgressDialog(parent, autoReset=False)
            self.dialog.setWindowTitle("Karyodesk")
            self.dialog.setMinimumWidth(360)
            # A key that was pressed before the dialog opened must not cancel it.
            cancel = QPushButton("Cancel", autoDefault=False)
            cancel.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.dialog.setCancelButton(cancel)
            self.dialog.setModal(True)
            self.dialog.canceled.connect(_cancelled.set)
            self.dialog.rejected.connect(_cancelled.set)
        self.dialog.setLabelText(text)
        self.dialog.setMaximum(total)
        self.dialog.show()
        self.dialog.setValue(done)
