"""The cells that were only counted, each with the clone that the reader puts it in."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.rows import Row, RowList
from karyodesk.gui.widgets.theme import THEME
from karyodesk.iscn.clones import CellLine
from karyodesk.model import counting, microscope, tally
from karyodesk.model.case import Cell
from karyodesk.model.result import matching_clone
from karyodesk.model.summary import counted_only
from karyodesk.phrases import counted

HOW = "Each enters the karyotype once you confirm its clone. Click one to choose."


class CountedCells(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._cells: list[Cell] = []
        self._lines: tuple[CellLine, ...] = ()
        self._matches: dict[int, str] = {}
        self.list, self.confirm = RowList(), QPushButton()
        self.list.setAccessibleName("Counted cells")
        # A few cells leave their room to the list of checks above.
        self.list.setSizeAdjustPolicy(RowList.SizeAdjustPolicy.AdjustToContents)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.list.clicked.connect(lambda index: self._offer(index.row()))
        self.list.activated.connect(lambda index: self._offer(index.row()))
        self.confirm.clicked.connect(lambda: self._put(self._matches))
        self.menu = QMenu(self)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (theme.label("Counted only", "heading"), theme.paragraph("quiet", HOW), self.confirm):
            layout.addWidget(widget, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self.list, 1)

    def show_lines(self, lines: tuple[CellLine, ...]) -> None:
        self._cells, self._lines = counted_only(self._session.case), lines
        placed = {int(cell): line.name for line in lines for cell in line.cells}
        self._matches = {
            c.id: clone for c in self._cells if c.id not in placed and (clone := matching_clone(c, lines))
        }
        self.list.show_rows([self._row(cell, placed.get(cell.id)) for cell in self._cells])
        self.confirm.setText(f"Confirm the Clone of {counted(len(self._matches), 'Matching Cell')}")
        self.confirm.setVisible(bool(self._matches))

    def _row(self, cell: Cell, clone: str | None) -> Row:
        number = len(counting.dots(cell))
        if clone:
            return Row(cell.name, f"In {clone}", f"{number} ✓", THEME.reviewed)
        if guess := self._matches.get(cell.id):
            detail = f"Matches {guess}; not confirmed"
        else:
            detail = (
                f"No clone yet; {tally.karyotype(cell, brief=True)} proposed"
                if cell.chromosomes
                else "No clone yet"
            )
        return Row(cell.name, detail, f"{number} ?", THEME.ink)

    def _offer(self, row: int) -> None:
        cell_id = self._cells[row].id
        self.menu.clear()
        for name in (*(line.name for line in self._lines), ""):
            self.menu.addAction(name or "No Clone").triggered.connect(partial(self._put, {cell_id: name}))
        if self._cells[row].images:
            self.menu.addSeparator()
            self.menu.addAction("Open the Cell").triggered.connect(lambda: self._session.open_cell(cell_id))
        self.menu.popup(
            self.list.viewport().mapToGlobal(self.list.visualItemRect(self.list.item(row)).center())
        )

    def _put(self, clones: dict[int, str]) -> None:
        session, title = self._session, "Confirm clone"
        imaged = [cell.id for cell in session.case.cells if cell.id in clones]
        if session.edit_cells(imaged, title, lambda cell: counting.confirm_clone(cell, clones[cell.id])):
            session.set_record(title, microscope.confirm_clones(session.case.record, clones))
