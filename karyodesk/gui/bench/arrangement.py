"""Where each cell's copies stand on the bench: in rows, at the ideogram's scale, on level centromeres.

It reads axes and no pixels, and only of the cells that fit, so it takes no longer in a large case.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, tee

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from karyodesk.gui.widgets.figures import axis_length, ideogram_units
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.proposal import Axis
from karyodesk.page.layout import typical_width

# In screen pixels.
HEAD, FOOT, GAP = 44, 40, 8  # above and below a row's chromosomes, and between rows
LEGEND, NARROWEST = 104, 112  # the widths of the ideogram's column, and of a card
PADDING, BETWEEN = 16, 16  # beside a card's chromosomes, and between two
SPARE = 60  # the most that a card grows into empty room, since what is compared must stand close
SLIM, BROAD = 40, 64  # the first cell's chromosomes are this wide, unless the room or the zoom forbids
MOST = 20  # cells on show at once; nobody compares more at a look


@dataclass(frozen=True, eq=False)
class Group:
    """A cell's copies, and the room that they take in the band table's units."""

    cell: Cell
    copies: tuple[Chromosome, ...]
    units: float  # for a source pixel
    breadths: tuple[float, ...]
    above: float  # the centromeres
    below: float

    def width(self, scale: float) -> float:
        return max(scale * sum(self.breadths) + 2 * PADDING + BETWEEN * (len(self.copies) - 1), NARROWEST)


@dataclass(frozen=True, eq=False)
class Card:
    group: Group
    box: QRectF
    waists: tuple[QPointF, ...]  # the middle of each copy, level with its centromere
    scale: float  # screen pixels a source pixel

    @property
    def cell(self) -> Cell:
        return self.group.cell


@dataclass(frozen=True)
class Row:
    box: QRectF
    waist: float
    ideogram: QRectF | None
    cards: tuple[Card, ...]


def group(cell: Cell, shown: Sequence[Chromosome], label: str, straight: bool) -> Group:
    """At its own scale, since cells differ in how far they have condensed."""
    typical, units = typical_width(cell), ideogram_units(cell, label)
    breadths, above, below = [], 0.0, 0.0
    for c in shown:
        up, down, bend = _reach(c.axis, c.centromere, straight)
        width = 1.15 * max(typical, c.outline.area / axis_length(c.axis))
        breadths.append(units * (bend + width))
        above, below = max(above, up + 0.15 * width), max(below, down + 0.15 * width)
    return Group(cell, tuple(shown), units, tuple(breadths), units * above, units * below)


def arrange(
    groups: Iterable[Group], arms: tuple[float, float] | None, room: QSizeF, zoom: float, slim: float
) -> list[Row]:
    """As many whole cards as fit `room`, and at least one. `arms` are the ideogram's, if there is one.

    Only a single row can be higher than the room, and only a single card wider.
    """
    (trial, groups), shelf = tee(islice(groups, MOST)), _Shelf(arms, room, slim)
    taken, scale = shelf.fill(trial)
    if zoom != 1:
        taken, scale = shelf.fill(groups, scale * zoom)
    return list(shelf.rows(taken, scale)) if taken else []


class _Shelf:
    def __init__(self, arms: tuple[float, float] | None, room: QSizeF, slim: float) -> None:
        self._arms, self._room, self._slim = arms, room, slim
        self._left = LEGEND if arms else 0

    def fill(self, groups: Iterable[Group], scale: float | None = None) -> tuple[list[Group], float]:
        """Takes one more for as long as all fit: at `scale`, or else at the largest that fills the rows."""
        taken, found = list[Group](), 1.0
        for each in groups:
            more = [*taken, each]
            scales = [scale] if scale else self._scales(more)
            fitting = next((s for s in scales if len(self._lines(more, s)) <= self._most_rows(more, s)), None)
            if not fitting:
                break
            taken, found = more, fitting
        return taken, found

    def rows(self, groups: list[Group], scale: float) -> Iterator[Row]:
        (above, below), lines = self._reach(groups), self._lines(groups, scale)
        needed = HEAD + scale * (above + below) + FOOT
        height = needed + min(max((self._room.height() + GAP) / len(lines) - GAP - needed, 0), SPARE)
        for number, line in enumerate(lines):
            top, left, cards = number * (height + GAP), float(self._left), []
            waist = top + HEAD + scale * above + (height - needed) / 2
            spare = min(
                max(self._room.width() - left - sum(g.width(scale) for g in line), 0) / len(line), SPARE
            )
            for each in line:
                box = QRectF(left, top, each.width(scale) + spare, height)
                cards.append(Card(each, box, _waists(each, box, waist, scale), scale * each.units))
                left = box.right()
            ideogram = None
            if self._arms:
                ideogram = QRectF(LEGEND - 44, waist - scale * self._arms[0], 26, scale * sum(self._arms))
            yield Row(QRectF(0, top, max(self._room.width(), left), height), waist, ideogram, tuple(cards))

    def _scales(self, groups: list[Group]) -> Iterator[float]:
        """Those that fill one row, two rows and so on, while the chromosomes stay large."""
        length, width = sum(self._reach(groups)), typical_width(groups[0].cell) * groups[0].units
        for rows in range(1, 5):
            scale = max((self._room.height() + GAP) / rows - GAP - HEAD - FOOT - 1, 1) / length
            if rows == 1 or scale * width >= self._slim:
                yield min(scale, BROAD / width)

    def _most_rows(self, groups: list[Group], scale: float) -> int:
        return max(
            int((self._room.height() + GAP) / (HEAD + scale * sum(self._reach(groups)) + FOOT + GAP)), 1
        )

    def _reach(self, groups: list[Group]) -> tuple[float, float]:
        reaches = [(each.above, each.below) for each in groups] + [self._arms or (1, 1)]
        return max(above for above, _ in reaches), max(below for _, below in reaches)

    def _lines(self, groups: list[Group], scale: float) -> list[list[Group]]:
        lines, right = list[list[Group]](), math.inf
        for each in groups:
            if (right := right + each.width(scale)) > self._room.width():
                lines.append([])
                right = self._left + each.width(scale)
            lines[-1].append(each)
        return lines


def _waists(each: Group, box: QRectF, y: float, scale: float) -> tuple[QPointF, ...]:
    widths = np.array([scale * breadth + BETWEEN for breadth in each.breadths])
    middles = box.center().x() - widths.sum() / 2 + widths.cumsum() - widths / 2
    return tuple(QPointF(x, y) for x in middles.tolist())


@lru_cache(maxsize=1024)
def _reach(axis: Axis, centromere: float, straight: bool) -> tuple[float, float, float]:
    """Of the upright axis: how far it goes above and below the centromere, and from side to side."""
    if straight:
        return centromere * axis_length(axis), (1 - centromere) * axis_length(axis), 0
    nodes = np.array(axis) @ (1, 1j)
    nodes = nodes * np.exp(-1j * np.angle(nodes[-1] - nodes[0]))
    travelled = np.concatenate([[0], abs(np.diff(nodes)).cumsum()])
    waist = np.interp(centromere * travelled[-1], travelled, nodes.real)
    return float(waist - nodes.real.min()), float(nodes.real.max() - waist), float(np.ptp(nodes.imag))
