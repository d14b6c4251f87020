"""Dates as tables hold them. Whether 03/04 is in March or in April is never guessed."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from typing import Literal

from karyodesk.model.record import EARLIEST_YEAR
from karyodesk.storage.orders.order import OrderError

DateOrder = Literal["dmy", "mdy"]
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_TIME = re.compile(r"(t|,? )\d\d?:\d\d.*$")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)")
_SERIAL = re.compile(r"(\d{5})([.,]\d+)?")  # with fewer digits it could be a year
_SERIAL_START = date(1899, 12, 30)  # from which Excel counts days
LONGEST_LIFE = 110  # years
YEARS_AHEAD = 10  # up to which two digits are a year to come, unless it is a birth's
_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)|(\d{4})(\d\d)(\d\d)(?:\d{4}|\d{6})?")


class AmbiguousDateError(OrderError):
    """The user must say which comes first, the day or the month."""


def order_of(dated: Iterable[tuple[str, str]]) -> DateOrder | None:
    """From a table's dates, each with its place: one such as 25/03 tells how to read them all."""
    shown: dict[DateOrder, str] = {}
    doubtful = ""
    for place, text in dated:
        if found := _YEAR_LAST.fullmatch(_bare(text)):
            first, second, where = int(found[1]), int(found[2]), f"“{text}” ({place.lower()})"
            if int(found[3]) <= 31 and len(found[3]) == 2 and second <= len(MONTHS):
                doubtful = (
                    doubtful or f"{where} does not show whether the day, the month or the year comes first"
                )
            elif second <= len(MONTHS) < first or first <= len(MONTHS) < second:
                shown.setdefault("dmy" if first > second else "mdy", where)
            elif first != second:
                doubtful = doubtful or f"{where} can be read with the day first or with the month first"
    if len(shown) > 1:
        raise OrderError(
            f"{shown['dmy']} has the day first, and {shown['mdy']} the month. Write them all as in 2024-03-31"
        )
    if doubtful and not shown:
        raise AmbiguousDateError(f"the date {doubtful}")
    return next(iter(shown), None)


def check_serials(dated: Sequence[tuple[str, str]]) -> None:
    """Beside 250380, 30480 is no serial, but a date that has lost its leading zero."""
    if any(_SERIAL.fullmatch(text) for _, text in dated):
        for place, text in dated:
            if re.fullmatch(r"\d{6}", text):
                raise OrderError(f"“{text}” ({place.lower()}) is unclear. Write the dates as in 2024-03-31")


def century_doubt(text: str, order: DateOrder | None) -> str:
    """Where somebody who was born a hundred years earlier could be alive too."""
    born = parse(text, order, birth=True)
    short = born and _numbers(_bare(text), order)[0] < 100
    if not (born and short and date.today().year - born.year + 100 <= LONGEST_LIFE):
        return ""
    return f"The year of birth in “{text}” was read as {born.year}. Correct it if it is {born.year - 100}. "


def parse(text: str, order: DateOrder | None, birth: bool = False) -> date | None:
    """A year of two digits is the latest that it can be."""
    if not text:
        return None
    try:
        year, month, day = _numbers(_bare(text), order)
        # Some systems write 0001-01-01 for no date.
        if year < 100 and not re.search(r"\d{3}", _bare(text)):
            today = date.today()
            latest = (
                today.year - ((month, day) > (today.month, today.day)) if birth else today.year + YEARS_AHEAD
            )
            year = latest - (latest - year) % 100
        found = date(year, month, day)
        if found.year < EARLIEST_YEAR:
            raise ValueError(text)
    except ValueError as error:
        raise OrderError(f"“{text[:40]}” cannot be read as a date. Write it as in 2024-03-31") from error
    return found


def _bare(text: str) -> str:
    return _TIME.sub("", text.casefold())


def _numbers(text: str, order: DateOrder | None) -> tuple[int, int, int]:
    if found := _SERIAL.fullmatch(text):
        year, month, day, *_ = (_SERIAL_START + timedelta(int(found[1]))).timetuple()
    elif found := _YEAR_FIRST.fullmatch(text):
        year, month, day = map(int, filter(None, found.groups()))
    elif found := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups())
        month, day = (first, second) if order == "mdy" else (second, first)
    else:  # with the month's name, and perhaps the weekday's
        words = re.findall(r"[a-z]{3,}", text)
        [month] = (n for n, name in enumerate(MONTHS, 1) if any(map(name.startswith, words)))
        day, year = map(int, sorted(re.findall(r"\d+", text), key=lambda number: len(number) > 2))
    return year, month, day
