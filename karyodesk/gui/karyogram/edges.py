"""The brush, the eraser and the cut in the karyogram. A stroke is taken back to the source image, where it
changes one chromosome's outline just as it would in the metaphase.
"""

import math
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from karyodesk.editor import outlining
from karyodesk.editor.scene import OutlineEdit
from karyodesk.gui.karyogram.sheet import SheetCanvas
from karyodesk.gui.state.view_state import BRUSHES, Tool
from karyodesk.gui.widgets import marks
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.edits import EditError
from karyodesk.model.outline import Outline
from karyodesk.page.geometry import Box
from karyodesk.page.layout import Placement, typical_width

TOOLS = (*BRUSHES, Tool.CUT)
NEAR = 5.0  # millimetres from a chromosome's box
STEP = 1.0  # millimetres; a straight line on a straightened chromosome is a bent one in the source
SURROUND = 0.6  # chromosome widths of the source that the brush shows round an outline

Place = tuple[float, float]  # on the sheet


def nearest(view: SheetCanvas, places: list[Place]) -> Placement | None:
    some = places[:: len(places) // 16 + 1]
    found = min(view.page.placements, key=lambda p: sum(p.box.distance(*at) for at in some), default=None)
    return found if found and min(found.box.distance(*at) for at in places) <= NEAR else None


def draw_surround(painter: QPainter, view: SheetCanvas, placement: Placement) -> None:
    """What lies round the chromosome in the metaphase, so that the reader sees what there is to restore."""
    if not (view.shown and view.session.renderer):
        return
    c, extent, scale = placement.chromosome, placement.transform.extent, placement.scale
    pad = math.ceil(SURROUND * typical_width(view.shown))
    wider = replace(c, outline=_grown(c.outline, pad, view.session.renderer.pixels(c.image).shape))
    transform = replace(placement.transform, extent=_padded(extent, pad))
    picture = view.session.renderer.picture(view.shown, wider, transform, view.density() * scale)
    area = view.on_screen(_padded(placement.box, pad * scale))
    painter.fillRect(area, view.veil())
    painter.drawImage(area, picture)


def draw_edge(
    painter: QPainter, view: SheetCanvas, placement: Placement, outline: Outline, colour: str
) -> None:
    painter.setPen(marks.pen(colour, 1.4))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for ring in marks.contour(outline).toSubpathPolygons():
        columns, rows = np.array([point.toTuple() for point in ring.toList()]).T
        x, y = placement.transform.places(rows, columns)
        places = np.column_stack([x, y]) * placement.scale + placement.box[:2]
        painter.drawPolygon(view.view().map(QPolygonF([QPointF(*place) for place in places.tolist()])))


def draw_brush(painter: QPainter, view: SheetCanvas, position: QPointF) -> None:
    if (state := view.session.state).tool in BRUSHES and state.cell:
        radius = state.brush * typical_width(state.cell) * view.page.scale * view.view().m11()
        marks.draw_brush(painter, position, radius)


class EdgeStroke:
    def __init__(self, view: SheetCanvas, start: QPointF) -> None:
        self._view, self._tool = view, view.session.state.tool
        self._places = [view.on_sheet(start)]

    def move(self, position: QPointF) -> None:
        last, place = self._places[-1], self._view.on_sheet(position)
        steps = math.ceil(math.dist(last, place) / STEP)
        self._places += [(x, y) for x, y in np.linspace(last, place, steps + 1)[1:].tolist()]

    def paint(self, painter: QPainter) -> None:
        view, line = self._view, self._view.view().map(QPolygonF([QPointF(*at) for at in self._places]))
        if placement := self._placement():
            if self._tool is Tool.BRUSH:
                draw_surround(painter, view, placement)
            try:
                made = self._edit(placement).made
            except EditError:
                made = (placement.chromosome.outline,)
            for number, outline in enumerate(made):
                draw_edge(painter, view, placement, outline, marks.PIECES[number % len(marks.PIECES)])
        if self._tool is Tool.CUT:
            painter.setPen(marks.pen(THEME.stroke, 1.2))
            painter.drawPolyline(line)
        draw_brush(painter, view, line.last())

    def finish(self) -> None:
        session = self._view.session
        with session.reporting():
            if placement := self._placement():
                edit = self._edit(placement)
                session.edit(edit.title, edit.apply)

    def _placement(self) -> Placement | None:
        """The brush stays with the chromosome whose surround it showed, though it may reach a neighbour."""
        return nearest(self._view, self._places[:1] if self._tool is Tool.BRUSH else self._places)

    def _edit(self, placement: Placement) -> OutlineEdit:
        c, state = placement.chromosome, self._view.session.state
        assert state.editor and state.cell
        # Its neighbours in the metaphase are out of sight here, so the stroke must not reach them.
        scene = state.editor.scene(state.cell.id, c.image, [c.id])
        scene = replace(scene, cell=replace(scene.cell, chromosomes=(c,)))
        points = [placement.to_source(*place) for place in self._places]
        if self._tool is Tool.CUT:
            return outlining.cut_as_drawn(scene, points)
        verb = outlining.paint if self._tool is Tool.BRUSH else outlining.erase
        edit = verb(scene, points, state.brush * scene.cell.width, state.snap and not self._view.exact)
        if not edit.replaces:
            raise EditError("Begin on the chromosome, and brush outwards.")
        return edit


def _padded(box: Box, pad: float) -> Box:
    return Box(box.left - pad, box.top - pad, box.width + 2 * pad, box.height + 2 * pad)


@lru_cache(maxsize=8)
def _grown(outline: Outline, pad: int, shape: tuple[int, ...]) -> Outline:
    top, left = max(outline.top - pad, 0), max(outline.left - pad, 0)
    bottom, right = min(outline.bottom + pad, shape[0]), min(outline.right + pad, shape[1])
    mask = outline.within(top, left, bottom - top, right - left).astype(np.uint8)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * pad + 1, 2 * pad + 1))
    return Outline.from_mask(cv2.dilate(mask, disc) > 0, top, left)
