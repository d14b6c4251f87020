"""All that stands between a case and its signature. Nothing else decides whether a report may be signed."""

from collections.abc import Iterable, Iterator
from dataclasses import astuple, replace
from functools import lru_cache

from karyodesk.iscn.checker import read
from karyodesk.iscn.clones import Summary
from karyodesk.iscn.disagreement import disagreements
from karyodesk.iscn.problem import IscnError
from karyodesk.model import interpretation, tally
from karyodesk.model.assay import assay_of
from karyodesk.model.case import Case
from karyodesk.model.checks import aside, bands, changes, earlier, identity, removed, worksheet
from karyodesk.model.checks.check import Check, about
from karyodesk.model.edits import EditError
from karyodesk.model.free_text import says_something
from karyodesk.model.record import Counts, Record
from karyodesk.model.same import Same
from karyodesk.model.settlement import Reason, Settlement
from karyodesk.model.status import counts, examined, is_analysed, is_karyotyping, owed
from karyodesk.model.summary import summary

__all__ = ["Check", "before_signing", "of_case", "reopen", "settle"]


def of_case(case: Case) -> tuple[Check, ...]:
    """Those that follow from the case alone, each with its settlement while that holds."""
    return _of_case(Same(case))


@lru_cache(maxsize=1)  # the Result page, its list of checks and the report all ask
def _of_case(case: Same[Case]) -> tuple[Check, ...]:
    return _with_settlements(_found(case.value), case.value.record)


def before_signing(case: Case, laboratory: str, elsewhere: identity.Elsewhere) -> tuple[Check, ...]:
    """The case's own checks, with those that depend on the lab's other cases and on its letterhead."""
    unnamed = [] if laboratory.strip() else [about("no_laboratory")]
    found = *identity.other_cases(case, elsewhere), *earlier.checks(case, elsewhere.earlier)
    return *_with_settlements(found, case.record), *of_case(case), *unnamed


def settle(record: Record, check: Check, reason: Reason, note: str = "") -> Record:
    if reason not in check.reasons:
        raise EditError("That reason does not settle this." if check.reasons else "This has to be mended.")
    if reason == "other" and not says_something(note):
        raise EditError("Write down the reason.")
    settlement = Settlement(check.kind, check.basis, reason, note.strip())
    return replace(record, settlements=(*reopen(record, check).settlements, settlement))


def reopen(record: Record, check: Check) -> Record:
    return replace(record, settlements=tuple(s for s in record.settlements if s.basis != check.basis))


def _with_settlements(found: Iterable[Check], record: Record) -> tuple[Check, ...]:
    settled = {settlement.basis: settlement for settlement in record.settlements}
    return tuple(replace(check, settlement=settled.get(check.basis)) for check in found)


def _found(case: Case) -> Iterator[Check]:
    record = case.record
    yield from _failed(case) if record.failure else _of_cells(case)
    if not identity.is_named(record):
        yield about("no_patient")
    if not says_something(record.interpretation):
        yield about("no_interpretation")
    elif now := interpretation.facts(case):
        if interpretation.is_outdated(record, now):
            yield about("outdated_interpretation")
        elif interpretation.is_in_doubt(record, now):
            yield about("doubtful_interpretation", given=(record.interpretation, repr((now, record.outside))))


def _failed(case: Case) -> Iterator[Check]:
    """Few cells cannot show that all is normal, but they can show an abnormality."""
    cells = [cell for cell in examined(case) if cell.chromosomes and not cell.by_size]
    told = {c.id: tally.karyotype(c) for c in cells if is_analysed(c) and len(c.chromosomes) >= 46}
    odd = {cell: [text] for cell, text in told.items() if text not in ("46,XX", "46,XY")}
    odd = {c.id: texts for c in cells if (texts := [text for _, text in c.contents if text])} | odd
    lines = [line.name for line in summary(case).lines if not line.clone.normal]
    if terms := sorted({*lines, *(text for texts in odd.values() for text in texts)}):
        yield about("failure_hides", (cell for cell in cells if cell.id in odd), terms=terms)


def _of_cells(case: Case) -> Iterator[Check]:
    assay = assay_of(case.record)
    yield from identity.same_cells(case)
    if is_karyotyping(case):
        found, cells = summary(case), examined(case)
        human = [cell for cell in cells if not cell.by_size]
        if not counts(case).analysed:
            yield about("nothing_reviewed")
        yield from identity.sexes(case, found)
        yield from changes.checks(human, found)
        if not case.record.study_type.neoplastic:
            yield from changes.few_normal(human, found)
        yield from aside.checks(human, found)
        yield from removed.checks(case, human, found)
        yield from bands.flags(case, found)
        yield from worksheet.checks(cells, found)
        yield from bands.uncleared(case)
        if (left := owed(case)) != Counts():
            yield about("cells_owed", numbers=astuple(left))
        yield from _karyotype(case, found)
    elif not assay.is_begun(case):
        yield about("nothing_reviewed")
    for breach in assay.breaches(case):
        yield about(breach.rule.kind, breach.cells, numbers=breach.numbers)


def _karyotype(case: Case, found: Summary) -> Iterator[Check]:
    try:
        written = read(case.record.karyotype) if case.record.karyotype else found.karyotype
    except IscnError:
        yield about("invalid_karyotype")
        return
    if not written:
        return
    named, done = sum(clone.cells or 0 for clone in written.clones), counts(case)
    if named > done.counted:
        yield about("too_many_named", numbers=[named, done.counted])
    elif case.record.karyotype and found.karyotype and disagreements(written, found):
        yield about("disagreement", terms=[str(written), str(found.karyotype)])
    # Changes that differ from cell to cell make no clone, and so would leave a normal karyotype.
    analysed = list(filter(is_analysed, examined(case)))
    if 0 < len(found.single_findings) == len(analysed) and all(clone.normal for clone in written.clones):
        yield about("none_normal", analysed)
