"""What a case comes to: its counts, its karyotype and the checks that are left before it is signed."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from karyodesk.iscn.cell import held_by
from karyodesk.iscn.checker import read
from karyodesk.iscn.clones import CellLine, Summary, mosaicism_excluded
from karyodesk.iscn.disagreement import disagreements
from karyodesk.iscn.problem import IscnError, Problem
from karyodesk.model import tally, variants
from karyodesk.model.case import Case, Cell
from karyodesk.model.checks import Check, of_case
from karyodesk.model.record import Counts
from karyodesk.model.status import counts, distinct, is_analysed, names, owed, status
from karyodesk.model.summary import counted_only, summary
from karyodesk.model.wording import checks as check_words
from karyodesk.phrases import counted

Numbers = tuple[tuple[int, int], ...]  # each number of chromosomes, and the cells that have it


@dataclass(frozen=True)
class Result:
    counts: Counts
    owed: Counts
    proposed: str  # from the cells; empty until one is analysed
    karyotype: str  # the one that stands, in standard spelling; empty if it is not valid or the study failed
    problems: tuple[Problem, ...]  # in the reader's karyotype
    disagreements: tuple[str, ...]  # between the reader's karyotype and the cells
    lines: tuple[CellLine, ...]  # the clones; each names its cells by their ids, as text
    remarks: tuple[str, ...]  # findings that are too rare to be clonal, and normal variants
    non_clonal: tuple[int, ...]  # the ids of their cells
    checks: tuple[Check, ...]  # before signing, open and settled
    mosaicism_excluded: int | None  # per cent, at 95% confidence; only where all the cells are alike
    band_levels: tuple[int, ...]  # those confirmed in analysed cells, rising
    numbers: Numbers  # in the cells that are ordered by size, and so have no part in the karyotype

    @property
    def loose_ends(self) -> tuple[str, ...]:
        """The open checks, in words."""
        return tuple(check_words.sentence(check) for check in self.checks if check.is_open)

    @property
    def band_level(self) -> str:
        """Such as "550" or "400–550"."""
        return "–".join(map(str, sorted({*self.band_levels[:1], *self.band_levels[-1:]})))


def result(case: Case) -> Result:
    clones, checks, typed = summary(case), of_case(case), case.record.karyotype
    karyotype = proposed = str(clones.karyotype or "")
    problems: tuple[Problem, ...] = ()
    differences: list[str] = []
    if typed:
        try:
            written = read(typed)
        except IscnError as error:
            karyotype, problems = "", error.problems
        else:
            karyotype, differences = str(written), disagreements(written, clones)
    if case.record.failure:
        karyotype = ""
    lines = clones.lines
    alike = _all_alike(case, clones) and not any(check.hints_at_mosaicism for check in checks)
    return Result(
        counts(case),
        owed(case),
        proposed,
        karyotype,
        problems,
        tuple(differences),
        lines,
        tuple(_remarks(case, clones)),
        tuple(int(stray.cell) for stray in clones.non_clonal),
        checks,
        mosaicism_excluded(len(lines[0].cells)) if alike and karyotype and not differences else None,
        tuple(sorted({cell.band_level for cell in distinct(case) if cell.band_level and is_analysed(cell)})),
        _numbers(case),
    )


def matching_clone(cell: Cell, lines: tuple[CellLine, ...]) -> str:
    """The one clone that has a counted cell's number, unless what else is known of it speaks against that."""
    number = len(cell.count.dots) if cell.count else 0
    fitting = [line for line in lines if line.clone.count.low <= number <= line.clone.count.high]
    if len(fitting) != 1 or cell.dmin or cell.grouped or any(c.open_flag for c in cell.unusual):
        return ""
    telling = cell.unusual or len(cell.chromosomes) == number
    if telling and tally.held(cell.contents) != held_by(fitting[0].clone):
        return ""
    return fitting[0].name


def _numbers(case: Case) -> Numbers:
    found = Counter(
        len(cell.count.dots if cell.count and not is_analysed(cell) else cell.chromosomes)
        for cell in distinct(case)
        if cell.by_size and status(cell) not in (None, "excluded")
    )
    return tuple(found.most_common())


def _all_alike(case: Case, clones: Summary) -> bool:
    """Whether nothing hints at a second line."""
    if len(clones.lines) != 1 or (clone := clones.lines[0].clone).composite or clones.single_findings:
        return False
    for cell in counted_only(case):
        number = len(cell.count.dots) if cell.count else 0
        unexplained = number < clone.count.low and str(cell.id) in clones.unplaced
        if unexplained or number > clone.count.high or number == 46 != clone.count.high:
            return False
    return all(stray.line for stray in clones.random_losses)


def _remarks(case: Case, clones: Summary) -> Iterator[str]:
    named = names(case)
    for strays, kind in (
        (clones.single_findings, "a single finding"),
        (clones.random_losses, "a random loss"),
    ):
        for stray in strays:
            fate = f"counts with {stray.line}" if stray.line else "is left out"
            yield f"{named[int(stray.cell)]} is {stray.karyotype}: {kind}, so it {fate}."
    for text, cells in variants.noted(case).most_common():
        yield f"{text} is noted in {counted(cells, 'cell')}: a normal variant, so it is not in the karyotype."
