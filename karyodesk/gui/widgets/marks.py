"""What is drawn over chromosomes on screen, and never printed. Sizes are in screen pixels."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from karyodesk.editor.clusters import Way
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.case import Chromosome
from karyodesk.model.outline import Outline, Point
from karyodesk.model.proposal import Axis, point_along

ToScreen = Callable[[Point], QPointF]

PIECES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")  # Okabe and Ito's, for any eye
KNOB = 4.5
TAG = 13  # its height
REACH = 8.0  # how near a handle must be clicked


def pen(colour: str, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return QPen(QColor(colour), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def faded(colour: str, alpha: int) -> QColor:
    result = QColor(colour)
    result.setAlpha(alpha)
    return result


def distance(a: QPointF, b: QPointF) -> float:
    return math.hypot(a.x() - b.x(), a.y() - b.y())


def state_colour(chromosome: Chromosome) -> str:
    return (
        THEME.reviewed if chromosome.reviewed else THEME.doubtful if chromosome.doubtful else THEME.proposed
    )


@lru_cache(maxsize=1024)
def contour(outline: Outline) -> QPainterPath:
    """A smooth line just outside the outline, so that it hides no band; as (column, row)."""
    fine, pad = 1 + (outline.area < 6000) + (outline.mask.size < 120**2), 3
    cover = cv2.GaussianBlur(np.pad(outline.mask, pad).astype(np.float32), (5, 5), 0.9)
    inside = cv2.resize(cover, None, fx=fine, fy=fine, interpolation=cv2.INTER_LINEAR) > 0.2
    path = QPainterPath()
    for ring in cv2.findContours(inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        points = (cv2.approxPolyDP(ring, 0.9, True)[:, 0] + 0.5) / fine - 0.5 - pad
        path.addPolygon(QPolygonF([QPointF(x + outline.left, y + outline.top) for x, y in points.tolist()]))
        path.closeSubpath()
    return path


def draw_outline(painter: QPainter, view: QTransform, outline: Outline, line: QPen) -> None:
    painter.strokePath(view.map(contour(outline)), line)


def bounds(outlines: Iterable[Outline]) -> QRectF:
    area = QRectF()
    for outline in outlines:
        area |= QRectF(outline.left - 0.5, outline.top - 0.5, outline.width, outline.height)
    return area


def on_screen(view: QTransform, point: Point) -> QPointF:
    return view.map(QPointF(point[1], point[0]))


def polygon(view: QTransform, points: Iterable[Point]) -> QPolygonF:
    return view.map(QPolygonF([QPointF(column, row) for row, column in points]))


def draw_piece(painter: QPainter, view: QTransform, outline: Outline, number: int, line: float = 1.8) -> None:
    """One of the chromosomes that a gesture would give."""
    colour, path = PIECES[number % len(PIECES)], view.map(contour(outline))
    painter.fillPath(path, faded(colour, 60))
    painter.strokePath(path, pen(colour, line))


def draw_way(painter: QPainter, view: QTransform, way: Way) -> None:
    for number, c in enumerate(way.in_question):
        draw_piece(painter, view, c.outline, number, 2.2)
    for number, c in enumerate(way.in_question):
        row, column = point_along(c.axis, 0.8)
        colour = QColor(PIECES[number % len(PIECES)]).darker(115)
        draw_tag(painter, view.map(QPointF(column, row)), c.label, "white", colour)


def draw_brush(painter: QPainter, centre: QPointF, radius: float) -> None:
    painter.setPen(pen(THEME.stroke, 1.2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, radius, radius)


def draw_tag(painter: QPainter, centre: QPointF, text: str, ink: str, fill: QColor) -> None:
    ratio = painter.device().devicePixelRatioF()
    tag = _tag(text, ink, fill.rgba(), ratio)
    left, top = round(centre.x() * ratio - tag.width() / 2), round(centre.y() * ratio - tag.height() / 2)
    painter.drawImage(QPointF(left / ratio, top / ratio), tag)


@lru_cache(maxsize=512)
def _tag(text: str, ink: str, fill: int, ratio: float) -> QImage:
    """A view holds dozens, and stamping one is several times quicker than setting its text."""
    font = QFont()
    font.setPixelSize(10)
    font.setBold(True)
    box = QRectF(0, 0, max(math.ceil(QFontMetricsF(font).horizontalAdvance(text)) + 6, TAG), TAG)
    size = math.ceil(box.width() * ratio), math.ceil(TAG * ratio)
    tag = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    tag.setDevicePixelRatio(ratio)
    tag.fill(Qt.GlobalColor.transparent)
    with QPainter(tag) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor.fromRgba(fill))
        painter.drawRoundedRect(box, TAG / 2, TAG / 2)
        painter.setFont(font)
        painter.setPen(QColor(ink))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return tag


def draw_number(
    painter: QPainter, centre: QPointF, text: str, chromosome: Chromosome, dark_field: bool
) -> None:
    """In the colour of its state, on a patch of the field's own shade, so that a crowd stays quiet."""
    colour = QColor(state_colour(chromosome))
    if chromosome.reviewed or chromosome.doubtful:
        ink = colour.lighter(125).name() if dark_field else colour.darker(130).name()
    else:
        ink = "white" if dark_field else THEME.mark_ink
    draw_tag(painter, centre, text, ink, faded("black" if dark_field else "white", 150))


