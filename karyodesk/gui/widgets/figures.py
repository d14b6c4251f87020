"""Chromosomes set side by side, with their flags, their crossings and the names of their bands."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from statistics import median

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPen

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.shape.axis import arc_length
from karyodesk.analysis.shape.band_profile import Fit, band_profile, fit_bands
from karyodesk.gui.widgets import marks
from karyodesk.gui.widgets.theme import THEME
from karyodesk.iscn import bands
from karyodesk.iscn.bands import Level
from karyodesk.iscn.segments import Strand, whole
from karyodesk.model import arrows, clearing
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.edits import fraction_along
from karyodesk.model.outline import Point
from karyodesk.model.proposal import CLASSES, Axis, point_along, points_along
from karyodesk.page import renderer
from karyodesk.page.geometry import UprightTransform, upright_transform
from karyodesk.page.ideogram import Stripe, stripes
from karyodesk.page.layout import typical_width

GAP = 14  # screen pixels between two
PEERS = 14  # the chromosomes that give a cell's scale


@dataclass(frozen=True, eq=False)
class Figure:
    """One chromosome stood upright, with the ideogram laid along it. Lengths are in source pixels."""

    cell: Cell
    chromosome: Chromosome
    transform: UprightTransform
    picture: QImage
    waist: float  # from the top down to the centromere
    length: float
    typical: float  # the width of its cell's chromosomes
    profile: Array
    level: Level

    @cached_property
    def strand(self) -> Strand:
        """The derivative, once one is recorded; empty where there is no ideogram."""
        c = self.chromosome
        if c.abnormality:
            return arrows.derivative(c.abnormality, c.label, self.level)
        return (whole(c.label, self.level),) if c.label in CLASSES else ()

    @cached_property
    def fit(self) -> Fit:
        c = self.chromosome
        if self.strand and not c.abnormality:
            return fit_bands(self.profile, c.label, self.level, c.centromere, self.cell.stain)
        return arrows.pins(self.strand, c)

    @cached_property
    def hidden(self) -> list[clearing.Span]:
        return clearing.hidden_spans(self.cell, self.chromosome)

    @property
    def p_arm(self) -> float:
        return self.chromosome.centromere * self.length

    @property
    def q_arm(self) -> float:
        return self.length - self.p_arm

    @property
    def stripes(self) -> tuple[Stripe, ...]:
        """Its bands, by fractions of its axis."""
        return stripes(self.strand, self.fit)

    def on_screen(self, box: QRectF, point: Point) -> QPointF:
        """Where a point of the image is, if the picture fills `box`."""
        return box.topLeft() + QPointF(*self.transform.place(point)) * self.scale(box)

    def fraction_at(self, box: QRectF, position: QPointF) -> float:
        """Of its axis, nearest to a place on the screen."""
        place = (position - box.topLeft()) / self.scale(box)
        return fraction_along(self.chromosome.axis, self.transform.source(place.x(), place.y()))

    def sides(self, box: QRectF, fraction: float) -> tuple[QPointF, QPointF]:
        """Its left and right edge on the screen, at that fraction of its axis."""
        left, right, _ = marks.centromere_sides(
            self.chromosome.axis, fraction, self.typical, lambda point: self.on_screen(box, point)
        )
        return (left, right) if left.x() <= right.x() else (right, left)

    def scale(self, box: QRectF) -> float:
        return box.height() / self.transform.extent.height


def figure(
    source: renderer.Renderer, cell: Cell, c: Chromosome, straight: bool = True, level: Level | None = None
) -> Figure:
    transform, typical = upright_transform(c.outline, c.axis, straight=straight), typical_width(cell)
    others = (other.outline for other in cell.in_image(c.image) if other.id != c.id)
    return Figure(
        cell,
        c,
        transform,
        source.picture(cell, c, transform),
        transform.place(c.centromere_point)[1],
        axis_length(c.axis),
        typical,
        band_profile(source.pixels(c.image), c.outline, c.axis, others, typical, cell.dark_field),
        level or cell.view.bands,
    )


@lru_cache(maxsize=4096)
def axis_length(axis: Axis) -> float:
    return max(arc_length(np.array(axis)), 1)


def ideogram_units(cell: Cell, label: str) -> float:
    """Of the band table, for a source pixel. The other classes of about that size give it, so that a copy
    which is too short or too long stays so."""
    size = bands.length(label if label in CLASSES else "21")
    peers = [
        (bands.length(name), c.axis)
        for c in cell.chromosomes
        if (name := c.guess or c.label) in CLASSES and name != label
    ]
    peers.sort(key=lambda peer: abs(math.log(peer[0] / size)))
    ratios = [length / axis_length(axis) for length, axis in peers[:PEERS]]
    return median(ratios) if ratios else bands.length("1") / (10 * typical_width(cell))


def stripe_at(drawn: Sequence[Stripe], fraction: float) -> Stripe | None:
    return next((stripe for stripe in drawn if stripe.top <= fraction <= stripe.bottom), None)


def line_up(figures: Sequence[Figure], area: QRectF, widest: float) -> list[tuple[Figure, QRectF]]:
    """At one scale, as large as fits, with their centromeres level."""
    if not figures:
        return []
    above = max(f.waist for f in figures)
    length = above + max(f.transform.extent.height - f.waist for f in figures)
    breadth = sum(f.transform.extent.width for f in figures)
    gap = min(GAP, area.width() / 2 / len(figures))
    gaps = gap * (len(figures) - 1)
    scale = min(area.height() / length, (area.width() - gaps) / breadth, widest / figures[0].typical)
    x, level = (
        area.center().x() - (breadth * scale + gaps) / 2,
        area.center().y() + (above - length / 2) * scale,
    )
    placed = []
    for f in figures:
        box = QRectF(
            x, level - f.waist * scale, f.transform.extent.width * scale, f.transform.extent.height * scale
        )
        placed.append((f, box))
        x = box.right() + gap
    return placed


def begin(painter: QPainter) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)


def draw_field(painter: QPainter, area: QRectF, black: bool) -> None:
    painter.setPen(QColor(THEME.line))
    painter.setBrush(renderer.DARK_FIELD if black else renderer.PAPER)
    painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)


def draw_flag(
    painter: QPainter, c: Chromosome, transform: UprightTransform, box: QRectF, left: bool = False
) -> None:
    """A bracket beside the stretch that the engine finds odd; a grey one once the flag is dismissed."""
    if not c.flagged or c.abnormality:
        return
    painter.setPen(marks.pen(THEME.doubtful, 2) if c.open_flag else marks.pen(THEME.aside, 1))
    draw_bracket(painter, c, transform, box, c.odd_span, left)


def draw_bracket(
    painter: QPainter,
    c: Chromosome,
    transform: UprightTransform,
    box: QRectF,
    span: clearing.Span,
    left: bool,
) -> None:
    near, far = (box.left() - 1, box.left() - 4) if left else (box.right() + 1, box.right() + 4)
    top, bottom = heights(c, transform, box, span)
    painter.drawPolyline([QPointF(near, top), QPointF(far, top), QPointF(far, bottom), QPointF(near, bottom)])


def draw_crossings(painter: QPainter, shown: Figure, box: QRectF) -> None:
    """Hatches the stretches that another chromosome hides."""
    hatching = QBrush(QColor(THEME.doubtful), Qt.BrushStyle.BDiagPattern)
    painter.setPen(QPen(hatching, 1.25 * shown.typical * shown.scale(box), c=Qt.PenCapStyle.FlatCap))
    for start, stop in shown.hidden:
        along = points_along(shown.chromosome.axis, np.linspace(start, stop, 4).tolist())
        painter.drawPolyline([shown.on_screen(box, point) for point in along])


def heights(
    c: Chromosome, transform: UprightTransform, box: QRectF, span: tuple[float, float]
) -> list[float]:
    """On the screen, of two fractions of the axis."""
    scale = box.height() / transform.extent.height
    return [box.top() + scale * transform.place(point_along(c.axis, at))[1] for at in span]


def draw_finding(painter: QPainter, c: Chromosome, centre: QPointF) -> bool:
    """The tag of a recorded abnormality or an open flag. Returns whether there is one."""
    if c.abnormality:
        symbol = c.abnormality.partition("(")[0].lstrip("+")
        marks.draw_tag(painter, centre, symbol, THEME.mark_paper, QColor(THEME.stroke))
    elif c.open_flag:
        marks.draw_tag(painter, centre, "!", THEME.mark_ink, QColor(THEME.doubtful))
    return bool(c.abnormality) or c.open_flag


def draw_band_names(
    painter: QPainter, drawn: Sequence[Stripe], column: QRectF, ink: QColor, size: int = 10
) -> None:
    """Against the column's right edge. Where names would collide, the broader band keeps its own."""
    font = painter.font()
    font.setPixelSize(size)
    painter.save()
    painter.setFont(font)
    painter.setPen(ink)
    named: list[float] = []
    for stripe in sorted(drawn, key=lambda s: s.top - s.bottom):
        y = column.top() + column.height() * (stripe.top + stripe.bottom) / 2
        if all(abs(y - other) >= size + 2 for other in named):
            named.append(y)
            side = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(QRectF(column.left(), y - size, column.width(), 2 * size), side, stripe.band)
    painter.restore()
