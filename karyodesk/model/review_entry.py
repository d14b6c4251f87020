"""One line in the record of a second review."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Subject:
    """A cell, a class across the cells or, with neither, the result."""

    cell: int = 0
    label: str = ""


@dataclass(frozen=True)
class ReviewEntry:
    """An agreement, unless it has a comment."""

    subject: Subject
    seen: str  # the cell's karyotype, or the class's changes, in ISCN
    basis: str  # the digest of all that was seen; an agreement lapses when that changes
    person: str  # their id in the lab
    name: str
    time: datetime
    comment: str = ""
    chromosomes: tuple[int, ...] = ()  # those of the cell that the comment is about
