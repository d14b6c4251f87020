"""The second review in words, for the window, the history and the report."""

from collections.abc import Sequence

from karyodesk.model.case import Case
from karyodesk.model.proposal import MARKER
from karyodesk.model.review_entry import ReviewEntry, Subject
from karyodesk.phrases import capitalised, counted, listed, plural


def name(case: Case, subject: Subject) -> str:
    if subject.label:
        return "the markers" if subject.label == MARKER else f"chromosome {subject.label}"
    if cell := case.cell(subject.cell):
        return cell.name
    return "the result and the microscope's cells" if case.record.microscope else "the result"


def about(case: Case, subject: Subject, chosen: Sequence[int] = ()) -> str:
    """As a heading."""
    named = name(case, subject)
    return ", ".join(
        filter(None, (named if subject.cell else capitalised(named), _chosen(case, subject, chosen)))
    )


def entry(case: Case, each: ReviewEntry) -> str:
    subject = name(case, each.subject) + (f" ({each.seen})" if each.seen else "")
    return f"Comment on {subject}: {comment(case, each)}" if each.comment else f"Agree with {subject}"


def comment(case: Case, each: ReviewEntry) -> str:
    """After the classes of the chromosomes that it is about."""
    chosen = _chosen(case, each.subject, each.chromosomes)
    return f"({chosen}) {each.comment}" if chosen else each.comment


def _chosen(case: Case, subject: Subject, ids: Sequence[int]) -> str:
    cell = case.cell(subject.cell)
    labels = [c.label for c in cell.chromosomes if c.id in ids] if cell else []
    return f"{plural(len(labels), 'chromosome')} {listed(labels)}" if labels else ""


def extent(agreed: Sequence[ReviewEntry]) -> str:
    """Such as "2 cells and chromosome 21 across the cells"."""
    cells = sum(bool(each.subject.cell) for each in agreed)
    labels = [each.subject.label for each in agreed if each.subject.label]
    parts = (
        counted(cells, "cell") if cells else "",
        f"{plural(len(labels), 'chromosome')} {listed(labels)} across the cells" if labels else "",
    )
    return ", and ".join(filter(None, parts))
