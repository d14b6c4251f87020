"""Tables as spreadsheets save them: with commas, semicolons or tabs, and perhaps titles above."""

import csv
import io
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ENCODINGS = ["utf-8", "windows-1252"]  # in this order, unless a byte-order mark tells
DELIMITERS = ",;\t"
_LARGEST_FILE = 20_000_000

Row = tuple[int, list[str]]  # a line's number, and its cells


@contextmanager
def reading(path: Path, error: type[Exception]) -> Iterator[list[str]]:
    """The file's lines. What is wrong with it, or is found wrong inside, is an `error` that names it."""
    from bs4 import UnicodeDammit  # it would slow the launch by a tenth of a second

    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise error("this is too large for a table")
        text = UnicodeDammit(path.read_bytes() or b"\n", user_encodings=ENCODINGS).unicode_markup
        if text is None or "\0" in text:
            raise error(
                'this is not a CSV file that can be read. Save it from the spreadsheet as "CSV UTF-8"'
            )
        yield list(io.StringIO(unicodedata.normalize("NFC", text), newline=None))
    except OSError as fault:
        raise error(f"{path}: cannot be read ({fault.strerror})") from fault
    except csv.Error as fault:
        raise error(f"{path}: this is not a table in CSV ({fault})") from fault
    except error as fault:
        raise type(fault)(f"{path}: {fault}") from fault


def rows(lines: list[str], like: str) -> Iterator[Row]:
    """Parted as the line `like` is."""
    delimiter = csv.Sniffer().sniff(like.replace('"', ""), DELIMITERS).delimiter
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader)


def from_header(lines: list[str], is_header: Callable[[list[str]], bool]) -> list[Row]:
    """The header and the rows below it, or none. It tells the dialect, since it holds no decimal comma."""
    for above, line in enumerate(lines):
        if any(mark in line for mark in DELIMITERS) and is_header(next(rows([line], line))[1]):
            return [(above + number, cells) for number, cells in rows(lines[above:], line)]
    return []
