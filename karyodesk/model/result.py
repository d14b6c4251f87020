"""What a case comes to: its counts, its karyotype, and what the reader should know before reporting it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from karyodesk.iscn.checker import read
from karyodesk.iscn.clones import CellLine, Study, Summary, mosaicism_excluded, summarize
from karyodesk.iscn.complement import complement
from karyodesk.iscn.disagreement import disagreements
from karyodesk.iscn.problem import IscnError, Problem
from karyodesk.model import findings, tally
from karyodesk.model.case import Case, Cell, Contents
from karyodesk.model.proposal import MARKER
from karyodesk.model.record import Counts
from karyodesk.model.status import counts, is_analysed, owed, status

CELLS_NAMED = 4  # in one sentence


@dataclass(frozen=True)
class Result:
    counts: Counts
    owed: Counts
    proposed: str  # from the cells; empty until one is analysed
    karyotype: str  # the one that stands, in standard spelling; empty if the reader's is not valid
    problems: tuple[Problem, ...]  # in the reader's karyotype
    disagreements: tuple[str, ...]  # between the reader's karyotype and the cells
    lines: tuple[CellLine, ...]  # the clones; each names its cells by their ids, as text
    remarks: tuple[str, ...]  # findings that are too rare to be clonal
    non_clonal: tuple[int, ...]  # the ids of their cells
    loose_ends: tuple[str, ...]  # work that could still change the karyotype
    mosaicism_excluded: int | None  # per cent, at 95% confidence; only where all the cells are alike
    band_levels: tuple[int, ...]  # those confirmed in analysed cells, rising
    numbers: str  # of chromosomes, in the cells that are ordered by size and so have no part in the karyotype

    @property
    def band_level(self) -> str:
        """Such as "550" or "400–550"."""
        return "–".join(map(str, sorted({*self.band_levels[:1], *self.band_levels[-1:]})))


def result(case: Case) -> Result:
    summary, typed = _summary(case), case.record.karyotype
    karyotype = proposed = str(summary.karyotype or "")
    problems: tuple[Problem, ...] = ()
    differences: list[str] = []
    if typed:
        try:
            written = read(typed)
        except IscnError as error:
            karyotype, problems = "", error.problems
        else:
            karyotype, differences = str(written), disagreements(written, summary)
    lines, alike = summary.lines, _all_alike(case, summary)
    return Result(
        counts(case),
        owed(case),
        proposed,
        karyotype,
        problems,
        tuple(differences),
        lines,
        tuple(_remarks(case, summary)),
        tuple(int(stray.cell) for stray in (*summary.single_findings, *summary.random_losses)),
        (*_other_sex(case, summary), *_loose_ends(case, summary)),
        mosaicism_excluded(len(lines[0].cells)) if alike and not (problems or differences) else None,
        tuple(sorted({cell.band_level for cell in case.cells if cell.band_level and is_analysed(cell)})),
        _numbers(case),
    )


def standing(case: Case) -> str:
    """The reader's karyotype as typed, or else the proposal."""
    return case.record.karyotype or str(_summary(case).karyotype or "")


def counted_only(case: Case) -> list[Cell]:
    return [cell for cell in case.cells if status(cell) == "counted" and not cell.by_size]


def matching_clone(cell: Cell, lines: tuple[CellLine, ...]) -> str:
    """The one clone that has a counted cell's number, unless a flag or its classes speak against it."""
    number = len(cell.count.dots) if cell.count else 0
    fitting = [line for line in lines if line.clone.count.low <= number <= line.clone.count.high]
    if len(fitting) != 1 or any(c.open_flag for c in cell.unusual):
        return ""
    telling = cell.unusual or len(cell.chromosomes) == number
    if telling and tally.held(cell.contents) != Counter(complement(fitting[0].clone).chromosomes):
        return ""
    return fitting[0].name


def _numbers(case: Case) -> str:
    """Such as "40 chromosomes in 3 cells; 39 chromosomes in 1 cell"."""
    found = Counter(
        len(cell.count.dots if cell.count and not is_analysed(cell) else cell.chromosomes)
        for cell in case.cells
        if cell.by_size and status(cell) not in (None, "excluded")
    )
    return "; ".join(
        f"{n} chromosomes in {cells} cell{'s' * (cells > 1)}" for n, cells in found.most_common()
    )


def _summary(case: Case) -> Summary:
    record = case.record
    mos = {"constitutional": None, "always": True, "never": False}[record.mos]
    return _summarized(
        tuple((cell.id, cell.contents) for cell in case.cells if is_analysed(cell) and not cell.by_size),
        tuple((cell.id, cell.count.clone) for cell in counted_only(case) if cell.count),
        Study(record.profile.neoplastic, record.sex_chromosomes, mos),
    )