def draw_tick(painter: QPainter, centre: QPointF, colour: str = THEME.reviewed) -> None:
    painter.setPen(pen(colour, 1.7))
    painter.drawPolyline([centre + QPointF(-3.5, 0), centre + QPointF(-1, 2.5), centre + QPointF(3.5, -3)])


def draw_across(painter: QPainter, left: QPointF, right: QPointF, colour: str) -> None:
    """Marks a place on a chromosome: strongly beside it, and faintly over it, so that it hides no band."""
    painter.setPen(faded(colour, 110))
    painter.drawLine(left, right)
    painter.setPen(pen(colour, 2))
    painter.drawLine(left - QPointF(7, 0), left - QPointF(1, 0))
    painter.drawLine(right + QPointF(1, 0), right + QPointF(7, 0))


def centromere_sides(
    axis: Axis, fraction: float, width: float, to_screen: ToScreen
) -> tuple[QPointF, QPointF, QPointF]:
    """The chromosome's two edges at `fraction` of its axis, and the unit step from one to the other."""
    nodes = np.array(axis) @ (1, 1j)  # as complex numbers, three places take one interpolation
    travelled = np.concatenate([[0], abs(np.diff(nodes)).cumsum()])
    wanted = [(fraction + step) * travelled[-1] for step in (-0.06, 0, 0.06)]
    before, centre, after = np.interp(wanted, travelled, nodes).tolist()
    across = 1j * (after - before) / max(abs(after - before), 1e-6) * width / 2
    left, right = (to_screen((side.real, side.imag)) for side in (centre - across, centre + across))
    return left, right, (right - left) / max(distance(left, right), 1e-6)


def centromere_knob(chromosome: Chromosome, width: float, to_screen: ToScreen) -> QPointF:
    left, _, step = centromere_sides(chromosome.axis, chromosome.centromere, width, to_screen)
    return left - step * (6 + KNOB)


def draw_centromere(
    painter: QPainter, chromosome: Chromosome, fraction: float, width: float, to_screen: ToScreen
) -> None:
    """A handle beside the chromosome, so that the constriction itself stays in view."""
    left, right, step = centromere_sides(chromosome.axis, fraction, width, to_screen)
    painter.setPen(pen(THEME.accent, 1.8))
    painter.drawLine(left, left - step * 6)
    painter.drawLine(right, right + step * 6)
    painter.setBrush(QColor(THEME.mark_paper))
    painter.drawEllipse(left - step * (6 + KNOB), KNOB, KNOB)
