"""The worklist: the lab's cases, narrowed by stage, by whose they are and as the reader types."""

from collections import Counter
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QLineEdit,
    QMenu,
    QProgressBar,
    QPushButton,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from karyodesk.editor.user_data import UserData
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.start.case_table import CaseTable
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.model.free_text import folded
from karyodesk.model.stage import STAGES
from karyodesk.model.worklist import Entry
from karyodesk.phrases import counted

NO_FOLDER = "choose the lab's Cases Folder to list all that it holds"


class Worklist(QWidget):
    def __init__(self, session: Session, cases: Cases, user_data: UserData) -> None:
        super().__init__()
        self._session, self._cases, self._user_data = session, cases, user_data
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setPlaceholderText("Search by patient, number, referrer, date or karyotype")
        self.search.setTextMargins(4, 3, 4, 3)
        self.search.setMinimumWidth(200)
        self.search.setMaximumWidth(380)
        self.stages = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.stages.setObjectName("pages")
        for name in ("all", *STAGES):
            self.stages.addTab(name.capitalize())
        self.mine, self.note = QCheckBox("Mine"), theme.ElidedLabel("quiet")
        self._reading = QProgressBar()
        self._reading.setFixedWidth(140)
        self.assign = QPushButton("Assign…")
        self.table = CaseTable(user_data.is_unnamed)
        self.search.textChanged.connect(self._show)
        self.search.returnPressed.connect(self._open_only)
        self.stages.currentChanged.connect(self._show)
        self.mine.clicked.connect(self._ask_who)
        self.table.activated.connect(lambda index: self._open(self.table.entries[index.row()].path))
        self.table.customContextMenuRequested.connect(self._offer_menu)
        self.table.selectionModel().selectionChanged.connect(self._follow_selection)
        bar = theme.row(self.stages, None, self.mine, self.search, self.assign)
        bar.setSpacing(12)
        bar.setStretchFactor(self.search, 100)  # the gap takes only what the field leaves
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(bar)
        layout.addWidget(self.table, 1)
        layout.addLayout(foot := theme.row(self.note, self._reading))
        foot.setStretch(0, 1)
        self.setFocusProxy(self.search)
        cases.lab.changed.connect(self._show)
        session.watch(lambda _: self._show(), "person", "dark")

    @property
    def assignable(self) -> list[Entry]:
        return [entry for entry in self.table.selected if entry.is_open and not entry.fault]

    def showEvent(self, event: QShowEvent) -> None:
        self._show()
        QTimer.singleShot(0, self, self._cases.lab.look)

    def _ask_who(self, ticked: bool) -> None:
        if ticked and not self._session.state.person:
            self._session.sign_in_required.emit(None)
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        listing, person = self._cases.lab.listing, self._session.state.person
        found = list(listing.entries)
        for word in folded(self.search.text()).split():
            found = [entry for entry in found if word in entry.text]
        if self.mine.isChecked():
            found = [e for e in found if person and e.is_open and e.routing.assignee == person.id]
        self.mine.setText(f"Mine ({person.name[:30]})".replace("&", "&&") if person else "Mine")
        counts = Counter(entry.stage for entry in found if not entry.fault)
        for tab, stage in enumerate(STAGES, 1):
            self.stages.setTabText(tab, f"{stage.capitalize()}  {counts[stage]}")
        if tab := self.stages.currentIndex():
            found = [entry for entry in found if entry.stage == STAGES[tab - 1] and not entry.fault]
        self.table.show_entries(found)
        self._follow_selection()
        folder, total = self._user_data.cases_folder, counted(len(listing.entries), "case")
        parts = [
            f"{len(found)} of {total}" if len(found) < len(listing.entries) else total,
            f"reading {listing.unread} more" if listing.unread else "",
            "sign in to see yours" if self.mine.isChecked() and not person else "",
            f"recent, or in {folder}" if folder else NO_FOLDER,
        ]
        said = "Looking for cases…" if listing.unread is None else " · ".join(filter(None, parts))
        self.note.setText(listing.fault or said)
        self._reading.setVisible(listing.unread != 0)
        self._reading.setMaximum(len(listing.entries) + listing.unread if listing.unread else 0)
        self._reading.setValue(len(listing.entries))

    def _follow_selection(self) -> None:
        self.assign.setEnabled(bool(self.assignable))

    def _open_only(self) -> None:
        if len(self.table.entries) == 1:
            self._open(self.table.entries[0].path)

    def _open(self, path: Path) -> None:
        if self.isVisible():
            self._cases.open_case(path)

    def _offer_menu(self, position: QPoint) -> None:
        if (row := self.table.indexAt(position).row()) < 0:
            return
        path, menu = self.table.entries[row].path, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Open", lambda: self._open(path))
        menu.addAction(self.assign.text(), self.assign.click).setEnabled(self.assign.isEnabled())
        menu.addSeparator()
        forget = "Delete…" if self._user_data.is_unnamed(path) else "Remove from Recent Cases"
        menu.addAction(forget, lambda: self._cases.forget(path)).setEnabled(
            path in dict(self._user_data.cases())
        )
        menu.popup(self.table.viewport().mapToGlobal(position))
