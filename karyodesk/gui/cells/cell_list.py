"""The case's cells, the best first, each with its count and its status or what is left to do."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from karyodesk.engine import jobs
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import WITH_CELL_LIST, ViewState
from karyodesk.gui.widgets import words
from karyodesk.gui.widgets.rows import Row, RowList
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model import counting
from karyodesk.model.case import Cell
from karyodesk.model.status import pending, repeats, status
from karyodesk.model.wording.cells import in_words


class CellList(RowList):
    def __init__(self, session: Session, row: Callable[[Cell], Row | None] = lambda cell: None) -> None:
        """`row` may say something else of a cell that is not excluded."""
        super().__init__()
        self._session, self._own_row = session, row
        self.setAccessibleName("Cells")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.currentRowChanged.connect(self._choose)
        session.watch(self._show, "order", "cell", "dark", "page")
        session.progressed.connect(lambda: self._show(session.state))

    def _choose(self, row: int) -> None:
        cell_id = self._session.state.order[row].id
        self._session.about_to_act.emit()
        self._session.refresh(cell_id)

    def _show(self, state: ViewState) -> None:
        if state.page not in WITH_CELL_LIST:
            return
        engine = self._session.engine
        work = {j.cell: engine.progress(j) for j in engine.waiting() if isinstance(j, jobs.Analyse)}
        self.blockSignals(True)
        further = repeats(state.case)
        self.show_rows(
            [
                Row(c.name, f"The same cell as {further[c.id].name}", "=", sentence=True)
                if c.id in further and not c.excluded
                else (not c.excluded and self._own_row(c)) or _row(c, work)
                for c in state.order
            ]
        )
        if state.cell and self.currentRow() != (row := [c.id for c in state.order].index(state.cell.id)):
            self.setCurrentRow(row)
        self.blockSignals(False)


def _row(cell: Cell, work: dict[int, float | None]) -> Row:
    state, score = status(cell), cell.quality.score if cell.quality else None
    if state == "excluded":
        return Row(cell.name, "Excluded", "–", meter=score)
    if state:
        count = len(counting.dots(cell) if state == "counted" else cell.chromosomes)
        return Row(cell.name, state.capitalize(), f"{count} ✓", THEME.reviewed, score)
    if cell.id in work:
        return Row(cell.name, "Waiting" if work[cell.id] is None else "Analysing…")
    if not cell.chromosomes:
        return Row(cell.name, words.summary(cell), "!", THEME.warning)
    alarm = bool(cell.notice) or cell.dmin_unreviewed or any(c.open_flag for c in cell.unusual)
    return Row(
        cell.name,
        in_words(pending(cell)).capitalize(),
        f"{len(cell.chromosomes)} !" if alarm else str(len(cell.chromosomes)),
        THEME.ink,
        score,
    )
