"""The English of numbers and lists, for every sentence that the program writes."""

from collections.abc import Sequence
from datetime import date


def plural(number: int, noun: str, irregular: str = "") -> str:
    return noun if number == 1 else irregular or f"{noun}s"


def counted(number: int, noun: str, irregular: str = "") -> str:
    """Such as "1 cell" or "3 cells"."""
    return f"{number} {plural(number, noun, irregular)}"


def listed(names: Sequence[str]) -> str:
    """Such as "1, 2 and X"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def day(when: date) -> str:
    """Such as "3 Apr 2024", which no country reads another way."""
    return f"{when.day} {when:%b %Y}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest alone, where ISCN tells X from x."""
    return text[:1].upper() + text[1:]
