"""The worklist's table. Only the rows in sight are ever put into words."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QHeaderView, QTableView

from karyodesk.gui.widgets.rows import Index
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.routing import PRIORITIES
from karyodesk.model.stage import STAGES
from karyodesk.model.worklist import Entry
from karyodesk.phrases import counted, day

_ROOT = QModelIndex()
# Looked up once, since Qt asks for every role of every field in sight.
_TEXT, _TIP, _INK, _FONT = (
    Qt.ItemDataRole[f"{name}Role"].value for name in ("Display", "ToolTip", "Foreground", "Font")
)


@dataclass(frozen=True)
class Column:
    title: str
    width: int  # in characters
    text: Callable[[Entry], str]
    key: Callable[[Entry], Any] | None = None  # where it is not sorted by its text
    stands_out: Callable[[Entry], object] = lambda _: False


def _stage(entry: Entry) -> str:
    if entry.fault:
        return "Unreadable"
    stage = "sent back" if entry.sent_back else entry.stage
    if entry.unsent and not entry.is_open:
        return f"{stage.capitalize()}, not sent"
    return f"Amending: {stage}" if entry.amending else stage.capitalize()


def _is_urgent(entry: Entry) -> bool:
    return entry.is_open and entry.routing.priority == "urgent"


def _is_overdue(entry: Entry) -> bool:
    return entry.is_overdue(date.today())


def _due(entry: Entry) -> str:
    if not (entry.due and entry.is_open):
        return ""
    if entry.due == date.today():
        return "Today"
    return f"{counted((date.today() - entry.due).days, 'day')} late" if _is_overdue(entry) else day(entry.due)


def _days(entry: Entry) -> int:
    days = entry.days_in_lab(date.today())
    return -1 if days is None else days


COLUMNS = (
    Column("Specimen number", 17, lambda e: e.shown.specimen_id),
    Column("Patient", 22, lambda e: e.shown.patient),
    Column("Specimen", 16, lambda e: e.shown.specimen),
    Column("Stage", 19, _stage, lambda e: STAGES.index(e.stage), lambda e: e.fault),
    Column("With", 17, lambda e: e.routing.assignee_name if e.is_open else ""),
    Column(
        "Priority",
        9,
        lambda e: e.routing.priority.capitalize(),
        lambda e: PRIORITIES.index(e.routing.priority),
        _is_urgent,
    ),
    Column("Due", 13, _due, lambda e: (e.is_open and e.due) or date.max, _is_overdue),
    Column("Days in lab", 12, lambda e: "" if _days(e) < 0 else str(_days(e)), _days),
    Column("Result", 0, lambda e: e.fault or e.result),
    Column("File", 22, lambda e: e.path.stem, lambda e: e.file.casefold()),
)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView, is_unnamed: Callable[[Path], bool]) -> None:
        super().__init__(parent)
        self.entries: list[Entry] = []
        self._is_unnamed, self._bold = is_unnamed, QFont(parent.font())
        self._bold.setBold(True)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.entries)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _TEXT) -> str | None:
        return COLUMNS[section].title if role == _TEXT and orientation is Qt.Orientation.Horizontal else None

    def data(self, index: Index, role: int = _TEXT) -> object:
        if role not in (_TEXT, _TIP, _INK, _FONT):
            return None
        entry, column = self.entries[index.row()], COLUMNS[index.column()]
        if role == _FONT:
            return self._bold if column.stands_out(entry) else None
        if role == _INK:
            return QColor(
                THEME.warning if column.stands_out(entry) else THEME.ink if entry.is_open else THEME.quiet
            )
        text, is_file = column.text(entry), column is COLUMNS[-1]
        if role == _TIP:
            return text and f"<p>{html.escape(entry.file if is_file else text)}</p>"
        return f"Unnamed: {text}" if is_file and self._is_unnamed(entry.path) else text


class CaseTable(QTableView):
    """It keeps the order that it is given, until a heading is clicked. A third click goes back to that."""

    def __init__(self, is_unnamed: Callable[[Path], bool]) -> None:
        super().__init__()
        self._model, self._given = _Model(self, is_unnamed), list[Entry]()
        self.setModel(self._model)
        self.setObjectName("cases")
        self.setAccessibleName("Cases")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 14)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(lambda *_: self.show_entries(self._given))
        for number, column in enumerate(COLUMNS):
            header.resizeSection(number, column.width * self.fontMetrics().horizontalAdvance("0") + 12)
            if not column.width:
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)

    @property
    def entries(self) -> list[Entry]:
        return self._model.entries

    @property
    def selected(self) -> list[Entry]:
        spans = (range(span.top(), span.bottom() + 1) for span in self.selectionModel().selection().toList())
        return [self.entries[row] for row in sorted({row for span in spans for row in span})]

    def show_entries(self, entries: Sequence[Entry]) -> None:
        """The same cases stay selected, wherever they have moved."""
        self._given, header, model = list(entries), self.horizontalHeader(), self._model
        if 0 <= header.sortIndicatorSection() < len(COLUMNS):
            column = COLUMNS[header.sortIndicatorSection()]
            descending = header.sortIndicatorOrder() is Qt.SortOrder.DescendingOrder
            entries = sorted(
                entries, key=column.key or (lambda e: column.text(e).casefold()), reverse=descending
            )
        chosen, row = {entry.file for entry in self.selected}, self.currentIndex().row()
        current, scrolled = self.entries[row].file if row >= 0 else "", self.verticalScrollBar().value()
        model.beginResetModel()
        model.entries = list(entries)
        model.endResetModel()
        selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
        for row, entry in enumerate(entries):
            if entry.file == current:
                self.selectionModel().setCurrentIndex(model.index(row, 0), flags.NoUpdate)
        for chose, rows in groupby(range(len(entries)), lambda row: entries[row].file in chosen):
            if chose and (run := list(rows)):
                selection.select(model.index(run[0], 0), model.index(run[-1], len(COLUMNS) - 1))
        self.selectionModel().select(selection, flags.Select)
        self.verticalScrollBar().setValue(scrolled)
