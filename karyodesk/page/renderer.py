"""The one painter of karyograms."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, pairwise
from statistics import fmean
from threading import Lock

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from karyodesk.model import arrows, double_minutes
from karyodesk.model.assay import assays
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.outline import Outline
from karyodesk.model.presentation import Tone
from karyodesk.model.proposal import MARKER
from karyodesk.page import cutout
from karyodesk.page.display import as_shown
from karyodesk.page.geometry import Box, UprightTransform
from karyodesk.page.ideogram import caption, draw_ideogram, fitted
from karyodesk.page.layout import (
    LABEL_HEIGHT,
    ORIGIN_WIDTH,
    SHEET,
    Ideogram,
    Layout,
    Placement,
    Slot,
    typical_width,
)
from karyodesk.page.notes import draw_note
from karyodesk.page.text import write
from karyodesk.phrases import plural
from karyodesk.storage.images import Pixels

PAPER, INK, QUIET, RULE = QColor("white"), QColor("#16191d"), QColor("#5f6670"), QColor("#a4aab2")
DARK_FIELD, DARK_INK, DARK_RULE = QColor("black"), QColor("#e8eaed"), QColor("#6b7178")
WARNING_INK, WARNING_FILL = QColor("#6b3d00"), QColor("#ffe9bf")
KEPT_IMAGES, KEPT_BYTES = 4, 128 * 2**20  # decoded: at least that many, and more within that size
HINTS = (
    QPainter.RenderHint.Antialiasing
    | QPainter.RenderHint.SmoothPixmapTransform
    | QPainter.RenderHint.LosslessImageRendering
)


def fit(area: QRectF) -> QTransform:
    """From the sheet's millimetres to a device, with the sheet as large as fits in the middle of `area`."""
    scale = min(area.width() / SHEET.width, area.height() / SHEET.height)
    corner = area.center() - QPointF(SHEET.width, SHEET.height) * (scale / 2)
    return QTransform(scale, 0, 0, scale, corner.x(), corner.y())


def rectangle(box: Box) -> QRectF:
    return QRectF(*box)


def on_black(cell: Cell) -> bool:
    return cell.in_colour or cell.dark_field != cell.view.inverted


def field_ink(cell: Cell) -> QColor:
    return DARK_INK if on_black(cell) else INK


class Renderer:
    """Keep one while a case is open: it remembers cut-outs, so a redraw pays only for what changed.

    `pixels_of` gives an image's pixels by digest.
    """

    def __init__(self, pixels_of: Callable[[str], Pixels]) -> None:
        kept: dict[str, Pixels] = {}  # the latest last
        self.pixels = pixels = _remembering(pixels_of, kept)
        self.holds = kept.__contains__

        @lru_cache(maxsize=1024)
        def measure(image: str, outline: Outline, dark_field: bool) -> cutout.Staining:
            return cutout.measure(pixels(image), outline, dark_field)

        @lru_cache(maxsize=256)
        def picture(
            image: str,
            outline: Outline,
            transform: UprightTransform,
            levels: cutout.Levels,
            tone: Tone,
            typical: float,
            zoom: float,
        ) -> QImage:
            rgba = cutout.cut_out(pixels(image), outline, transform, levels, tone, typical, zoom)
            height, width, _ = rgba.shape
            plain = QImage(rgba.data, width, height, QImage.Format.Format_RGBA8888)
            return plain.convertToFormat(QImage.Format.Format_ARGB32)

        @lru_cache(maxsize=256)  # the bench goes through every cell, class after class
        def agree(image: str, outlines: tuple[Outline, ...], dark_field: bool) -> cutout.Levels:
            return cutout.agree([measure(image, outline, dark_field) for outline in outlines], dark_field)

        self._agree, self._picture = agree, picture

    def draw_field(self, painter: QPainter, cell: Cell, layout: Layout, density: float = math.inf) -> None:
        """On a painter whose unit is the millimetre. No picture is much finer than `density` dots to one."""
        if on_black(cell):
            painter.fillRect(rectangle(layout.field), DARK_FIELD)
        for slot in layout.slots:
            if slot.placements or slot.label != MARKER:  # an empty class is a finding, but no marker is not
                _draw_slot(painter, slot, cell)
        for placement, picture in self.pictures(cell, layout, density):
            painter.drawImage(rectangle(placement.box), picture)
        for placement in layout.placements:
            for note in placement.notes:
                draw_note(painter, placement, note, field_ink(cell), layout.field)

    def pictures(
        self, cell: Cell, layout: Layout, density: float = math.inf
    ) -> list[tuple[Placement, QImage]]:
        """Each chromosome as it is drawn into its placement's box."""
        levels = {image: self._levels(cell, image) for image in {c.image for c in cell.chromosomes}}
        tone, typical, zoom = _look(cell, density * layout.scale)
        return [
            (
                p,
                self._picture(
                    cell.shown_for(c.image),
                    c.outline,
                    p.transform,
                    levels[c.image],
                    tone.of(c.pose),
                    typical,
                    zoom,
                ),
            )
            for p, c in ((p, p.chromosome) for p in layout.placements)
        ]

    def picture(
        self, cell: Cell, c: Chromosome, transform: UprightTransform, shown: float = math.inf
    ) -> QImage:
        """It covers `transform.extent`. `shown` is screen pixels a source pixel."""
        image, levels = cell.shown_for(c.image), self._levels(cell, c.image)
        tone, typical, zoom = _look(cell, shown)
        return self._picture(image, c.outline, transform, levels, tone.of(c.pose), typical, zoom)

    def toning(self, cell: Cell, image: str) -> cutout.Levels | None:
        """What a picture of the whole image needs, to follow the sliders as the karyogram does."""
        adjusted = (cell.view.contrast or cell.view.brightness) and cell.in_image(image)
        return self._levels(cell, image) if adjusted else None

    def _levels(self, cell: Cell, image: str) -> cutout.Levels:
        if cell.shown_for(image) != image:  # the colours mean something, so they are not stretched
            return cutout.Levels((0.0, 0.0, 0.0), 255.0)
        return self._agree(image, tuple(c.outline for c in cell.in_image(image)), cell.dark_field)


