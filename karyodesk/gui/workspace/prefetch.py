"""While the reader looks at one cell, another thread prepares the next."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from PySide6.QtCore import QObject, QTimer

from karyodesk.gui.state import preparing
from karyodesk.gui.state.session import Session

QUIET_MS = 400  # without a change, before it begins

_thread = ThreadPoolExecutor(1, "prefetch")


class Prefetcher(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._stopped = session, threading.Event()
        self._timer = QTimer(self, singleShot=True, interval=QUIET_MS)
        self._timer.timeout.connect(self._begin)
        session.about_to_act.connect(self._put_off)
        session.changed.connect(self._put_off)

    def _put_off(self) -> None:
        """A gesture has the interpreter to itself."""
        self._stopped.set()
        self._timer.start()

    def _begin(self) -> None:
        state, renderer = self._session.state, self._session.renderer
        if renderer and (cell := next((b for a, b in pairwise(state.order) if a is state.cell), None)):
            self._stopped = threading.Event()
            _thread.submit(_take, preparing.steps(renderer, cell, self._session.density), self._stopped)


def _take(steps: Iterator[object], stopped: threading.Event) -> None:
    for _ in steps:
        if stopped.is_set():
            return