@lru_cache(maxsize=4)
def _summarized(
    analysed: tuple[tuple[int, Contents], ...], counted: tuple[tuple[int, str], ...], study: Study
) -> Summary:
    """Most gestures change none of this."""
    cells = {str(cell): tally.held(contents) for cell, contents in analysed}
    return summarize(cells, {str(cell): clone for cell, clone in counted}, study)


def _all_alike(case: Case, summary: Summary) -> bool:
    """Whether nothing hints at a second line. A normal cell among trisomic ones does, though it is a loss."""
    if len(summary.lines) != 1 or (clone := summary.lines[0].clone).composite or summary.single_findings:
        return False
    for cell in counted_only(case):
        number = len(cell.count.dots) if cell.count else 0
        unexplained = number < clone.count.low and str(cell.id) in summary.unplaced
        if unexplained or number > clone.count.high or number == 46 != clone.count.high:
            return False
    return not (_repeated_losses(summary) or any(stray.karyotype.normal for stray in summary.random_losses))


def _repeated_losses(summary: Summary) -> dict[str, list[str]]:
    """The cells of each random loss that is seen more than once."""
    return _shared((str(stray.karyotype), stray.cell) for stray in summary.random_losses)


def _shared(keyed: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for key, cell in keyed:
        groups[key].append(cell)
    return {key: cells for key, cells in groups.items() if len(cells) > 1}


def _remarks(case: Case, summary: Summary) -> Iterator[str]:
    names = {str(cell.id): cell.name for cell in case.cells}
    for strays, kind in (
        (summary.single_findings, "a single finding"),
        (summary.random_losses, "a random loss"),
    ):
        for stray in strays:
            yield f"{names[stray.cell]} is {stray.karyotype}: {kind}, so it counts with {stray.line}."


def _other_sex(case: Case, summary: Summary) -> Iterator[str]:
    """It may be the finding itself, or a graft, but a swapped sample must be thought of."""
    held = [{c.label for c in complement(line.clone).chromosomes} for line in summary.lines]
    with_y, sex = any("Y" in labels for labels in held), case.record.sex
    if held and sex == ("female" if with_y else "male"):
        yield f"The patient is {sex}, but {'a' if with_y else 'no'} clone has a Y. Is this their sample?"


def _loose_ends(case: Case, summary: Summary) -> Iterator[str]:
    cells = [cell for cell in case.cells if not cell.excluded]
    if flagged := [cell for cell in cells if any(c.open_flag for c in cell.unusual)]:
        yield f"A flag is still open in {_listed(flagged)}."
    if unfinished := [c for c in cells if any(each.abnormality for each in c.unusual) and not is_analysed(c)]:
        yield f"An abnormality is recorded, but counts only once the cell is analysed: {_listed(unfinished)}."
    if unplaced := [cell for cell in cells if str(cell.id) in summary.unplaced]:
        yield f"Counted, but left out until a clone is confirmed: {_listed(unplaced)}."
    if summary.lines and (by_size := [cell for cell in cells if cell.by_size]):
        yield f"Ordered by size, and so left out of the karyotype: {_listed(by_size)}."
    for karyotype, ids in _repeated_losses(summary).items():
        alike = _listed([cell for cell in cells if str(cell.id) in ids])
        yield f"{karyotype} is seen in too few cells for a clone, but more than once: {alike}."
    for ids in _shared((cell.images[0].digest, str(cell.id)) for cell in cells if status(cell)).values():
        yield f"One image counts as several cells: {_listed([c for c in cells if str(c.id) in ids])}."
    most = {line.name: line.clone.count.high for line in summary.lines}
    for cell in cells:
        number = len(cell.count.dots) if cell.count and cell.count.confirmed else 0
        if is_analysed(cell):
            if number not in (0, len(cell.chromosomes)):
                yield f"{cell.name} was counted as {number}, but its karyogram holds {len(cell.chromosomes)}."
            for text, copies in Counter(c.abnormality for c in cell.unusual if c.abnormality).items():
                if copies < len(findings.classes_of(text)):
                    yield f"In {cell.name}, {text} is not recorded on all its chromosomes, so it is a der."
            for c in cell.unusual:
                if c.abnormality and c.label != MARKER and not findings.stands_in(c.abnormality, c.label):
                    yield f"In {cell.name}, {c.abnormality} is recorded on a chromosome {c.label}."
        elif cell.count and number > most.get(cell.count.clone, number):
            yield f"{cell.name} has {number} chromosomes, more than {cell.count.clone}. Analyse it."


def _listed(cells: list[Cell]) -> str:
    more = f" and {len(cells) - CELLS_NAMED} more" * (len(cells) > CELLS_NAMED)
    return ", ".join(cell.name for cell in cells[:CELLS_NAMED]) + more
