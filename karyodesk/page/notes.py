"""Arrows and text on the page. They hang on a source pixel, and so go wherever its chromosome goes."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from karyodesk.model.presentation import Note
from karyodesk.page.geometry import Box
from karyodesk.page.layout import FIELD, NOTE_SIZE, Placement
from karyodesk.page.text import text_width, write

HEAD = 2.2
CLEARANCE = 0.5  # between an arrow's tip and its chromosome
FURROW = 3.0  # the widest gap between two chromatids, past which an arrow stays outside


@dataclass(frozen=True)
class NoteShape:
    tip: tuple[float, float]
    tail: tuple[float, float]
    text: Box


def shape_of(placement: Placement, note: Note, field: Box = FIELD) -> NoteShape:
    """The arrow stops level with its place at the chromosome's edge, so that it hides no band."""
    (x, y), (dx, dy) = placement.to_page(note.at), note.reach
    step = math.copysign(CLEARANCE, dx)
    edge, outline = x, placement.chromosome.outline
    while placement.box.distance(x, y) == 0 and abs(x - edge) <= FURROW:
        if outline.contains(placement.to_source(x, y)):
            edge = x + step
        x += step
    x = edge + step
    tail_x, tail_y = _within(x + dx, field.left, field.right), _within(y + dy, field.top, field.bottom)
    width, height = text_width(note.text, NOTE_SIZE) + 1.6, 1.4 * NOTE_SIZE
    left = _within(tail_x - width * (dx < 0), field.left, field.right - width)
    top = _within(tail_y - height / 2, field.top, field.bottom - height)
    return NoteShape((x, y), (tail_x, tail_y), Box(left, top, width, height))


def draw_note(painter: QPainter, placement: Placement, note: Note, ink: QColor, field: Box = FIELD) -> None:
    shape = shape_of(placement, note, field)
    tip, tail = QPointF(*shape.tip), QPointF(*shape.tail)
    if note.arrow and (length := math.dist(shape.tip, shape.tail)):
        back = (tail - tip) * (HEAD / length)
        wing = QPointF(-back.y(), back.x()) * 0.38
        painter.setPen(QPen(ink, 0.45, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(tip + back * 0.9, tail)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        painter.drawPolygon(QPolygonF([tip, tip + back + wing, tip + back - wing]))
    if note.text:
        write(painter, shape.text, note.text, NOTE_SIZE, ink, "centre")


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
