"""Partial karyograms: a few classes of each cell, drawn as they are on its sheet, over a caption."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtGui import QPainter

from karyodesk.model.case import Cell
from karyodesk.page.flow import SMALL, STRONG, Block, row
from karyodesk.page.layout import Layout, lay_out_partial
from karyodesk.page.renderer import Renderer
from karyodesk.page.text import broken

CAPTION = replace(STRONG, size=2.8)
MOST_CLASSES = 8
MOST_ACROSS = 3
GAP, NARROWEST = 5.0, 55.0


@dataclass(frozen=True)
class Card:
    cell: Cell
    layout: Layout
    karyotype: str
    remarks: str


def card(cell: Cell, labels: Sequence[str], karyotype: str, remarks: Sequence[str]) -> Card:
    """Arrows stay, where abnormalities are marked. There is no room for text."""
    chromosomes = []
    for c in cell.chromosomes:
        notes = tuple(replace(note, text="") for note in c.pose.notes if note.arrow and cell.view.marks)
        chromosomes.append(replace(c, pose=replace(c.pose, notes=notes)))
    layout = lay_out_partial(replace(cell, chromosomes=tuple(chromosomes)), labels)
    return Card(cell, layout, karyotype, " · ".join(remarks))


def width_of(cards: Sequence[Card], size: float) -> float:
    """That one of them asks for, at `size` times the sheet's."""
    return max(NARROWEST, *(size * each.layout.field.width for each in cards))


def blocks(cards: Sequence[Card], renderer: Renderer, width: float, size: float) -> list[Block]:
    """As many across as fit at `size`. They then grow or shrink to their columns, up to the sheet's size."""
    across = min(max(int((width + GAP + 0.01) // (width_of(cards, size) + GAP)), 1), MOST_ACROSS)
    step = (width + GAP) / across
    room = step - GAP
    size = min(size * room / width_of(cards, size), 1)

    def paint(some: Sequence[Card], height: float, painter: QPainter) -> None:
        for n, each in enumerate(some):
            field = each.layout.field
            painter.save()
            painter.translate(n * step + (room - size * field.width) / 2, height - size * field.height)
            painter.scale(size, size)
            renderer.draw_field(painter, each.cell, each.layout)
            painter.restore()

    found = []
    for some in (cards[start : start + across] for start in range(0, len(cards), across)):
        height = size * max(each.layout.field.height for each in some)
        found.append(Block(height, partial(paint, some, height), 3, True))
        for style, texts, keep in (
            (CAPTION, [broken(each.karyotype, room, CAPTION.size) for each in some], True),
            (SMALL, [each.remarks for each in some], False),
        ):
            centred = replace(style, align="centre")
            found += row(*((n * step, room, text, centred) for n, text in enumerate(texts)), keep=keep)
    return found
