"""What the lab's lists know of a case, and the order in which its work is due."""

from __future__ import annotations

from dataclasses import dataclass, fields
from datetime import date, timedelta
from pathlib import Path

from karyodesk.model.record import Record, Sex
from karyodesk.model.routing import PRIORITIES, Routing
from karyodesk.model.stage import FINISHED, Stage
from karyodesk.phrases import counted


@dataclass(frozen=True, slots=True)
class Details:
    """The part of a record that says whose specimen it is."""

    patient: str = ""
    patient_id: str = ""
    born: date | None = None
    sex: Sex = ""
    specimen: str = ""
    specimen_id: str = ""
    collected: date | None = None
    received: date | None = None
    order_id: str = ""
    order_system: str = ""

    @classmethod
    def of(cls, record: Record) -> Details:
        return cls(*(getattr(record, field.name) for field in fields(cls)))


@dataclass(frozen=True, slots=True)
class Outcome:
    """Of a signed case, as its last revision has it."""

    issued: date  # the first revision, which ends the turnaround
    uuid: str  # the first revision's, which copies of the case share
    revision: int
    abnormal: bool | None = None  # None without a karyotype
    band_level: int | None = None  # the highest that was confirmed
    analysed: int = 0  # cells that the engine proposed and a person went through
    corrections: int = 0  # in those


@dataclass(frozen=True, slots=True)
class Entry:
    file: str
    details: Details = Details()  # as the case now stands
    signed: Details | None = None  # as the last revision has them
    karyotype: str = ""  # the signed one, where there is one
    stage: Stage = "to analyse"
    amending: bool = False
    routing: Routing = Routing()  # noqa: RUF009
    days_allowed: int = 0  # by its study type
    begun: date | None = None  # the day of its first step
    changed: str = ""  # the time of its last
    cells: int = 0
    simulated: bool = False
    outcome: Outcome | None = None
    text: str = ""  # all that it is found by, folded
    fault: str = ""  # why it could not be read
    failed: bool = False  # it has no result, by its last revision where there is one
    sent_back: bool = False
    unsent: bool = False  # its last revision has not reached the results folder

    @property
    def path(self) -> Path:
        return Path(self.file)

    @property
    def shown(self) -> Details:
        """A signed karyotype never stands beside another name than it was signed with."""
        return self.signed or self.details

    @property
    def result(self) -> str:
        result = "No result" if self.failed else self.karyotype
        if self.signed:
            return result
        return f"Draft: {result}" if result else counted(self.cells, "cell")

    @property
    def is_open(self) -> bool:
        return self.stage not in FINISHED

    @property
    def arrived(self) -> date | None:
        return self.shown.received or self.begun

    @property
    def taken(self) -> date | None:
        return self.shown.collected or self.arrived

    @property
    def due(self) -> date | None:
        """The day that was set, or else the one that its study type allows."""
        if self.routing.due or not (self.arrived and self.days_allowed):
            return self.routing.due
        return self.arrived + timedelta(self.days_allowed)

    def days_in_lab(self, today: date) -> int | None:
        """Until it was first signed."""
        return (
            ((self.outcome.issued if self.outcome else today) - self.arrived).days if self.arrived else None
        )

    def is_overdue(self, today: date) -> bool:
        return self.is_open and (self.due or today) < today


def urgency(entry: Entry) -> tuple[int, int, date, int]:
    """A key that puts first what should be taken up next, and the latest signed cases after the open ones."""
    if entry.fault or (entry.unsent and not entry.is_open):
        return 1, 0, date.max, 0
    if entry.outcome and not entry.is_open:
        return 2, 0, date.max, -entry.outcome.issued.toordinal()
    waiting = (entry.arrived or date.max).toordinal()
    return 0, PRIORITIES.index(entry.routing.priority), entry.due or date.max, waiting
