"""The cases in a folder, and the worklist's entry for each. Cells are read only while a reviewer is due."""

import os
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import date, datetime
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from karyodesk.iscn.checker import read
from karyodesk.iscn.problem import IscnError
from karyodesk.model import signing
from karyodesk.model.case import ASPECTS, Case
from karyodesk.model.free_text import folded
from karyodesk.model.record import Record
from karyodesk.model.report import compose
from karyodesk.model.stage import stage
from karyodesk.model.worklist import Details, Entry, Outcome
from karyodesk.storage.case_file import SUFFIX, CaseFile, CaseFileError
from karyodesk.storage.case_file_assays import decode_record

Stamp = tuple[int, int]  # a file's time of change, and its size
Plain = dict[str, Any]

_SPAN = "SELECT (SELECT time FROM step ORDER BY id LIMIT 1), (SELECT time FROM step ORDER BY id DESC LIMIT 1)"
_SIMULATED = """
SELECT json_extract(json, '$.simulated') FROM version WHERE id = (SELECT max(version) FROM cell)
"""
_PROPOSALS = "SELECT cell, after FROM change JOIN step ON id = step WHERE kind = 'engine' ORDER BY step DESC"
_SIGNING = """
SELECT (SELECT kind FROM step WHERE kind IN ('signature', 'return', 'withdrawal') ORDER BY id DESC LIMIT 1)
"""
_SIGNED = "SELECT cell, after, max(step) FROM change WHERE step <= ? GROUP BY cell"


def entry(path: Path) -> Entry:
    try:
        with closing(_ListedFile(path, read_only=True)) as file:
            return file.entry(path)
    except CaseFileError as error:
        return Entry(str(path), text=folded(path.stem), fault=str(error))


def cases_in(folder: Path) -> list[Path]:
    """Those directly inside it or one folder down. Raises OSError."""
    return list(map(Path, stamps_in(folder)))


def stamps_in(folder: Path) -> dict[str, Stamp]:
    """As `cases_in`, from the folders' listings alone."""
    return dict(listing(folder))


def listing(folder: Path) -> Iterator[tuple[str, Stamp]]:
    """As `stamps_in`, a case at a time."""
    return _listing(os.path.realpath(folder), depth=1)


def stamp(path: Path | None) -> Stamp | None:
    with suppress(OSError):
        return _stamp(path.stat()) if path else None
    return None


def _stamp(state: os.stat_result) -> Stamp:
    return state.st_mtime_ns, state.st_size


def _listing(folder: str, depth: int) -> Iterator[tuple[str, Stamp]]:
    with os.scandir(folder) as children:
        for child in (child for child in children if child.name[0] != "."):
            with suppress(FileNotFoundError, PermissionError):
                path = os.path.realpath(child) if child.is_symlink() else child.path
                if child.name.lower().endswith(SUFFIX):
                    yield path, _stamp(child.stat())
                elif depth and child.is_dir():
                    yield from _listing(path, depth - 1)


class _ListedFile(CaseFile):
    def entry(self, path: Path) -> Entry:
        with self._failing("read"):
            record, amending = self.record(), bool(self.reason_to_amend)
            issued = [from_json(text)[0] for _, text in self._rows("report", "pdf NOT NULL")]
            content = issued[-1]["content"] if issued else None
            signed = decode_record(content["record"]) if content else None
            karyotype = content["karyotype"] if content else self.karyotype()
            [(first, last)] = self._db.execute(_SPAN)
            return Entry(
                str(path),
                Details.of(record),
                Details.of(signed) if signed else None,
                karyotype,
                stage(len(issued), amending, self._submitted()),
                amending,
                record.routing,
                record.study_type.days,
                datetime.fromisoformat(first).astimezone().date() if first else None,
                last or "",
                self._one("SELECT count(version) FROM cell"),
                any(simulated for (simulated,) in self._db.execute(_SIMULATED)),
                self._outcome(issued) if issued else None,
                _text([path.stem, karyotype, record.routing.assignee_name], record, signed),
                failed=bool((signed or record).failure),
                sent_back=self._one(_SIGNING) == "return",
                unsent=self.is_unsent,
            )

    def _submitted(self) -> Case | None:
        if not self._one("SELECT count(*) FROM report WHERE step > ?", self._issued or 0):
            return None
        case, reports = self.case(), list(self.reports().values())
        return case if signing.submitted(compose(case), reports, self.reason_to_amend) else None

    def _outcome(self, issued: list[Plain]) -> Outcome:
        first, content = issued[0], issued[-1]["content"]
        level, corrected = content["band_level"].rpartition("–")[2], list(self._corrected())
        return Outcome(
            date.fromisoformat(first["reviewer"]["time"][:10]),
            first.get("uuid", ""),
            len(issued),
            abnormal=_is_abnormal(content["karyotype"]),
            band_level=int(level) if level else None,
            analysed=len(corrected),
            corrections=sum(corrected),
        )

    def _corrected(self) -> Iterator[int]:
        """How many corrections each signed cell took, from the stored text of its first and last states."""
        proposals = dict(self._db.execute(_PROPOSALS))
        for cell, version, _ in self._db.execute(_SIGNED, (self._issued,)).fetchall():
            if version and (proposal := proposals.get(cell)):
                before, after = (
                    from_json(self._rows("version", "id = ?", v)[0][0]) for v in (proposal, version)
                )
                reviewed = all(ASPECTS.issubset(c["decided"]) for c in after["chromosomes"])
                if before["chromosomes"] and after["chromosomes"] and reviewed and not after["excluded"]:
                    yield _corrections(before, after)


def _corrections(proposed: Plain, signed: Plain) -> int:
    """A cut or a join counts by the chromosomes that it makes or takes, whichever are more."""
    before, after = (
        {c["id"]: (c["label"], c["shape"], c["centromere"]) for c in cell["chromosomes"]}
        for cell in (proposed, signed)
    )
    kept = before.keys() & after.keys()
    return max(len(before), len(after)) - len(kept) + sum(before[i] != after[i] for i in kept)


def _is_abnormal(karyotype: str) -> bool | None:
    try:
        return not read(karyotype).normal if karyotype else None
    except IscnError:
        return None


def _text(parts: list[object], *records: Record | None) -> str:
    for r in filter(None, records):
        parts += r.patient, r.patient_id, r.referrer, r.study_type.name, r.specimen, r.specimen_id, r.order_id
        parts += r.born, r.collected, r.received, r.indication, r.interpretation
    return folded("\n".join(dict.fromkeys(str(part) for part in parts if part)))
