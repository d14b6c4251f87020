"""The whole sheet: the karyogram under its karyotype and origin, and over what was done to its pixels."""

import math

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPen

from karyodesk.model import tally
from karyodesk.model.case import STAIN_NAMES, Cell
from karyodesk.model.status import pending
from karyodesk.model.wording.cells import in_words
from karyodesk.page.geometry import Box
from karyodesk.page.layout import FIELD, FOOTER, HEADER, SHEET, Layout, lay_out
from karyodesk.page.renderer import (
    HINTS,
    INK,
    PAPER,
    QUIET,
    WARNING_FILL,
    WARNING_INK,
    Renderer,
    rectangle,
    remarks,
)
from karyodesk.page.text import text_width, wrap, write
from karyodesk.phrases import counted

SMALL = 2.9  # the size of all text but the karyotype's
KARYOTYPE_SIZES = (5.4, 4.6, 3.8, 3.2, 2.4, 1.8)
WIDEST_ORIGIN = 120.0
BARS = (10, 5, 2, 1)  # micrometres
LONGEST_BAR = 40.0


def draw_sheet(
    painter: QPainter,
    renderer: Renderer,
    cell: Cell,
    origin: str = "",
    layout: Layout | None = None,
    density: float = math.inf,
) -> None:
    """On a painter whose unit is the millimetre. Nothing but `origin` says whose cell it is.

    On a screen, `density` is its pixels a millimetre, and no finer picture is made.
    """
    layout = layout or lay_out(cell)
    painter.save()
    try:
        painter.setRenderHints(HINTS)
        painter.fillRect(rectangle(SHEET), PAPER)
        _draw_header(painter, cell, origin)
        _draw_footer(painter, cell, layout)
        renderer.draw_field(painter, cell, layout, density)
    finally:  # an image may turn out to be unreadable
        painter.restore()


def has_scale_bar(cell: Cell) -> bool:
    return bool(cell.view.scale_bar and cell.pixel_size and cell.chromosomes)


def draw_scale_bar(painter: QPainter, box: Box, cell: Cell, scale: float) -> float:
    """At the box's right end, for `scale` millimetres a source pixel. Returns the width that it takes."""
    micrometre = scale / cell.pixel_size
    length = next((bar for bar in BARS if bar * micrometre <= LONGEST_BAR), BARS[-1])
    bar, label = length * micrometre, f"{length} µm"
    painter.fillRect(QRectF(box.right - bar, box.top + box.height / 2 - 0.35, bar, 0.7), INK)
    write(painter, box._replace(width=box.width - bar - 1.5), label, SMALL, INK, "right")
    return bar + 1.5 + text_width(label, SMALL)


def karyotype_of(cell: Cell) -> str:
    """It stays a proposal until nothing in the cell is open."""
    if not cell.chromosomes:
        return "No chromosomes" if cell.analysed else "Not analysed"
    return f"{tally.karyotype(cell, brief=True)} proposed" if pending(cell) else tally.karyotype(cell)


def _draw_header(painter: QPainter, cell: Cell, origin: str) -> None:
    chromosomes, unreviewed = counted(len(cell.chromosomes), "chromosome"), bool(cell.unreviewed)
    if unreviewed:
        status = f"Unreviewed proposals: {cell.unreviewed} of {chromosomes}"
    else:
        status = f"{chromosomes}, reviewed" if cell.chromosomes else ""
    width, half = text_width(status, SMALL, unreviewed) + 4 * unreviewed, HEADER.height / 2
    badge = Box(HEADER.right - width, HEADER.top + (half if origin else half / 2) - 0.3, width, half - 0.2)
    if unreviewed:
        painter.setPen(QPen(WARNING_INK, 0.2))
        painter.setBrush(WARNING_FILL)
        painter.drawRoundedRect(rectangle(badge), 1.2, 1.2)
    write(
        painter, badge, status, SMALL, WARNING_INK if unreviewed else QUIET, "centre", unreviewed, framed=True
    )
    taken = min(1.15 * text_width(origin, 3.3), WIDEST_ORIGIN)  # an SVG may be shown in a wider font
    write(painter, Box(HEADER.right - taken, HEADER.top - 0.4, taken, half), origin, 3.3, INK, "right")
    _draw_karyotype(painter, HEADER._replace(width=HEADER.width - max(width, taken) - 5), karyotype_of(cell))
    painter.fillRect(QRectF(FIELD.left, FIELD.top - 0.2, FIELD.width, 0.2), INK)


def _draw_karyotype(painter: QPainter, box: Box, text: str) -> None:
    """A long one is set smaller and on several lines, since a shortened karyotype is a wrong one."""
    for size in KARYOTYPE_SIZES:
        lines = wrap(text, box.width, size, bold=True)
        if 1.2 * size * len(lines) <= box.height:
            break
    first = box.top + box.height / 2 - 0.6 * size * (len(lines) - 1) + 0.36 * size
    for number, line in enumerate(lines):
        line.draw(painter, box.left, first + 1.2 * size * number, INK)


def _draw_footer(painter: QPainter, cell: Cell, layout: Layout) -> None:
    room = FOOTER.width
    if has_scale_bar(cell):
        room -= draw_scale_bar(painter, FOOTER, cell, layout.scale) + 3
    # A long warning is shortened; what was done to the pixels never is.
    line = " · ".join(filter(None, [STAIN_NAMES.get(cell.stain or ""), *remarks(cell)]))
    write(painter, FOOTER._replace(width=room), line, min(SMALL, room / (text_width(line, 1) or 1)), QUIET)
    taken = 1.15 * text_width(line, SMALL) + 3 * bool(line)
    if cell.notice:
        rest = FOOTER._replace(left=FOOTER.left + taken, width=room - taken)
        write(painter, rest, in_words(cell.notice), SMALL, WARNING_INK)
