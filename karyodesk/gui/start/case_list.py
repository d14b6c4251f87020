"""The first screen's cases: the recent ones and those in the lab's folder, narrowed as the reader types."""

from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QDeadlineTimer, QPoint, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QVBoxLayout, QWidget

from karyodesk.editor.user_data import UserData
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.state.preferences import Preferences
from karyodesk.gui.widgets import dialogs, theme
from karyodesk.gui.widgets.rows import Row, RowList
from karyodesk.phrases import counted
from karyodesk.storage import catalogue
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.catalogue import Entry

LONGEST = 60  # characters of a karyotype
BURST_MS = 60  # of reading cases, before the window is let answer again


class CaseList(QWidget):
    def __init__(self, cases: Cases, user_data: UserData, preferences: Preferences) -> None:
        super().__init__()
        self._cases, self._user_data, self._preferences = cases, user_data, preferences
        self._found: list[tuple[Path, datetime]] = []
        self._read: dict[tuple[Path, datetime], Entry] = {}
        self._paths: list[Path] = []
        self._fault = ""
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setPlaceholderText("Search by patient, number, referrer, date or karyotype")
        self.search.setTextMargins(4, 3, 4, 3)
        self.folder, self.note, self.list = (
            QPushButton("Cases Folder…"),
            theme.ElidedLabel("quiet"),
            RowList(),
        )
        self.list.setAccessibleName("Cases")
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._read_on)
        self.search.textChanged.connect(self._show)
        self.search.returnPressed.connect(lambda: self._open(0) if len(self._paths) == 1 else None)
        self.folder.clicked.connect(self._choose_folder)
        self.list.clicked.connect(lambda index: self._open(index.row()))
        self.list.activated.connect(lambda index: self._open(index.row()))
        self.list.customContextMenuRequested.connect(self._offer_menu)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(theme.row(self.search, self.folder))
        layout.addWidget(self.note)
        layout.addWidget(self.list, 1)
        cases.recent_changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        folder = self._user_data.cases_folder
        try:
            self._found, self._fault = self._user_data.cases(folder), ""
        except OSError as error:
            self._found, self._fault = self._user_data.cases(), f"{folder} cannot be read: {error.strerror}."
        self._read_on()

    def _choose_folder(self) -> None:
        def chosen(folder: Path) -> None:
            try:
                note = self._user_data.join_lab(folder)
            except CaseFileError as error:
                note = str(error)
            if note:
                dialogs.message(self, note)
            self.refresh()

        dialogs.choose_folder(self, "Cases Folder", self._user_data.cases_folder or Path.home(), chosen)

    def _read_on(self) -> None:
        patience = QDeadlineTimer(BURST_MS)
        for key in self._found if self.isVisible() else ():
            if key not in self._read:
                self._read[key] = catalogue.entry(key[0])
                if patience.hasExpired():
                    self._timer.start()
                    break
        self._show()

    def _show(self) -> None:
        read = [(self._read[key], key[1]) for key in self._found if key in self._read]
        shown = [(entry, changed) for entry, changed in read if entry.matches(self.search.text())]
        self._paths = [entry.path for entry, _ in shown]
        self.list.show_rows([self._row(*each) for each in shown])
        self.list.setCurrentRow(-1)
        folder, total = self._user_data.cases_folder, counted(len(self._found), "case")
        parts = [
            f"{len(shown)} of {total}" if len(shown) < len(read) else total,
            f"reading {len(self._found) - len(read)} more" if len(read) < len(self._found) else "",
            f"recent, or in {folder}"
            if folder
            else "choose the lab's Cases Folder to list all that it holds",
        ]
        self.note.setText(self._fault or " · ".join(filter(None, parts)))

    def _row(self, entry: Entry, changed: datetime) -> Row:
        record, when = entry.signed or entry.record, f"{changed.day} {changed:%b %Y, %H:%M}"
        title = " · ".join(dict.fromkeys(filter(None, (record.patient, record.specimen_id, entry.path.stem))))
        unnamed = self._user_data.is_unnamed(entry.path)
        place = "all your changes are kept" if unnamed else str(entry.path.parent)
        karyotype = entry.karyotype if entry.signed or not entry.karyotype else f"Draft: {entry.karyotype}"
        if len(karyotype) > LONGEST:
            karyotype = f"{karyotype[:LONGEST]}…"
        detail = entry.fault or " · ".join(filter(None, (karyotype, when, place)))
        badges = {
            "Unreadable": entry.fault,
            "Signed": entry.signed,
            "Being amended": entry.amending,
            "Unnamed": unnamed,
        }
        return Row(title, detail, " · ".join(badge for badge, applies in badges.items() if applies))

    def _open(self, row: int) -> None:
        if self.isVisible():  # one click may also activate the row
            self._cases.open_case(self._paths[row])

    def _offer_menu(self, position: QPoint) -> None:
        if (row := self.list.indexAt(position).row()) < 0:
            return
        path, menu = self._paths[row], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        action = menu.addAction("Delete…" if self._user_data.is_unnamed(path) else "Remove from Recent Cases")
        action.setEnabled(path in dict(self._user_data.cases()))
        action.triggered.connect(lambda: self._cases.forget(path))
        menu.popup(self.list.viewport().mapToGlobal(position))
