"""Where everything stands on the karyogram. Places are (x, y) in millimetres from the sheet's top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean, median

from karyodesk.analysis.shape.band_profile import Fit
from karyodesk.iscn import bands
from karyodesk.iscn.segments import Strand, whole
from karyodesk.model import arrows, sizes
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.groups import GROUPS
from karyodesk.model.outline import Point
from karyodesk.model.presentation import Note
from karyodesk.model.proposal import CLASSES, MARKER
from karyodesk.page.geometry import Box, UprightTransform, upright_transform
from karyodesk.page.ideogram import EVEN

SHEET = Box(0, 0, 240, 196)  # fits a landscape A4 or Letter page at full size
HEADER = Box(3, 1.5, 234, 9)
FIELD = Box(3, 11, 234, 179.5)
FOOTER = Box(3, 190.7, 234, 4.3)

# Each row is a run of groups, A to G and then the sex chromosomes.
ROWS = (
    (("1", "2", "3"), ("4", "5")),
    (("6", "7", "8", "9", "10", "11", "12"),),
    (("13", "14", "15"), ("16", "17", "18")),
    (("19", "20"), ("21", "22"), ("X", "Y")),
)
GROUP_ROWS = ("AB", "C", "DE", "FG")  # where there are no bands to read
MARKERS_IN_LAST_ROW = 4  # more than this get rows of their own
MARKERS_A_ROW = 24
MARKER_ROWS = 3
PAIRS_A_ROW = 7  # at the least, in a cell that is ordered by size
MOST_AT_FULL_SIZE = 8  # of those, across the sheet
CROWD = 15  # chromosomes in one slot

MARGIN = 1.0  # inside the field
LABEL_HEIGHT = 5.4  # below a baseline
LIFT = 0.8  # of the q ends above the baseline
ROW_GAP = 1.2
SLOT_GAP = 3.0
GROUP_GAP = 9.0
COPY_GAP = 1.2
IDEOGRAM_WIDTH = 2.8
IDEOGRAM_GAP = 2.4
ORIGIN_WIDTH = 4.4  # beside a derived ideogram, for the number of a piece from elsewhere
NOTE_SIZE = 3.6  # of a note's text
NOTES_A_ROW = 70.0  # the most that a row yields to arrows and text
NARROWEST_SLOT = 11.0
LOWEST_ROW = 10.0
WIDEST_CHROMOSOME = 12.0  # so that a handful of chromosomes is not blown up to fill the sheet
SCALE_STEP = 1.02  # the scale moves in steps, so that most edits leave it alone
TALLEST_PARTIAL = 56.0
MOST_FIXED = 0.85  # of a row's width, for its gaps, arrows and ideograms


@dataclass(frozen=True)
class Placement:
    chromosome: Chromosome
    transform: UprightTransform
    box: Box
    scale: float  # millimetres a source pixel
    notes: tuple[Note, ...]  # the reader's, and the arrows at its breakpoints

    def to_page(self, point: Point) -> tuple[float, float]:
        """Where a source (row, column) is drawn."""
        x, y = self.transform.place(point)
        return self.box.left + x * self.scale, self.box.top + y * self.scale

    def to_source(self, x: float, y: float) -> Point:
        return self.transform.source((x - self.box.left) / self.scale, (y - self.box.top) / self.scale)


@dataclass(frozen=True)
class Ideogram:
    box: Box
    strand: Strand
    fit: Fit = EVEN


@dataclass(frozen=True)
class Slot:
    label: str
    box: Box  # the row's full height, the label included
    baseline: float
    placements: tuple[Placement, ...]
    ideograms: tuple[Ideogram, ...] = ()  # the normal one, and then one after each derivative


@dataclass(frozen=True)
class Layout:
    scale: float  # millimetres a source pixel, the same for every chromosome
    slots: tuple[Slot, ...]  # an empty one for markers is there to drop on, and is not printed
    field: Box = FIELD

    @property
    def placements(self) -> tuple[Placement, ...]:
        """In reading order."""
        return tuple(placement for slot in self.slots for placement in slot.placements)

    def placement(self, chromosome_id: int) -> Placement | None:
        return next((p for p in self.placements if p.chromosome.id == chromosome_id), None)

    def placement_at(self, x: float, y: float) -> Placement | None:
        nearest = min(self.placements, key=lambda p: p.box.distance(x, y), default=None)
        return nearest if nearest and nearest.box.distance(x, y) <= COPY_GAP / 2 else None

    def slot_at(self, x: float, y: float) -> Slot | None:
        nearest = min(self.slots, key=lambda slot: slot.box.distance(x, y))
        return nearest if nearest.box.distance(x, y) <= GROUP_GAP / 2 else None


@dataclass(frozen=True)
class _Reach:
    """How far something stands above and below the line on which its row is aligned, in source pixels."""

    above: float
    below: float


@dataclass(frozen=True)
class _Member:
    chromosome: Chromosome
    transform: UprightTransform
    reach: _Reach
    notes: tuple[Note, ...]
    derived: Strand  # for an ideogram of its own

    def note_room(self, side: int) -> float:
        """On the left (-1) or the right (1). Text is taken at a generous average width."""
        notes = [note for note in self.notes if math.copysign(1, note.reach[0]) == side]
        return max((abs(n.reach[0]) + 0.56 * NOTE_SIZE * len(n.text) for n in notes), default=0)


@dataclass(frozen=True)
class _Pile:
    """A slot's chromosomes before they have a place."""

    label: str
    members: tuple[_Member, ...]
    opens_group: bool
    ideogram: tuple[Strand, _Reach] | None = None
    granted: float = 1.0  # the share that notes get of the room that they ask for

    @cached_property
    def notes(self) -> float:
        return self.granted * sum(m.note_room(-1) + m.note_room(1) for m in self.members if m.notes)

    @property
    def gap(self) -> float:
        """Narrower in a crowd, where the gaps alone would overflow the row."""
        return COPY_GAP * min(CROWD / max(len(self.members), 1), 1)

    @cached_property
    def _breadths(self) -> tuple[float, float]:
        """Of the chromosomes in source pixels, and of all else in millimetres."""
        derived = sum(IDEOGRAM_WIDTH + IDEOGRAM_GAP + ORIGIN_WIDTH for m in self.members if m.derived)
        ideograms = derived + (IDEOGRAM_WIDTH + IDEOGRAM_GAP if self.ideogram else 0)
        gaps = self.gap * (len(self.members) - 1)
        return sum(m.transform.extent.width for m in self.members), gaps + self.notes + ideograms

    def width(self, scale: float) -> float:
        return self._breadths[0] * scale + self._breadths[1]


