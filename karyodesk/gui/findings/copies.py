"""A finding's chromosomes in each cell, side by side, with the place marked. It knows which were seen."""

from collections.abc import Collection, Mapping, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent

from karyodesk.gui.bench.arrangement import Card
from karyodesk.gui.bench.lineup import Lineup
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import figures, marks
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.case_findings import Finding, verdicts
from karyodesk.model.case_findings.verdicts import Ids
from karyodesk.page import renderer


class Copies(Lineup):
    slim = 16  # so that the cells of a usual case are on one or two pages
    nothing = "No cell shows it."

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.finding: Finding | None = None
        self._ids: Mapping[int, Ids] = {}
        self._ticked: Collection[int] = ()
        self.numbers: Mapping[int, int] = {}  # by cell, its column in the table
        self._seen: dict[int, list[Chromosome]] = {}  # by cell, as they were then
        self.setMinimumHeight(220)
        self.setAccessibleName("The finding in each cell")

    def show_finding(
        self, finding: Finding | None, cells: Sequence[Cell], ids: Mapping[int, Ids], ticked: Collection[int]
    ) -> None:
        """`ids` has the chromosomes in question, by cell."""
        self.finding, self._ids, self._ticked = finding, ids, ticked
        self.show_classes(finding.labels if finding else (), cells)

    def was_seen(self, cell: Cell) -> bool:
        """Whether its chromosomes have been on the screen, whole, as they now are."""
        before = self._seen.get(cell.id)
        return before is not None and _drawn(before) == _drawn(self.chromosomes_of(cell, self.labels))

    def forget(self) -> None:
        self._seen = {}

    def chromosomes_of(self, cell: Cell, labels: Sequence[str]) -> list[Chromosome]:
        return verdicts.shown(cell, self.finding, self._ids[cell.id]) if self.finding else []

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        new = [card.cell for card in self.cards if self._is_on_screen(card) and not self.was_seen(card.cell)]
        self._seen |= {cell.id: self.chromosomes_of(cell, self.labels) for cell in new}
        if new:
            self.shown.emit()

    def _is_on_screen(self, card: Card) -> bool:
        """A cell that has lost the whole class has nothing to draw."""
        return self.is_in_sight(card.cell.id) or (not card.waists and self.is_ready)

    def draw_marks(self, painter: QPainter, card: Card, foot: QRectF) -> None:
        if not (finding := self.finding):
            return
        cell, ticked = card.cell, card.cell.id in self._ticked
        settled = any(s.settled for s in finding.sightings if s.cell == cell.id)
        spans = dict(zip(self._ids[cell.id], (part.span for part in finding.parts), strict=False))
        if not finding.parts and len(self._ids[cell.id]) < len(card.waists):  # one marker of several
            spans = dict.fromkeys(self._ids[cell.id], (0.0, 1.0))
        for figure, box in self._drawn.get(cell.id, ()):
            if span := spans.get(figure.chromosome.id):
                painter.setPen(marks.pen(THEME.stroke if ticked or settled else THEME.aside, 2))
                figures.draw_bracket(painter, figure.chromosome, figure.transform, box, span, left=True)
        square = QRectF(foot.center().x() - 44, foot.bottom() - 20, 14, 14)
        painter.setPen(marks.pen(THEME.accent if ticked else THEME.aside, 1.2))
        painter.setBrush(QColor(THEME.accent) if ticked else Qt.BrushStyle.NoBrush)
        if not settled:
            painter.drawRoundedRect(square, 3, 3)
        if ticked or settled:
            marks.draw_tick(painter, square.center(), THEME.reviewed if settled else THEME.mark_paper)
        painter.setPen(renderer.field_ink(cell))
        words = f"{self.numbers[cell.id]}: {'recorded' if settled else 'has it' if ticked else 'left out'}"
        painter.drawText(square.bottomRight() + QPointF(6, -2), words)


def _drawn(chromosomes: list[Chromosome]) -> set[object]:
    return {(c.id, c.label, c.outline) for c in chromosomes}
