"""The metaphase or the karyogram in a window of its own, for a second monitor."""

import hashlib

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from karyodesk.gui.state.preferences import Preferences
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import VIEWS, ViewState
from karyodesk.gui.workspace.panes import Workspace

INSET = 90  # from the edges of the only screen


def monitors() -> list[str]:
    return sorted(screen.name() for screen in QGuiApplication.screens())


class SecondWindow(QWidget):
    """Each set of monitors has its own layout, so a view is never left on one that has gone."""

    def __init__(
        self, main: QWidget, session: Session, preferences: Preferences, workspace: Workspace
    ) -> None:
        super().__init__(main, Qt.WindowType.Window)
        self._main, self._session, self._preferences, self._workspace = main, session, preferences, workspace
        self._held = self._key = ""
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.addActions(main.actions())
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        for signal in (app.screenAdded, app.screenRemoved):
            signal.connect(self.follow_monitors, Qt.ConnectionType.QueuedConnection)
        session.watch(self._show, "detached", "access")
        self.follow_monitors()

    def follow_monitors(self) -> None:
        self._key = ""  # the system may have moved this window already, and that is not to be remembered
        self._session.show(detached="")
        self._key = "monitors-" + hashlib.sha256("\n".join(monitors()).encode()).hexdigest()[:12]
        if (name := self._preferences.text(f"{self._key}/view")) in VIEWS:
            self._session.show(detached=name, alone="")

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self._main.keyReleaseEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        QTimer.singleShot(0, self, self._send_back)

    def _send_back(self) -> None:
        if self._main.isVisible():  # or the system is closing every window, and the layout is to be kept
            self._session.show(detached="")

    def _show(self, state: ViewState) -> None:
        if self.isVisible() and self._key:
            self._preferences.keep(f"{self._key}/place", self.geometry())
        if state.detached != self._held:
            self.hide()
            if self._held:
                self._workspace.take_back(self._held)
            self._held = state.detached
            if self._held:
                self._layout.addWidget(self._workspace.panes[self._held])
            if self._key:
                self._preferences.keep(f"{self._key}/view", self._held)
        if not (self._held and state.editor):
            self.hide()
            return
        self.setWindowTitle(f"{self._held} – {state.editor.path.stem} – Karyodesk")
        if self.isHidden():
            self._place()
            self.show()

    def _place(self) -> None:
        """Where it last was or, the first time, over all of another monitor."""
        place, own = self._preferences.place(f"{self._key}/place"), self._main.screen()
        if not (place.isValid() and (screen := QGuiApplication.screenAt(place.center()))):
            screen = next((each for each in QGuiApplication.screens() if each is not own), own)
            place = screen.availableGeometry()
            if screen is own:
                place.adjust(INSET, INSET, -INSET, -INSET)
        self.setScreen(screen)
        self.setGeometry(place)
        full = place.width() >= screen.availableGeometry().width()
        self.setWindowState(Qt.WindowState.WindowMaximized if full else Qt.WindowState.WindowNoState)
