"""The cuts that the engine proposes in a cluster, and its other ways to take the cluster apart."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from karyodesk.analysis.separation import seams
from karyodesk.editor import proposals
from karyodesk.editor.scene import OutlineEdit, Scene
from karyodesk.model import edits
from karyodesk.model.case import Alternative, Cell, Chromosome
from karyodesk.model.edits import EditError
from karyodesk.model.outline import Point
from karyodesk.model.proposal import Proposal, Separation

MOST_WAYS = 3
MOST_CHOSEN = 6  # a larger selection is not about one cluster
UNLIKELY = 0.001  # of the engine's other ways under this, one in fifty is the better, on held-out train cells
ALIKE, ALIKE_IN_CLASS = 0.8, 0.6  # intersection over union, of any two and of two that look like one class


@dataclass(frozen=True)
class Cut:
    """The border of two touching chromosomes. It is a proposal until both outlines are decided."""

    between: tuple[int, int]
    path: tuple[Point, ...]


@dataclass(frozen=True)
class Way:
    alternative: Alternative | None  # None leaves the cluster as it is outlined
    chromosomes: tuple[Chromosome, ...]  # the cluster as it would be, with its classes
    contested: frozenset[int]  # those of them that other ways outline otherwise

    @property
    def in_question(self) -> tuple[Chromosome, ...]:
        return tuple(c for c in self.chromosomes if c.id in self.contested) or self.chromosomes


def proposed_cuts(cell: Cell, image: str) -> list[Cut]:
    present = cell.in_image(image)
    pairs = [(present[i], present[j]) for i, j in seams.touching([c.outline for c in present])]
    return [
        Cut((a.id, b.id), path)
        for a, b in pairs
        if "outline" not in a.decided & b.decided and (path := seams.seam(a.outline, b.outline, cell.width))
    ]


def move_cut(scene: Scene, cut: Cut, path: Sequence[Point]) -> OutlineEdit:
    """Parts the cut's two chromosomes along `path` instead. It would only snap back, and so does not snap."""
    a, b = (scene.cell.chromosome(i).outline for i in cut.between)
    if not (pieces := seams.moved(a, b, cut.path, path, scene.cell.width)):
        raise EditError("The cut no longer crosses the object, so it stays where it was.")
    return OutlineEdit("Move cut", scene.image, cut.between, pieces, path=tuple(path))


def around(cell: Cell, chosen: Collection[int]) -> tuple[Chromosome, ...]:
    """The chosen chromosomes, those that they touch, and those that the ways on offer would change."""
    near = _neighbours(cell, chosen)
    near |= {i for other in on_offer(cell, chosen) for i in other.replaces}
    return tuple(c for c in cell.chromosomes if c.id in near)


def ways(cell: Cell, chosen: Collection[int]) -> list[Way]:
    """The ways to take apart the cluster round the chosen chromosomes, the likeliest first."""
    members, offered = around(cell, chosen), on_offer(cell, chosen)
    if not members:
        return []
    found = [Way(None, members, frozenset(i for other in offered for i in other.replaces))]
    for other in offered:
        after = proposals.solve(_instead(cell, other))
        new = frozenset(range(cell.next_id, after.next_id))
        shown = new | {c.id for c in members}
        found.append(
            Way(other, tuple(c for c in after.chromosomes if c.id in shown), new | found[0].contested)
        )
    return found


def accept(cell: Cell, way: Way) -> Cell:
    """Decides the outlines that were in question. Their classes stay proposals."""
    if way.alternative:
        cell = _instead(cell, way.alternative)
    return edits.keep_outlines(cell, [c.id for c in way.in_question])


def take(cell: Cell, other: Alternative) -> Cell:
    """Outlines the cluster that way, by the reader's decision."""
    after = _instead(cell, other)
    return edits.keep_outlines(after, range(cell.next_id, after.next_id))


def unsettled(cell: Cell, chosen: Collection[int]) -> tuple[Chromosome, ...]:
    """The chosen chromosomes and those that they touch, as far as their outlines are still proposals."""
    near = _neighbours(cell, chosen)
    return tuple(c for c in cell.chromosomes if c.id in near and "outline" not in c.decided)


def offer(cell: Cell, image: str, opinions: Sequence[tuple[str, Separation]]) -> Cell:
    """With the classical separations' ways, each named, among the alternatives."""
    ids = {c.outline: c.id for c in cell.in_image(image) if "outline" not in c.decided}
    offered = tuple(
        Alternative(tuple(ids[outline] for outline in way.replaces), way.proposals, way.probability, source)
        for source, way in opinions
        if ids.keys() >= set(way.replaces)
    )
    if not offered:
        raise EditError("The classical separations find no other way to take this cluster apart.")
    changed = {i for other in offered for i in other.replaces}
    kept = tuple(a for a in cell.alternatives if not a.source or changed.isdisjoint(a.replaces))
    return replace(cell, alternatives=kept + offered)


def _neighbours(cell: Cell, chosen: Collection[int]) -> set[int]:
    centre = [c for c in cell.chromosomes if c.id in chosen]
    return {
        c.id
        for c in cell.chromosomes
        if any(c is o or (c.image == o.image and seams.touch(c.outline, o.outline)) for o in centre)
    }


def worth_offering(cell: Cell) -> list[Alternative]:
    """The likeliest first: those asked for, and the engine's that stand a chance and make a difference."""
    found: list[Alternative] = []
    for other in sorted(cell.alternatives, key=lambda other: -other.probability):
        if other.source:
            found.append(other)
        elif other.probability >= UNLIKELY:
            now = tuple(
                Proposal(c.outline, c.reading) for c in map(cell.chromosome, other.replaces) if c.reading
            )
            rivals = [now, *(each.proposals for each in found if each.replaces == other.replaces)]
            found += [other] * (not any(_are_alike(other.proposals, rival) for rival in rivals))
    return found


def on_offer(cell: Cell, chosen: Collection[int]) -> list[Alternative]:
    """The few that change a chosen chromosome. Those that were asked for may change neighbours instead."""
    near, found = _neighbours(cell, chosen), worth_offering(cell)
    asked = [other for other in found if other.source and near.intersection(other.replaces)]
    asked.sort(key=lambda other: set(chosen).isdisjoint(other.replaces))
    own = [other for other in found if not other.source and set(chosen).intersection(other.replaces)]
    return sorted((asked + own)[: MOST_WAYS - 1], key=lambda other: -other.probability)


def _are_alike(these: tuple[Proposal, ...], those: tuple[Proposal, ...]) -> bool:
    def same(a: Proposal, b: Proposal) -> bool:
        return a.outline.iou(b.outline) > (
            ALIKE_IN_CLASS if a.reading.likeliest == b.reading.likeliest else ALIKE
        )

    return len(these) == len(those) and all(any(same(a, b) for b in those) for a in these)


def _instead(cell: Cell, other: Alternative) -> Cell:
    first, image = cell.next_id, cell.chromosome(other.replaces[0]).image
    shapes = [(p.outline, p.reading.axis) for p in other.proposals]
    cell = edits.reshape(cell, image, other.replaces, shapes)
    readings = {i: p.reading for i, p in enumerate(other.proposals, first)}
    read = (proposals.with_reading(c, readings[c.id]) if c.id in readings else c for c in cell.chromosomes)
    return replace(cell, chromosomes=tuple(read))
