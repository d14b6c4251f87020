"""The one painter of karyograms."""

import math
from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from karyodesk.iscn.segments import whole
from karyodesk.model import double_minutes
from karyodesk.model.assay import assays
from karyodesk.model.case import STAIN_NAMES, Cell, Chromosome
from karyodesk.model.outline import Outline
from karyodesk.model.presentation import Tone
from karyodesk.model.proposal import MARKER
from karyodesk.model.wording.cells import in_words
from karyodesk.page import cutout
from karyodesk.page.display import as_shown
from karyodesk.page.geometry import Box, UprightTransform
from karyodesk.page.ideogram import caption, draw_ideogram
from karyodesk.page.layout import (
    FIELD,
    FOOTER,
    HEADER,
    LABEL_HEIGHT,
    SHEET,
    Layout,
    Placement,
    Slot,
    typical_width,
)
from karyodesk.page.notes import draw_note
from karyodesk.page.text import text_width, write
from karyodesk.phrases import counted, plural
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
        self.pixels = pixels = _remembering(pixels_of)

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
            zoom: int,
        ) -> QImage:
            rgba = cutout.cut_out(pixels(image), outline, transform, levels, tone, typical, zoom)
            height, width, _ = rgba.shape
            plain = QImage(rgba.data, width, height, QImage.Format.Format_RGBA8888)
            return plain.convertToFormat(QImage.Format.Format_ARGB32)

        @lru_cache(maxsize=256)  # the bench goes through every cell, class after class
        def agree(image: str, outlines: tuple[Outline, ...], dark_field: bool) -> cutout.Levels:
            return cutout.agree([measure(image, outline, dark_field) for outline in outlines], dark_field)

        self._agree, self._picture = agree, picture

    def draw(self, painter: QPainter, cell: Cell, layout: Layout, density: float = math.inf) -> None:
        """The whole sheet, on a painter whose unit is the millimetre (see `fit`).

        On a screen, `density` is its pixels a millimetre, and no finer picture is made.
        """
        painter.save()
        try:
            painter.setRenderHints(HINTS)
            painter.fillRect(rectangle(SHEET), PAPER)
            _draw_header(painter, cell)
            _draw_footer(painter, cell)
            self.draw_field(painter, cell, layout, density)
        finally:  # an image may turn out to be unreadable
            painter.restore()

    def draw_field(self, painter: QPainter, cell: Cell, layout: Layout, density: float = math.inf) -> None:
        """The sheet without its header and footer."""
        if on_black(cell):
            painter.fillRect(rectangle(FIELD), DARK_FIELD)
        for slot in layout.slots:
            _draw_slot(painter, slot, cell)
        for placement, picture in self.pictures(cell, layout, density):
            painter.drawImage(rectangle(placement.box), picture)
        for placement in layout.placements:
            for note in placement.chromosome.pose.notes:
                draw_note(painter, placement, note, field_ink(cell))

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

    def _levels(self, cell: Cell, image: str) -> cutout.Levels:
        if cell.shown_for(image) != image:  # the colours mean something, so they are not stretched
            return cutout.Levels((0.0, 0.0, 0.0), 255.0)
        return self._agree(image, tuple(c.outline for c in cell.in_image(image)), cell.dark_field)


def _remembering(pixels_of: Callable[[str], Pixels]) -> Callable[[str], Pixels]:
    """By their size, since the bench comes back to a screenful of images for every class."""
    kept: dict[str, Pixels] = {}  # the latest last

    def pixels(digest: str) -> Pixels:
        kept[digest] = kept.pop(digest) if digest in kept else pixels_of(digest)
        while len(kept) > KEPT_IMAGES and sum(each.nbytes for each in kept.values()) > KEPT_BYTES:
            del kept[next(iter(kept))]
        return kept[digest]

    return pixels


def _look(cell: Cell, shown: float) -> tuple[Tone, float, int]:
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


def _draw_header(painter: QPainter, cell: Cell) -> None:
    count = len(cell.chromosomes)
    chromosomes = counted(count, "chromosome")
    if cell.unreviewed:
        status = f"Unreviewed proposals: {cell.unreviewed} of {chromosomes}"
    else:
        status = (
            f"{chromosomes}, reviewed" if count else "No chromosomes" if cell.analysed else "Not analysed"
        )
    width = text_width(status, 3.8, bold=bool(cell.unreviewed))
    if cell.unreviewed:
        width += 7
    badge = Box(HEADER.right - width, HEADER.top + 0.8, width, HEADER.height - 1.6)
    if cell.unreviewed:
        painter.setPen(QPen(WARNING_INK, 0.2))
        painter.setBrush(WARNING_FILL)
        painter.drawRoundedRect(rectangle(badge), 1.5, 1.5)
    write(
        painter,
        badge,
        status,
        3.8,
        WARNING_INK if cell.unreviewed else INK,
        "centre",
        bool(cell.unreviewed),
        framed=True,
    )
    write(painter, HEADER._replace(width=HEADER.width - width - 6), cell.name, 5, INK, bold=True)
    painter.setPen(QPen(INK, 0.25, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(QPointF(FIELD.left, FIELD.top), QPointF(FIELD.right, FIELD.top))


def _draw_footer(painter: QPainter, cell: Cell) -> None:
    # A long warning is shortened; what was done to the pixels never is.
    line = " · ".join(filter(None, [STAIN_NAMES.get(cell.stain or ""), *remarks(cell)]))
    write(painter, FOOTER, line, 3, QUIET)
    taken = 1.15 * text_width(line, 3) + 3 * bool(line)  # an SVG may be shown in a wider font
    if cell.notice:
        write(
            painter,
            Box(FOOTER.left + taken, FOOTER.top, FOOTER.width - 20 - taken, FOOTER.height),
            in_words(cell.notice),
            3,
            WARNING_INK,
        )
    write(painter, FOOTER, "Karyodesk", 3, QUIET, "right")


def _draw_slot(painter: QPainter, slot: Slot, cell: Cell) -> None:
    ink, rule = (DARK_INK, DARK_RULE) if on_black(cell) else (INK, RULE)
    if slot.ideogram:
        draw_ideogram(
            painter, slot.ideogram, (whole(slot.label, cell.view.bands),), ink, 0.18, banding=cell.stain
        )
    painter.setPen(QPen(rule, 0.25, c=Qt.PenCapStyle.FlatCap))
    painter.drawLine(QPointF(slot.box.left, slot.baseline), QPointF(slot.box.right, slot.baseline))
    # An empty class is a finding; an empty place for markers is not.
    colour = rule if slot.label == MARKER and not slot.placements else ink
    share = round((slot.box.bottom - slot.baseline) / LABEL_HEIGHT, 3)  # less on a sheet of very many pairs
    label = Box(slot.box.left, slot.baseline + 0.5 * share, slot.box.width, (LABEL_HEIGHT - 1.5) * share)
    write(painter, label, slot.label, 4.4 * share, colour, "centre")
