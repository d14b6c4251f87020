"""Typing a class for the selection, or for the bench. "1" and "2" wait a moment for a second digit."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.model import sizes
from karyodesk.model.proposal import CLASSES, MARKER

KEYS = "0123456789XY"
PATIENCE_MS = 900


class TypedClass(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._typed = ""
        self._ids: tuple[int, ...] = ()
        self._timer = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._timer.timeout.connect(self.finish)
        session.about_to_act.connect(self.finish)

    def press(self, key: str) -> None:
        if self._session.state.page == "Compare":
            self._turn_bench(key)
            return
        if not self._session.selection:
            self._session.message.emit("Select a chromosome first, then type its number.")
            return
        self._typed, self._ids = self._typed + key if key.isdigit() else key, self._session.selection
        cell = self._session.cell
        further = (
            cell
            and cell.by_size
            and self._typed.isdecimal()
            and 0 < 10 * int(self._typed) < sizes.unused(cell)
        )
        if further or self._typed in ("1", "2"):
            self._session.message.emit(f"Move to {self._typed}…")
            self._timer.start()
        else:
            self.finish()

    def finish(self) -> None:
        typed, self._typed = self._typed, ""
        self._timer.stop()
        if typed and self._ids:
            gestures.classify(self._session, self._ids, MARKER if typed == "0" else typed)

    def _turn_bench(self, key: str) -> None:
        """It changes nothing in the case, and so need not wait for the second digit."""
        self._typed, self._ids = self._typed + key if self._typed + key in CLASSES else key, ()
        self._timer.start()
        label = MARKER if self._typed == "0" else self._typed
        self._session.show(bench=replace(self._session.state.bench, label=label))
