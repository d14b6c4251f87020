"""A table of orders, a row each, under the headings that information systems and people give them."""

import re
from dataclasses import replace
from functools import partial
from typing import TypeVar

from karyodesk.model.free_text import words
from karyodesk.model.record import Record, Sex
from karyodesk.model.routing import Priority, Routing
from karyodesk.phrases import listed
from karyodesk.storage import spreadsheets
from karyodesk.storage.orders import dates
from karyodesk.storage.orders.dates import DateOrder
from karyodesk.storage.orders.order import Order, OrderError, Orders, checked

# Capitals, spaces and punctuation do not count, and "no", "nr", "#" and "id" are the same as "number".
HEADINGS = {
    "specimen_id": "specimen number, sample number, accession, accession number, lab number, case number",
    "order_id": "order, order number, request number, requisition, requisition number, placer order number",
    "patient": "patient, patient name, name, full name",
    "family": "family name, last name, surname, patient last name, patient surname",
    "given": "given name, given names, first name, forename, patient first name",
    "patient_id": "patient number, mrn, medical record number, hospital number, pid",
    "born": "born, date of birth, birth date, dob, patient dob",
    "sex": "sex, gender",
    "specimen": "specimen, specimen type, sample, sample type, material, tissue",
    "collected": "collected, date collected, collected date, collection date, date of collection",
    "received": "received, date received, received date, receipt date, date of receipt",
    "referrer": "referrer, referred by, requester, physician, referring physician, ordering provider, doctor",
    "indication": "indication, clinical indication, reason, reason for referral, diagnosis, clinical details",
    "study": "study, study type, test, test name",
    "priority": "priority, urgency",
    "due": "due, due date, date due",
}
DATES = ("born", "collected", "received", "due")
NUMBERS = ("specimen_id", "order_id", "patient_id")
SEXES: dict[Sex, str] = {"female": "female f", "male": "male m", "other": "other o x", "": "unknown u"}
PRIORITIES: dict[Priority, str] = {
    "urgent": "urgent stat asap high",
    "routine": "routine normal standard low",
}
_NOTHING = re.compile(r"(?i)|[-–?]+|#?n/a|null|\\n|(?-i:NA|NaN|None)")
_ROUNDED = re.compile(r"(?i)\d([.,]\d+)?e\+\d+")

T = TypeVar("T", bound=str)


def read(lines: list[str], order: DateOrder | None) -> Orders:
    if not (table := spreadsheets.from_header(lines, _is_header)):
        raise OrderError(
            "no line names the columns. One must be “specimen number” or “order number”, "
            "and another “patient” or “patient number”"
        )
    if sum(line.count('"') for line in lines) % 2:  # it would swallow the orders below it
        raise OrderError("a quotation mark is never closed")
    (first, headings), *below = table
    fields = list(map(_field, headings))
    for name in filter(None, fields):
        if len(twins := [f"“{h}”" for h, each in zip(headings, fields, strict=True) if each == name]) > 1:
            raise OrderError(f"line {first}: the columns {listed(twins)} mean the same. Rename one")
    rows = [(f"Line {n}", row) for n, row in below if any(row) and row != headings and row[0][:2] != "# "]
    values = [(place, dict(zip(fields, map(_plain, row), strict=False))) for place, row in rows]
    dated = [(place, row.get(name, "")) for place, row in values for name in DATES]
    dates.check_serials(dated)
    order = order or dates.order_of(dated)
    orders = [
        Order(place, fault="It has more values than columns. Put quotation marks round a name with a comma.")
        if any(row[len(headings) :])
        else _order(place, dict.fromkeys(HEADINGS, "") | named, order)
        for (place, row), (_, named) in zip(rows, values, strict=True)
    ]
    return Orders(orders, tuple(h for h, name in zip(headings, fields, strict=True) if h and not name))


def _key(heading: str) -> str:
    """Without a hint in brackets, as in "Born (DD/MM/YYYY)"."""
    joined = "".join(words(re.sub(r"[(\[].*", "", heading).replace("#", "number")))
    return re.sub("(no|nr|num|id)$", "number", joined)


_FIELDS = {_key(heading): name for name, headings in HEADINGS.items() for heading in headings.split(",")}


def _field(heading: str) -> str:
    return _FIELDS.get(_key(heading), "")


def _is_header(headings: list[str]) -> bool:
    fields = set(map(_field, headings))
    return bool(fields & {"specimen_id", "order_id"} and fields & {"patient", "patient_id", "family"})


def _plain(text: str) -> str:
    """Without the marks by which a spreadsheet keeps leading zeros."""
    text = re.sub(r"""^="(.*)"$|^'(?=[-+=@\d])""", r"\1", text)
    return "" if _NOTHING.fullmatch(text) else text


def _order(place: str, row: dict[str, str], order: DateOrder | None) -> Order:
    found = checked(place, partial(_record, row, order))
    return found if found.fault else replace(found, doubt=dates.century_doubt(row["born"], order))


def _record(row: dict[str, str], order: DateOrder | None) -> tuple[Record, str]:
    for name in NUMBERS:
        if _ROUNDED.fullmatch(row[name]):
            raise OrderError(f"A spreadsheet has rounded a number to {row[name]}. Format its column as text")
    born, collected, received, due = (dates.parse(row[name], order, name == "born") for name in DATES)
    # Beside a surname, "name" is the given one.
    whole = row["patient"] and set(words(row["family"])) <= set(words(row["patient"]))
    parts = [row["patient"]] if whole else [row["given"] or row["patient"], row["family"]]
    if whole and not set(words(row["given"])) <= set(words(row["patient"])):
        parts.insert(0, row["given"])
    record = Record(
        " ".join(filter(None, parts)),
        row["patient_id"],
        born,
        _one_of(SEXES, row["sex"], "", "sex"),
        row["specimen"],
        row["specimen_id"],
        row["referrer"],
        collected,
        received,
        row["indication"],
        order_id=row["order_id"],
        routing=Routing(priority=_one_of(PRIORITIES, row["priority"], "routine", "priority"), due=due),
    )
    return record, row["study"]


def _one_of(choices: dict[T, str], text: str, blank: T, what: str) -> T:
    for value, spellings in choices.items():
        if " ".join(words(text)) in spellings.split():
            return value
    if text:
        known = ", ".join(spellings.split()[0] for spellings in choices.values())
        raise OrderError(f"“{text[:40]}” is not a {what}. Write one of: {known}")
    return blank
