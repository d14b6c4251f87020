"""Which cases are one patient's, and which case a scanner's folder is for. A doubtful match is none."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from karyodesk.model.free_text import words
from karyodesk.model.worklist import Details, Entry
from karyodesk.phrases import listed

NOT_IN_FILE_NAMES = r'[\\/:*?"<>|\x00-\x1f]'


def agreement(one: Details, other: Details) -> str:
    """What shows them to be one patient, in words; nothing if they are not, or may not be.

    Two of number, name and date of birth must agree, as a number may be mistyped. Only the name may differ.
    """
    verdicts = _verdicts(one, other)
    agreeing = [what for what, same in verdicts.items() if same]
    if not all(same for what, same in verdicts.items() if what != "name"):
        return ""
    # A lab may record numbers alone. "Unknown" and "0000" are none.
    by_number_alone = verdicts == {"patient number": True} and re.search("[1-9]", one.patient_id)
    other_sex = one.sex and other.sex and one.sex != other.sex and "patient number" not in agreeing
    return listed(agreeing) if (agreeing[1:] or by_number_alone) and not other_sex else ""


def may_be_one_patient(one: Details, other: Details) -> bool:
    return all(_verdicts(one, other).values()) or bool(agreement(one, other))


def earlier_cases(ours: Details, file: str, entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """The patient's other specimens, up to the day of this one. The latest comes first."""
    today, specimen = ours.collected or ours.received or date.max, specimen_key(ours.specimen_id)
    found = (
        entry
        for entry in entries
        if (ours.born and ours.born == entry.shown.born) or _number(ours) == _number(entry.shown) != ""
        if entry.file != file and not entry.simulated and agreement(ours, entry.shown)
        if not specimen or specimen != specimen_key(entry.shown.specimen_id)
        if (entry.taken or date.min) <= today
    )
    return tuple(sorted(found, key=lambda entry: entry.taken or date.min, reverse=True))


def specimen_key(number: str) -> str:
    """Punctuation counts, since 24-112 and 241-12 are two specimens."""
    return " ".join(unicodedata.normalize("NFKC", number).casefold().split())


def names_specimen(folder: str, number: str) -> bool:
    """The whole name is the whole number, with - or _ for a character that no file name can hold."""
    name, key = specimen_key(folder), specimen_key(number)
    return len(name) == len(key) > 0 and all(
        ours == theirs or (ours in "-_" and re.match(NOT_IN_FILE_NAMES, theirs))
        for ours, theirs in zip(name, key, strict=True)
    )


def cases_of_folder(folder: str, entries: Iterable[Entry]) -> list[Entry]:
    """With more than one, nobody can tell which is meant."""
    return [entry for entry in entries if names_specimen(folder, entry.details.specimen_id)]


def _verdicts(one: Details, other: Details) -> dict[str, bool]:
    """Whether each thing that both give is the same. The family name may come first or last."""
    pairs = {
        "patient number": (_number(one), _number(other)),
        "name": (sorted(words(one.patient)), sorted(words(other.patient))),
        "date of birth": (one.born, other.born),
    }
    return {what: ours == theirs for what, (ours, theirs) in pairs.items() if ours and theirs}


def _number(details: Details) -> str:
    return _joined(details.patient_id)


@lru_cache(maxsize=50_000)
def _joined(number: str) -> str:
    return "".join(words(number))
