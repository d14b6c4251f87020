"""What a report says. It holds everything that is printed, so a signed one no longer depends on the case."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Literal, get_args

from karyodesk.model import tally
from karyodesk.model.assay import assay_of, image_data
from karyodesk.model.case import Case, Cell, Chromosome
from karyodesk.model.checks import Check, of_case
from karyodesk.model.proposal import STAINS, Stain
from karyodesk.model.record import Counts, Record
from karyodesk.model.result import Numbers, Result, result
from karyodesk.model.review_entry import ReviewEntry
from karyodesk.model.routing import Routing
from karyodesk.model.status import distinct, is_analysed, is_karyotyping, status
from karyodesk.model.wording import checks as check_words
from karyodesk.model.wording.cells import chromosome_numbers
from karyodesk.phrases import counted

Paper = Literal["A4", "Letter"]
PAPERS: tuple[Paper, ...] = get_args(Paper)
PARTIAL_CELLS = 6


@dataclass(frozen=True)
class Letterhead:
    name: str = ""
    address: str = ""
    small_print: str = ""  # under the signatures, such as the lab's accreditation
    logo: bytes = b""  # PNG
    paper: Paper = "A4"


@dataclass(frozen=True)
class Content:
    """The part that comes from the case. While it stays equal, the analyst's signature holds."""

    record: Record
    karyotype: str  # empty if there is no valid one
    counts: Counts
    short: bool  # of the cells that the study type asks for
    stains: tuple[Stain, ...]
    band_level: str
    mosaicism_excluded: int | None
    simulated: bool
    karyograms: tuple[Cell, ...]
    partials: tuple[Cell, ...]  # the cells from which the record's `partials` are shown
    numbers: Numbers = ()  # in the cells that are ordered by size
    karyotyping: bool = True  # False in a case that serves only its assay
    findings: object = None  # the assay's
    non_clonal: tuple[int, ...] = field(default=(), compare=False)  # follows from the cells; their ids
    settled: tuple[Check, ...] = ()  # the case's own checks that a reason was given for
    # False in what an earlier release signed, whose figures gain no arrows that the signers never saw.
    marks: bool = field(default=False, compare=False)
    models: tuple[str, ...] = ()  # that proposed the cells on which it rests

    @property
    def limitations(self) -> list[str]:
        """Those that follow from the cells, and then the reader's."""
        said = []
        if at_microscope := len(self.record.microscope):
            said.append(f"Read at the microscope, with no image kept: {counted(at_microscope, 'cell')}.")
        if self.short:
            said.append(f"This study calls for {self.record.study_type.needs} cells. Fewer were examined.")
        if self.mosaicism_excluded:
            said.append(f"Mosaicism of {self.mosaicism_excluded}% or more is excluded, at 95% confidence.")
        if numbers := chromosome_numbers(self.numbers):
            said.append(
                f"Ordered by size: {numbers}. These pairs are not human classes, and ISCN does not apply."
            )
        said += *dict.fromkeys(map(check_words.limitation, self.settled)), self.record.limitations.strip()
        return [sentence for sentence in said if sentence]


@dataclass(frozen=True)
class Signature:
    name: str
    time: datetime  # in the signer's time zone
    despite: tuple[str, ...] = ()  # what an earlier release warned them of
    person: str = ""  # their id in the lab; an earlier release took a typed name, and has none
    reset_by: str = ""  # the colleague who last reset their passphrase


@dataclass(frozen=True)
class Change:
    subject: str  # a key of `amendment.subjects()`
    before: str
    after: str


@dataclass(frozen=True)
class Amendment:
    issued: datetime  # of the revision that it replaces
    karyotype: str  # that one's
    reason: str = ""
    changes: tuple[Change, ...] | None = None  # earlier releases did not list them


