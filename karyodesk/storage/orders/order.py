"""An order as it was read, before it has a case."""

from collections.abc import Callable
from dataclasses import dataclass, field

from karyodesk.model.record import Record, date_fault


class OrderError(Exception):
    """The message names the cause, and what to do about it."""


@dataclass(frozen=True)
class Order:
    place: str  # in its file, as in "Line 3"
    record: Record = field(default_factory=Record)
    study: str = ""  # what it calls the study that it asks for
    fault: str = ""  # why it can have no case
    inactive: str = ""  # its status, if that asks for no work
    doubt: str = ""  # about how it was read


@dataclass(frozen=True)
class Orders:
    orders: list[Order]
    unused: tuple[str, ...] = ()  # the headings of the columns that were not understood


def checked(place: str, read: Callable[[], tuple[Record, str]]) -> Order:
    """One bad order holds up no other."""
    try:
        record, study = read()
    except OrderError as error:
        return Order(place, fault=f"{error}.")
    if not (record.specimen_id or record.order_id):
        return Order(place, fault="It has neither a specimen number nor an order number.")
    if not (record.patient or record.patient_id):
        return Order(place, fault="It has neither a patient's name nor a patient number.")
    return Order(place, record, study, date_fault(record))
