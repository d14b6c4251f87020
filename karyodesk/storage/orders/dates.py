"""Dates as tables hold them. Whether 03/04 is in March or in April is never guessed."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Literal

from karyodesk.model.record import EARLIEST_YEAR
from karyodesk.storage.orders.order import OrderError

DateOrder = Literal["dmy", "mdy"]
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_TIME = re.compile(r"(t|,? )\d\d?:\d\d.*$")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})")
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
            if second <= len(MONTHS) < first or first <= len(MONTHS) < second:
                shown.setdefault("dmy" if first > second else "mdy", where)
            elif first != second:
                doubtful = doubtful or where
    if len(shown) > 1:
        raise OrderError(
            f"{shown['dmy']} has the day first, and {shown['mdy']} the month. Write them all as in 2024-03-31"
        )
    if doubtful and not shown:
        raise AmbiguousDateError(
            f"the date {doubtful} can be read with the day first or with the month first"
        )
    return next(iter(shown), None)


def parse(text: str, order: DateOrder | None) -> date | None:
    if not text:
        return None
    try:
        found = date(*_numbers(_bare(text), order))
        if found.year < EARLIEST_YEAR:
            raise ValueError(text)
    except ValueError as error:
        raise OrderError(
            f"“{text[:40]}” is not a date with a year of four digits. Write it as in 2024-03-31"
        ) from error
    return found


def _bare(text: str) -> str:
    return _TIME.sub("", text.casefold())


def _numbers(text: str, order: DateOrder | None) -> tuple[int, int, int]:
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day = map(int, filter(None, found.groups()))
    elif found := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups())
        month, day = (first, second) if order == "mdy" else (second, first)
    else:  # with the month's name, and perhaps the weekday's
        words = re.findall(r"[a-z]{3,}", text)
        [month] = (n for n, name in enumerate(MONTHS, 1) if any(map(name.startswith, words)))
        day, year = map(int, sorted(re.findall(r"\d+", text), key=len))
    return year, month, day
