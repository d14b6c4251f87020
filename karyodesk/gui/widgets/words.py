"""States in the lab's words."""

from collections.abc import Mapping

from karyodesk.editor.clusters import Way
from karyodesk.model import sizes, tally
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.groups import GROUPS
from karyodesk.model.proposal import MARKER
from karyodesk.model.record import StudyType
from karyodesk.model.status import pending
from karyodesk.model.wording.cells import in_words
from karyodesk.model.worksheet import Quality
from karyodesk.phrases import counted


def named(label: str) -> str:
    if label.startswith(sizes.SIGN):
        return f"Pair {label} by size"
    if label in GROUPS:
        return f"Group {label}"
    return "Marker" if label == MARKER else f"Chromosome {label}"


def percent(chance: float) -> str:
    return "<1%" if chance < 0.01 else f"{min(chance, 0.99):.0%}"


def review_state(cell: Cell) -> str:
    return "excluded" if cell.excluded else in_words(pending(cell)) or "reviewed"


def study_type(study: StudyType) -> str:
    return f"{study.name} ({str(study.needs) or 'no cells required'})"


def quality(found: Quality) -> str:
    overlaps = counted(found.overlaps, "overlap")
    return f"{found.score} of 100: {found.touching} touching, {overlaps}, {found.length:.1f} widths long"


def summary(cell: Cell) -> str:
    if not cell.chromosomes:
        return "No chromosomes" if cell.analysed else "Not analysed yet"
    karyotype = tally.karyotype(cell, brief=True) + (
        " proposed" if cell.unreviewed or cell.dmin_unreviewed else ""
    )
    if cell.unreviewed and cell.from_sheet:
        karyotype += " from the sheet’s layout"
    return f"{counted(len(cell.chromosomes), 'chromosome')} · {karyotype} · {review_state(cell)}"


def described(chromosome: Chromosome) -> str:
    name = named(chromosome.label) + (f" with {chromosome.abnormality}" if chromosome.abnormality else "")
    if chromosome.reviewed:
        return f"{name}, accepted"
    if "class" in chromosome.decided:
        return f"{name} by your choice, not yet accepted"
    if chromosome.reading is None:
        return "New outline, no class yet"
    if chromosome.label.startswith(sizes.SIGN):
        return f"{name}, proposed"
    return f"{name} proposed, {min(chromosome.confidence, 0.99):.0%} sure"


def sorted_out(taken_in: int, left_out: int) -> str:
    parts = [
        f"{verb} {number}" for verb, number in (("take in", taken_in), ("leave out", left_out)) if number
    ]
    return ", ".join(parts).capitalize() or "Look for chromosomes"


def way_title(index: int, way: Way) -> str:
    return (way.alternative and way.alternative.source) or ("As outlined", "Second way", "Third way")[index]


def way_classes(way: Way, by_size: bool) -> str:
    if by_size:
        return counted(len(way.in_question), "chromosome")
    return " + ".join(c.label if c.has_class else "…" for c in way.in_question)


def moved_too(cell: Cell, moved: Mapping[int, str]) -> str:
    moves = (f"{was} to {cell.chromosome(each).label}" for each, was in moved.items())
    return f"Proposals that moved as a result: {', '.join(moves)}."
