"""Finds the cells of a case by their images, without reading the others."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pydantic import TypeAdapter

from karyodesk.model.case import Cell
from karyodesk.model.worksheet import Spread
from karyodesk.storage.case_file import CaseFile
from karyodesk.storage.case_format import JSON

_CHANGED = """
SELECT cell.id, json_extract(json, '$.images[0].digest'), json_extract(json, '$.images[0].name'),
json_extract(json, '$.name'), json_extract(json, '$.spread')
FROM cell LEFT JOIN version ON version.id = cell.version
WHERE cell.id IN (SELECT cell FROM change WHERE step > ?)
"""
_SPREADS = TypeAdapter(list[Spread], config=JSON)


@dataclass(frozen=True)
class Listed:
    """What a cell is known by."""

    digest: str
    name: str
    spread: Spread | None


@dataclass
class Index:
    """Where a case keeps each image, as of a step. It lasts from one opening to the next."""

    step: tuple[int, str] = (0, "")  # with its time, which tells another file under the same name
    cells: dict[str, dict[int, str]] = field(default_factory=dict)  # the names, by id, under each key
    listed: dict[int, Listed] = field(default_factory=dict)


def is_same_name(one: str, other: str) -> bool:
    """A file's name has as many of its folders as that run needed to tell it from its namesakes."""
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")


class IndexedCaseFile(CaseFile):
    def find(self, index: Index, digest: str, name: str) -> list[Cell]:
        """The cell of that file, or one for each of its spreads."""
        found: dict[int, Cell] = {}
        with self._failing("read"):
            self._catch_up(index)
            for cell_id, known_as in index.cells.get(_key(digest, name), {}).items():
                cell = self.cell(cell_id) if is_same_name(known_as, name) else None
                if cell and (cell.images[0].digest, cell.images[0].name) == (digest, known_as):  # or renamed
                    found.setdefault(cell.spread_number, cell)
        return list(found.values())

    def listed(self, index: Index) -> dict[int, Listed]:
        """Every cell, by its id."""
        with self._failing("read"):
            self._catch_up(index)
        return index.listed

    def count(self) -> int:
        with self._failing("read"):
            return int(self._one("SELECT count(version) FROM cell"))

    def _catch_up(self, index: Index) -> None:
        if index.step != self._stamp(index.step[0]):
            index.step, index.cells, index.listed = (0, ""), {}, {}
        latest = self._stamp(self._last_step or 0)
        for cell, digest, image, name, spread in self._db.execute(_CHANGED, (index.step[0],)):
            if digest is None:  # it was removed
                index.listed.pop(cell, None)
                continue
            index.cells.setdefault(_key(digest, image), {})[cell] = image
            index.listed[cell] = Listed(digest, name, spread and _SPREADS.validate_json(f"[{spread}]")[0])
        index.step = latest

    def _stamp(self, step: int) -> tuple[int, str]:
        return step, self._one("SELECT coalesce(max(time), '') FROM step WHERE id = ?", step)


def _key(digest: str, name: str) -> str:
    return f"{digest} {PurePosixPath(name).name}"
