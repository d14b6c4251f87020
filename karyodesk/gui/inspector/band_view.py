"""The inspector's picture: the fitted ideogram, the chromosome and its homologue, and their profiles."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFont, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from karyodesk.analysis.classification.characteristic import Band
from karyodesk.analysis.shape.band_profile import PLACES
from karyodesk.gui.inspector.inspection import Inspection
from karyodesk.gui.state import gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import figures, marks
from karyodesk.gui.widgets.figures import Figure
from karyodesk.gui.widgets.theme import THEME
from karyodesk.model.proposal import Stain, point_along
from karyodesk.page import renderer
from karyodesk.page.geometry import Box
from karyodesk.page.ideogram import draw_ideogram

NAMES, IDEOGRAM, HANDLES = 38, 14, 20  # the columns' widths, in screen pixels
GAP, MARGIN, CAPTION = 8, 12, 20
WIDEST = 72  # of a chromosome
SHADE = 45  # of 255, behind the characteristic bands
CHART = 0.17  # of the height, for the profiles


@dataclass(frozen=True)
class Column:
    subject: Figure
    box: QRectF
    top: float  # of the p end
    height: float  # from there to the q end

    def y(self, fraction: float) -> float:
        return self.top + fraction * self.height


class BandView(QWidget):
    pointed = Signal(str)  # the band under the pointer, as in "5q31.1", or nothing

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._inspection: Inspection | None = None
        self._pointer: QPointF | None = None
        self.setMouseTracking(True)
        self.setMinimumHeight(200)
        self.setAccessibleName("Bands of the selected chromosome")

    def show_inspection(self, inspection: Inspection | None) -> None:
        self._inspection = inspection
        self._point_at(self._pointer)

    def columns(self) -> list[Column]:
        """The selected chromosome and then its homologues, at one scale and with their centromeres level."""
        if not (seen := self._inspection):
            return []
        above = max(s.p_arm for s in seen.subjects)
        length = above + max(s.q_arm for s in seen.subjects)
        left = NAMES + IDEOGRAM + HANDLES
        room = self.width() - left - GAP * len(seen.subjects)
        tall = self.chart().top() - 2 * MARGIN
        breadth = sum(s.transform.extent.width for s in seen.subjects)
        scale = min(tall / length, room / breadth, WIDEST / seen.subjects[0].typical)
        waist, x, columns = MARGIN + (tall - length * scale) / 2 + above * scale, float(left), []
        for s in seen.subjects:
            top = waist - s.p_arm * scale
            corner = top - s.transform.place(s.chromosome.axis[0])[1] * scale
            box = QRectF(x, corner, s.transform.extent.width * scale, s.transform.extent.height * scale)
            columns.append(Column(s, box, top, (s.p_arm + s.q_arm) * scale))
            x = box.right() + GAP
        return columns

    def chart(self) -> QRectF:
        """Where the profiles run from the p end to the q end, over the ideogram laid on its side."""
        height = CHART * self.height()
        top = self.height() - CAPTION - IDEOGRAM - GAP - height
        return QRectF(MARGIN, top, self.width() - 2 * MARGIN, height)

    def candidates(self) -> list[tuple[float, QPointF]]:
        """The other places for the centromere, as fractions of the axis, each with its handle."""
        if not self._inspection:
            return []
        own = self.columns()[0]
        return [(at, QPointF(own.box.left() - HANDLES / 2, own.y(at))) for at in self._inspection.candidates]

    def striking(self) -> list[Band]:
        return self._inspection.striking if self._inspection else []

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            figures.begin(painter)
            if not (seen := self._inspection):
                painter.setPen(QColor(THEME.quiet))
                text = "Select a chromosome to see it beside its homologue and its ideogram."
                painter.drawText(
                    self.rect().adjusted(20, 0, -20, 0),
                    Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                    text,
                )
                return
            figures.draw_field(painter, QRectF(self.rect()), renderer.on_black(seen.cell))
            font = QFont(self.font())
            font.setPixelSize(10)
            painter.setFont(font)
            columns, ink = self.columns(), renderer.field_ink(seen.cell)
            self._draw_ideogram(painter, columns[0], ink, seen.cell.stain)
            self._draw_striking(painter, columns[0])
            self._draw_profiles(painter, columns, ink, seen.cell.stain)
            for column in columns:
                painter.drawImage(column.box, column.subject.picture)
                figures.draw_crossings(painter, column.subject, column.box)
                figures.draw_flag(painter, column.subject.chromosome, column.subject.transform, column.box)
            self._draw_key(painter, len(columns) > 1, ink)
            self._draw_marks(painter, columns[0])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        active = self._candidate_at(position) is not None or self._homologue_at(position)
        self.setCursor(Qt.CursorShape.PointingHandCursor if active else Qt.CursorShape.ArrowCursor)
        self._point_at(position)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._session.about_to_act.emit()
        if event.button() != Qt.MouseButton.LeftButton or not self._inspection:
            return
        if (at := self._candidate_at(event.position())) is not None:
            own = self._inspection.subjects[0].chromosome
            gestures.place_centromere(self._session, own.id, point_along(own.axis, at))
        elif homologue := self._homologue_at(event.position()):
            self._session.select([homologue.chromosome.id])

    def _point_at(self, position: QPointF | None) -> None:
        self._pointer = position
        self.pointed.emit(self._band())
        self.update()

    def _pointed(self) -> tuple[Column, float] | None:
        """The chromosome that the pointer is level with, and how far along it."""
        if not (self._inspection and self._pointer):
            return None
        over, chart = self._homologue_at(self._pointer), self.chart()
        column = next(c for c in self.columns() if over is None or c.subject is over)
        if self._pointer.y() >= chart.top():
            return column, (self._pointer.x() - chart.left()) / chart.width()
        return column, (self._pointer.y() - column.top) / column.height

    def _band(self) -> str:
        if not (pointed := self._pointed()):
            return ""
        column, at = pointed
        stripe = figures.stripe_at(column.subject.stripes, at)
        return stripe.chromosome + stripe.band if stripe else ""

    def _candidate_at(self, position: QPointF) -> float | None:
        near = [(marks.distance(place, position), at) for at, place in self.candidates()]
        return min(near)[1] if near and min(near)[0] <= marks.REACH else None

    def _homologue_at(self, position: QPointF) -> Figure | None:
        return next((c.subject for c in self.columns()[1:] if c.box.contains(position)), None)

    def _draw_ideogram(self, painter: QPainter, own: Column, ink: QColor, stain: Stain | None) -> None:
        strand, fit = own.subject.strand, own.subject.fit
        if not strand:
            return
        draw_ideogram(painter, Box(NAMES, own.top, IDEOGRAM, own.height), strand, ink, 1, fit, stain)
        figures.draw_band_names(painter, own.subject.stripes, QRectF(0, own.top, NAMES - 3, own.height), ink)

    def _draw_striking(self, painter: QPainter, own: Column) -> None:
        chart = self.chart()
        for band in self.striking():
            start = band.position - band.width / 2
            painter.fillRect(
                QRectF(own.box.left() - 3, own.y(start), 2.5, band.width * own.height), QColor(THEME.stroke)
            )
            across = (
                chart.left() + start * chart.width(),
                chart.top(),
                band.width * chart.width(),
                chart.height(),
            )
            painter.fillRect(QRectF(*across), marks.faded(THEME.stroke, SHADE))

    def _draw_profiles(
        self, painter: QPainter, columns: list[Column], ink: QColor, stain: Stain | None
    ) -> None:
        chart, own = self.chart(), columns[0].subject
        if own.strand:
            painter.save()
            painter.translate(chart.left(), chart.bottom() + 3 + IDEOGRAM)
            painter.rotate(-90)
            draw_ideogram(painter, Box(0, 0, IDEOGRAM, chart.width()), own.strand, ink, 1, own.fit, stain)
            painter.restore()
        for subject in reversed([column.subject for column in columns]):
            # A homologue is stretched arm by arm to the selected one, so that their bands can be compared.
            its, mine = ([0, s.chromosome.centromere, 1] for s in (subject, own))
            x = chart.left() + chart.width() * np.interp(PLACES, its, mine)
            y = chart.bottom() - chart.height() * subject.profile
            painter.setPen(marks.pen(THEME.accent, 1.8) if subject is own else marks.pen(THEME.aside, 0.9))
            for known, run in groupby(range(len(y)), np.isfinite(y).__getitem__):
                if known:
                    painter.drawPolyline([QPointF(x[i], y[i]) for i in run])

    def _draw_key(self, painter: QPainter, paired: bool, ink: QColor) -> None:
        x, y = float(MARGIN), self.height() - CAPTION / 2 - 1
        for colour, width, name in ((THEME.accent, 1.6, "selected"), (THEME.aside, 0.9, "homologue"))[
            : 1 + paired
        ]:
            painter.setPen(marks.pen(colour, width))
            painter.drawLine(QPointF(x, y), QPointF(x + 12, y))
            painter.setPen(ink)
            painter.drawText(QPointF(x + 16, y + 3.5), name)
            x += 23 + painter.fontMetrics().horizontalAdvance(name)
        if self.striking():
            painter.fillRect(QRectF(x, y - 4, 7, 8), marks.faded(THEME.stroke, 2 * SHADE))
            painter.drawText(QPointF(x + 10, y + 3.5), "key bands")

    def _draw_marks(self, painter: QPainter, own: Column) -> None:
        waist, edge = own.y(own.subject.chromosome.centromere), own.box.left()
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(THEME.accent))
        painter.drawPolygon(
            [QPointF(edge - 3, waist), QPointF(edge - 13, waist - 5), QPointF(edge - 13, waist + 5)]
        )
        painter.setPen(marks.pen(THEME.accent, 1.3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for _, place in self.candidates():
            painter.drawPolygon([place + QPointF(7, 0), place + QPointF(-2, -4.5), place + QPointF(-2, 4.5)])
        if not (self._pointer and (pointed := self._pointed())):
            return
        (column, at), chart = pointed, self.chart()
        offered = self._candidate_at(self._pointer) is not None
        if text := "Put the centromere here" if offered else self._band():
            x, y = chart.left() + at * chart.width(), column.y(at)
            painter.setPen(marks.pen(THEME.stroke, 0.8))
            painter.drawLine(QPointF(NAMES, y), QPointF(self.width() - GAP, y))
            if column.subject is own.subject:
                painter.drawLine(QPointF(x, chart.top()), QPointF(x, chart.bottom() + 3 + IDEOGRAM))
            place = QPointF(self.width() / 2 if offered else NAMES / 2 + 8, y - 10 * offered)
            marks.draw_tag(painter, place, text, THEME.mark_paper, QColor(THEME.stroke))
