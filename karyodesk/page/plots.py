"""The axes of a plot, in millimetres."""

import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from karyodesk.page.flow import HAIRLINE
from karyodesk.page.geometry import Box
from karyodesk.page.renderer import INK, QUIET
from karyodesk.page.text import write

LEFT, BELOW, TEXT, NAME_WIDTH = 14.0, 11.0, 2.8, 12.0  # millimetres


class Axes:
    """From zero to a round number at or over `reach`, on both axes."""

    def __init__(
        self,
        painter: QPainter,
        size: tuple[float, float],
        reach: tuple[float, float],
        titles: tuple[str, str],
        names: Sequence[str] = (),
    ) -> None:
        """With `names`, each unit across is one of them, and as many are written as fit."""
        self._painter, self.box = painter, Box(LEFT, 2, size[0] - LEFT - 3, size[1] - BELOW - 2)
        across, up = map(_ticks, reach)
        across = [0, len(names)] if names else across
        self._ends, box = (across[-1], up[-1]), self.box
        for x in across:
            self.line([(x, 0), (x, up[-1])], HAIRLINE if x else QUIET, 0.15)
        every = math.ceil(NAME_WIDTH * len(names) / box.width) or 1
        for x, text in [(n + 0.5, name) for n, name in enumerate(names)][::every] or [
            (x, f"{x:g}") for x in across
        ]:
            write(painter, Box(self.at(x, 0).x() - 8, box.bottom + 1, 16, 4), text, TEXT, QUIET, "centre")
        for y in up:
            self.line([(0, y), (across[-1], y)], HAIRLINE if y else QUIET, 0.15)
            write(painter, Box(0, self.at(0, y).y() - 2, LEFT - 1.5, 4), f"{y:g}", TEXT, QUIET, "right")
        write(painter, Box(box.left, box.bottom + 6, box.width, 4), titles[0], TEXT, INK, "centre")
        painter.save()
        painter.rotate(-90)
        write(painter, Box(-box.bottom, 0, box.height, 4), titles[1], TEXT, INK, "centre")
        painter.restore()

    def at(self, x: float, y: float) -> QPointF:
        box = self.box
        return QPointF(box.left + x / self._ends[0] * box.width, box.bottom - y / self._ends[1] * box.height)

    def polygon(self, points: Iterable[tuple[float, float]]) -> QPolygonF:
        return QPolygonF([self.at(*point) for point in points])

    def line(
        self, points: Iterable[tuple[float, float]], ink: QColor, weight: float, dashed: bool = False
    ) -> None:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        self._painter.setPen(QPen(ink, weight, style, Qt.PenCapStyle.FlatCap))
        self._painter.drawPolyline(self.polygon(points))


def _ticks(reach: float) -> list[float]:
    unit = 10.0 ** math.floor(math.log10(reach / 6))
    step = next(unit * factor for factor in (1, 2, 5, 10) if reach / (unit * factor) <= 6.001)
    return [round(n * step, 9) for n in range(math.ceil(reach / step - 1e-9) + 1)]
