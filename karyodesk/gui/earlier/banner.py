"""A line that gives the patient's last result on every page, and brings up the earlier karyograms."""

from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMainWindow, QPushButton

from karyodesk.gui.earlier.panel import EarlierPanel, title_of
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import ViewState
from karyodesk.gui.widgets import theme
from karyodesk.phrases import counted

PANEL_SHARE = 0.36  # of the window's width, at first


class EarlierBanner(QFrame):
    def __init__(self, session: Session, cases: Cases, action: QAction) -> None:
        super().__init__()
        self._session, self._cases = session, cases
        self.setObjectName("standing")
        self.text, self.button = theme.ElidedLabel(), QPushButton()
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button.setToolTip(action.toolTip())
        self.button.clicked.connect(action.trigger)
        self.setLayout(line := theme.row(self.text, self.button))
        line.setContentsMargins(14, 2, 8, 2)
        line.setStretch(0, 1)
        self.hide()
        session.watch(self._show, "earlier", "earlier_shown", "alone", "page")

    @cached_property
    def panel(self) -> EarlierPanel:
        window, panel = self.window(), EarlierPanel(self._session, self._cases)
        assert isinstance(window, QMainWindow)
        window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, panel)
        window.resizeDocks([panel], [round(PANEL_SHARE * window.width())], Qt.Orientation.Horizontal)
        return panel

    def _show(self, state: ViewState) -> None:
        self.setVisible(bool(state.earlier) and not state.bare)
        results = "  |  ".join(f"{title_of(entry)}: {entry.result}" for entry in state.earlier)
        self.text.setText(f"{counted(len(state.earlier), 'earlier case')}. {results}")
        self.button.setText("Hide Karyograms" if state.earlier_shown else "Show Karyograms")
        if state.earlier and state.earlier_shown:
            self.panel.follow()
