"""A proposed cut on screen: a dashed path, with handles to drag it and buttons to accept or remove it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from karyodesk.editor import clusters
from karyodesk.editor.clusters import Cut
from karyodesk.editor.scene import OutlineEdit, Scene
from karyodesk.gui.metaphase.strokes import draw_reshaping, source_point
from karyodesk.gui.widgets import marks
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.edits import EditError
from karyodesk.model.proposal import point_along

if TYPE_CHECKING:
    from karyodesk.gui.canvas import Canvas

Handle = Literal["start", "middle", "end", "accept", "remove"]

SHORTEST = 9.0  # screen pixels from the middle handle to an end's
BUTTON = 7.0  # radius
GRIP = 3.2
TIPS: dict[Handle, str] = {"accept": "Accept this cut", "remove": "Remove this cut, so that the two are one"}


def handles(cut: Cut, view: QTransform) -> dict[Handle, QPointF]:
    start, middle, end = (view.map(QPointF(*point_along(cut.path, at)[::-1])) for at in (0, 0.5, 1))
    half = max(marks.distance(start, end) / 2, 1e-6)
    step = (end - start) / (2 * half)
    if half < SHORTEST:
        start, end = middle - step * SHORTEST, middle + step * SHORTEST
    beyond = step * (BUTTON + GRIP + 4)
    return {"start": start, "middle": middle, "end": end, "accept": start - beyond, "remove": end + beyond}


def draw_cut(painter: QPainter, view: QTransform, cut: Cut) -> None:
    dashes = marks.pen(THEME.stroke, min(0.7 + view.m11(), 2))
    dashes.setDashPattern([1.5, 2])
    painter.setPen(dashes)
    painter.drawPolyline(marks.polygon(view, cut.path))


def draw_handles(painter: QPainter, view: QTransform, cut: Cut) -> None:
    places = handles(cut, view)
    painter.setBrush(QColor(THEME.mark_paper))
    painter.setPen(marks.pen(THEME.stroke, 1.3))
    for name, place in places.items():
        radius = BUTTON if name in TIPS else GRIP
        painter.drawEllipse(place, radius, radius)
    marks.draw_tick(painter, places["accept"])
    painter.setPen(marks.pen(THEME.mark_ink, 1.5))
    for arm in (QPointF(2.6, 2.6), QPointF(2.6, -2.6)):
        painter.drawLine(places["remove"] - arm, places["remove"] + arm)


class CutDrag:
    """The middle handle moves the whole cut, and an end's swings it about the other end."""

    def __init__(self, canvas: Canvas, scene: Scene, cut: Cut, handle: Handle, start: QPointF) -> None:
        self._canvas, self._scene, self._cut = canvas, scene, cut
        self._from = self._to = source_point(canvas.view(), start)
        along = np.linspace(0, 1, len(cut.path))[:, None]
        self._weights = {"start": 1 - along, "end": along}.get(handle, np.ones_like(along))

    def move(self, position: QPointF) -> None:
        self._to = source_point(self._canvas.view(), position)

    def paint(self, painter: QPainter) -> None:
        try:
            draw_reshaping(painter, self._canvas.view(), self._outline_edit())
        except EditError:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            draw_cut(painter, self._canvas.view(), self._moved())

    def finish(self) -> None:
        self._canvas.session.edit("Move cut", lambda cell: self._outline_edit().apply(cell))

    def _moved(self) -> Cut:
        path = self._cut.path + self._weights * np.subtract(self._to, self._from)
        return Cut(self._cut.between, tuple((row, column) for row, column in path.tolist()))

    def _outline_edit(self) -> OutlineEdit:
        return clusters.move_cut(self._scene, self._cut, self._moved().path)
