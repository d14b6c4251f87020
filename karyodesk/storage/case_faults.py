"""What goes wrong with a case file, in the reader's words."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def blaming_damage(cause: str) -> Iterator[None]:
    """SQLite hands back a damaged value as whatever it now looks like."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise sqlite3.DatabaseError(cause) from error


def cause_of(error: OSError | sqlite3.Error) -> str:
    if isinstance(error, OSError):
        return (error.strerror or str(error)).lower()
    name = getattr(error, "sqlite_errorname", "")
    if name.startswith("SQLITE_IOERR"):
        return "its disk is full, faulty or no longer connected"
    return {
        "SQLITE_BUSY": "another program is busy with it",
        "SQLITE_READONLY_DIRECTORY": "its folder cannot be written to",
        "SQLITE_CORRUPT": "the file is damaged or cut short",
        "SQLITE_FULL": "the disk is full",
        "SQLITE_CANTOPEN": "its folder is missing or cannot be written to",
        "SQLITE_READONLY": "it is read-only",
        "SQLITE_READONLY_DBMOVED": "it has been moved or deleted",
    }.get(name, str(error))
