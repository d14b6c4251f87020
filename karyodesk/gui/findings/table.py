"""The table of cells against findings. A row is a finding, and a narrow column is a cell."""

import html
from collections.abc import Collection, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QHeaderView, QTableView

from karyodesk.gui.widgets.rows import Index
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.case import Cell
from karyodesk.model.case_findings import Finding, Sighting
from karyodesk.model.wording.findings import sentence

Role = Qt.ItemDataRole
COLUMN, ROW, MOST_ROWS, HEADING = 28, 26, 4, 560  # in screen pixels, but for the number of rows


class FindingsTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self.rows = _Rows()
        self.setModel(self.rows)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.viewport().setAutoFillBackground(False)
        self.setAutoScroll(False)
        self.setAccessibleName("Cells against findings")
        for header, size in ((self.horizontalHeader(), COLUMN), (self.verticalHeader(), ROW)):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setMinimumSectionSize(size)
            header.setDefaultSectionSize(size)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionsClickable(False)
        self.verticalHeader().setMaximumWidth(HEADING)
        self.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)

    def sizeHint(self) -> QSize:
        bars = self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        return QSize(HEADING, bars + ROW * min(len(self.rows.findings), MOST_ROWS) + 2)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def show_findings(
        self, findings: Sequence[Finding], cells: Sequence[Cell], row: int, ticked: Collection[int]
    ) -> None:
        """`ticked` are the cells in which the finding of that `row` is about to be recorded."""
        self.rows.chosen = row, ticked
        # A reset at the first click would make Qt take the second for another single one.
        if findings is not self.rows.findings or cells != self.rows.cells:
            self.rows.beginResetModel()
            self.rows.findings, self.rows.cells = findings, cells
            self.rows.sightings = [{s.cell: s for s in finding.sightings} for finding in findings]
            self.rows.endResetModel()
        self.viewport().update()
        self.selectRow(row)
        self.updateGeometry()


class _Rows(QAbstractTableModel):
    findings: Sequence[Finding] = ()
    cells: Sequence[Cell] = ()
    sightings: Sequence[dict[int, Sighting]] = ()
    chosen: tuple[int, Collection[int]] = 0, ()

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.findings)

    def columnCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008
        return len(self.cells)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Horizontal:
            return str(section + 1) if role == Role.DisplayRole else _plain(self.cells[section].name)
        finding = self.findings[section]
        return f" {finding.term}{' (earlier)' if finding.earlier else ''}: {sentence(finding)} "

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role not in (Role.DisplayRole, Role.ForegroundRole, Role.ToolTipRole, Role.AccessibleTextRole):
            return None
        cell = self.cells[index.column()]
        sign, colour, words = self._state(index.row(), cell.id)
        said = f"{cell.name}: {words}"
        by_role = {
            Role.DisplayRole: sign,
            Role.ForegroundRole: QColor(colour),
            Role.ToolTipRole: _plain(said),
        }
        return by_role.get(Role(role), said)

    def _state(self, row: int, cell: int) -> tuple[str, str, str]:
        seen = self.sightings[row].get(cell)
        shows = bool(seen and seen.shows)
        if seen and seen.settled:
            return "✓", THEME.reviewed, "recorded"
        if cell in self.chosen[1] if row == self.chosen[0] else shows:
            return "●", THEME.doubtful, "proposed"
        return ("○", THEME.quiet, "left out") if shows else ("", THEME.quiet, "not seen")


def _plain(text: str) -> str:
    """A tooltip would read a cell's name as markup."""
    return f"<p>{html.escape(text)}</p>"
