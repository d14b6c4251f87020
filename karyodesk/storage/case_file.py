"""One SQLite file a case. Each step is one transaction that holds the new state and its audit row."""

from __future__ import annotations

import gc
import getpass
import os
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import pydantic.errors  # noqa: F401  after Qt, whose import hook looks into it, StrictStr fails without this
from pydantic import StrictStr, TypeAdapter
from pydantic_core import from_json, to_json

from karyodesk import progress
from karyodesk.model.case import Case, Cell, digest_of
from karyodesk.model.record import Record
from karyodesk.model.report import Report
from karyodesk.storage import atomic, case_file_reports, case_format
from karyodesk.storage.case_faults import blaming_damage, cause_of
from karyodesk.storage.case_file_assays import (
    decode_record,
    details,
    encode_record,
)
from karyodesk.storage.case_file_cells import decode, encode
from karyodesk.storage.case_file_reports import Verification
from karyodesk.storage.case_lock import Refusal, claim

SUFFIX = ".karyo"
COPIED_PAGES = 1024  # in one step

_CELLS = """
SELECT cell, version, after FROM (SELECT cell, after, max(step) FROM change GROUP BY cell)
LEFT JOIN cell ON id = cell ORDER BY cell
"""
_CELLS_AT = "SELECT cell, after, max(step) FROM change WHERE step <= ? GROUP BY cell ORDER BY cell"
_SHAPES = "SELECT digest, CAST(shape.json AS BLOB) FROM json_each(?) JOIN shape ON digest = value"
_CHANGED_SINCE = "SELECT count(*) FROM step WHERE id > ? AND kind NOT IN ('due', 'sent')"
_CELL_NAMES = """
SELECT cell, json_extract(json, '$.name') FROM version
JOIN (SELECT cell, max(after) AS last FROM change GROUP BY cell) ON id = last
"""
_SPLIT_OFF = """
SELECT new.cell FROM change AS new JOIN step ON step.id = new.step JOIN cell ON cell.id = new.cell
WHERE new.step > ?1 AND new.before IS NULL AND step.kind = 'engine' AND cell.version NOT NULL AND EXISTS (
    SELECT 1 FROM change AS old JOIN change AS own USING (cell) WHERE old.step = new.step AND own.step = ?1)
"""

# The title of an "amendment" is its reason; a "withdrawal" closes it unsigned.
# A "return" sends the case back. A revision that is "due" in the results folder is then "sent".
Kind = Literal[
    "gesture", "undo", "redo", "engine", "signature", "amendment", "withdrawal", "routing", "review",
    "return", "due", "sent",
]  # fmt: skip
_STEPS = TypeAdapter(list[tuple[int, Kind, StrictStr, StrictStr, StrictStr, StrictStr]])


class CaseFileError(Exception):
    """The message names the file and the cause."""


