"""What M-FISH shows, as blocks for its page in the window and for the report."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from karyodesk.assays.mfish import layers
from karyodesk.assays.mfish.method.kits import short
from karyodesk.assays.mfish.method.painting import Painting
from karyodesk.assays.mfish.method.pictures import channel_strips
from karyodesk.assays.mfish.records import PAINT, Paint
from karyodesk.model.case import Cell, Chromosome
from karyodesk.page import report_figures
from karyodesk.page.assay import Section, heading, table
from karyodesk.page.display import picture_of
from karyodesk.page.flow import STRONG, WARNING, Block, row
from karyodesk.page.geometry import Box
from karyodesk.page.renderer import DARK_FIELD, DARK_INK, Renderer
from karyodesk.page.text import write
from karyodesk.progress import steps
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.images import ImageError


class MfishSection(Section):
    def pages(self, width: float, room: float) -> list[list[Block]]:
        cells = steps(self.content.karyograms, "Reading dyes")
        return [_painted(c, paint, self.renderer, width, room) for c in cells if (paint := PAINT.of(c))]


def _painted(cell: Cell, paint: Paint, renderer: Renderer, width: float, room: float) -> list[Block]:
    """The karyogram in the other of its two looks, and the channels of what is, or may be, rearranged."""
    other = replace(cell, view=replace(cell.view, colours=not cell.view.colours))
    blocks = heading(f"M-FISH of {cell.name}", width)
    blocks += table([("Kit", f"{paint.kit}: {', '.join(paint.dyes)}")], width)
    try:
        painting = layers.painting_of(paint, renderer.pixels)
    except (CaseFileError, ImageError) as error:
        return blocks + row((0, width, str(error), WARNING))
    shown = {c.id: c for c in cell.in_image(cell.images[0].digest) if c.abnormality}
    for exchange in layers.exchanges_in(cell, painting) if cell.unreviewed else ():
        if unreviewed := [c for c in exchange.chromosomes if not c.reviewed]:
            blocks += row(
                (0, width, f"Proposed, not reviewed: {layers.described(exchange)}", WARNING), gap=0.5
            )
            shown |= {c.id: c for c in unreviewed}
    blocks += report_figures.karyogram(other, renderer, width, 0.52 * room)
    return blocks + strips(painting, list(shown.values()), width, 34)


def strips(
    painting: Painting, chromosomes: Sequence[Chromosome], width: float, tallest: float
) -> list[Block]:
    """Each chromosome's channels side by side, all at one scale."""
    cut = [
        [(name, picture_of(s)) for name, s in channel_strips(painting, c.outline, c.axis)]
        for c in chromosomes
    ]
    if not cut:
        return []
    step = width / len(cut[0])
    scale = min(0.8 * step / cut[0][0][1].width(), tallest / max(each[0][1].height() for each in cut))

    def paint(channels: list[tuple[str, QImage]], height: float, painter: QPainter) -> None:
        painter.fillRect(QRectF(0, 0, width, height + 8), DARK_FIELD)
        for n, (name, picture) in enumerate(channels):
            across = picture.width() * scale
            painter.drawImage(QRectF((n + 0.5) * step - across / 2, 2, across, height), picture)
            write(painter, Box(n * step, height + 2.5, step, 4.5), short(name), 2.6, DARK_INK, "centre")

    blocks = []
    for c, channels in zip(chromosomes, cut, strict=True):
        state = c.abnormality or ("" if c.reviewed else "proposed")
        title, height = (
            " · ".join(filter(None, [f"Chromosome {c.label}, straightened", state])),
            channels[0][1].height() * scale,
        )
        blocks += row((0, width, title, STRONG), gap=3, keep=True)
        blocks.append(Block(height + 8, partial(paint, channels, height), 0.5))
    return blocks
