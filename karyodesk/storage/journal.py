"""What a batch has done, kept beside its outputs so that the next run goes on from there."""

import hashlib
import sqlite3
import zlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from karyodesk.model.case import Cell, Method
from karyodesk.model.notice import Notice
from karyodesk.model.proposal import CellProposal, Stain
from karyodesk.storage import old_sentences
from karyodesk.storage.atomic import ExportError, database
from karyodesk.storage.case_file_cells import encode
from karyodesk.storage.case_format import JSON

SUFFIX = ".progress"
BUSY_SECONDS = 60  # two runs may share a folder

_SCHEMA = """
PRAGMA trusted_schema = OFF;
PRAGMA auto_vacuum = FULL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS result (digest TEXT PRIMARY KEY, options TEXT, result BLOB);
CREATE TABLE IF NOT EXISTS waiting (
    id INTEGER PRIMARY KEY, file TEXT, digest TEXT, name TEXT, former TEXT, simulated INT, result BLOB,
    data BLOB, UNIQUE (file, digest, name));
CREATE TABLE IF NOT EXISTS filed (mark TEXT PRIMARY KEY, options TEXT);
CREATE TABLE IF NOT EXISTS drawn (mark TEXT PRIMARY KEY, stem TEXT UNIQUE);
CREATE INDEX IF NOT EXISTS drawn_stem ON drawn (stem COLLATE NOCASE);
COMMIT;
"""


@dataclass(frozen=True)
class Result:
    """The engine's answer for one image, and how it was asked."""

    options: str  # changes with anything that could change the answer
    method: Method
    stain: Stain | None
    answer: CellProposal | Notice  # or why it found nothing
    model: str


@dataclass(frozen=True)
class Delivery:
    """An image on its way into a case."""

    digest: str
    name: str
    former: str  # its name there, if the file has been renamed since
    simulated: bool
    result: Result | None  # None if only its name is new
    data: bytes


_RESULTS = TypeAdapter(list[Result | None], config=JSON)


def mark(cell: Cell) -> str:
    """Changes with anything about the cell but its place in a case."""
    record = from_json(encode(replace(cell, id=0))[0])
    del record["spread"]  # it tells of the other cells, too
    for chromosome in (*record["chromosomes"], *record["set_aside"]):
        chromosome["decided"].sort()  # a set's order differs from run to run
    return hashlib.sha256(to_json(record)).hexdigest()


class Journal:
    """There is no file until there is something to note. Methods raise ExportError."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._db: sqlite3.Connection | None = None

    @classmethod
    def beside(cls, file: Path) -> "Journal":
        return cls(file.with_name(f".{file.name}{SUFFIX}"))

    @classmethod
    def inside(cls, folder: Path) -> "Journal":
        return cls(folder / f".karyodesk{SUFFIX}")

    def close(self) -> None:
        if self._db:
            self._db.close()

    def keep(self, digest: str, result: Result) -> None:
        self._run("REPLACE INTO result VALUES (?, ?, ?)", digest, result.options, _packed(result))

    def result(self, digest: str, options: str) -> Result | None:
        rows = self._ask("SELECT result FROM result WHERE digest = ? AND options = ?", digest, options)
        return self._unpacked(rows[0][0]) if rows else None

    def hold(self, case: bytes, it: Delivery) -> None:
        """With the image itself, since a scanner may clear its folder before the case is free."""
        row = case, it.digest, it.name, it.former, it.simulated, _packed(it.result), it.data
        self._run("REPLACE INTO waiting VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *row)

    def waiting(self) -> dict[bytes, int]:
        """How many cells are held for each case, by the name of its file."""
        return dict(self._ask("SELECT file, count(*) FROM waiting GROUP BY file"))

    def held(self, case: bytes, digest: str, name: str) -> Result | None:
        query = "SELECT result FROM waiting WHERE file = ? AND digest = ? AND name = ?"
        rows = self._ask(query, case, digest, name)
        return self._unpacked(rows[0][0]) if rows else None

    def oldest(self, case: bytes) -> Delivery | None:
        columns = "digest, name, former, simulated, result, data"
        query = f"SELECT {columns} FROM waiting WHERE id = (SELECT min(id) FROM waiting WHERE file = ?)"
        for digest, name, former, simulated, result, data in self._ask(query, case):
            return Delivery(digest, name, former, bool(simulated), self._unpacked(result), data)
        return None

    def release(self, case: bytes, it: Delivery) -> None:
        self._run("DELETE FROM waiting WHERE file = ? AND digest = ? AND name = ?", case, it.digest, it.name)

    def note_filed(self, cell: Cell, options: str) -> None:
        self._run("REPLACE INTO filed VALUES (?, ?)", mark(cell), options)

    def filed_under(self, cell: Cell) -> str:
        """The options that gave this very cell; nothing once a person has changed it."""
        rows = self._ask("SELECT options FROM filed WHERE mark = ?", mark(cell))
        return str(rows[0][0]) if rows else ""

    def claim(self, drawing: str, stem: str) -> None:
        """Does nothing if the drawing has a stem, or another has this one. Many disks ignore case."""
        taken = "SELECT 1 FROM drawn WHERE stem = ?2 COLLATE NOCASE"
        self._run(f"INSERT OR IGNORE INTO drawn SELECT ?1, ?2 WHERE NOT EXISTS ({taken})", drawing, stem)

    def forget_drawn(self, drawing: str) -> None:
        self._run("DELETE FROM drawn WHERE mark = ?", drawing)

    def drawn_as(self, drawing: str) -> str:
        rows = self._ask("SELECT stem FROM drawn WHERE mark = ?", drawing)
        return Path(rows[0][0]).name if rows else ""

    def _ask(self, query: str, *values: object) -> list[Any]:
        return self._run(query, *values) if self._db or self.path.exists() else []

    def _run(self, query: str, *values: object) -> list[Any]:
        try:
            if not self._db:
                self._db = database(self.path, BUSY_SECONDS)
                self._db.executescript(_SCHEMA)
            return self._db.execute(query, values).fetchall()
        except sqlite3.OperationalError as error:
            raise ExportError(f"{self.path} cannot be written ({error})") from error
        except sqlite3.Error as error:
            raise self._damaged() from error

    def _unpacked(self, packed: bytes) -> Result | None:
        try:
            [result] = from_json(zlib.decompress(packed))
            if result:
                result["answer"] = answer = old_sentences.notice(result["answer"])
                if isinstance(answer, dict) and "notice" in answer:
                    answer["notice"] = old_sentences.notice(answer["notice"])
            return _RESULTS.validate_python([result])[0]
        except (zlib.error, ValueError, LookupError, TypeError) as error:
            raise self._damaged() from error

    def _damaged(self) -> ExportError:
        return ExportError(f"{self.path} is damaged. Delete it, and what it noted will be done again.")


def _packed(result: Result | None) -> bytes:
    return zlib.compress(_RESULTS.dump_json([result]), 1)
