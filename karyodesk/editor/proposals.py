"""Takes the engine's proposals into a cell. Nothing here changes a decision."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from karyodesk.analysis import recognition
from karyodesk.analysis.pairing.anomaly import FLAGGED, anomalies
from karyodesk.analysis.pairing.assign import assign
from karyodesk.analysis.pairing.confidence import confidences
from karyodesk.analysis.pairing.exchanges import exchanges
from karyodesk.analysis.quality import quality
from karyodesk.model import double_minutes, groups
from karyodesk.model.case import Alternative, Cell, Chromosome, Image, digest_of
from karyodesk.model.edits import are_opposed, fraction_along, turned, without_outdated
from karyodesk.model.outline import Outline
from karyodesk.model.presentation import Pose
from karyodesk.model.proposal import CLASSES, CellProposal, Proposal, Reading, point_along
from karyodesk.model.worksheet import Spread

# A proposal with more of its pixels than this under the reader's own work is that same object.
SAME_OBJECT = 0.5
MOST_COMPARED = 2000  # of a case's cells, the latest, with a new one
# Lets a chromosome that the reader classed before the engine read it take up its place in that class.
_UNREAD = Reading((), (), (1 / len(CLASSES),) * len(CLASSES), 0.5, 1.0, 0.0, 0.0, 0.0)


def proposed_cell(name: str, data: bytes, proposal: CellProposal) -> Cell:
    """The cell that the image file `data` gives, outside any case."""
    return take_proposal(Cell(1, name, (Image(digest_of(data), name),)), proposal)


def take_proposal(
    cell: Cell, proposal: CellProposal, image: str = "", repeats: Collection[Outline] = (), model: str = ""
) -> Cell:
    """The cell with the proposal for `image`, by default its first, around whatever the reader has done.

    `repeats` are counted in another of its images already, and so are set aside.
    """
    image = image or cell.images[0].digest
    kept, removed = (
        tuple(c for c in group if c.image != image or c.decided or c.pose != Pose())
        for group in (cell.chromosomes, cell.set_aside)
    )
    theirs = [c.outline for c in kept + removed if c.image == image]

    def fresh(proposals: Iterable[Proposal], first_id: int) -> tuple[Chromosome, ...]:
        free = [p for p in proposals if sum(map(p.outline.shared, theirs)) <= SAME_OBJECT * p.outline.area]
        return tuple(
            Chromosome(i, image, p.outline, p.reading.axis, _centromere(p.reading), reading=p.reading)
            for i, p in enumerate(free, first_id)
        )

    found = fresh((p for p in proposal.chromosomes if p.outline not in repeats), cell.next_id)
    seen_before = (p for p in proposal.chromosomes if p.outline in repeats)
    aside = fresh((*proposal.set_aside, *seen_before), cell.next_id + len(found))
    ids = {c.outline: c.id for c in found}
    alternatives = tuple(
        Alternative(tuple(ids[outline] for outline in other.replaces), other.proposals, other.probability)
        for other in proposal.alternatives
        if ids.keys() >= set(other.replaces)
    )
    if image == cell.images[0].digest:
        stain = cell.stain if cell.method.foreground else proposal.stain  # the classical methods cannot tell
        cell = replace(
            cell, analysed=True, notice=proposal.notice, stain=stain, quality=quality(proposal), model=model
        )
        cell = replace(cell, spread=recognition.spread_of([p.outline for p in proposal.chromosomes]))
        cell = double_minutes.take(cell, proposal.double_minutes)
    else:  # these were read with no regard to the sizes in the rest of the cell, and so are read again
        found, aside = (tuple(replace(c, reading=None) for c in group) for group in (found, aside))
        alternatives = ()
    if image == cell.images[0].digest or not cell.width:
        cell = replace(cell, dark_field=proposal.dark_field, width=proposal.width)
    cell = replace(
        without_awaited(cell, image),
        chromosomes=kept + found,
        set_aside=removed + aside,
        alternatives=cell.alternatives + alternatives,
        next_id=cell.next_id + len(found) + len(aside),
    )
    return solve(without_outdated(cell))


def recognised(cell: Cell, others: Iterable[Spread | None]) -> Cell:
    """The cell, knowing which of the `others` in its case it is a further image of."""
    spreads = [spread for spread in others if spread][-MOST_COMPARED:]
    if not cell.spread or (place := recognition.find(cell.spread, spreads)) is None:
        return cell
    return replace(cell, spread=replace(cell.spread, same_as=spreads[place].identity))


def newly_recognised(cells: Sequence[Cell]) -> dict[int, Cell]:
    """By id, those with outlines and no spread, as an earlier release left them."""
    spreads, found = [cell.spread for cell in cells if cell.spread], {}
    for cell in (cell for cell in cells if cell.analysed and not cell.spread):
        uncut = [c.outline for c in cell.in_image(cell.images[0].digest) if not c.parents]
        if spread := recognition.spread_of(uncut):
            found[cell.id] = recognised(replace(cell, spread=spread), spreads)
            spreads.append(found[cell.id].spread or spread)
    return found


def without_awaited(cell: Cell, image: str) -> Cell:
    """The cell once the engine has answered for its further `image`."""
    return replace(cell, awaited=tuple(each for each in cell.awaited if each != image))


def take_readings(cell: Cell, readings: Mapping[int, Reading]) -> Cell:
    """The cell with the readings, by chromosome id, of outlines that were waiting for one."""
    chromosomes = tuple(
        with_reading(c, readings[c.id]) if c.reading is None and c.id in readings else c
        for c in cell.chromosomes
    )
    return solve(replace(cell, chromosomes=chromosomes))


def solve(cell: Cell) -> Cell:
    """The cell with its undecided classes solved around the decided ones, and its flags to match."""
    if cell.by_size:
        unclassed = [Proposal(c.outline, c.reading or _UNREAD) for c in cell.chromosomes]
        chances = confidences(unclassed, [""] * len(unclassed), [1.0] * len(unclassed))
        return replace(cell, chromosomes=tuple(map(_confident, cell.chromosomes, chances)))
    cell = groups.to_classes(cell)
    known = [c for c in cell.chromosomes if c.has_class]
    readings = [groups.by_group(cell, c.reading or _UNREAD) for c in known]
    assignments = assign(readings, [c.decided_class for c in known])
    chances = confidences(
        [Proposal(c.outline, reading) for c, reading in zip(known, readings, strict=True)],
        [assignment.label for assignment in assignments],
        [assignment.probability for assignment in assignments],
    )
    solved = {
        c.id: _confident(replace(c, label=assignment.label), chance)
        for c, assignment, chance in zip(known, assignments, chances, strict=True)
    }
    if read := [(c, c.reading) for c in solved.values() if c.reading]:
        scores = anomalies([reading for _, reading in read], [c.label for c, _ in read])
        exchanged = {i: e.chance for e in reversed(exchanges(list(solved.values()))) for i in e.ids}
        for (c, _), by_bands in zip(read, map(float, scores), strict=True):
            score = max(by_bands, exchanged.get(c.id, 0.0))
            odd = score >= FLAGGED and not (cell.stain == "solid" and cell.from_sheet)  # it shows no bands
            solved[c.id] = replace(
                c, anomaly=round(score, 6), flagged=odd or c.marked, exchanged=c.id in exchanged
            )
    return groups.to_groups(replace(cell, chromosomes=tuple(solved.get(c.id, c) for c in cell.chromosomes)))


def with_reading(chromosome: Chromosome, reading: Reading) -> Chromosome:
    chromosome = replace(chromosome, reading=reading)
    if not (chromosome.decided & {"orientation", "centromere"} or chromosome.pose.own_axis):
        return replace(chromosome, axis=reading.axis, centromere=_centromere(reading))
    # A decision was made on the present axis, so that axis stays.
    if "centromere" not in chromosome.decided:
        point = point_along(reading.axis, _centromere(reading))
        return replace(chromosome, centromere=fraction_along(chromosome.axis, point))
    turns = "orientation" not in chromosome.decided and are_opposed(reading.axis, chromosome.axis)
    return turned(chromosome) if turns else chromosome


def _confident(chromosome: Chromosome, chances: Mapping[str, float]) -> Chromosome:
    open_chances = (chance for aspect, chance in chances.items() if aspect not in chromosome.decided)
    return replace(chromosome, confidence=round(math.prod(open_chances), 6))


def _centromere(reading: Reading) -> float:
    return reading.centromeres[0] if reading.centromeres else 0.5
