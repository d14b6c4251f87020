"""The cluster round the selection, close up. Every tool works here as in the metaphase."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout

from karyodesk.editor import clusters
from karyodesk.gui.metaphase.image_canvas import ImageCanvas
from karyodesk.gui.metaphase.way_cards import WayCards
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Change, ViewState
from karyodesk.gui.widgets import marks
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.case import Cell
from karyodesk.model.outline import Outline

if TYPE_CHECKING:
    from karyodesk.gui.metaphase.viewer import ImageViewer

MARGIN = 14  # screen pixels
WIDEST = 40  # screen pixels across a chromosome
NARROWEST = 26
FRAME_MS = 30


class CloseUp(ImageCanvas):
    def __init__(self, session: Session, viewer: ImageViewer) -> None:
        super().__init__(session, viewer)
        self._working = False
        self.cards = WayCards(session, self)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.cards, alignment=Qt.AlignmentFlag.AlignRight)
        self.cards.hide()

    def follow(self, change: Change) -> None:
        super().follow(change)
        state = change.after
        self.cards.setVisible(len(state.ways) > 1)
        if change.touches("editor", "image") or _spread(change.before) != _spread(state):
            self.fit()
        elif change.touches("selection") and (chosen := [c.outline for c in self._here(state.selected)]):
            # The view stays still under a reader who is working in it.
            close = not self._fitted or (
                state.cell and self.view().m11() * state.cell.width > 0.9 * NARROWEST
            )
            if not (self._working or (close and self._shows(chosen + self._in_question()))):
                if change.awaits_reading:  # the stroke's own view answers first
                    QTimer.singleShot(FRAME_MS, self, self.fit)
                else:
                    self.fit()

    def fit(self) -> None:
        """The selection's cluster or, with nothing selected, that of the most doubtful outline."""
        cell = self.session.cell
        present = self._here(cell.chromosomes if cell else ())
        if not (cell and present):
            if self.display:
                self._frame(QRectF(0, 0, *self.display.shape[::-1]), 0, 1)
            return
        centre = self._here(self.session.selected) or [
            min(present, key=lambda c: c.reading.whole if c.reading else 1)
        ]
        cluster = [c.outline for c in clusters.around(cell, [c.id for c in centre])]
        chosen = [c.outline for c in centre]
        if self._zoom_for(marks.bounds(cluster), MARGIN) * cell.width >= NARROWEST:
            self.frame(cluster, MARGIN, WIDEST / cell.width)
        else:  # a large cluster is not shown whole at the cost of detail
            self.frame(self._in_question() + chosen, MARGIN, NARROWEST / cell.width)
        self._fitted = True

    def draw_live(self, painter: QPainter, cell: Cell) -> None:
        super().draw_live(painter, cell)
        ways = self.session.state.ways
        if self.drag or len(ways) > 1:
            return
        if ways and any("outline" not in c.decided for c in ways[0].chromosomes[1:]):
            hint = "Shift+Space: other ways"
        elif not ways and clusters.worth_offering(cell):
            hint = "Space: a cluster in doubt"
        else:
            return
        marks.draw_tag(painter, QPointF(self.width() - 76, 11), hint, THEME.quiet, QColor(THEME.surface))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._working = True
        try:
            super().mouseReleaseEvent(event)
        finally:
            self._working = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._fitted:  # after napari has resized its own canvas
            QTimer.singleShot(0, self, self.fit)

    def _room(self) -> QRectF:
        return QRectF(self.rect()).adjusted(0, 0, 0 if self.cards.isHidden() else -self.cards.width(), 0)

    def _has_room(self, cell: Cell) -> bool:
        return True

    def _shows(self, outlines: list[Outline]) -> bool:
        return bool(outlines) and self._room().contains(self.view().mapRect(marks.bounds(outlines)))

    def _in_question(self) -> list[Outline]:
        return (
            [c.outline for c in self.session.state.ways[0].in_question]
            if len(self.session.state.ways) > 1
            else []
        )


def _spread(state: ViewState) -> object:
    return state.cell and (state.cell.spread_number, bool(state.cell.in_image(state.image)))
