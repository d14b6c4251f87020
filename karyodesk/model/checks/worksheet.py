"""Cells whose count, classes and recorded abnormalities do not fit together, or are left out."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from karyodesk.iscn.cell import held_by
from karyodesk.iscn.clones import Summary
from karyodesk.iscn.double_minutes import has_dmin
from karyodesk.model import findings
from karyodesk.model.case import LABELS, Cell, Chromosome
from karyodesk.model.checks.check import Check, about
from karyodesk.model.proposal import MARKER
from karyodesk.model.settlement import Kind
from karyodesk.model.status import is_analysed


def checks(cells: Sequence[Cell], summary: Summary) -> Iterator[Check]:
    included = [cell for cell in cells if not cell.excluded]
    if unread := [cell for cell in included if not (cell.analysed or cell.chromosomes or cell.count)]:
        yield about("unread", unread)
    yield from _recorded(cells, summary)
    if unplaced := [cell for cell in included if str(cell.id) in summary.unplaced]:
        yield about("no_clone", unplaced, given=tuple(str(_counted(cell)) for cell in unplaced))
    if summary.lines and (by_size := [cell for cell in included if cell.by_size]):
        yield about("by_size", by_size)
    if grouped := [cell for cell in included if cell.grouped]:
        yield about("groups_only", grouped)
    dotted = [cell for cell in cells if cell.dmin and not is_analysed(cell)]
    if dotted and not any(has_dmin(line.clone) for line in summary.lines):
        yield about("double_minutes", dotted, given=tuple(str(cell.dmin) for cell in dotted))
    most = {line.name: line.clone.count.high for line in summary.lines}
    for cell in included:
        if is_analysed(cell):
            yield from _within(cell)
        elif cell.count and _counted(cell) > most.get(cell.count.clone, _counted(cell)):
            yield about("above_clone", [cell], (), [cell.count.clone], [_counted(cell)])


def _recorded(cells: Sequence[Cell], summary: Summary) -> Iterator[Check]:
    """In cells that are not analysed. What a clone has already is no suspicion, and only lacks a count."""
    lines = [(line.cells, held_by(line.clone).keys()) for line in summary.lines]
    found: defaultdict[Kind, list[tuple[Cell, Chromosome]]] = defaultdict(list)
    for cell in (cell for cell in cells if not is_analysed(cell)):
        for c in (c for c in cell.unusual if c.abnormality):
            made = findings.products_of(c.abnormality)
            clones = [members for members, held in lines if not held.isdisjoint(made)]
            if not clones:
                found["uncounted_abnormality"].append((cell, c))
            elif not (cell.excluded or any(str(cell.id) in members for members in clones)):
                found["outside_clone"].append((cell, c))
    for kind, recorded in found.items():
        labels = [label for label in LABELS if any(c.label == label for _, c in recorded)]
        holding = {cell.id: cell for cell, _ in recorded}.values()
        yield about(kind, holding, labels, sorted({c.abnormality for _, c in recorded}))


def _within(cell: Cell) -> Iterator[Check]:
    if _counted(cell) not in (0, len(cell.chromosomes)):
        yield about("miscount", [cell], numbers=[_counted(cell), len(cell.chromosomes)])
    for text, copies in Counter(c.abnormality for c in cell.unusual if c.abnormality).items():
        if copies < len(findings.classes_of(text)):
            yield about("half_exchange", [cell], dict.fromkeys(findings.classes_of(text)), [text])
    for c in cell.unusual:
        if c.abnormality and c.label != MARKER and not findings.stands_in(c.abnormality, c.label):
            yield about("wrong_class", [cell], [c.label], [c.abnormality])


def _counted(cell: Cell) -> int:
    return len(cell.count.dots) if cell.count and cell.count.confirmed else 0
