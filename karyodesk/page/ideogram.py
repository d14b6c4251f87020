"""The one painter of ideograms. It takes segments, so a derivative is drawn as a normal chromosome is."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.shape.band_profile import Fit
from karyodesk.iscn import bands
from karyodesk.iscn.karyotype import UNKNOWN
from karyodesk.iscn.segments import Strand, centromeres
from karyodesk.page.geometry import Box

EVEN: Fit = ((0.0, 0.0), (1.0, 1.0))
SHADES = {
    "gneg": 255,
    "gpos25": 200,
    "gpos50": 144,
    "gpos75": 85,
    "gpos100": 22,
    "acen": 138,
    "gvar": 226,
    "stalk": 255,
    UNKNOWN: 226,
}
# R-banding is the reverse, but for the heterochromatin and the stalks, which stay pale.
REVERSE_SHADES = SHADES | {
    "gneg": 40,
    "gpos25": 130,
    "gpos50": 190,
    "gpos75": 230,
    "gpos100": 255,
    "acen": 226,
}
HATCHED = ("gvar", UNKNOWN)
WAIST, STALK = 0.35, 0.3  # of the full width


@dataclass(frozen=True)
class Stripe:
    """A band, or what a break has left of it. `top` and `bottom` are fractions of the drawing's height."""

    chromosome: str
    band: str
    stain: str
    top: float
    bottom: float


@lru_cache(maxsize=256)
def stripes(strand: Strand, fit: Fit = EVEN) -> tuple[Stripe, ...]:
    """From the top down."""
    found, above, length = [], 0.0, sum(segment.length for segment in strand)
    for segment in strand:
        low, high = sorted((segment.start, segment.stop))
        if segment.chromosome == UNKNOWN:
            table: tuple[bands.Band, ...] = (bands.Band("", int(low), int(high) + 1, UNKNOWN),)
        else:
            table = bands.bands(segment.chromosome, segment.level)
        for band in table if segment.start < segment.stop else table[::-1]:
            start, stop = max(band.start, low), min(band.stop, high)
            if start < stop:
                ends = sorted(above + abs(end - segment.start) for end in (start, stop))
                top, bottom = fitted(fit, [end / length for end in ends])
                found.append(Stripe(segment.chromosome, band.name, band.stain, top, bottom))
        above += segment.length
    return tuple(found)


def caption(level: bands.Level, banding: str | None) -> str:
    return f"{level} R bands" if banding == "R" else f"{level} bands"


def draw_ideogram(
    painter: QPainter,
    box: Box,
    strand: Strand,
    ink: QColor,
    line: float,
    fit: Fit = EVEN,
    banding: str | None = "G",
) -> None:
    """Fills `box`, with an outline `line` wide. `fit` stretches it unevenly, to match a chromosome.

    In light ink it is a negative, with the positive bands bright as they are on a dark field.
    """

    shades = REVERSE_SHADES if banding == "R" else SHADES

    def shade(grey: int) -> QColor:
        grey = 255 - grey if ink.lightness() > 127 else grey
        return QColor(grey, grey, grey)

    rim, fills, hatching = _drawing(strand, fit, box.width, box.height)
    painter.save()
    painter.translate(box.left, box.top)
    painter.fillPath(rim, shade(shades["gneg"]))
    for stain, path in fills.items():
        painter.fillPath(path, shade(shades[stain]))
    if not hatching.isEmpty():
        painter.strokePath(hatching, QPen(shade(SHADES["gpos75"]), 0.7 * line, c=Qt.PenCapStyle.FlatCap))
    painter.strokePath(rim, QPen(ink, line, j=Qt.PenJoinStyle.RoundJoin))
    painter.restore()


def fitted(fit: Fit, fractions: list[float]) -> list[float]:
    return [float(place) for place in np.interp(fractions, *np.transpose(fit))]


@lru_cache(maxsize=128)
def _drawing(
    strand: Strand, fit: Fit, width: float, height: float
) -> tuple[QPainterPath, dict[str, QPainterPath], QPainterPath]:
    """Bands are cut to shape here, since not every program that reads SVG or PDF clips alike."""
    drawn, radius = stripes(strand, fit), width / 2
    ends = [(0.0, 0.2), (height, 0.2), *((at * height, WAIST) for at in fitted(fit, centromeres(strand)))]
    stalks = [(s.top * height, s.bottom * height) for s in drawn if s.stain == "stalk"]
    ends += [(y, STALK) for stalk in stalks for y in stalk]
    curves = radius * np.array([-1, -0.6, -0.3, -0.1, 0, 0.1, 0.3, 0.6, 1])
    corners = np.unique(np.add.outer([y for y, _ in ends], curves))
    half = np.full(len(corners), radius)
    for y, narrowest in ends:
        rounding = np.sqrt(1 - np.clip(1 - abs(corners - y) / radius, 0, 1) ** 2)
        half = np.minimum(half, radius * (narrowest + (1 - narrowest) * rounding))
    for top, bottom in stalks:
        half[(corners >= top) & (corners <= bottom)] = radius * STALK

    def side(y: Array, sign: int) -> list[QPointF]:
        x = radius + sign * np.interp(y, corners, half)
        return [QPointF(*point) for point in zip(x.tolist(), y.tolist(), strict=True)]

    def add(path: QPainterPath, top: float, bottom: float) -> None:
        y = np.array([top, *corners[(corners > top) & (corners < bottom)], bottom])
        path.addPolygon(QPolygonF(side(y, -1) + side(y[::-1], 1)))
        path.closeSubpath()

    rim, hatching, fills = QPainterPath(), QPainterPath(), dict[str, QPainterPath]()
    add(rim, 0, height)
    for stripe in drawn:
        top, bottom = stripe.top * height, stripe.bottom * height
        if stripe.stain != "gneg":
            add(fills.setdefault(stripe.stain, QPainterPath()), top, bottom)
        if stripe.stain in HATCHED:
            lines = np.arange(top, bottom - 0.6 * radius, 0.5 * radius)
            for left, right in zip(side(lines + 0.6 * radius, -1), side(lines, 1), strict=True):
                hatching.moveTo(left)
                hatching.lineTo(right)
    return rim, fills, hatching
