"""One writer a case, and a note beside the lock that tells the others who that is."""

import getpass
import os
import platform
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from karyodesk.storage.case_faults import cause_of

LONGEST_NOTE = 200


class Refusal(NamedTuple):
    why: str = ""  # the case cannot be written, if it cannot
    in_use: bool = False  # by another writer, and so worth waiting for


def claim(path: Path, held: ExitStack) -> Refusal:
    """Takes the writer's lock, or returns why the case cannot be written."""
    # Some accounts may write whatever a file's mode says.
    if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
        return Refusal("the file is read-only")
    try:
        held.enter_context(writer_lock(path))
    except Timeout:
        return Refusal(f"it is already open, by {holder(path)}", in_use=True)
    except OSError as error:
        return Refusal(f"its folder cannot be written to ({cause_of(error)})")
    return Refusal()


@contextmanager
def writer_lock(path: Path) -> Iterator[None]:
    """Raises Timeout at once while another writer holds it. The system drops it when its holder dies."""
    # The note is a file of its own, since Windows lets nobody read a locked one.
    lock, note = Path(f"{path}.lock"), _note(path)
    # A colleague must be able to take over the file that a crash has left.
    with FileLock(lock, blocking=False, thread_local=False, mode=0o666):
        try:
            with suppress(OSError):
                note.unlink(missing_ok=True)  # so that a link of that name is not written through
                with note.open("x", encoding="utf-8") as file:
                    now = datetime.now()
                    file.write(f"{getpass.getuser()} on {platform.node()} since {now.day} {now:%b, %H:%M}")
            yield
        finally:
            for each in (note, lock):
                with suppress(OSError):  # Windows refuses the lock, and there the library removes it
                    each.unlink()


def holder(path: Path) -> str:
    """Who has the lock. Ask only when somebody has: a crash leaves its note behind."""
    with suppress(OSError, ValueError), _note(path).open(encoding="utf-8") as file:
        if (who := file.read(LONGEST_NOTE)) and who.isprintable():
            return who
    return "another program"


def _note(path: Path) -> Path:
    return Path(f"{path}.who")