def lay_out(cell: Cell) -> Layout:
    """The standard four rows, p arms up and markers last, or else pairs by size; as large as fits."""
    rows = _rows_by_size(cell) if cell.by_size else _rows(cell)
    shares = [NOTES_A_ROW / max(sum(pile.notes for pile in row), NOTES_A_ROW) for row in rows]
    rows = [[replace(pile, granted=share) for pile in row] for row, share in zip(rows, shares, strict=True)]
    # Very many pairs or ideograms are laid out in a larger field, which is then shrunk with all in it.
    fixed = max(_row_width(row, 0) for row in rows) / (MOST_FIXED * FIELD.width)
    larger = max(len(rows[0]) / MOST_AT_FULL_SIZE, fixed, 1)
    field = Box(*(larger * side for side in FIELD))
    tallest = [reach.above + reach.below for reach in map(_row_reach, rows)]
    scale = _scale(rows, tallest, WIDEST_CHROMOSOME / typical_width(cell), field)
    heights = _row_heights(tallest, scale)
    spare = (field.height - 2 * MARGIN - sum(heights)) / len(rows)
    slots: list[Slot] = []
    top = field.top + MARGIN
    for row, height in zip(rows, heights, strict=True):
        slots += _place_row(row, top, height + spare, scale, field)
        top += height + spare
    if not (cell.by_size or cell.in_class(MARKER)):
        slots.append(_vacancy(slots[-len(rows[-1]) :], rows[-1]))
    return Layout(scale / larger, tuple(_shrunk(slot, larger) for slot in slots))


