"""A workstation's index of the cases that it lists. It only saves time: the case files are the truth."""

import hashlib
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from pydantic import TypeAdapter

from karyodesk.model.worklist import Entry
from karyodesk.progress import steps
from karyodesk.storage import catalogue
from karyodesk.storage.catalogue import Stamp

RULES = 1  # raise it when a case comes to give another entry; a change to the fields is noticed by itself
COARSE_SECONDS = 2.5  # some shares round a file's time, so a second change that soon may not show
RECENT_SECONDS = 3600  # long, since a share's clock need not agree with ours
RETRY_SECONDS = 60  # for a case that could not be read

_ENTRY = TypeAdapter(Entry)
_SCHEMA = """
PRAGMA secure_delete = ON;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entry (file BLOB PRIMARY KEY, form TEXT, changed INT, size INT, json BLOB);
"""


class CatalogueIndex:
    """An index that is missing, damaged or read-only costs only the time to read the cases again."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._form = hashlib.sha256(f"{RULES} {_ENTRY.json_schema()}".encode()).hexdigest()[:8]
        self.entries: dict[str, Entry] = {}
        self._stamps: dict[str, Stamp] = {}
        self._again: dict[str, float] = {}  # when to read a case though its stamp is the same
        with self._opened() as db:
            db.execute("DELETE FROM entry WHERE form != ?", (self._form,))
            for changed, size, text in db.execute("SELECT changed, size, json FROM entry"):
                entry = _ENTRY.validate_json(text)
                self.entries[entry.file], self._stamps[entry.file] = entry, (changed, size)

    def stale(self, stamps: Mapping[str, Stamp]) -> list[str]:
        """Those that have to be read, the latest first."""
        now, known = time.monotonic(), self._stamps
        due = (f for f, stamp in stamps.items() if known.get(f) != stamp or self._again.get(f, now) < now)
        return sorted(due, key=stamps.__getitem__, reverse=True)

    def put(self, entries: Iterable[Entry], stamps: Mapping[str, Stamp]) -> None:
        """`stamps` were taken before the cases were read."""
        sure = []
        for entry in entries:
            file, stamp = entry.file, stamps[entry.file]
            fresh = self._stamps.get(file) != stamp and time.time() - stamp[0] / 1e9 < RECENT_SECONDS
            self.entries[file], self._stamps[file] = entry, stamp
            self._again.pop(file, None)
            if fresh or entry.fault:
                self._again[file] = time.monotonic() + (COARSE_SECONDS if fresh else RETRY_SECONDS)
            else:
                sure.append((entry, stamp))
        with self._opened() as db:
            for entry, stamp in sure:
                with suppress(ValueError):  # a file's name need not be UTF-8
                    row = entry.file, self._form, *stamp, _ENTRY.dump_json(entry)
                    db.execute("REPLACE INTO entry VALUES (?, ?, ?, ?, ?)", row)

    def drop(self, files: list[str]) -> None:
        for file in files:
            del self.entries[file], self._stamps[file]
        if files:
            with self._opened() as db:
                db.executemany("DELETE FROM entry WHERE file = ?", ((f,) for f in files if f.isprintable()))

    def read(self, folder: Path) -> list[Entry]:
        """The cases in a folder as they are now. Raises OSError."""
        stamps = catalogue.stamps_in(folder)
        if stale := self.stale(stamps):
            self.put((catalogue.entry(Path(file)) for file in steps(stale, "Reading cases")), stamps)
        return [self.entries[file] for file in stamps]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        with closing(self._connect()) as db:
            try:
                with db:
                    yield db
            except (sqlite3.Error, ValueError):
                self._discard()

    def _connect(self) -> sqlite3.Connection:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            return _with_table(self._path)
        except (OSError, sqlite3.Error):
            self._discard()
            return _with_table(":memory:")

    def _discard(self) -> None:
        with suppress(OSError):
            self._path.unlink()


def _with_table(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path)
    try:
        db.executescript(_SCHEMA)
    except sqlite3.Error:
        db.close()
        raise
    return db
