"""What a reader can do to a cell. Each edit returns a new cell and records what was decided."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np

from karyodesk.model import groups, sizes
from karyodesk.model.case import ASPECTS, LABELS, Aspect, Cell, Chromosome, Image, Method
from karyodesk.model.outline import Outline, Point
from karyodesk.model.proposal import CLASSES, MARKER, Axis, Stain
from karyodesk.model.worksheet import Count

Shape = tuple[Outline, Axis]

MUCH_THE_SAME = 0.75  # intersection over union


class EditError(Exception):
    """The gesture cannot apply; the message tells the reader why."""


def accept(cell: Cell, ids: Collection[int]) -> Cell:
    """Decides all that is shown. A new outline that has no class yet has nothing to accept."""
    return change_each(cell, ids, lambda c: replace(c, decided=ASPECTS) if c.has_class else c)


def classify(cell: Cell, ids: Collection[int], label: str) -> Cell:
    if cell.by_size:
        label = sizes.label(sizes.unused(cell)) if label == MARKER else sizes.SIGN + label.lstrip(sizes.SIGN)
        if not label[1:].isdecimal():
            raise EditError("This cell is ordered by size. Type a pair's number, or 0 to stand apart.")
    elif label not in LABELS and not (groups.is_unbanded(cell) and label in groups.GROUPS):
        raise EditError(f"There is no chromosome {label}.")
    if label in groups.GROUPS and any(c.abnormality for c in cell.chromosomes if c.id in ids):
        raise EditError("A recorded abnormality needs a class. Withdraw it first.")

    def move(c: Chromosome) -> Chromosome:
        if c.label != label:  # what was said of it in one class says nothing of another
            c = replace(c, dismissed=False, variant="")
            c = c if c.abnormality else replace(c, doubted=False, origin="")
        return _decide(groups.placed(c, label), "class")

    return change_each(cell, ids, move)


def swap(cell: Cell, first: int, second: int) -> Cell:
    """Each takes the other's class; two homologues change places within theirs."""
    a, b = cell.chromosome(first), cell.chromosome(second)
    other = {first: b, second: a}
    cell = replace(cell, chromosomes=tuple(other.get(c.id, c) for c in cell.chromosomes))
    return cell if a.label == b.label else classify(classify(cell, [first], b.label), [second], a.label)


def pair(cell: Cell, first: int, second: int) -> Cell:
    """Makes homologues of two, in the first one's class unless it has none."""
    left = cell.chromosome(first).label, cell.chromosome(second).label
    if cell.by_size:  # the partners that they leave are free to find others
        free = [c.id for c in cell.chromosomes if c.label in left and "class" not in c.decided]
        return classify(change_each(cell, free, lambda c: replace(c, label=MARKER)), [first, second], MARKER)
    if left == (MARKER, MARKER):
        raise EditError("Neither has a class. Give one a class, or choose Cell ▸ Order by Size.")
    return classify(cell, [first, second], left[left[0] == MARKER])


def turn(cell: Cell, ids: Collection[int]) -> Cell:
    """Half a turn: the other end becomes the p end, and so its bands have to be compared again."""
    cell = replace(cell, cleared=tuple(pair for pair in cell.cleared if set(ids).isdisjoint(pair.ids)))
    return change_each(cell, ids, lambda c: _decide(turned(c), "orientation"))


def place_centromere(cell: Cell, chromosome_id: int, point: Point) -> Cell:
    """Puts the centromere where the axis comes nearest to `point`."""
    return change_each(
        cell,
        [chromosome_id],
        lambda c: _decide(replace(c, centromere=fraction_along(c.axis, point)), "centromere"),
    )


def set_axis(cell: Cell, ids: Collection[int], axis: Axis | None) -> Cell:
    """The reader's own or, with None, the engine's again. The p end and the centromere stay."""

    def change(c: Chromosome) -> Chromosome:
        if axis and sum(map(c.outline.contains, axis)) < len(axis) / 2:
            raise EditError("The axis must run along the chromosome, so it stays where it was.")
        new = axis or (c.reading.axis if c.reading else c.axis)
        new = new[::-1] if not axis and are_opposed(new, c.axis) else new
        pose = replace(c.pose, own_axis=bool(axis))
        return replace(c, axis=new, centromere=fraction_along(new, c.centromere_point), pose=pose)

    return change_each(cell, ids, change)