@dataclass(frozen=True)
class Report:
    content: Content
    letterhead: Letterhead
    revision: int = 1
    amendment: Amendment | None = None
    analyst: Signature | None = None
    reviewer: Signature | None = None  # it is a draft until they have signed too
    uuid: str = ""  # given then; copies of a case can each have a revision 2
    agreed: tuple[ReviewEntry, ...] = ()  # what the reviewer had seen, as it was when they signed
    sent_back: ReviewEntry | None = None  # a draft, from which that took the analyst's signature
    program: str = ""  # the version that drew it up; earlier releases did not say

    @property
    def reason(self) -> str:
        """To amend."""
        return self.amendment.reason if self.amendment else ""

    @property
    def title(self) -> str:
        if self.reviewer:
            return f"Revision {self.revision}"
        return f"DRAFT of revision {self.revision}" if self.amendment else "DRAFT"


def compose(case: Case) -> Content:
    findings, simulated = assay_of(case.record).findings(case), any(cell.simulated for cell in case.cells)
    karyotyping, whole = is_karyotyping(case), case
    case = case if karyotyping else Case(record=case.record)
    found = result(case)
    checks = found.checks if karyotyping else of_case(whole)
    analysed = sorted(filter(is_analysed, distinct(case)), key=lambda c: -c.score)
    # Proposals are shown only while there is nothing else, and then the report cannot be signed.
    shown = _typical(analysed, found) or [c for c in case.cells if c.chromosomes and not c.excluded]
    failed = bool(case.record.failure)
    resting = [*([] if failed else shown), *(c for c in whole.cells if status(c) or not karyotyping)]
    return Content(
        replace(case.record, routing=Routing(), review=()),
        found.karyotype,
        found.counts,
        karyotyping and not failed and found.owed != Counts(),
        tuple(stain for stain in STAINS if any(cell.stain == stain for cell in analysed or shown)),
        found.band_level,
        found.mosaicism_excluded,
        simulated,
        # A karyogram would read as a result.
        () if failed else tuple(map(_as_drawn, shown)),
        () if failed else tuple(map(_as_drawn, _telling(analysed, case.record.partials))),
        () if failed else found.numbers,
        karyotyping,
        None if failed else findings,
        found.non_clonal,
        tuple(check for check in checks if check.settlement),
        marks=True,
        models=tuple(sorted({c.model for c in resting if c.model})),
    )


def _typical(analysed: list[Cell], found: Result) -> list[Cell]:
    """The karyotyped cells, and the best cell of each clone that has none."""
    chosen = [cell for cell in analysed if status(cell) == "karyotyped"]
    for line in found.lines:
        members = [cell for cell in analysed if str(cell.id) in line.cells]
        if members and not any(cell.karyotyped for cell in members):
            chosen.append(
                next((c for c in members if tally.karyotype(c, qualifiers=False) == line.name), members[0])
            )
    return sorted(chosen or analysed[:1], key=lambda cell: cell.id)


def _telling(analysed: list[Cell], labels: tuple[str, ...]) -> list[Cell]:
    """Cells in which those classes are abnormal come first."""

    def ordinary(cell: Cell) -> bool:
        sex = len(cell.in_class("X") + cell.in_class("Y"))
        copies = [sex if label in ("X", "Y") else len(cell.in_class(label)) for label in labels]
        return set(copies) == {2} and not any(c.label in labels for c in cell.unusual)

    holding = [cell for cell in analysed if any(map(cell.in_class, labels))]
    return sorted(holding, key=ordinary)[:PARTIAL_CELLS]


def _as_drawn(cell: Cell) -> Cell:
    """Without what the page does not show, so that a late answer from the engine is no amendment."""
    proposing = cell.unreviewed and image_data(cell)  # a draft names what the dyes propose
    chromosomes = tuple(
        Chromosome(
            c.id,
            c.image,
            c.outline,
            c.axis,
            c.centromere,
            c.label,
            reading=c.reading if proposing else None,
            decided=c.decided,
            pose=c.pose,
            abnormality=c.abnormality,
            doubted=c.doubted,
            origin=c.origin,
            guess=c.guess,
        )
        for c in cell.chromosomes
    )
    return replace(
        cell,
        chromosomes=chromosomes,
        set_aside=(),
        analysed=True,
        alternatives=(),
        awaited=(),
        quality=None,
        count=None,
        cleared=(),
        noted=(),
        refuted=(),
        assay_data=image_data(cell),
        spread=None,
    )
