"""An image with several spreads gives a cell for each. They share its pixels, and each has its region."""

from collections.abc import Sequence
from dataclasses import replace

from karyodesk.analysis.field.regions import centre, holds
from karyodesk.editor.partners import PixelsOf, arranged
from karyodesk.editor.proposals import recognised, take_proposal
from karyodesk.model import edits
from karyodesk.model.assay import image_data
from karyodesk.model.case import Case, Cell
from karyodesk.model.notice import Notice
from karyodesk.model.outline import Point
from karyodesk.model.proposal import WHOLE_IMAGE, CellProposal, Proposal, Region
from karyodesk.model.worksheet import Spread


def take_answer(
    cell: Cell,
    answer: CellProposal | Notice,
    model: str,
    pixels: PixelsOf,
    free_id: int = 2,
    known: Sequence[Spread | None] = (),
) -> list[Cell]:
    """The cells of an image with their final classes, from the engine's proposal or from why it has none.

    The window, a batch and the Python API all end here. `known` are the other spreads in the cell's case.
    """
    if isinstance(answer, Notice):
        return [replace(cell, analysed=True, notice=answer)]
    return [recognised(arranged(each, pixels), known) for each in _take_field(cell, answer, free_id, model)]


def _take_field(cell: Cell, proposal: CellProposal, free_id: int, model: str) -> list[Cell]:
    """The cell with the proposal for its first image, and from `free_id` on a new cell for each other spread.

    An image is divided once, and never under a reader's work.
    """
    parts = [proposal, *proposal.neighbours]
    if cell.region or not proposal.neighbours or _is_worked_on(cell):
        return [take_proposal(cell, within(parts, cell.region), model=model)]
    cells = [cell, *(_blank(cell, i) for i in range(free_id, free_id + len(proposal.neighbours)))]
    return [
        take_proposal(_in_region(each, part.region), part, model=model)
        for each, part in zip(cells, parts, strict=True)
    ]


def neighbours(case: Case, cell: Cell) -> list[Cell]:
    """The cells of the other spreads in its image."""
    return [
        c
        for c in case.cells
        if cell.region and c.region and c.images[0].digest == cell.images[0].digest and c.id != cell.id
    ]


def neighbour_at(case: Case, cell: Cell, point: Point) -> Cell | None:
    return next((c for c in neighbours(case, cell) if c.region and holds(c.region, point)), None)


def joined(cell: Cell, others: Sequence[Cell]) -> Cell:
    """One cell of the whole image, with the reader's decisions in all of them, to be proposed afresh."""
    for other in others:
        if other.by_size != cell.by_size:
            raise edits.EditError("Only one of the spreads is ordered by size.")
        theirs, aside = (
            tuple(replace(c, id=c.id + cell.next_id, parents=()) for c in group)
            for group in (other.chromosomes, other.set_aside)
        )
        cell = replace(
            cell,
            images=tuple(dict.fromkeys(cell.images + other.images)),
            chromosomes=cell.chromosomes + theirs,
            set_aside=cell.set_aside + aside,
            double_minutes=cell.double_minutes + other.double_minutes,
            next_id=cell.next_id + other.next_id,
        )
    return edits.analyse_again(replace(_in_region(cell, WHOLE_IMAGE), count=None), cell.stain)


def _in_region(cell: Cell, region: Region | None) -> Cell:
    moved = replace(cell, region=region)
    return replace(moved, name=moved.name_for(cell.name.removesuffix(cell.name_for(""))))


def _blank(cell: Cell, cell_id: int) -> Cell:
    """With what is known of the image, and nothing of the spread."""
    return Cell(
        cell_id,
        cell.name,
        cell.images[:1],
        stain=cell.stain,
        method=cell.method,
        simulated=cell.simulated,
        view=cell.view,
        slide=cell.slide,
        coordinates=cell.coordinates,
        sources=cell.sources,
        colours=cell.colours,
        assay_data=image_data(cell),
    )


def _is_worked_on(cell: Cell) -> bool:
    decided = any(c.decided for c in cell.chromosomes + cell.set_aside)
    return (
        decided
        or bool(cell.count or cell.minutes_counted)
        or any(m.verdict != "proposed" for m in cell.double_minutes)
    )


def within(parts: Sequence[CellProposal], region: Region | None) -> CellProposal:
    """All that lies in the region, with the stain and the width of the spread that has most of it."""
    region = region or WHOLE_IMAGE

    def inside(*groups: Sequence[Proposal]) -> tuple[Proposal, ...]:
        return tuple(p for group in groups for p in group if holds(region, centre(p.outline)))

    return replace(
        max(parts, key=lambda part: len(inside(part.chromosomes))),
        chromosomes=inside(*(part.chromosomes for part in parts)),
        set_aside=inside(*(part.set_aside for part in parts)),
        alternatives=tuple(way for part in parts for way in part.alternatives),
        double_minutes=tuple(m for part in parts for m in part.double_minutes if holds(region, m.at)),
    )
