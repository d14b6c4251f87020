"""Taking in a case or a cell's proposal, making its pictures and drawing them each get a turn of their own.

Together they would hold the window for a tenth of a second.
"""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Change, ViewState

TURN_MS = 1


class Pacing(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        session.changed.connect(self._follow)

    def _follow(self, change: Change) -> None:
        elsewhere = change.turned and change.touches("editor", "page")
        if change.after.cell and (elsewhere or _stage(change.after) > _stage(change.before)):
            self._window.setUpdatesEnabled(False)
            QTimer.singleShot(TURN_MS, self, self._prepare)

    def _prepare(self) -> None:
        try:
            if cell := self._session.cell:
                self._session.prepare(cell.id)
        finally:
            QTimer.singleShot(TURN_MS, self, lambda: self._window.setUpdatesEnabled(True))


def _stage(state: ViewState) -> int:
    return 1 + state.cell.analysed if state.cell else 0
