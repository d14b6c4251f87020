"""The lab profile that is in use, and the one that is being taught or waits to be adopted."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from karyodesk.analysis.lab_profile import LabProfile, ProfileError, read_profile
from karyodesk.editor.user_data import UserData
from karyodesk.engine.teaching import LeftOut, News, TeachingTask
from karyodesk.gui.state.session import Session
from karyodesk.storage.case_file import CaseFileError


class Teaching(QObject):
    changed = Signal()
    _received = Signal(int, object)

    def __init__(self, session: Session, user_data: UserData) -> None:
        super().__init__(session)
        self._session, self._user_data = session, user_data
        self._task: TeachingTask | None = None
        self._turn = 0  # news of an earlier task may still be on its way
        self.done: float | None = None  # the share, while a task runs
        self.candidate: LabProfile | None = None
        self.unasked = False  # the candidate is one that the window offers by itself
        self.left_out: list[str] = []
        self.fault = ""
        self._received.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def adopting(self) -> bool:
        return bool(self._task and self.candidate)

    @property
    def idle(self) -> bool:
        return not (self._task or self.candidate or self.fault)

    def teach(self, sources: Sequence[Path]) -> None:
        self.discard()
        self._begin(
            TeachingTask.teach(
                sources, self._user_data.last_profile, partial(self._received.emit, self._turn)
            )
        )

    def offer(self, profile: LabProfile) -> None:
        self.candidate, self.unasked, self.left_out = profile, True, []
        self.changed.emit()

    def bring_in(self, path: Path) -> None:
        """Like one that was taught here, it waits to be adopted."""
        self.discard()
        try:
            self.candidate = read_profile(path)
        except ProfileError as error:
            self.fault = str(error)
        self.changed.emit()

    def adopt(self) -> None:
        """It is kept only once this version has shown that it can run it."""
        if self.candidate and not self._task:
            deliver = partial(self._received.emit, self._turn)
            self._begin(TeachingTask.try_out(self._session.engine.analyzer, self.candidate, deliver))

    def discard(self) -> None:
        """Stops any task, too."""
        self._end()
        self.candidate, self.unasked, self.left_out, self.fault = None, False, [], ""
        self.changed.emit()

    def drop(self) -> None:
        self._use(None)
        self.changed.emit()

    def _begin(self, task: TeachingTask) -> None:
        self._task, self.done, self.fault = task, 0.0, ""
        self.changed.emit()

    def _end(self) -> None:
        if self._task:
            self._task.close()
        self._task, self.done, self._turn = None, None, self._turn + 1

    def _receive(self, turn: int, news: News) -> None:
        if turn != self._turn:
            return
        if isinstance(news, float):
            self.done = news
        elif isinstance(news, LeftOut):
            self.left_out.append(news.sentence)
            return
        else:
            self._end()
            if isinstance(news, str):
                self.fault = news
            elif not self.candidate:
                self.candidate = news
            elif self._use(news):
                self.candidate, self.unasked, self.left_out = None, False, []
        self.changed.emit()

    def _use(self, profile: LabProfile | None) -> bool:
        try:
            self._user_data.adopt(profile) if profile else self._user_data.drop_profile()
        except CaseFileError as error:
            self.fault = str(error)
            return False
        self._session.use_profile(self._user_data.last_profile)
        return True
