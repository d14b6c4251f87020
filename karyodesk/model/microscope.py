"""Cells that were read at the microscope, and have no image.

Each takes part in the clones and the checks as a stand-in: a `Cell` with a negative id and no shapes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from karyodesk.iscn.checker import read
from karyodesk.iscn.complement import MOST_CHROMOSOMES, complement
from karyodesk.iscn.double_minutes import DMIN
from karyodesk.iscn.karyotype import Clone, Karyotype, Rearrangement, Unidentified
from karyodesk.iscn.problem import IscnError
from karyodesk.model.case import ASPECTS, LABELS, Case, Cell, Chromosome
from karyodesk.model.edits import EditError
from karyodesk.model.free_text import folded, says_something
from karyodesk.model.outline import Outline
from karyodesk.model.record import Record
from karyodesk.model.worksheet import Count, Dot, MicroscopeCell

_NOWHERE = 0.0, 0.0


def entered(slide: str, coordinates: str, result: str, analysed: bool) -> MicroscopeCell:
    """`result` is a number of chromosomes, or one cell's karyotype. Raises EditError."""
    slide, coordinates, result = (" ".join(text.split()) for text in (slide, coordinates, result))
    if not (says_something(slide) and says_something(coordinates)):
        raise EditError("Give the slide and the coordinates, so that the cell can be found again.")
    if not result:
        raise EditError("Give the number of chromosomes, or the cell's karyotype.")
    if not result.isdecimal():
        clone = _clone(result)
        return MicroscopeCell(slide, coordinates, clone.count.low, str(clone), analysed)
    if analysed:
        raise EditError("Give the karyotype of an analysed cell, as in 46,XY.")
    if len(result) > len(str(MOST_CHROMOSOMES)) or not int(result):
        raise EditError(f"A cell has between 1 and {MOST_CHROMOSOMES} chromosomes.")
    return MicroscopeCell(slide, coordinates, int(result))


def put(case: Case, entry: MicroscopeCell, index: int | None = None) -> Record:
    """In the place of that one, or else after the others."""
    entries = list(case.record.microscope)
    index = len(entries) if index is None else index
    imaged = (cell for cell in case.cells if not cell.excluded)  # a poor image leaves the cell to be read
    if place(entry) in (*map(place, entries[:index] + entries[index + 1 :]), *map(place, imaged)):
        raise EditError(f"The case already has the cell at {entry.coordinates} on slide {entry.slide}.")
    entries[index : index + 1] = [entry]
    return replace(case.record, microscope=tuple(entries))


def remove(record: Record, index: int) -> Record:
    return replace(record, microscope=record.microscope[:index] + record.microscope[index + 1 :])


def confirm_clones(record: Record, clones: Mapping[int, str]) -> Record:
    """`clones` are by the ids of the stand-ins."""
    entries = (replace(e, clone=clones.get(-n, e.clone)) for n, e in enumerate(record.microscope, 1))
    return replace(record, microscope=tuple(entries))


def place(cell: Cell | MicroscopeCell) -> tuple[str, str]:
    """However it was spaced or capitalised."""
    return "".join(folded(cell.slide).split()), "".join(folded(cell.coordinates).split())


def stand_ins(record: Record) -> tuple[Cell, ...]:
    return _stand_ins(record.microscope)


def scored(record: Record) -> int:
    """How many have a karyotype, but were not read band by band. They count, but not as analysed."""
    return sum(bool(entry.karyotype) and not entry.analysed for entry in record.microscope)


def compared(record: Record, label: str, copies: int) -> int:
    """In how many the class was read band by band, with that many copies of it."""
    read = (cell for cell, entry in zip(stand_ins(record), record.microscope, strict=True) if entry.analysed)
    return sum(len(cell.in_class(label)) >= copies for cell in read)


@lru_cache(maxsize=4)
def _stand_ins(entries: tuple[MicroscopeCell, ...]) -> tuple[Cell, ...]:
    return tuple(_stand_in(-number, entry) for number, entry in enumerate(entries, 1))


def _stand_in(cell_id: int, entry: MicroscopeCell) -> Cell:
    cell = Cell(cell_id, entry.name, (), analysed=True, slide=entry.slide, coordinates=entry.coordinates)
    if not entry.karyotype:
        return replace(cell, count=Count((Dot("", _NOWHERE),) * entry.number, True, entry.clone))
    clone, chromosomes = _clone(entry.karyotype), _chromosomes(entry.karyotype)
    dmin = sum(t.amount.low for t in clone.terms if isinstance(t, Unidentified) and t.symbol == DMIN)
    return replace(cell, chromosomes=chromosomes, minutes_counted=dmin)


@lru_cache(maxsize=256)
def _chromosomes(karyotype: str) -> tuple[Chromosome, ...]:
    return tuple(
        Chromosome(n, "", Outline(2 * n, 0, 1, 1, b"\x80"), (), 0, label, decided=ASPECTS, abnormality=text)
        for n, (label, text) in enumerate(_contents(_clone(karyotype)), 1)
    )


def _contents(clone: Clone) -> Iterator[tuple[str, str]]:
    for one in complement(clone).chromosomes:
        if isinstance(one.abnormality, Unidentified):
            yield one.label, f"+{one.abnormality}"
        else:
            yield one.label, str(one.term.bare()) if isinstance(one.term, Rearrangement) else ""


@lru_cache(maxsize=256)
def _clone(text: str) -> Clone:
    try:
        karyotype = read(text)
    except IscnError as error:
        problem = error.problems[0]
        repair = "" if problem.repair is None else f" Try {problem.repaired(text)}"
        raise EditError(f"This is neither a number nor a karyotype. {problem.message}{repair}") from error
    clone = karyotype.clones[0]
    held = complement(clone)
    vague = (
        "?" in str(clone) or " or " in str(clone) or any(one.label not in LABELS for one in held.chromosomes)
    )
    exact = held.exact and clone.count.low == clone.count.high == len(held.chromosomes)
    if karyotype != Karyotype((clone,)) or clone.cells or not exact:
        raise EditError("Write one cell in full, with no range or number of cells, as in 47,XY,+21.")
    if clone.sex_origin or any(term.origin for term in clone.terms):
        raise EditError("Leave out the origin, and add it to the case's karyotype.")
    if vague:
        raise EditError("Write only what is certain, or give just the number of chromosomes.")
    return clone