def lay_out_partial(cell: Cell, labels: Sequence[str]) -> Layout:
    """Those classes in one row, in a field that begins at 0 and just holds them."""
    row = [_pile(cell, label, False) for label in labels]
    reach = _row_reach(row)
    tallest = max(reach.above + reach.below, 1)
    scale = min(WIDEST_CHROMOSOME / typical_width(cell), TALLEST_PARTIAL / tallest)
    [height] = _row_heights([tallest], scale)
    field = Box(0, 0, _row_width(row, scale), height + 2 * MARGIN)
    return Layout(scale, tuple(_place_row(row, MARGIN, height, scale, field)), field)


def _vacancy(slots: Sequence[Slot], row: Sequence[_Pile]) -> Slot:
    """For markers, in the gap before the row's last group."""
    last = max(place for place, pile in enumerate(row) if pile.opens_group)
    left, right = slots[last - 1].box.right + COPY_GAP, slots[last].box.left - COPY_GAP
    return Slot(MARKER, slots[last].box._replace(left=left, width=right - left), slots[last].baseline, ())


def _shrunk(slot: Slot, factor: float) -> Slot:
    def shrink(box: Box) -> Box:
        return Box(*(side / factor for side in box))

    if factor == 1:
        return slot
    placements = tuple(replace(p, box=shrink(p.box), scale=p.scale / factor) for p in slot.placements)
    ideograms = tuple(replace(each, box=shrink(each.box)) for each in slot.ideograms)
    return Slot(slot.label, shrink(slot.box), slot.baseline / factor, placements, ideograms)


def typical_width(cell: Cell) -> float:
    """Of a chromosome, in source pixels; from the outlines where the engine has not measured it."""
    widths = (c.outline.area / upright_transform(c.outline, c.axis).extent.height for c in cell.chromosomes)
    return cell.width or (median(widths) if cell.chromosomes else 1.0)


def posed(cell: Cell, c: Chromosome) -> UprightTransform:
    """As the karyogram shows it."""
    return upright_transform(c.outline, c.axis, c.pose.tilt, cell.view.straightens(c.pose))


def _member(cell: Cell, c: Chromosome) -> _Member:
    view, transform = cell.view, posed(cell, c)
    above = height = transform.extent.height
    if view.alignment == "centromeres":
        above = min(max(transform.place(c.centromere_point)[1], 0), height)
    drawn = view.ideograms and view.marks and c.label in CLASSES
    derived = arrows.derivative(c.abnormality, c.label, view.bands) if drawn else ()
    return _Member(c, transform, _Reach(above, height - above), arrows.notes_of(view, c), derived)


def _pile(cell: Cell, label: str, opens_group: bool) -> _Pile:
    view = cell.view
    held = sorted(
        cell.in_class(label),
        key=lambda c: (sizes.rank(c.guess or c.label), view.marks and bool(c.abnormality)),
    )
    members = tuple(_member(cell, c) for c in held)
    if not (view.ideograms and members) or label not in CLASSES:
        return _Pile(label, members, opens_group)
    normal = [m for m in members if not m.derived] or members
    above = height = fmean(m.transform.extent.height for m in normal)
    if view.alignment == "centromeres":
        above *= bands.centromere(label, view.bands) / bands.length(label, view.bands)
    return _Pile(label, members, opens_group, ((whole(label, view.bands),), _Reach(above, height - above)))


def _row_reach(row: list[_Pile]) -> _Reach:
    reaches = [member.reach for pile in row for member in pile.members]
    reaches += [_Reach(0, 0), *(pile.ideogram[1] for pile in row if pile.ideogram)]
    return _Reach(max(r.above for r in reaches), max(r.below for r in reaches))


def _rows(cell: Cell) -> list[list[_Pile]]:
    plan = _by_group(cell) if cell.grouped else ROWS
    rows = [[_pile(cell, label, label == group[0]) for group in groups for label in group] for groups in plan]
    if len(markers := _pile(cell, MARKER, True).members) > MARKERS_IN_LAST_ROW:
        each = math.ceil(len(markers) / min(math.ceil(len(markers) / MARKERS_A_ROW), MARKER_ROWS))
        rows += [[_Pile(MARKER, markers[i : i + each], True)] for i in range(0, len(markers), each)]
    elif markers:
        rows[-1].append(_Pile(MARKER, markers, True))
    return rows


