"""The report's karyograms, metaphases and partial karyograms, each under a caption."""

from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from karyodesk.model import tally
from karyodesk.model.case import STAIN_NAMES, Cell, Image
from karyodesk.model.report import Content
from karyodesk.model.wording.cells import in_words
from karyodesk.model.wording.origin import place
from karyodesk.page import flow, partial
from karyodesk.page.display import Display, as_shown
from karyodesk.page.export import DPI, MM_AN_INCH
from karyodesk.page.flow import HEADING, LABEL, STRONG, WARNING, Block, row
from karyodesk.page.geometry import Box
from karyodesk.page.layout import FIELD, FOOTER, lay_out, typical_width
from karyodesk.page.renderer import Renderer, alterations, remarks
from karyodesk.page.sheet import draw_scale_bar, has_scale_bar
from karyodesk.page.text import broken

GAP = 6.0  # between figures
SMALLEST = 70.0  # height of a karyogram under a long caption
SURROUND = 2.5  # chromosome widths round a metaphase
PARTIAL_SIZE = 0.65  # of the sheet's


def figures(content: Content, renderer: Renderer, width: float, room: float) -> list[Block]:
    """Two karyograms share a page, unless there is just one or each has its metaphase under it."""
    blocks: list[Block] = []
    metaphases = content.record.metaphases
    share = 0.6 * room if metaphases or len(content.karyograms) == 1 else (room - GAP) / 2
    for cell in content.karyograms:
        blocks += karyogram(_as_signed(cell, content), renderer, width, share, cell.id in content.non_clonal)
        for image in cell.images if metaphases else ():
            if cell.in_image(image.digest):
                blocks += _metaphase(cell, image, renderer, width, room - share - GAP)
    return blocks + _partials(content, renderer, width)


def karyogram(
    cell: Cell, renderer: Renderer, width: float, height: float, non_clonal: bool = False
) -> list[Block]:
    count = len(cell.chromosomes)
    if cell.unreviewed:
        state, style = f"Unreviewed proposals: {cell.unreviewed} of {count} chromosomes", WARNING
    else:
        state, style = tally.karyotype(cell) + (" (not clonal)" if non_clonal else ""), STRONG
    facts = (
        *place(cell),
        STAIN_NAMES.get(cell.stain or ""),
        f"{cell.band_level} bands" if cell.band_level else "",
        *remarks(cell),
        in_words(cell.notice),
    )
    caption = row(
        (0, width / 2 - 3, f"Karyogram of {cell.name}", HEADING),
        (width / 2, width / 2, broken(state, width / 2, style.size), replace(style, align="right")),
        gap=GAP,
        keep=True,
    )
    caption += [*row((0, width, " · ".join(filter(None, facts)), LABEL), keep=True), flow.rule(width, 0.8)]
    bar = FOOTER.height if has_scale_bar(cell) else 0
    scale = min(width / FIELD.width, max(height - flow.height(caption) - bar + GAP, SMALLEST) / FIELD.height)
    left, tall = (width - FIELD.width * scale) / 2, FIELD.height * scale

    def paint(painter: QPainter) -> None:
        layout = lay_out(cell)
        if bar:
            draw_scale_bar(painter, Box(left, tall, FIELD.width * scale, bar), cell, layout.scale * scale)
        painter.translate(left, 0)
        painter.scale(scale, scale)
        painter.translate(-FIELD.left, -FIELD.top)
        renderer.draw_field(painter, cell, layout, scale * DPI / MM_AN_INCH)

    notes = "".join(note.text for c in cell.chromosomes for note in c.pose.notes)
    return [*caption, Block(tall + bar, paint, text=notes)]


def spread_picture(cell: Cell, image: str, renderer: Renderer) -> QImage:
    """The spread, cut from its field, in the image's own pixels."""
    outlines, margin = [c.outline for c in cell.in_image(image)], round(SURROUND * typical_width(cell))
    top, left = min(o.top for o in outlines) - margin, min(o.left for o in outlines) - margin
    bottom, right = max(o.bottom for o in outlines) + margin, max(o.right for o in outlines) + margin
    shown, view = as_shown(cell, image)
    pixels = renderer.pixels(shown)[max(top, 0) : bottom, max(left, 0) : right]
    return Display.of(pixels, view, cell.width, renderer.toning(cell, image)).picture()


def _metaphase(cell: Cell, image: Image, renderer: Renderer, width: float, height: float) -> list[Block]:
    title = f"Metaphase of {cell.name}"
    if image != cell.images[0]:
        title += f", further image {image.name}"
    caption = [*row((0, width, title, HEADING), gap=GAP, keep=True), flow.rule(width, 0.8), flow.space(2)]
    height = max(height - flow.height(caption) + GAP, SMALLEST / 2)

    def paint(painter: QPainter) -> None:
        picture = spread_picture(cell, image.digest, renderer)
        rows, columns = picture.height(), picture.width()
        scale = min(width / columns, height / rows)
        painter.drawImage(QRectF((width - columns * scale) / 2, 0, columns * scale, rows * scale), picture)

    return [*caption, Block(height, paint)]


def partial_cells(content: Content) -> list[Cell]:
    """As the report's partial karyograms show them."""
    cells = (_as_signed(cell, content) for cell in content.partials)
    return [replace(c, view=replace(c.view, ideograms=content.record.partial_ideograms)) for c in cells]


def _as_signed(cell: Cell, content: Content) -> Cell:
    return cell if content.marks else replace(cell, view=replace(cell.view, marks=False))


def _partials(content: Content, renderer: Renderer, width: float) -> list[Block]:
    labels = content.record.partials
    cards = [
        partial.card(cell, labels, tally.karyotype(cell), [cell.name, *alterations(cell)])
        for cell in partial_cells(content)
    ]
    if not cards:
        return []
    title = row((0, width, f"Partial karyograms of {', '.join(labels)}", HEADING), gap=GAP, keep=True)
    return [*title, flow.rule(width, 0.8), *partial.blocks(cards, renderer, width, PARTIAL_SIZE)]
