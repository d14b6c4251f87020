"""How far each cell has come, and what the study still needs. A status is worked out, and never stored."""

from collections import Counter, defaultdict
from dataclasses import astuple, replace
from typing import Literal

from karyodesk.model import microscope
from karyodesk.model.assay import assay_of, assays
from karyodesk.model.case import Case, Cell
from karyodesk.model.doubts import Pending
from karyodesk.model.edits import EditError
from karyodesk.model.record import Counts
from karyodesk.model.wording.cells import in_words

Status = Literal["counted", "analysed", "karyotyped", "excluded"]
_STAGES: tuple[Status | None, ...] = ("excluded", None, "counted", "analysed", "karyotyped")


def status(cell: Cell) -> Status | None:
    """None while all that is known of the cell rests on proposals."""
    if cell.excluded:
        return "excluded"
    if not pending(cell):
        return "karyotyped" if cell.karyotyped else "analysed"
    return "counted" if cell.count and cell.count.confirmed else None


def is_analysed(cell: Cell) -> bool:
    return status(cell) in ("analysed", "karyotyped")


def pending(cell: Cell) -> Pending | None:
    """The first thing that keeps the cell from being analysed."""
    if not cell.chromosomes:
        return Pending("empty", 0)
    if cell.unreviewed:
        return Pending("unreviewed", cell.unreviewed)
    if flags := sum(c.open_flag for c in cell.unusual):
        return Pending("flags", flags)
    if aside := sum(not c.decided for c in cell.set_aside):
        return Pending("set_aside", aside)
    if cell.dmin_unreviewed:
        return Pending("double_minutes", cell.dmin)
    if cell.grouped:
        return Pending("grouped", cell.grouped)
    return Pending("awaited", len(cell.awaited)) if cell.awaited else None


def mark_karyotyped(cell: Cell, karyotyped: bool) -> Cell:
    if karyotyped and not is_analysed(cell):
        why = in_words(pending(cell)) or "it is excluded"
        raise EditError(f"This cell cannot be marked karyotyped: {why}.")
    return replace(cell, karyotyped=karyotyped)


def repeats(case: Case) -> dict[int, Cell]:
    """By id, each further image of a cell, with the one that counts: the one that has come furthest."""
    bare = {cell.images[0].digest for cell in case.cells if not cell.spread}
    images: defaultdict[object, list[Cell]] = defaultdict(list)
    for cell in (cell for cell in case.cells if not (cell.spread and cell.spread.apart)):
        digest = cell.images[0].digest
        images[
            cell.spread.identity if cell.spread and digest not in bare else (digest, cell.spread_number)
        ].append(cell)
    found: dict[int, Cell] = {}
    for cells in (cells for cells in images.values() if len(cells) > 1):
        counted = max(cells, key=_stage)
        found |= {cell.id: counted for cell in cells if cell is not counted}
    return found


def _stage(cell: Cell) -> tuple[bool, int]:
    return any(assay.is_finished(cell) for assay in assays()), _STAGES.index(status(cell))


def distinct(case: Case) -> list[Cell]:
    """Each cell once, the excluded ones included."""
    further = repeats(case)
    return [cell for cell in case.cells if cell.id not in further]


def examined(case: Case) -> list[Cell]:
    """All that the result rests on: the distinct cells, and stand-ins for those that have no image."""
    return [*distinct(case), *microscope.stand_ins(case.record)]


def names(case: Case) -> dict[int, str]:
    """Of all its cells by id, with or without an image."""
    return {cell.id: cell.name for cell in (*case.cells, *microscope.stand_ins(case.record))}


def counts(case: Case) -> Counts:
    found = Counter(map(status, examined(case)))
    read = found["analysed"] + found["karyotyped"]
    return Counts(found["counted"] + read, read - microscope.scored(case.record), found["karyotyped"])


def is_karyotyping(case: Case) -> bool:
    record = case.record
    return bool(record.karyotype or record.microscope or record.failure) or assay_of(record).is_karyotyping(
        case
    )


def owed(case: Case) -> Counts:
    pairs = zip(astuple(case.record.study_type.needs), astuple(counts(case)), strict=True)
    return Counts(*(max(needed - done, 0) for needed, done in pairs))
