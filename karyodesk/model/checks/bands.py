"""Flags and findings, whatever became of them, and the classes that are not cleared."""

from collections.abc import Iterator

from karyodesk.iscn.clones import Summary
from karyodesk.iscn.complement import complement
from karyodesk.model import case_findings, clearing, findings
from karyodesk.model.case import LABELS, Case, Cell, Chromosome
from karyodesk.model.checks.check import Check, about
from karyodesk.model.findings import Marked
from karyodesk.model.proposal import MARKER
from karyodesk.model.settlement import Kind
from karyodesk.model.status import repeats

ANYWHERE = 3  # cells, from which flags on one class recur even at different places


def flags(case: Case, summary: Summary) -> Iterator[Check]:
    held = (one for line in summary.lines for one in complement(line.clone).chromosomes)
    reported = {one.label for one in held if one.abnormality}
    by_class, further = findings.questioned(case), repeats(case)
    lone: dict[Kind, Marked] = {"open_flags": [], "dismissed_flags": []}
    asked = set[str]()
    for label in LABELS:
        marked = by_class[label]
        # A flag in an unreviewed cell is no news where the karyotype has that class as abnormal.
        flagged = [(cell, c) for cell, c in marked if not (c.abnormality or _rejection(cell, c))]
        news = [(cell, c) for cell, c in flagged if c.dismissed or label not in reported]
        if label != MARKER and _recurs(news, marked):
            dismissed = {cell.id for cell, c in flagged if c.dismissed}
            numbers = (
                len(_cells(flagged)),
                len(dismissed),
                len(_cells([m for m in marked if m[1].abnormality])),
            )
            asked.add(label)
            yield about("recurring_flag", _cells(marked), [label], (), numbers)
            continue
        for cell, c in flagged:
            if not cell.excluded and (c.dismissed or cell.id not in further):
                lone["dismissed_flags" if c.dismissed else "open_flags"].append((cell, c))
    for kind, marked in lone.items():
        if marked:
            yield about(kind, _cells(marked), dict.fromkeys(c.label for _, c in marked))
    rejected = [(_rejection(cell, c), cell) for marked in by_class.values() for cell, c in marked]
    for term in sorted({term for term, _ in rejected if term}):
        cells = {cell.id: cell for its, cell in rejected if its == term}
        yield about("rejected_finding", cells.values(), dict.fromkeys(findings.classes_of(term)), [term])
    yield from _open_findings(case, reported | asked)


def _rejection(cell: Cell, c: Chromosome) -> str:
    """The finding with which it was dismissed. The reader had its cells side by side, unlike for a flag."""
    terms = (term for term in cell.refuted if c.dismissed and not c.abnormality and term[0] not in "+-")
    return next((term for term in terms if findings.stands_in(term, c.label)), "")


def _open_findings(case: Case, known: set[str]) -> Iterator[Check]:
    """A finding needs no flag. Gains and losses are raised with the other changes that recur."""
    for found in case_findings.of_case(case):
        if found.kind == "structural" and (ids := set(found.open_cells)) and not known >= set(found.labels):
            yield about("open_finding", (c for c in case.cells if c.id in ids), found.labels, [found.term])


def _recurs(flagged: Marked, marked: Marked) -> bool:
    if flagged and len(_cells(marked)) >= ANYWHERE:
        return True
    return any(
        findings.bears_out(other, c) for cell, c in flagged for its, other in marked if its is not cell
    )


def _cells(marked: Marked) -> list[Cell]:
    return list({cell.id: cell for cell, _ in marked}.values())


def uncleared(case: Case) -> Iterator[Check]:
    """While an analysed cell is left in which a class can be cleared, no reason will do instead."""
    short = {label: each for label, each in clearing.progress(case).items() if not each.done}
    needed = case.record.study_type.cleared
    if labels := [label for label, each in short.items() if each.following]:
        yield about("uncleared", (), labels, (), [needed])
    if labels := [label for label, each in short.items() if not each.following]:
        cleared = {cell for label in labels for cell in short[label].cleared}
        yield about("unclearable", (cell for cell in case.cells if cell.id in cleared), labels, (), [needed])
