"""One side of a rearrangement: the ideogram and the real chromosomes to point at, and the derivative."""

from itertools import groupby

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from karyodesk.gui.inspector.pointing import Ruler
from karyodesk.gui.widgets import figures, marks
from karyodesk.gui.widgets.figures import Figure
from karyodesk.gui.widgets.theme import THEME
from karyodesk.iscn import bands
from karyodesk.iscn.karyotype import UNKNOWN
from karyodesk.iscn.kinds import KINDS
from karyodesk.iscn.places import extent
from karyodesk.iscn.segments import Composition, whole
from karyodesk.model.case import Cell
from karyodesk.page import renderer
from karyodesk.page.geometry import Box
from karyodesk.page.ideogram import draw_ideogram, stripes

NAMES, IDEOGRAM, BREAKS, DERIVATIVE = 46, 24, 46, 64  # the columns' widths, in screen pixels
MARGIN, CAPTION = 18, 26
WIDEST = 72  # of a chromosome
BROADEST = 520  # of the whole drawing; what is compared must stand close


def _box(area: QRectF) -> Box:
    return Box(area.left(), area.top(), area.width(), area.height())


class BreakpointView(QWidget):
    band_clicked = Signal(str)
    picked = Signal(int)  # a chromosome

    def __init__(self, cell: Cell) -> None:
        super().__init__()
        self._cell = cell
        self.label, self.level = "1", cell.view.bands
        self.breaks: list[str] = []
        self.figures: list[Figure] = []
        self.abnormal: int | None = None
        self.derivative: Composition | None = None
        self.kind = KINDS[0]
        self._pointed: list[str] = []
        self.setMouseTracking(True)
        self.setMinimumSize(370, 380)
        self.setAccessibleName("Chromosomes and ideogram for breakpoints")

    def band_place(self, band: str) -> QPointF:
        middle = sum(extent(self.label, band, self.level)) / 2 / bands.length(self.label, self.level)
        return QPointF(
            self._ideogram().center().x(), self._ideogram().top() + middle * self._ideogram().height()
        )

    def placed(self) -> list[tuple[Figure, QRectF]]:
        area = self._ideogram().translated(IDEOGRAM + BREAKS, 0)
        area.setRight(self._frame().right() - DERIVATIVE - 12)
        return figures.line_up(self.figures, area, WIDEST)

    def point_at(self, chromosome_id: int, fraction: float) -> None:
        """Sets the breakpoint that this place on a chromosome stands for, or both of a junction."""
        [figure] = [f for f in self.figures if f.chromosome.id == chromosome_id]
        found = self._breaks_at(figure, fraction)
        self.breaks = [] if len(found) > 1 else self.breaks
        for band in found:
            self.band_clicked.emit(band)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        band, under = self._band_at(event.position()), self._under(event.position())
        self._pointed = self._breaks_at(*under) if under else [band] if band else []
        self.setCursor(Qt.CursorShape.CrossCursor if self._pointed else Qt.CursorShape.ArrowCursor)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed = []
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if under := self._under(position):
            if self.abnormal is None:
                self.picked.emit(under[0].chromosome.id)
            self.point_at(under[0].chromosome.id, under[1])
        elif band := self._band_at(position):
            self.band_clicked.emit(band)
        elif named := [f for f, box in self.placed() if self.caption_under(box).contains(position)]:
            self.picked.emit(named[0].chromosome.id)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            figures.begin(painter)
            figures.draw_field(painter, QRectF(self.rect()), renderer.on_black(self._cell))
            column, strand = self._ideogram(), (whole(self.label, self.level),)
            ink = renderer.field_ink(self._cell)
            draw_ideogram(painter, _box(column), strand, ink, 1, banding=self._cell.stain)
            figures.draw_band_names(
                painter, stripes(strand), column.adjusted(-NAMES, 0, -IDEOGRAM - 6, 0), ink
            )
            self._caption(painter, column, self.label)
            for band in (*self._pointed, *self.breaks):
                y, colour = self.band_place(band).y(), THEME.stroke if band in self.breaks else THEME.accent
                painter.setPen(marks.pen(colour, 2))
                painter.drawLine(QPointF(column.left() - 3, y), QPointF(column.right() + 8, y))
                marks.draw_tag(
                    painter, QPointF(column.right() + 24, y), band, THEME.mark_paper, QColor(colour)
                )
            beside = column
            for figure, box in self.placed():
                painter.drawImage(box, figure.picture)
                figures.draw_crossings(painter, figure, box)
                figures.draw_flag(painter, figure.chromosome, figure.transform, box)
                self._draw_breaks(painter, figure, box)
                if figure.chromosome.id == self.abnormal:
                    beside = box
                    painter.setPen(marks.pen(THEME.accent, 1.6))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawRoundedRect(box.adjusted(-3, -3, 6, 3), 5, 5)
                    self._caption(painter, box, "Abnormal")
                elif self.abnormal is not None:
                    self._caption(painter, box, "Other" if figure.chromosome.abnormality else "Normal")
            if self.derivative:
                self._draw_derivative(painter, self.derivative, beside, ink)

    def _draw_breaks(self, painter: QPainter, figure: Figure, box: QRectF) -> None:
        for band in (*self._pointed, *self.breaks):
            if figure.chromosome.id == self.abnormal:
                places = self._ruler().places_of(band, figure, self.kind)
            else:
                within = [s for s in figure.stripes if s.chromosome == self.label and s.band.startswith(band)]
                places = [(within[0].top + within[-1].bottom) / 2] if within else []
            for at in places:
                marks.draw_across(
                    painter, *figure.sides(box, at), THEME.stroke if band in self.breaks else THEME.accent
                )

    def _draw_derivative(self, painter: QPainter, made: Composition, beside: QRectF, ink: QColor) -> None:
        """As long as the real chromosome, with a bar for each piece that says where it comes from."""
        box = QRectF(self._frame().right() - DERIVATIVE, beside.top(), IDEOGRAM, beside.height())
        draw_ideogram(painter, _box(box), made.segments, ink, 1, banding=self._cell.stain)
        self._caption(painter, box, "Ring, opened" if made.ring else "Derivative")
        scale, top, x = box.height() / sum(s.length for s in made.segments), box.top(), box.right() + 6
        for name, run in groupby(made.segments, lambda s: s.chromosome):
            colour = THEME.aside if name in (self.label, UNKNOWN) else THEME.accent
            start = top
            for segment in run:
                painter.setPen(marks.pen(THEME.stroke, 1.6))
                if top > box.top():
                    painter.drawLine(QPointF(box.left() - 4, top), QPointF(x + 3, top))
                top += scale * segment.length
            painter.setPen(marks.pen(colour, 2.5))
            painter.drawLine(QPointF(x, start + 2), QPointF(x, top - 2))
            painter.setPen(ink)
            painter.drawText(QPointF(x + 6, (start + top) / 2 + 4), name)

    def _caption(self, painter: QPainter, over: QRectF, text: str) -> None:
        painter.setPen(renderer.field_ink(self._cell))
        box = QRectF(over.center().x() - 50, self.height() - CAPTION, 100, CAPTION)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def caption_under(self, box: QRectF) -> QRectF:
        """Where a chromosome's caption stands."""
        return QRectF(box.left(), self.height() - CAPTION, box.width(), CAPTION)

    def _under(self, position: QPointF) -> tuple[Figure, float] | None:
        """The chromosome at that place, and how far along it that is."""
        return next(
            ((f, f.fraction_at(box, position)) for f, box in self.placed() if box.contains(position)), None
        )

    def _is_normal(self, figure: Figure) -> bool:
        c = figure.chromosome
        return c.id != self.abnormal and c.label == self.label and not c.abnormality

    def _ruler(self) -> Ruler:
        return Ruler.of(self._cell, self.label, self.level, next(filter(self._is_normal, self.figures), None))

    def _breaks_at(self, figure: Figure, fraction: float) -> list[str]:
        if figure.chromosome.id == self.abnormal:
            return self._ruler().breaks_at(figure, fraction, self.kind)
        stripe = figures.stripe_at(figure.stripes, fraction)
        return [stripe.band] if stripe and stripe.chromosome == self.label else []

    def _frame(self) -> QRectF:
        spare = max(self.width() - BROADEST, 0) / 2
        return QRectF(self.rect()).adjusted(spare, MARGIN, -spare, -CAPTION - 8)

    def _ideogram(self) -> QRectF:
        frame = self._frame()
        return QRectF(frame.left() + NAMES, frame.top(), IDEOGRAM, frame.height())

    def _band_at(self, position: QPointF) -> str:
        column = self._ideogram()
        if not column.left() - NAMES <= position.x() <= column.right() + BREAKS:
            return ""
        at = (position.y() - column.top()) / column.height()
        stripe = figures.stripe_at(stripes((whole(self.label, self.level),)), at)
        return stripe.band if stripe else ""
