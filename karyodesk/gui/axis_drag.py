"""A chromosome's axis under the Axis tool, in either view."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPainter

from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import marks
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model import edits
from karyodesk.model.case import Chromosome
from karyodesk.model.outline import Point
from karyodesk.model.proposal import Axis, point_along

SPREAD = 0.15  # of the axis's length: how far to either side a drag is felt
GRIPS = 5


def draw_axis(painter: QPainter, axis: Axis, to_screen: marks.ToScreen) -> None:
    painter.setPen(marks.pen(THEME.stroke, 1.4))
    painter.drawPolyline([to_screen(node) for node in axis])
    painter.setBrush(QColor(THEME.mark_paper))
    for fraction in np.linspace(0, 1, GRIPS).tolist():
        painter.drawEllipse(to_screen(point_along(axis, fraction)), 2.6, 2.6)


class AxisDrag:
    """The place that was grabbed follows the pointer, and the rest less and less. An end can be moved too."""

    def __init__(
        self,
        session: Session,
        chromosome: Chromosome,
        to_screen: marks.ToScreen,
        to_source: Callable[[QPointF], Point],
        start: QPointF,
    ) -> None:
        self._session, self._chromosome = session, chromosome
        self._to_screen, self._to_source = to_screen, to_source
        self._start, self._axis = to_source(start), chromosome.axis

    def move(self, position: QPointF) -> None:
        axis = self._chromosome.axis
        along = np.linspace(0, 1, max(len(axis), 2 * GRIPS))
        weights = np.exp(-0.5 * ((along - edits.fraction_along(axis, self._start)) / SPREAD) ** 2)
        nodes = np.array([point_along(axis, fraction) for fraction in along.tolist()])
        nodes += weights[:, None] * np.subtract(self._to_source(position), self._start)
        self._axis = tuple((row, column) for row, column in nodes.tolist())

    def paint(self, painter: QPainter) -> None:
        draw_axis(painter, self._axis, self._to_screen)

    def finish(self) -> None:
        self._session.select([self._chromosome.id])
        self._session.edit("Move axis", lambda cell: edits.set_axis(cell, [self._chromosome.id], self._axis))
