"""The lab's cases as the window knows them, and work on those that are not open."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from karyodesk.editor.case_watch import CaseWatch, Listing
from karyodesk.editor.user_data import UserData
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Change, ViewState
from karyodesk.gui.widgets.waiting import when_free
from karyodesk.model.matching import earlier_cases
from karyodesk.model.worklist import Details, Entry

PATIENCE_MS = 3000  # for the first look at the cases folder

T = TypeVar("T")


class LabCases(QObject):
    changed = Signal()
    _called = Signal(object)  # from another thread, with what to do in the window's

    def __init__(self, session: Session, user_data: UserData) -> None:
        super().__init__(session)
        self._session, self._user_data = session, user_data
        self.listing = Listing()
        self._waiting: list[Callable[[], object]] = []
        self._closed = False
        self._watch = CaseWatch(
            user_data,
            lambda listing: self._hand_in(lambda: self._take(listing)),
            lambda note: self._hand_in(lambda: session.failed.emit(note)),
        )
        self._called.connect(self._answer, Qt.ConnectionType.QueuedConnection)
        session.watch(self._follow, "access")
        session.changed.connect(self._follow_patient)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return self.listing.entries

    def look(self) -> None:
        self._watch.look()

    def once_known(self, then: Callable[[], object]) -> None:
        """At once, unless the program has only just started."""
        if self.listing.unread is not None or not self._user_data.cases_folder:
            then()
            return
        self._waiting.append(then)
        self.look()
        QTimer.singleShot(PATIENCE_MS, self, lambda: self._answer(self._release))

    def in_thread(self, work: Callable[[], T], done: Callable[[Future[T]], object]) -> None:
        """The window goes on answering. `done` is called in its thread, unless it has been closed."""

        def wait() -> None:
            outcome: Future[T] = Future()
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)
            self._hand_in(lambda: done(outcome))

        threading.Thread(target=wait, daemon=True).start()

    def close(self) -> None:
        self._closed = True
        self._watch.close()

    def _hand_in(self, call: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # the window is gone
            self._called.emit(call)

    def _answer(self, call: Callable[[], object]) -> None:
        when_free(lambda: self._closed or call())

    def _take(self, listing: Listing) -> None:
        self.listing = listing
        self._session.use_profile(self._user_data.last_profile)  # another workstation may have changed it
        self._find_earlier()
        self.changed.emit()
        if not listing.unread:
            self._release()

    def _release(self) -> None:
        while self._waiting:
            self._waiting.pop(0)()

    def _follow_patient(self, change: Change) -> None:
        before, after = (Details.of(state.case.record) for state in (change.before, change.after))
        if change.touches("access") or before != after:
            self._find_earlier()

    def _find_earlier(self) -> None:
        state = self._session.state
        if state.editor and not any(cell.simulated for cell in state.case.cells):
            found = earlier_cases(Details.of(state.case.record), str(state.access.path), self.entries)
            if found != state.earlier:
                self._session.show(earlier=found)

    def _follow(self, state: ViewState) -> None:
        if (file := str(state.access.path or "")) != self._watch.open_case:
            self._watch.open_case = file
            self.look()