def reshape(
    cell: Cell, image: str, parents: Collection[int], shapes: Sequence[Shape], leftovers: Sequence[Shape] = ()
) -> Cell:
    """Replaces `parents` with new chromosomes: a split, a merge or, with no parent, one that was missed.

    The outlines of `leftovers` stay proposals. One that is much the same as a parent keeps the reader's work.
    A parent's place in the order goes to its largest part, so that homologues do not change sides.
    """
    old = [c for c in cell.chromosomes if c.id in parents]
    children = [
        Chromosome(i, image, *shape, 0.5) for i, shape in enumerate([*shapes, *leftovers], cell.next_id)
    ]
    for index, child in enumerate(children):
        named = tuple(sorted(p.id for p in old if p.outline.shared(child.outline)))
        child = replace(child, parents=named, decided=frozenset({"outline"} if index < len(shapes) else ()))
        same = next((p for p in old if p.outline.iou(child.outline) > MUCH_THE_SAME), None)
        children[index] = _inherit(child, same) if same else child
    for note in (note for parent in old for note in parent.pose.notes):
        nearest = int(np.argmin([np.hypot(*np.subtract(c.axis, note.at).T).min() for c in children]))
        pose = children[nearest].pose
        children[nearest] = replace(children[nearest], pose=replace(pose, notes=(*pose.notes, note)))
    next_id, ordered = cell.next_id + len(children), []
    for c in cell.chromosomes:
        if c.id not in parents:
            ordered.append(c)
        elif parts := [child for child in children if c.id in child.parents]:
            ordered.append(heir := max(parts, key=lambda part: c.outline.shared(part.outline)))
            children.remove(heir)
    return replace(cell, chromosomes=(*ordered, *children), next_id=next_id)


def keep_outlines(cell: Cell, ids: Collection[int]) -> Cell:
    return change_each(cell, ids, lambda c: _decide(c, "outline"))


def without_outdated(cell: Cell) -> Cell:
    """An alternative lapses once an outline that it would replace is gone or decided."""
    undecided = {c.id for c in cell.chromosomes if "outline" not in c.decided}
    return replace(cell, alternatives=tuple(a for a in cell.alternatives if undecided.issuperset(a.replaces)))


def add_image(cell: Cell, image: Image) -> Cell:
    """A further field, for chromosomes that lay outside the first."""
    count = cell.count and Count(cell.count.dots)  # it was confirmed without them
    return replace(cell, images=(*cell.images, image), awaited=(*cell.awaited, image.digest), count=count)


def remove_image(cell: Cell, digest: str) -> Cell:
    if digest == cell.images[0].digest:
        raise EditError("The first image is the cell itself. Cell ▸ Remove Cell takes it out of the case.")
    count = cell.count
    if count and (kept := tuple(dot for dot in count.dots if dot.image != digest)) != count.dots:
        count = Count(kept)
    return replace(
        cell,
        count=count,
        images=tuple(image for image in cell.images if image.digest != digest),
        awaited=tuple(each for each in cell.awaited if each != digest),
        chromosomes=tuple(c for c in cell.chromosomes if c.image != digest),
        set_aside=tuple(c for c in cell.set_aside if c.image != digest),
    )


def remove(cell: Cell, ids: Collection[int]) -> Cell:
    """Sets debris aside. That is a decision, so no later proposal brings it back."""
    gone = tuple(_decide(c, "outline") for c in cell.chromosomes if c.id in ids)
    kept = tuple(c for c in cell.chromosomes if c.id not in ids)
    return replace(cell, chromosomes=kept, set_aside=cell.set_aside + gone)


def bring_back(cell: Cell, ids: Collection[int]) -> Cell:
    back = tuple(_decide(c, "outline") for c in cell.set_aside if c.id in ids)
    if cell.by_size:  # the numbers have moved on meanwhile
        back = tuple(replace(c, label=MARKER, decided=c.decided - {"class"}) for c in back)
    aside = tuple(c for c in cell.set_aside if c.id not in ids)
    return replace(cell, chromosomes=cell.chromosomes + back, set_aside=aside)