class WriteError(CaseFileError):
    """The case is as it was, and may be carried on in another place."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path.name} could not be written: {cause}.")
        self.path = path


class SignedError(CaseFileError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path.name} is signed, and cannot be changed until an amendment is opened.")


@dataclass(frozen=True)
class Step:
    id: int
    kind: Kind
    title: str
    who: str
    time: str  # ISO 8601, UTC
    karyotype: str  # the case's, as the step left it


class CaseFile:
    def __init__(self, path: Path, *, read_only: bool = False, or_view: bool = False) -> None:
        """`or_view` opens even a case that cannot be written. A file that is refused is left as it was."""
        self.path = path.resolve()
        self._turn = threading.RLock()  # the window draws from the file while another thread works on it
        with self._failing("opened"), ExitStack() as held:
            if refusal := case_format.refusal(self.path):
                raise CaseFileError(f"{self.path.name} {refusal}.")
            case_format.check_journal(self.path)
            refused = Refusal("it was opened read-only") if read_only else claim(self.path, held)
            self.read_only, self.in_use = refused
            if self.read_only and not (read_only or or_view):
                raise WriteError(self.path, self.read_only)
            self._db = held.enter_context(closing(atomic.database(self.path)))
            self._db.executescript(
                "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA synchronous = EXTRA;"
                f"PRAGMA query_only = {bool(self.read_only):d}"
            )
            # SQLite itself does not notice a file that ends within its last page.
            if self.path.stat().st_size < self._one("PRAGMA page_count") * self._one("PRAGMA page_size"):
                raise sqlite3.DatabaseError("the file is cut short")
            case_format.check_tables(self._db)
            self._last_step = self._one("SELECT max(id) FROM step")
            self._read_standing()
            self._held = held.pop_all()

    @classmethod
    def create(cls, path: Path) -> CaseFile:
        with _new_file(path) as db:
            case_format.create(db)
        return cls(path)

    def copy_to(self, path: Path) -> None:
        """A new file with the same state and history."""
        with _new_file(path) as db, self._turn:
            parts = iter(progress.steps(range(self._one("PRAGMA page_count") // COPIED_PAGES), "Copying"))
            self._db.backup(db, pages=COPIED_PAGES, progress=lambda *_: next(parts, None))

    def is_level_with(self, other: CaseFile) -> bool:
        return bool(self._last_step == other._last_step)

    def close(self) -> None:
        with self._turn:
            self._held.close()

    def case(self) -> Case:
        with self._failing("read"), _no_collection():
            rows = self._db.execute(_CELLS).fetchall()
            if any(version != logged for _, version, logged in rows):
                raise sqlite3.DatabaseError("its history is damaged")
            return Case(self._cells(rows), self.record())

    def cell(self, cell_id: int) -> Cell | None:
        with self._failing("read"):
            version = self._one("SELECT max(version) FROM cell WHERE id = ?", cell_id)
            return self._cell(cell_id, version) if version else None

    @property
    def is_signed(self) -> bool:
        """It has a revision and no open amendment, and so takes no change."""
        return bool(self._issued) and not self.reason_to_amend

    def signed_case(self) -> Case | None:
        """As the last revision found it, if it has been changed since."""
        with self._failing("read"), _no_collection():
            if not self._one(_CHANGED_SINCE, self._issued):
                return None
            rows = self._db.execute(_CELLS_AT, (self._issued,)).fetchall()
            return Case(self._cells(rows), self._record_at(self._issued))

    def signed_result(self) -> tuple[Record, str] | None:
        """The last revision's details and karyotype, for lists of cases."""
        with self._failing("read"), blaming_damage("a signed report in it is damaged"):
            for _, text in self._rows("report", "step = ?", self._issued):
                content = from_json(text)[0]["content"]
                return decode_record(content["record"]), str(content["karyotype"])
        return None

    def record(self) -> Record:
        return self._record_at(self._last_step or 0)

    def karyotype(self) -> str:
        """As the last step left it, for lists of cases."""
        with self._failing("read"):
            return str(
                self._one("SELECT coalesce(max(karyotype), '') FROM step WHERE id = ?", self._last_step)
            )

    def image(self, digest: str) -> bytes:
        with self._failing("read"):
            row = self._one("SELECT rowid FROM image WHERE digest = ?", digest)
            with self._db.blobopen("image", "data", row, readonly=True) as blob:
                data = blob.read()  # unlike a query, a blob lets other threads run meanwhile
            if digest_of(data) != digest:
                raise sqlite3.DatabaseError("an image in it is damaged")
            return data

    def image_size(self, digest: str) -> int:
        """In bytes; 0 if it cannot be read, which `image` will say."""
        with suppress(CaseFileError), self._failing("read"):
            return int(self._one("SELECT length(data) FROM image WHERE digest = ?", digest))
        return 0

    def steps(self) -> list[Step]:
        with self._failing("read"):
            for part in ("record", "change"):  # undo would not miss a row that is gone
                self._rows(part)
            return [Step(*row) for row in _STEPS.validate_python(self._rows("step"))]

    def subjects(self) -> dict[int, list[str]]:
        """For each step, the cells and the details that it changed, or the concerns that its signer saw."""
        found = defaultdict(list)
        with self._failing("read"):
            names = dict(self._db.execute(_CELL_NAMES))
            for step, cell in self._db.execute("SELECT step, cell FROM change ORDER BY cell"):
                found[step].append(names[cell])
            before = details(Record())
            for (step,) in self._db.execute("SELECT step FROM record ORDER BY step").fetchall():
                after = details(self._record_at(step))
                changed = (name for name in after if before[name] != after[name])
                found[step] += [name.replace("_", " ") for name in changed]
                before = after
        for step, report in self.reports().items():
            if signature := report.reviewer or report.analyst:
                found[step] += [f"despite “{concern}”" for concern in signature.despite]
                if signature.reset_by:
                    found[step].append(f"with a passphrase that {signature.reset_by} reset")
        return found

    def reports(self) -> dict[int, Report]:
        """The report as each signature left it, by step."""
        with self._failing("read"):
            signatures = self._one("SELECT count(*) FROM step WHERE kind = 'signature'")
            rows = self._rows("report")
            with blaming_damage("a signed report in it is damaged"):
                if len(rows) < signatures:
                    raise ValueError("one is missing")
                return {step: case_file_reports.decode(text) for step, text in rows}

    def revisions(self) -> list[tuple[Verification, bytes | None]]:
        """Each one's PDF, and whether that and the stored report are still as they were signed."""
        found: list[tuple[Verification, bytes | None]] = []
        with self._failing("read"):
            for step, text in self._rows("report"):
                pdf, report = case_format.pdf(self._db, step), case_file_reports.decode(text)
                if pdf or report.reviewer:
                    found.append((case_file_reports.verify(len(found) + 1, report, text, pdf), pdf))
        return found

    def before(self, step: Step) -> dict[int, Cell | None]:
        """The cells that `step` changed, as it found them; None for one that it added.

        None too for the cells that the engine has since made of other spreads in their images.
        """
        with self._failing("read"), _no_collection():
            rows = progress.steps(self._rows("change", "step = ?", step.id), "Reading cells")
            found = {cell: None if old is None else self._cell(cell, old) for _, cell, old, _ in rows}
            return found | {c: None for (c,) in self._db.execute(_SPLIT_OFF, (step.id,)) if c not in found}

    def record_before(self, step: Step) -> Record | None:
        """None if `step` left the record alone."""
        with self._failing("read"):
            changed = self._one("SELECT count(*) FROM record WHERE step = ?", step.id)
        return self._record_at(step.id - 1) if changed else None

    def next_cell_id(self) -> int:
        with self._failing("read"):
            return int(self._one("SELECT coalesce(max(id), 0) + 1 FROM cell"))

    def write(
        self,
        kind: Kind,
        title: str,
        cells: Mapping[int, Cell | None],
        images: Mapping[str, bytes],
        record: Record | None,
        karyotype: str,
        *,
        signed: tuple[str, bytes | None] | None = None,
        person: str = "",
        stamped: bool = True,
    ) -> Step:
        """Stores all of it or, raising, none of it. None takes a cell out of the case.

        `signed` is a report's text and a revision's PDF. A step not `stamped` has no who and when.
        """
        if self.read_only:
            raise WriteError(self.path, self.read_only)
        if self.is_signed and kind not in ("amendment", "due", "sent"):
            raise SignedError(self.path)
        who = f"{person} ({getpass.getuser()})" if person else getpass.getuser()
        time = datetime.now(UTC).isoformat(timespec="seconds")
        row = (kind, title, *((who, time) if stamped else ("", "")), karyotype)
        with self._failing("written"), self._db as db:
            db.execute("BEGIN IMMEDIATE")
            # Some network shares do not honour locks.
            if self._one("SELECT max(id) FROM step") != self._last_step:
                raise sqlite3.DatabaseError("another program has changed it since it was opened here")
            step = self._one("INSERT INTO step VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id", *row)
            if record:
                db.execute("INSERT INTO record VALUES (?, ?)", (step, encode_record(record)))
            if signed:
                db.execute("INSERT INTO report VALUES (?, ?, ?)", (step, *signed))
            for digest, data in progress.steps(images.items(), "Storing images"):
                self._keep_image(digest, data)
            for cell_id, cell in progress.steps(cells.items(), "Storing cells"):
                version = None
                if cell is not None:
                    text, shapes = encode(cell)
                    db.executemany("INSERT OR IGNORE INTO shape VALUES (?, ?)", shapes.items())
                    version = self._one("INSERT INTO version VALUES (NULL, ?) RETURNING id", text)
                db.execute(
                    "INSERT INTO change VALUES (:step, :id, (SELECT version FROM cell WHERE id = :id), :new)",
                    {"step": step, "id": cell_id, "new": version},
                )
                db.execute("INSERT OR REPLACE INTO cell VALUES (?, ?)", (cell_id, version))
            case_format.seal(db)
        self._last_step = step
        if signed and signed[1]:
            self._issued, self.reason_to_amend = step, ""
        elif kind in ("amendment", "withdrawal"):
            self.reason_to_amend = title if kind == "amendment" else ""
        elif kind in ("due", "sent"):
            self.is_unsent = kind == "due"
        return Step(step, *row)

    def _keep_image(self, digest: str, data: bytes) -> None:
        """Adding one again mends a copy that has been damaged."""
        place = self._db.execute("INSERT OR REPLACE INTO image VALUES (?, zeroblob(?))", (digest, len(data)))
        with self._db.blobopen("image", "data", place.lastrowid or 0) as blob:
            blob.write(data)

    def _read_standing(self) -> None:
        self._issued = self._one("SELECT max(step) FROM report WHERE pdf NOT NULL")
        since = "id > ? AND kind IN ('amendment', 'withdrawal') ORDER BY id DESC LIMIT 1"
        last = self._db.execute(f"SELECT kind, title FROM step WHERE {since}", (self._issued,)).fetchone()
        self.reason_to_amend = str(last[1]) if last and last[0] == "amendment" else ""
        sending = self._db.execute(
            "SELECT kind FROM step WHERE kind IN ('due', 'sent') ORDER BY id DESC LIMIT 1"
        )
        self.is_unsent = sending.fetchone() == ("due",)  # the last revision, to the results folder

    def _record_at(self, step: int) -> Record:
        with self._failing("read"):
            rows = self._rows("record", "step = (SELECT max(step) FROM record WHERE step <= ?)", step)
            with blaming_damage("its case details are damaged"):
                return decode_record(from_json(rows[0][0])) if rows else Record()

    def _cells(self, rows: list[Any]) -> tuple[Cell, ...]:
        return tuple(self._cell(cell, at) for cell, at, _ in progress.steps(rows, "Reading cells") if at)

    def _cell(self, cell_id: int, version: int) -> Cell:
        rows = self._rows("version", "id = ?", version)
        with blaming_damage("a cell in it is damaged"):
            cell = decode(rows[0][0], self._shapes)
            if cell.id != cell_id:
                raise ValueError("it is another cell's")
        # Its many tuples of numbers leave the search for good, while the processor still has them at hand.
        gc.collect(0)
        return cell

    def _shapes(self, digests: list[str]) -> dict[str, bytes]:
        """In one query, since each takes a lock, which on a share is a trip over the network."""
        return dict(self._db.execute(_SHAPES, (to_json(digests).decode(),)))

    def _rows(self, part: str, where: str = "", *values: object) -> list[list[Any]]:
        return case_format.rows(self._db, part, where, *values)

    def _one(self, query: str, *values: object) -> Any:
        rows = self._db.execute(query, values).fetchall()
        if not rows:
            raise sqlite3.DatabaseError("part of it is missing")
        return rows[0][0]

    @contextmanager
    def _failing(self, verb: str) -> Iterator[None]:
        try:
            with self._turn, blaming_damage("the file is damaged") if verb != "written" else nullcontext():
                yield
        except (OSError, sqlite3.Error) as error:
            if verb == "written":
                raise WriteError(self.path, cause_of(error)) from error
            raise CaseFileError(f"{self.path.name} could not be {verb}: {cause_of(error)}.") from error


@contextmanager
def _no_collection() -> Iterator[None]:
    """Cells hold no cycles, and searching all of them for garbage as they pile up outlasts the reading."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def _new_file(path: Path) -> Iterator[sqlite3.Connection]:
    """A database that appears under `path` only once it is whole."""

    def refuse_if_taken() -> None:
        if os.path.lexists(path):  # a link too, though its file may be away today
            raise CaseFileError(f"{path.name} already exists, and a case never replaces a file.")

    try:
        refuse_if_taken()
        with atomic.unfinished(path.parent) as unfinished:
            with closing(atomic.database(unfinished)) as db:
                yield db
            refuse_if_taken()  # a large case takes long to copy
            atomic.once_let_go(lambda: unfinished.rename(path))
    except (OSError, sqlite3.Error) as error:
        raise CaseFileError(f"{path.name} could not be created: {cause_of(error)}.") from error
