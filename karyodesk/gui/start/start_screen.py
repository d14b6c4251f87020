"""The first screen: the worklist, and the ways to begin a case."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFrame, QPushButton, QVBoxLayout, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.start.worklist import Worklist
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme

CENTRE = Qt.AlignmentFlag.AlignHCenter


class StartScreen(QWidget):
    def __init__(self, session: Session, cases: Cases, user_data: UserData) -> None:
        super().__init__()
        self._lab, self._user_data = cases.lab, user_data
        self.open_images, self.open_case = QPushButton("Open Images…"), QPushButton("Open Case…")
        self.orders, self.folder = QPushButton("Import Orders…"), QPushButton("Cases Folder…")
        self.quality = QPushButton("Quality Figures…")
        self.sample = QPushButton("Try the Simulated Sample (47,XY,+21)", autoDefault=True)
        self.open_images.setObjectName("primary")
        self.sample.clicked.connect(cases.open_sample)
        self.cases, self._welcome = Worklist(session, cases, user_data), self._drop_zone()
        self._buttons = self.open_images, self.open_case, self.orders, self.quality, self.folder
        logo = theme.label()
        logo.setPixmap(QApplication.windowIcon().pixmap(32, 32))
        bar = theme.row(logo, theme.label("Worklist", "karyotype"), None, *self._buttons)
        bar.setSpacing(8)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 14, 20, 8)
        layout.setSpacing(10)
        layout.addLayout(bar)
        layout.addWidget(self._welcome)
        layout.addWidget(self.cases, 1)
        layout.addWidget(theme.label("Karyodesk is not a certified medical device.", "quiet"), 0, CENTRE)
        self.setFocusProxy(self.cases)
        cases.lab.changed.connect(self._show)
        self._show()

    @property
    def MANUAL_PAGE(self) -> str:
        return "tutorial.md" if self._welcome.isVisible() else "tasks/worklist.md"

    def offer(self, action: Callable[[str], QAction]) -> None:
        """Each button stands for the action of its name."""
        for button in (*self._buttons, self.cases.assign):
            button.setAutoDefault(True)  # so that Enter presses it
            button.setToolTip(action(button.text()).toolTip())
            button.clicked.connect(action(button.text()).trigger)

    def _show(self) -> None:
        """A lab at work needs the room for its cases."""
        listing = self._lab.listing
        self._welcome.setHidden(
            bool(self._user_data.cases_folder and (listing.entries or listing.unread != 0))
        )

    def _drop_zone(self) -> QFrame:
        zone = QFrame()
        zone.setObjectName("dropzone")
        layout = QVBoxLayout(zone)
        layout.setContentsMargins(24, 24, 24, 20)
        layout.addWidget(theme.label("Drop metaphase images here, or a folder of them", "lead"), 0, CENTRE)
        promise = "Karyodesk proposes the karyogram; you decide. Every change is saved as you make it."
        layout.addWidget(theme.label(promise, "quiet"), 0, CENTRE)
        layout.addSpacing(12)
        layout.addWidget(self.sample, 0, CENTRE)
        layout.addSpacing(4)
        layout.addWidget(
            theme.label("New to Karyodesk? Press F1 for a ten-minute tutorial.", "quiet"), 0, CENTRE
        )
        return zone
