"""Teaches from the lab's reviewed cases while the reader pauses, and speaks up only for a measurable gain."""

import math
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from karyodesk.analysis.lab_profile import LabProfile
from karyodesk.editor.user_data import UserData
from karyodesk.engine.teaching import News, TeachingTask
from karyodesk.gui.state.preferences import Preferences
from karyodesk.gui.state.session import Session
from karyodesk.gui.teach.teaching import Teaching
from karyodesk.model.lessons import MOST_CELLS, can_teach

PAUSE_MS = 20_000
FIRST_TRY, GROWTH = 10, 1.5  # reviewed cells, and by what factor they must grow before the next try


class BackgroundTeaching(QObject):
    _received = Signal(int, object)

    def __init__(
        self, session: Session, user_data: UserData, preferences: Preferences, teaching: Teaching
    ) -> None:
        super().__init__(session)
        self._session, self._user_data, self._preferences, self._teaching = (
            session,
            user_data,
            preferences,
            teaching,
        )
        self._task: TeachingTask | None = None
        self._turn = 0  # news of an earlier task may still be on its way
        self._looked: object = None  # how things stood at the last look
        self._offered: LabProfile | None = None
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._look)
        self._received.connect(self._receive, Qt.ConnectionType.QueuedConnection)
        session.changed.connect(lambda: self._pause.start())
        teaching.changed.connect(self._follow)
        self._pause.start()

    @property
    def wanted(self) -> bool:
        return self._preferences.offers

    def want(self, wanted: bool) -> None:
        self._preferences.keep("offers", "on" if wanted else "off")
        self._end()
        self._looked = None
        self._pause.start()

    def close(self) -> None:
        """An offer that was not answered is made again at the next start."""
        self._pause.stop()
        self._end()
        self._offered = None

    def _look(self) -> None:
        tried, folder = self._preferences.cells_tried, self._user_data.cases_folder
        busy = self._task or not self._teaching.idle or self._session.engine.waiting()
        if busy or not self.wanted or tried >= MOST_CELLS:
            return
        cases, editor = [path for path, _ in self._user_data.cases()], self._session.editor
        state = set(cases), folder, editor and sum(can_teach(cell) for cell in editor.case.cells)
        if state != self._looked and (folder or len(cases) > 1):  # one case could not be held out
            fewest = min(max(FIRST_TRY, math.ceil(GROWTH * tried)), MOST_CELLS)
            deliver, self._looked = partial(self._received.emit, self._turn), state
            self._task = TeachingTask.teach_unasked(
                cases, folder, self._user_data.last_profile, fewest, deliver
            )

    def _receive(self, turn: int, news: News) -> None:
        if turn != self._turn or not isinstance(news, LabProfile | str):
            return
        self._end()
        if isinstance(news, str):  # nobody asked, and most often the cells are still too few
            return
        if news.validation and news.validation.measurable and news.score.other_cases:
            self._offered = news
            self._teaching.offer(news)
        else:
            self._note(news)

    def _follow(self) -> None:
        """What the reader asks for comes first."""
        if not self._teaching.idle:
            self._end()
        if self._offered and self._teaching.candidate is not self._offered:
            self._note(self._offered)
            self._offered = None

    def _note(self, tried: LabProfile) -> None:
        self._preferences.keep("cells_tried", str(tried.score.taught_cells + tried.score.held_out_cells))

    def _end(self) -> None:
        if self._task:
            self._task.close()
        self._task, self._turn = None, self._turn + 1
