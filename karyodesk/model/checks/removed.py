"""Removing a cell, like excluding it, does not unsay what it showed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from karyodesk.iscn.clones import Summary
from karyodesk.model import tally
from karyodesk.model.case import Case, Cell
from karyodesk.model.checks.check import Check, about
from karyodesk.model.record import Record


def remember(record: Record, cell: Cell) -> Record:
    """The record once that cell is removed."""
    if not _terms(shown := _shown(cell)):
        return record
    return replace(record, removed=tuple((dict(record.removed) | {_image(cell): shown}).items()))


def checks(case: Case, cells: Sequence[Cell], summary: Summary) -> Iterator[Check]:
    if not (case.record.removed and summary.lines):
        return
    present = set(map(_image, case.cells))
    gone = Counter(t for image, shown in case.record.removed if image not in present for t in _terms(shown))
    reported = {term for line in summary.lines for term in _terms(line.name)}
    kept = [(cell, _terms(_shown(cell))) for cell in cells]
    for term in sorted(gone.keys() - reported):
        alike = [cell for cell, terms in kept if term in terms]
        if gone[term] + len(alike) > 1:
            yield about("removed_change", alike, (), [term], [gone[term], gone[term] + len(alike)])


def _image(cell: Cell) -> str:
    digest = cell.images[0].digest[:16]
    return f"{digest}/{cell.spread_number}" if cell.spread_number else digest


def _shown(cell: Cell) -> str:
    return (
        tally.karyotype(cell, brief=True) if cell.chromosomes and not (cell.by_size or cell.grouped) else ""
    )


def _terms(karyotype: str) -> set[str]:
    """The sex chromosomes and each change. Double minutes are one change, however many they are."""
    terms = ("45,X" if term == "X" else term for term in karyotype.split(",")[1:])
    return {"dmin" if term.endswith("dmin") else term for term in terms}
