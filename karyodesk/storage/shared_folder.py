"""Changing files that all the lab's workstations share."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from karyodesk.storage import atomic

PATIENCE = 10  # seconds, for another computer's change


@contextmanager
def changing(path: Path) -> Iterator[None]:
    """One workstation at a time. Raises filelock's Timeout, which is an OSError."""
    with FileLock(path.with_name(f".{path.name}.lock"), timeout=PATIENCE, mode=0o666):
        yield


def write(path: Path, data: bytes) -> None:
    atomic.write(path, data)
    _open_up(path, 0o666)


def make_folder(path: Path) -> None:
    """Never its parent, which may be a share that is away."""
    with suppress(FileExistsError):
        path.mkdir()
        _open_up(path, 0o7777)


def _open_up(path: Path, modes: int) -> None:
    """Whoever may write cases there may write this."""
    with suppress(OSError):  # some shares have no modes
        path.chmod(path.parent.stat().st_mode & modes)
