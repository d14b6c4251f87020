"""The earlier cases' karyotypes and karyograms, beside the open case or in a window of their own."""

from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QCloseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QDockWidget, QPushButton, QTabBar, QVBoxLayout, QWidget

from karyodesk.gui.files import output
from karyodesk.gui.files.cases import Cases
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.rows import Row, RowList
from karyodesk.model import signing
from karyodesk.model.case import Cell
from karyodesk.model.matching import agreement
from karyodesk.model.report import compose
from karyodesk.model.worklist import Details, Entry
from karyodesk.page.renderer import Renderer, fit
from karyodesk.page.sheet import draw_sheet
from karyodesk.phrases import day
from karyodesk.storage import images
from karyodesk.storage.case_file import CaseFile

MOST_KARYOGRAMS = 8
ROWS_IN_SIGHT = 3


@dataclass(frozen=True)
class Karyograms:
    cells: tuple[Cell, ...]
    renderer: Renderer


def title_of(entry: Entry) -> str:
    parts = entry.taken and day(entry.taken), entry.shown.specimen, entry.shown.specimen_id
    return " · ".join(str(part) for part in parts if part)


class EarlierPanel(QDockWidget):
    MANUAL_PAGE = "tasks/earlier-cases.md"

    def __init__(self, session: Session, cases: Cases) -> None:
        super().__init__("Earlier Cases")
        self._session, self._cases = session, cases
        self._entries: tuple[Entry, ...] = ()
        self._chosen: Entry | None = None
        self.list, self.sheet = RowList(), Sheet()
        self.karyotype, self.note = theme.paragraph("strong"), theme.paragraph("quiet")
        self.cells, self.open = QTabBar(drawBase=False, expanding=False), QPushButton("Open It")
        self.cells.setObjectName("pages")
        self.list.setAccessibleName("Earlier cases")
        self.list.currentRowChanged.connect(self._choose)
        self.cells.currentChanged.connect(self.sheet.turn_to)
        self.open.clicked.connect(lambda: self._chosen and cases.open_case(self._chosen.path))
        for widget in (self.list, self.cells, self.open):  # the keys stay with the open case
            widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(content := QWidget())
        layout = QVBoxLayout(content)
        for part in (self.list, self.karyotype, self.note):
            layout.addWidget(part)
        layout.addLayout(theme.row(self.cells, None, self.open))
        layout.addWidget(self.sheet, 1)
        session.watch(lambda _: self.follow(), "earlier", "earlier_shown")

    def follow(self) -> None:
        state = self._session.state
        entries = state.earlier if state.earlier_shown else ()
        self.setVisible(bool(entries))
        if entries != self._entries:
            self._entries, files = entries, [entry.file for entry in entries]
            row = files.index(self._chosen.file) if self._chosen and self._chosen.file in files else 0
            self.list.show_rows(
                [Row(title_of(e), e.result, e.stage.capitalize(), sentence=True) for e in entries]
            )
            self.list.setFixedHeight(max(self.list.sizeHintForRow(0), 0) * len(entries[:ROWS_IN_SIGHT]) + 2)
            self.list.setCurrentRow(row)
            self._choose(row)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._session.show(earlier_shown=False)

    def _choose(self, row: int) -> None:
        entry = self._entries[row] if 0 <= row < len(self._entries) else None
        if entry == self._chosen:
            return
        self._chosen = entry
        self._show(None, "Reading…")
        if entry:
            same = agreement(Details.of(self._session.case.record), entry.shown)
            self.karyotype.setText(entry.result)
            self.note.setText(f"{entry.shown.patient or entry.shown.patient_id}: matched by {same}.")
            self._cases.lab.in_thread(partial(_read, entry.path), partial(self._take, entry))

    def _take(self, entry: Entry, outcome: Future[Karyograms]) -> None:
        if entry == self._chosen:
            try:
                self._show(outcome.result(), "It has no karyogram.")
            except output.FAULTS as error:
                self._show(None, str(error))

    def _show(self, found: Karyograms | None, otherwise: str) -> None:
        while self.cells.count():
            self.cells.removeTab(0)
        origin = f"Earlier case: {title_of(self._chosen)}" if self._chosen else ""
        self.sheet.found, self.sheet.origin, self.sheet.otherwise = found, origin, otherwise
        for number, _ in enumerate(found.cells if found else (), 1):
            self.cells.addTab(f"Cell {number}")
        self.sheet.update()


class Sheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.found: Karyograms | None = None
        self.origin = self.otherwise = ""
        self._number = 0
        self.setMinimumSize(240, 170)

    def turn_to(self, number: int) -> None:
        self._number = max(number, 0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not (self.found and self.found.cells):
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.otherwise
                )
                return
            painter.setTransform(view := fit(QRectF(self.rect())))
            cell, density = self.found.cells[self._number], view.m11() * self.devicePixelRatioF()
            draw_sheet(painter, self.found.renderer, cell, self.origin, density=density)


def _read(path: Path) -> Karyograms:
    """Those of its report, as that was signed. Nothing is left to read once they are drawn."""
    with closing(CaseFile(path, read_only=True)) as file:
        issued = signing.revisions(list(file.reports().values()))
        cells = (issued[-1].content if issued else compose(file.case())).karyograms[:MOST_KARYOGRAMS]
        digests = {cell.shown_for(c.image) for cell in cells for c in cell.chromosomes}
        pixels = {digest: images.decode(file.image(digest)) for digest in digests}
    return Karyograms(cells, Renderer(pixels.__getitem__))
