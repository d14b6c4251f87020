"""Exports land whole or not at all, and never on a case or a source image."""

import os
import secrets
import shutil
import sqlite3
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from karyodesk.storage.images import format_of

# Written near the start of every exported picture. Any other image may be somebody's only copy of a cell.
EXPORT_MARK = "Karyodesk karyogram export"
ABANDONED_SECONDS = 24 * 3600  # long, since a share's clock need not agree with ours
HELD_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.5)  # seconds between tries at a file that another program has open


class ExportError(Exception):
    """The message names the file and the cause."""


def is_export(path: Path) -> bool:
    """Whether the file is a picture that Karyodesk exported."""
    try:
        return EXPORT_MARK.encode() in _start(path)
    except OSError:
        return False


def check_target(path: Path) -> None:
    """Raises where `write` would refuse, so that long work can fail before it starts."""
    try:
        if path.is_dir():
            raise ExportError(f"{path} is a folder")
        if not path.parent.is_dir():
            raise ExportError(f"{path} cannot be written (there is no folder {path.parent})")
        if path.exists() and not path.is_file():
            raise ExportError(f"{path} is not an ordinary file")
        start = _start(path) if path.exists() else b""
    except OSError as error:
        raise _failure(path, error) from error
    if ".karyo" in (path.suffix.lower(), _beyond_links(path).suffix.lower()) or start.startswith(
        b"SQLite format 3\0"
    ):
        raise ExportError(f"{path} names a case, which an export never replaces; choose another name")
    if format_of(start) and not is_export(path):
        raise ExportError(
            f"{path} may be a source image, which an export never replaces; choose another name"
        )
    if not os.access(path.parent, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        raise ExportError(f"{path} cannot be written (read-only)")


def write(path: Path, data: bytes | Iterable[bytes]) -> None:
    """Writes a temporary file beside `path` and renames it. An earlier export of that name is replaced."""
    check_target(path)
    target = _beyond_links(path)  # a link stays a link
    try:
        with unfinished(target.parent) as temporary:
            with temporary.open("xb") as file:
                with suppress(OSError):  # there may be no earlier file, and some shares have no modes
                    shutil.copymode(target, temporary)
                file.writelines([data] if isinstance(data, bytes) else data)
                file.flush()
                _to_disk(file.fileno())
            once_let_go(lambda: temporary.replace(target))
    except OSError as error:
        raise _failure(path, error) from error


def database(path: Path, busy_seconds: float = 5) -> sqlite3.Connection:
    """One whose commits outlast a power cut. On macOS, a plain fsync leaves them in the drive's cache."""
    db = sqlite3.connect(path, busy_seconds, isolation_level=None, check_same_thread=False)
    db.execute("PRAGMA fullfsync = ON")
    return db


def _to_disk(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # some shares cannot
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def once_let_go(move: Callable[[], object]) -> None:
    """Windows refuses to rename or replace a file that anyone reads, as a virus scanner does for a moment."""
    for pause in HELD_PAUSES:
        with suppress(PermissionError):
            move()
            return
        time.sleep(pause)
    try:
        move()
    except PermissionError as error:
        raise PermissionError(error.errno, "it is protected, or another program has it open") from error


@contextmanager
def unfinished(folder: Path) -> Iterator[Path]:
    """A hidden name to write under. Whatever still has that name at the end is removed."""
    _sweep(folder)
    path = folder / f".karyodesk-{secrets.token_hex(6)}.part"
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


@cache
def _sweep(folder: Path) -> None:
    """What a kill left behind can hold patient data. Once a folder, since a batch writes thousands there."""
    with suppress(OSError):
        for path in folder.glob(f".karyodesk-{'[0-9a-f]' * 12}.part*"):  # with SQLite's journal
            if time.time() - path.lstat().st_mtime > ABANDONED_SECONDS:
                path.unlink()


def _beyond_links(path: Path) -> Path:
    """`Path.resolve` would raise on a loop."""
    return Path(os.path.realpath(path))


def _start(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(2048)


def _failure(path: Path, error: OSError) -> ExportError:
    return ExportError(f"{path} cannot be written ({error.strerror or error})")
