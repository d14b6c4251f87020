"""The case's history: who did what, and when."""

import html
from datetime import datetime

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from karyodesk.gui.files import output
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets.scrolling import Dialog
from karyodesk.gui.widgets.waiting import wait
from karyodesk.storage.case_file import Step

COLUMNS = {"When": 150, "Who": 170, "What": 300, "Concerning": 240, "Karyotype after it": 200}
PREFIXES = {
    "undo": "Undo: ",
    "redo": "Redo: ",
    "engine": "Automatic: ",
    "amendment": "Amend, because: ",
    "return": "Send back, because: ",
    "routing": "Assign to: ",
}


class History(Dialog):
    MANUAL_PAGE = "tasks/report.md#history"

    def __init__(self, parent: QWidget, steps: list[tuple[Step, list[str]]]) -> None:
        super().__init__(parent, "History")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.search = QLineEdit(placeholderText="Search the history", clearButtonEnabled=True)
        self.table = QTreeWidget()
        self.table.setRootIsDecorated(False)
        self.table.setUniformRowHeights(True)
        self.table.setHeaderLabels(list(COLUMNS))
        for column, width in enumerate(COLUMNS.values()):
            self.table.setColumnWidth(column, width)
        self._items = [self._item(*each) for each in reversed(steps)]
        self.table.addTopLevelItems(self._items)
        self.search.textChanged.connect(self._filter)
        layout = QVBoxLayout(self.content)
        layout.addWidget(self.search)
        layout.addWidget(self.table)
        self.resize(sum(COLUMNS.values()) + 50, 520)

    @classmethod
    def open_for(cls, parent: QWidget, session: Session) -> None:
        if editor := session.editor:
            output.succeeds(parent, lambda: cls(parent, wait("Reading the history…", editor.history)).open())

    def _item(self, step: Step, subjects: list[str]) -> QTreeWidgetItem:
        when = step.time and f"{datetime.fromisoformat(step.time).astimezone():%Y-%m-%d %H:%M:%S}"
        texts = [
            when,
            step.who,
            PREFIXES.get(step.kind, "") + step.title,
            ", ".join(subjects),
            step.karyotype,
        ]
        item, font = QTreeWidgetItem(texts), self.font()
        font.setBold(step.kind in ("signature", "amendment", "withdrawal", "return"))
        for column, text in enumerate(texts):
            item.setFont(column, font)
            item.setToolTip(column, text and f"<p>{html.escape(text)}</p>")
        return item

    def _filter(self, query: str) -> None:
        for item in self._items:
            text = " ".join(map(item.text, range(len(COLUMNS)))).casefold()
            item.setHidden(not all(word in text for word in query.casefold().split()))