def count_apart(cell: Cell) -> Cell:
    """It was taken for a further image of another cell, and is none."""
    return replace(cell, spread=cell.spread and replace(cell.spread, apart=bool(cell.spread.same_as)))


def analyse_again(cell: Cell, stain: Stain | None) -> Cell:
    """Asks for fresh proposals. Decisions stay."""
    further = tuple(image.digest for image in cell.images[1:])
    return replace(cell, analysed=False, awaited=further, notice=None, stain=stain)


def order_by_size(cell: Cell, by_size: bool) -> Cell:
    """Classes that the reader gave keep their chromosomes together, but a number by size is no class."""
    if by_size == cell.by_size:
        return cell
    if any(c.abnormality for c in cell.chromosomes):
        raise EditError(f"{cell.name} has an abnormality recorded in ISCN. Withdraw that first.")

    def unread(c: Chromosome, counted: bool) -> Chromosome:
        c = replace(c, reading=None, confidence=0.0, anomaly=0.0, flagged=False, dismissed=False)
        c = replace(c, doubted=False, origin="", variant="", exchanged=False)
        if by_size and counted and "class" in c.decided and c.label in CLASSES:
            return replace(c, label=sizes.label(sizes.rank(c.label) + 1))
        return replace(c, label=MARKER, guess="", decided=c.decided - {"class"})

    return replace(
        cell,
        method=replace(cell.method, by_size=by_size),
        chromosomes=tuple(unread(c, True) for c in cell.chromosomes),
        set_aside=tuple(unread(c, False) for c in cell.set_aside),
        alternatives=(),
        view=replace(cell.view, ideograms=False),
        cleared=(),
        noted=(),
    )


def use_method(cell: Cell, method: Method) -> Cell:
    """Asks for fresh proposals by that method. Decisions stay."""
    return analyse_again(replace(order_by_size(cell, method.by_size), method=method), cell.stain)


def turned(chromosome: Chromosome) -> Chromosome:
    return replace(chromosome, axis=chromosome.axis[::-1], centromere=1 - chromosome.centromere)


def are_opposed(one: Axis, other: Axis) -> bool:
    return bool(np.subtract(one[-1], one[0]) @ np.subtract(other[-1], other[0]) < 0)


def fraction_along(axis: Axis, point: Point) -> float:
    """Where the axis comes nearest to `point`, as a fraction of its length."""
    starts, steps = np.array(axis[:-1]), np.diff(np.array(axis), axis=0)
    lengths = np.hypot(*steps.T) + 1e-9
    along = np.clip(((point - starts) * steps).sum(axis=1) / lengths**2, 0, 1)
    nearest = np.hypot(*(starts + along[:, None] * steps - point).T).argmin()
    return float((lengths[:nearest].sum() + along[nearest] * lengths[nearest]) / lengths.sum())


def _inherit(child: Chromosome, parent: Chromosome) -> Chromosome:
    """The parent's class, p end, centromere, pose and abnormality, on the child's own axis.

    An axis that the reader has dragged stays too.
    """
    if parent.pose.own_axis:
        child = replace(child, axis=parent.axis)
    elif are_opposed(child.axis, parent.axis):
        child = turned(child)
    return replace(
        child,
        label=parent.label,
        guess=parent.guess,
        centromere=fraction_along(child.axis, parent.centromere_point),
        decided=child.decided | (parent.decided - {"outline"}),
        pose=replace(parent.pose, notes=()),
        dismissed=parent.dismissed,
        abnormality=parent.abnormality,
        doubted=parent.doubted,
        origin=parent.origin,
        variant=parent.variant,
    )


def _decide(chromosome: Chromosome, aspect: Aspect) -> Chromosome:
    return replace(chromosome, decided=chromosome.decided | {aspect})


def change_each(cell: Cell, ids: Collection[int], change: Callable[[Chromosome], Chromosome]) -> Cell:
    return replace(cell, chromosomes=tuple(change(c) if c.id in ids else c for c in cell.chromosomes))
