"""Whose cells they are, and whether each is counted once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from karyodesk.iscn.clones import Summary
from karyodesk.iscn.complement import complement
from karyodesk.model import microscope, tally
from karyodesk.model.case import Case
from karyodesk.model.checks.check import Check, about
from karyodesk.model.free_text import words
from karyodesk.model.record import Record
from karyodesk.model.status import examined, is_analysed, repeats


@dataclass(frozen=True)
class OtherCase:
    path: str
    record: Record
    cells: tuple[int, ...]  # those of our case that it holds too


@dataclass(frozen=True)
class Elsewhere:
    """What the lab's other cases share with this one."""

    cases: tuple[OtherCase, ...] = ()
    unread: tuple[str, ...] = ()  # folders that could not be listed
    earlier: tuple[str, ...] = ()  # the signed karyotypes of the patient's earlier cases


def other_cases(case: Case, elsewhere: Elsewhere) -> Iterator[Check]:
    ours = case.record
    for folder in elsewhere.unread:
        yield about("folder_unread", elsewhere=folder, given=(ours.specimen_id, repr(len(case.cells))))
    for other in elsewhere.cases:
        theirs = other.record
        given = repr((_patient(ours), _patient(theirs), theirs.specimen_id, ours.specimen_id))
        raised = partial(about, elsewhere=other.path, given=(given,))
        shared = [cell for cell in case.cells if cell.id in other.cells and not cell.excluded]
        if _are_two_patients(ours, theirs):
            if shared:
                yield raised("image_elsewhere", shared)
            if share_a_specimen(ours, theirs):
                yield raised("specimen_elsewhere")
        elif shared and _may_be_two_specimens(ours, theirs):
            yield raised("image_reused", shared)


def share_a_specimen(one: Record, other: Record) -> bool:
    """However its number was spaced or punctuated."""
    return "".join(words(one.specimen_id)) == "".join(words(other.specimen_id)) != ""


def is_named(record: Record) -> bool:
    return any(_patient(record)[:2])


def _may_be_two_specimens(ours: Record, theirs: Record) -> bool:
    """A case straight from a batch names nobody, and a follow-up must not rest on the first study's cells."""
    if not is_named(ours) or share_a_specimen(ours, theirs):
        return False
    dated = ours.collected and theirs.collected and ours.collected != theirs.collected
    return not is_named(theirs) or bool(dated or (ours.specimen_id and theirs.specimen_id))


def _are_two_patients(one: Record, other: Record) -> bool:
    """They are one only if a name or a number agrees, and nothing that both give differs."""
    (name, number, born), (their_name, their_number, their_born) = _patient(one), _patient(other)
    if not (is_named(one) and is_named(other)):
        return False
    agree = [a == b for a, b in ((name, their_name), (number, their_number)) if a and b]
    return not (agree and all(agree)) or bool(born and their_born and born != their_born)


def _patient(record: Record) -> tuple[str, str, str]:
    """The family name may come first or last."""
    return (
        " ".join(sorted(words(record.patient))),
        "".join(words(record.patient_id)),
        str(record.born or ""),
    )


def sexes(case: Case, summary: Summary) -> Iterator[Check]:
    """It may be the finding itself, or a graft, but a swapped or mixed sample must be thought of."""
    record = case.record
    if summary.other_sex and not record.recipient:
        odd = [cell for cell in examined(case) if str(cell.id) in summary.other_sex]
        yield about("other_sex", odd, "XY", ["XY" if any(c.in_class("Y") for c in odd) else "XX"])
        return
    with_y = any(c.label == "Y" for line in summary.lines for c in complement(line.clone).chromosomes)
    own = record.recipient or ("XY" if with_y else "XX")
    if summary.lines and record.sex == ("female" if own == "XY" else "male"):
        cells = [cell for cell in (*case.cells, *microscope.stand_ins(record)) if is_analysed(cell)]
        yield about("patient_sex", cells, "XY", [own], given=_patient(record))


def same_cells(case: Case) -> Iterator[Check]:
    copies, further = defaultdict(list), repeats(case)
    for cell in case.cells:
        if (counted := further.get(cell.id)) and not cell.excluded:
            copies[counted.id].append(cell)
    for counted in (cell for cell in case.cells if cell.id in copies):
        cells = [counted, *copies[counted.id]]
        told = {tally.karyotype(c) for c in cells if is_analysed(c) or any(t for _, t in c.contents)}
        if len(told) > 1:
            yield about("same_cell_differs", cells, (), sorted(told))
        else:
            yield about("same_cell", cells)
    if apart := [cell for cell in case.cells if cell.spread and cell.spread.apart and not cell.excluded]:
        yield about("counted_apart", apart)
    for entry in microscope.stand_ins(case.record):
        if imaged := [
            c for c in case.cells if not c.excluded and microscope.place(c) == microscope.place(entry)
        ]:
            yield about("same_place", [entry, *imaged])