def _by_group(cell: Cell) -> Sequence[Sequence[Sequence[str]]]:
    """Beside each group stand those of its classes that the reader has given."""
    return [[[group, *filter(cell.in_class, GROUPS[group])] for group in row] for row in GROUP_ROWS]


def _rows_by_size(cell: Cell) -> list[list[_Pile]]:
    piles = [_pile(cell, label, False) for label in sizes.labels(cell) or [sizes.label(1)]]
    each = max(PAIRS_A_ROW, math.ceil(math.sqrt(2 * len(piles))))
    return [piles[start : start + each] for start in range(0, len(piles), each)]


def _scale(rows: list[list[_Pile]], tallest: list[float], limit: float, field: Box) -> float:
    scale = SCALE_STEP ** math.floor(math.log(limit, SCALE_STEP))
    while sum(_row_heights(tallest, scale)) > field.height - 2 * MARGIN or any(
        _row_width(row, scale) > field.width for row in rows
    ):
        scale /= SCALE_STEP
    return scale


def _row_heights(tallest: list[float], scale: float) -> list[float]:
    return [ROW_GAP + max(height * scale, LOWEST_ROW) + LIFT + LABEL_HEIGHT for height in tallest]


def _slot_widths(row: list[_Pile], scale: float) -> list[float]:
    return [max(pile.width(scale) + COPY_GAP, NARROWEST_SLOT) for pile in row]


def _row_gaps(row: list[_Pile]) -> float:
    return 2 * MARGIN + sum(GROUP_GAP if pile.opens_group else SLOT_GAP for pile in row[1:])


def _row_width(row: list[_Pile], scale: float) -> float:
    return _row_gaps(row) + sum(_slot_widths(row, scale))


def _place_row(row: list[_Pile], top: float, height: float, scale: float, field: Box) -> list[Slot]:
    # Slots grow towards one seven-column grid, so that they line up from row to row.
    room, column = field.width - _row_gaps(row), (field.width - 2 * MARGIN - 6 * SLOT_GAP) / 7
    needed = sorted(_slot_widths(row, scale))
    # Where the row is too full for that, the narrowest slots share what is left.
    level = min(column, *((room - sum(needed[n:])) / n for n in range(1, len(row) + 1)))
    widths = [max(width, level) for width in _slot_widths(row, scale)]
    spare = (room - sum(widths)) / max(sum(pile.opens_group for pile in row[1:]), 1)
    baseline = top + height - LABEL_HEIGHT
    line = baseline - LIFT - _row_reach(row).below * scale
    slots: list[Slot] = []
    for pile, width in zip(row, widths, strict=True):
        gap = GROUP_GAP + spare if pile.opens_group else SLOT_GAP
        box = Box(slots[-1].box.right + gap if slots else field.left + MARGIN, top, width, height)
        slots.append(Slot(pile.label, box, baseline, *_place_pile(pile, box, line, scale)))
    return slots


def _place_pile(
    pile: _Pile, slot: Box, line: float, scale: float
) -> tuple[tuple[Placement, ...], tuple[Ideogram, ...]]:
    def standing(left: float, width: float, reach: _Reach) -> Box:
        return Box(left, line - reach.above * scale, width, (reach.above + reach.below) * scale)

    x, placements, ideograms = slot.left + (slot.width - pile.width(scale)) / 2, [], []
    if pile.ideogram:
        ideograms.append(Ideogram(standing(x, IDEOGRAM_WIDTH, pile.ideogram[1]), pile.ideogram[0]))
        x += IDEOGRAM_WIDTH + IDEOGRAM_GAP
    for m in pile.members:
        box = standing(x + pile.granted * m.note_room(-1), m.transform.extent.width * scale, m.reach)
        placements.append(Placement(m.chromosome, m.transform, box, scale, m.notes))
        x = box.right + pile.granted * m.note_room(1)
        if m.derived:
            box = standing(x + IDEOGRAM_GAP, IDEOGRAM_WIDTH, m.reach)
            ideograms.append(Ideogram(box, m.derived, arrows.pins(m.derived, m.chromosome)))
            x = box.right + ORIGIN_WIDTH
        x += pile.gap
    return tuple(placements), tuple(ideograms)
