"""Paints the bench's rows: the ideogram, each cell's copies and ticks, and the line along one band."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from karyodesk.analysis.enhancement import tone_curve
from karyodesk.gui.bench.arrangement import FOOT, LEGEND, Card, Row
from karyodesk.gui.state.view_state import Bench
from karyodesk.gui.widgets import figures, marks
from karyodesk.gui.widgets.figures import Figure
from karyodesk.gui.widgets.theme import THEME
from karyodesk.iscn.segments import Strand
from karyodesk.model import clearing
from karyodesk.model.case import Cell
from karyodesk.model.worksheet import ARMS, Arm
from karyodesk.page import renderer
from karyodesk.page.geometry import Box
from karyodesk.page.ideogram import Stripe, caption, draw_ideogram, stripes

CAPTION, TICK = 24, 40  # the height of a line of text, and the width of an arm's tick
RULE = QColor(128, 134, 144, 70)  # shows on either field
CENTRE = Qt.AlignmentFlag.AlignCenter

Placed = Sequence[tuple[Figure, QRectF]]


@dataclass(frozen=True)
class Spot:
    """A place within a band, which is the same in every copy."""

    chromosome: str
    band: str
    share: float  # of the band, from its upper edge

    @classmethod
    def at(cls, drawn: Sequence[Stripe], fraction: float) -> "Spot | None":
        if not ((s := figures.stripe_at(drawn, fraction)) and s.band):
            return None
        return cls(s.chromosome, s.band, (fraction - s.top) / max(s.bottom - s.top, 1e-9))

    def fractions(self, drawn: Sequence[Stripe]) -> list[float]:
        """A derivative may lack the band, or hold it twice."""
        same = (s for s in drawn if (s.chromosome, s.band) == (self.chromosome, self.band))
        return [s.top + self.share * (s.bottom - s.top) for s in same]


def place(card: Card, shown: Sequence[Figure]) -> Placed:
    placed = []
    for figure, waist in zip(shown, card.waists, strict=True):
        width, height = (
            figure.transform.extent.width * card.scale,
            figure.transform.extent.height * card.scale,
        )
        top = waist.y() - figure.waist * card.scale
        placed.append((figure, QRectF(waist.x() - width / 2, top, width, height)))
    return placed


def draw_row(painter: QPainter, row: Row, strand: Strand) -> None:
    """The field and the ideogram, as they suit its first cell."""
    cell = row.cards[0].cell
    figures.draw_field(painter, row.box, renderer.on_black(cell))
    if box := row.ideogram:
        ink = renderer.field_ink(cell)
        draw_ideogram(
            painter, Box(box.left(), box.top(), box.width(), box.height()), strand, ink, 1, banding=cell.stain
        )
        _name_bands(painter, row, box, stripes(strand))
        painter.setPen(QColor(THEME.aside))
        painter.drawText(
            QRectF(0, row.box.top(), LEGEND, CAPTION), CENTRE, caption(strand[0].level, cell.stain)
        )


def draw_card(painter: QPainter, card: Card, name: str, placed: Placed, look: Bench, labelled: bool) -> None:
    """`labelled` copies have their class under them."""
    box, cell = card.box, card.cell
    painter.fillRect(box.adjusted(2, 2, -2, -2), field(cell))
    painter.setPen(RULE)
    if box.left():
        painter.drawLine(box.topLeft() + QPointF(0, 10), box.bottomLeft() - QPointF(0, 10))
    painter.setPen(QColor(THEME.aside))
    name = painter.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, round(box.width()) - 12)
    painter.drawText(QRectF(box.left(), box.top(), box.width(), CAPTION), CENTRE, name)
    if not card.waists:
        painter.drawText(box, CENTRE, "None")
    for figure, at in placed:
        c = figure.chromosome
        painter.drawImage(at, _toned(figure.picture, look))
        figures.draw_crossings(painter, figure, at)
        figures.draw_flag(painter, c, figure.transform, at)
        figures.draw_finding(painter, c, QPointF(at.center().x(), at.top() - 10))
        left, right = figure.sides(at, c.centromere)
        painter.setPen(marks.pen(THEME.aside, 1))
        painter.drawLine(left - QPointF(3, 0), left - QPointF(8, 0))
        painter.drawLine(right + QPointF(3, 0), right + QPointF(8, 0))
        if (aside := any(c is each for each in cell.set_aside)) or labelled:
            painter.setPen(renderer.field_ink(cell))
            painter.drawText(
                QRectF(at.center().x() - 20, at.bottom(), 40, 16), CENTRE, "aside" if aside else c.label
            )


def foot(card: Card, bottom: float) -> QRectF:
    """It stays in sight, above `bottom`, when the row is higher than the page."""
    return QRectF(
        card.box.left() + 2, min(card.box.bottom() - 2, bottom) - FOOT + 4, card.box.width() - 4, FOOT - 4
    )


def tick_boxes(below: QRectF) -> dict[Arm, QRectF]:
    left = below.center().x() - TICK
    return {arm: QRectF(left + n * TICK, below.top(), TICK, 20) for n, arm in enumerate(ARMS)}


def draw_ticks(painter: QPainter, card: Card, below: QRectF, label: str) -> None:
    """A tick that does not count yet is hollow, and the word under it says why."""
    cell, ticked = card.cell, clearing.ticked(card.cell, label)
    counts = clearing.is_settled(cell, label)
    for arm, box in tick_boxes(below).items():
        square = QRectF(box.left() + 5, box.center().y() - 7, 14, 14)
        done = arm in ticked and counts
        painter.setPen(marks.pen(THEME.reviewed if done else THEME.aside, 1.2))
        painter.setBrush(QColor(THEME.reviewed) if done else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(square, 3, 3)
        if arm in ticked:
            marks.draw_tick(painter, square.center(), THEME.mark_paper if done else THEME.aside)
        painter.setPen(renderer.field_ink(cell))
        painter.drawText(box.adjusted(23, -2, 0, 0), Qt.AlignmentFlag.AlignVCenter, arm)
    if not counts:
        flagged = any(c.open_flag for c in cell.in_class(label))
        draw_note(painter, below.adjusted(0, 19, 0, 0), "flagged" if flagged else "proposed")


def draw_note(painter: QPainter, box: QRectF, text: str) -> None:
    painter.setPen(QColor(THEME.aside))
    painter.drawText(box, CENTRE, text)


def draw_line(painter: QPainter, row: Row, strand: Strand, placed: Placed, spot: Spot) -> None:
    crossings = [figure.sides(box, at) for figure, box in placed for at in spot.fractions(figure.stripes)]
    if box := row.ideogram:
        for at in spot.fractions(stripes(strand)):
            y = box.top() + at * box.height()
            crossings.insert(0, (QPointF(box.left(), y), QPointF(box.right(), y)))
            _name_bands(
                painter,
                row,
                box,
                [s for s in stripes(strand) if abs((s.top + s.bottom) / 2 - at) * box.height() > 13],
            )
            marks.draw_tag(
                painter, QPointF(box.left() - 24, y), spot.band, THEME.mark_paper, QColor(THEME.stroke)
            )
    painter.setPen(marks.faded(THEME.stroke, 110))
    for (_, right), (left, _) in pairwise(crossings):
        painter.drawLine(right + QPointF(7, 0), left - QPointF(7, 0))
    for left, right in crossings:
        marks.draw_across(painter, left, right, THEME.stroke)


def field(cell: Cell) -> QColor:
    return renderer.DARK_FIELD if renderer.on_black(cell) else renderer.PAPER


def _name_bands(painter: QPainter, row: Row, ideogram: QRectF, named: Sequence[Stripe]) -> None:
    """Over any names that were there."""
    cell, column = row.cards[0].cell, QRectF(2, ideogram.top(), ideogram.left() - 8, ideogram.height())
    painter.fillRect(column.adjusted(0, -9, 0, 9), field(cell))
    figures.draw_band_names(painter, named, column, renderer.field_ink(cell), 12)


def _toned(picture: QImage, look: Bench) -> QImage:
    if not (look.contrast or look.brightness):
        return picture
    ramp = (255 * tone_curve(np.linspace(0, 1, 256), look.contrast, look.brightness) + 0.5).astype(np.uint8)
    toned = picture.convertToFormat(QImage.Format.Format_RGBA8888)
    colours = np.frombuffer(toned.bits(), np.uint8).reshape(-1, 4)[:, :3]
    colours[:] = ramp[colours]
    return toned
