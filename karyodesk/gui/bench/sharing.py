"""The comparison on its way to a talk or a paper."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from karyodesk.gui.bench import drawing
from karyodesk.gui.bench.lineup import Lineup
from karyodesk.gui.state.view_state import Bench
from karyodesk.gui.widgets.clipboard import copy_figure
from karyodesk.gui.widgets.figures import Figure
from karyodesk.page import renderer

PRINTED_WIDTH = 250  # millimetres
NARROWEST = 900  # screen pixels, which the remarks may need


def copy(lineup: Lineup) -> None:
    """The cells on show, with numbers for their names."""
    cards = [
        (card, drawing.place(card, shown)) for card in lineup.cards if (shown := lineup.load(card.group))
    ]
    remarks = [f"Chromosome {', '.join(lineup.labels)}", "Each cell is scaled to the ideogram"]
    remarks += _alterations([figure for _, placed in cards for figure, _ in placed], lineup.look)
    width = max(NARROWEST, *(card.box.right() + 2 for card in lineup.cards))
    height, scale = lineup.rows[-1].box.bottom(), PRINTED_WIDTH / width

    def draw(painter: QPainter) -> None:
        font = lineup.font()
        font.setPixelSize(12)
        painter.setFont(font)
        painter.scale(scale, scale)
        for row in lineup.rows:
            box = QRectF(0, row.box.top(), width, row.box.height())
            drawing.draw_row(painter, replace(row, box=box), lineup.strand)
        for number, (card, placed) in enumerate(cards, 1):
            drawing.draw_card(painter, card, f"Cell {number}", placed, lineup.look, len(lineup.labels) > 1)
        drawing.draw_note(painter, QRectF(0, height, width, drawing.CAPTION), " · ".join(remarks))

    copy_figure(PRINTED_WIDTH, scale * (height + drawing.CAPTION), draw)


def _alterations(shown: Sequence[Figure], look: Bench) -> list[str]:
    own_tone = any(f.chromosome.pose.contrast or f.chromosome.pose.brightness for f in shown)
    said = {
        "Unreviewed proposals": any(not f.chromosome.reviewed for f in shown),
        "Straightened": look.straight,
        "Contrast adjusted": own_tone or look.contrast or look.brightness,
        "Hatched: hidden by a crossing": any(f.hidden for f in shown),
        "Simulated images": any(f.cell.simulated for f in shown),
    }
    said |= {words: True for f in shown for words in renderer.alterations(replace(f.cell, chromosomes=()))}
    return [words for words, applies in said.items() if applies]
