"""The reviewer's pass over what the analyst decided. An agreement holds only for what was seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, lru_cache, partial
from typing import Literal

from karyodesk.iscn.complement import complement
from karyodesk.iscn.karyotype import MARKER, SEX_CHROMOSOMES, Clone, Numerical
from karyodesk.model import tally
from karyodesk.model.case import LABELS, Case, Cell, Chromosome, digest_of
from karyodesk.model.edits import EditError
from karyodesk.model.free_text import says_something
from karyodesk.model.people import Person
from karyodesk.model.report import Content
from karyodesk.model.review_entry import ReviewEntry, Subject
from karyodesk.model.same import Same
from karyodesk.model.status import distinct, is_analysed, status
from karyodesk.model.summary import standing, summary

RESULT = Subject()

State = Literal["unseen", "agreed", "changed", "commented"]


@dataclass(frozen=True)
class Item:
    subject: Subject
    required: bool  # the reviewer cannot sign until they agree with it
    state: State
    comments: tuple[ReviewEntry, ...]  # since the last agreement
    agreement: ReviewEntry | None  # while it holds


def items(case: Case, content: Content, reviewer: str | None = None) -> list[Item]:
    """In the order of the pass. With no `reviewer`'s id, anybody's agreement counts."""
    entries, (required, further) = _entries(case), _subjects(case, content)
    found = [
        _item(case, subject, subject in required, entries.get(subject, []), reviewer)
        for subject in dict.fromkeys([*required, *further, *entries])
    ]
    return sorted(found, key=lambda item: not item.required)


def commented(case: Case) -> list[Item]:
    """Those with a comment that no agreement has followed."""
    return [_item(case, s, True, each, "") for s, each in _entries(case).items() if each[-1].comment]


def left(found: Sequence[Item]) -> list[Item]:
    return [item for item in found if item.required and not item.agreement]


def agreement(case: Case, subject: Subject, person: Person) -> ReviewEntry:
    now = datetime.now().astimezone().replace(microsecond=0)
    return ReviewEntry(subject, seen(case, subject), _basis(case, subject), person.id, person.name, now)


def comment(
    case: Case, subject: Subject, person: Person, text: str, chromosomes: Sequence[int] = ()
) -> ReviewEntry:
    if not says_something(text):
        raise EditError("Write the comment.")
    return replace(agreement(case, subject, person), comment=text.strip(), chromosomes=tuple(chromosomes))


def seen(case: Case, subject: Subject) -> str:
    if subject.label:
        held = (c for cell in _holding(case, subject.label) for c in cell.in_class(subject.label))
        return ", ".join(sorted({c.abnormality for c in held if c.abnormality}))
    if not (cell := case.cell(subject.cell)):
        return standing(case)
    return tally.karyotype(cell) if is_analysed(cell) else str(len(cell.count.dots)) if cell.count else ""


def _entries(case: Case) -> dict[Subject, list[ReviewEntry]]:
    """A comment on a cell that has been removed passes to the result, so that it is still answered."""
    found: dict[Subject, list[ReviewEntry]] = {}
    for entry in case.record.review:
        found.setdefault(entry.subject, []).append(entry)
    for subject in [each for each in found if each.cell and not case.cell(each.cell)]:
        if (last := found.pop(subject)[-1]).comment:
            found[RESULT] = sorted([*found.get(RESULT, ()), last], key=case.record.review.index)
    return found


def _subjects(case: Case, content: Content) -> tuple[list[Subject], list[Subject]]:
    """What the report rests on, and the other decisions."""
    if not content.karyotyping:
        return [], []
    cells = [cell for cell in distinct(case) if status(cell)]
    dismissed = {c.label for cell in cells for c in cell.questioned if c.dismissed and not cell.excluded}
    analysed = list(filter(is_analysed, cells))
    changed = {c.label for cell in analysed for c in cell.unusual}
    if not case.record.failure:
        for line in summary(case).lines:
            changed.update(_odd_classes(line.clone))
    pictured = {label for label in changed if any(cell.in_class(label) for cell in analysed)}
    shown = {cell.id for cell in content.karyograms} | {int(s.cell) for s in summary(case).single_findings}
    required = [Subject(label=label) for label in LABELS if label in pictured]
    required += [Subject(cell.id) for cell in analysed if cell.id in shown]
    further = [Subject(label=label) for label in LABELS if label in dismissed]
    further += [Subject(cell.id) for cell in sorted(cells, key=lambda cell: not is_analysed(cell))]
    return required + [RESULT] * bool(case.record.microscope), further


def _odd_classes(clone: Clone) -> set[str]:
    """Those gained or lost."""
    numerical = {term.chromosome for term in clone.terms if isinstance(term, Numerical)}
    markers = {c.label for c in complement(clone).chromosomes if c.label == MARKER}
    return numerical | markers | (set() if clone.sex in ("XX", "XY") else set(SEX_CHROMOSOMES))


def _item(
    case: Case, subject: Subject, required: bool, entries: list[ReviewEntry], reviewer: str | None
) -> Item:
    last = max((n for n, entry in enumerate(entries, 1) if not entry.comment), default=0)
    comments = tuple(entries[last:])
    own = [entry for entry in entries if not entry.comment and reviewer in (None, entry.person)]
    holding = own[-1] if own and not comments and own[-1].basis == _basis(case, subject) else None
    state: State = "commented" if comments else "agreed" if holding else "changed" if own else "unseen"
    return Item(subject, required or bool(comments), state, comments, holding)


def _basis(case: Case, subject: Subject) -> str:
    """Contrast, straightening and the engine's second thoughts about a proposal are no part of it."""
    if subject.label or case.cell(subject.cell):
        return _bases(Same(case.cells))(subject)
    record = case.record
    return _digest(
        (seen(case, subject), record.failure, record.microscope, record.outside, record.interpretation)
    )


@lru_cache(maxsize=1)
def _bases(cells: Same[tuple[Cell, ...]]) -> Callable[[Subject], str]:
    """Each step of the review asks about every agreement so far, and changes no cell."""
    return cache(partial(_basis_in, Case(cells.value)))


def _basis_in(case: Case, subject: Subject) -> str:
    if subject.label or not (cell := case.cell(subject.cell)):
        holding = _holding(case, subject.label)
        return _digest([(cell.id, list(map(_decisions, cell.in_class(subject.label)))) for cell in holding])
    count = cell.count and (len(cell.count.dots), cell.count.confirmed, cell.count.clone)
    decided = [_decisions(c) for c in cell.chromosomes if c.decided]
    return _digest((cell.excluded, is_analysed(cell), count, cell.dmin, decided))


def _digest(state: object) -> str:
    return digest_of(repr(state).encode())[:24]


def _holding(case: Case, label: str) -> list[Cell]:
    """Every analysed cell, since a copy that it lacks is seen too, and any other with a decision on it."""
    return [
        cell
        for cell in distinct(case)
        if is_analysed(cell) or any(c.label == label and not c.open_flag for c in cell.questioned)
    ]


def _decisions(c: Chromosome) -> object:
    box = c.outline.top, c.outline.left, c.outline.width
    place = [round(float(value), 2) for value in (*box, *c.axis[0], c.centromere)]
    return (
        c.id,
        c.label,
        c.abnormality,
        c.dismissed,
        c.doubted,
        c.origin,
        c.variant,
        place,
        digest_of(c.outline.bits),
    )