def _remembering(pixels_of: Callable[[str], Pixels], kept: dict[str, Pixels]) -> Callable[[str], Pixels]:
    """By their size, since the bench comes back to a screenful of images for every class."""
    lock = Lock()  # exports and the report's preview draw in threads of their own

    def pixels(digest: str) -> Pixels:
        found = pixels_of(digest) if (known := kept.get(digest)) is None else known
        with lock:
            kept.pop(digest, None)
            kept[digest] = found
            while len(kept) > KEPT_IMAGES and sum(each.nbytes for each in kept.values()) > KEPT_BYTES:
                del kept[next(iter(kept))]
        return found

    return pixels


def _look(cell: Cell, shown: float) -> tuple[Tone, float, float]:
    typical = typical_width(cell)
    return as_shown(cell, cell.images[0].digest)[1].tone, typical, cutout.enlargement(typical, shown)


def alterations(cell: Cell) -> list[str]:
    """What was done to the pixels besides standing them upright."""
    view, count = cell.view, len(cell.chromosomes)
    straight = [c.label for c in cell.chromosomes if view.straightens(c.pose)]
    toned = [c.label for c in cell.chromosomes if c.pose.contrast or c.pose.brightness]

    def which(labels: list[str]) -> str:
        if len(labels) < min(count, 5):
            return f"{plural(len(labels), 'chromosome')} {', '.join(labels)}"
        return "all" if len(labels) == count else f"{len(labels)} of {count} chromosomes"

    said = {
        f"Straightened: {which(straight)}": straight,
        "Bands enhanced": view.enhancement and not cell.in_colour,
        "Contrast adjusted": view.contrast or view.brightness,
        f"Own contrast: {which(toned)}": toned,
        "Inverted": view.inverted and not cell.in_colour,
        "".join(assay.colours(cell) for assay in assays()): cell.in_colour,
    }
    return [words for words, applies in said.items() if applies]


def remarks(cell: Cell) -> list[str]:
    """What every caption of a karyogram must say."""
    said = (
        "Ordered by size; not human classes" if cell.by_size else "",
        "No bands to read: groups A to G, not classes" if cell.grouped else "",
        _double_minutes(cell),
        "Simulated image" if cell.simulated else "",
        *alterations(cell),
        f"Ideograms at {caption(cell.view.bands, cell.stain)}" if cell.view.ideograms else "",
    )
    return [words for words in said if words]


def _double_minutes(cell: Cell) -> str:
    if cell.dmin_unreviewed:
        return f"{double_minutes.described(cell)} proposed"
    return double_minutes.described(cell) if cell.dmin else ""


def _draw_slot(painter: QPainter, slot: Slot, cell: Cell) -> None:
    ink, rule = (DARK_INK, DARK_RULE) if on_black(cell) else (INK, QUIET)
    for ideogram in slot.ideograms:
        draw_ideogram(painter, ideogram.box, ideogram.strand, ink, 0.18, ideogram.fit, cell.stain)
        _draw_pieces(painter, ideogram, slot.label, ink)
    painter.setPen(QPen(rule, 0.2, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(QPointF(slot.box.left, slot.baseline), QPointF(slot.box.right, slot.baseline))
    share = round((slot.box.bottom - slot.baseline) / LABEL_HEIGHT, 3)  # less on a sheet of very many pairs
    label = Box(slot.box.left, slot.baseline + 0.3 * share, slot.box.width, (LABEL_HEIGHT - 0.3) * share)
    write(painter, label, slot.label, 3.9 * share, ink, "centre", bold=True)


def _draw_pieces(painter: QPainter, ideogram: Ideogram, label: str, ink: QColor) -> None:
    """A line at each break of a derivative, and beside a piece from another chromosome that one's number."""
    box, strand = ideogram.box, ideogram.strand
    painter.setPen(QPen(ink, 0.3, c=Qt.PenCapStyle.FlatCap))
    for at in fitted(ideogram.fit, arrows.breaks(strand)):
        y = box.top + at * box.height
        painter.drawLine(QPointF(box.left - 0.9, y), QPointF(box.right + 0.9, y))
    ends = [0, *accumulate(segment.length for segment in strand)]
    for segment, span in zip(strand, pairwise(ends), strict=True):
        if segment.chromosome != label:
            [at] = fitted(ideogram.fit, [fmean(span) / ends[-1]])
            beside = Box(box.right + 0.8, box.top + at * box.height, ORIGIN_WIDTH, 0)
            write(painter, beside, segment.chromosome, 2.9, ink)
