"""Cells as JSON. The bulky, rarely changing part of a chromosome is kept apart, so that it is stored once."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from karyodesk.model import findings, sizes
from karyodesk.model.case import LABELS, Cell, Chromosome
from karyodesk.model.edits import EditError
from karyodesk.model.groups import GROUPS
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import Axis, Proposal, Reading
from karyodesk.model.same import Same
from karyodesk.storage import old_sentences
from karyodesk.storage.case_file_assays import flatten, gather_cell
from karyodesk.storage.case_format import JSON

_CELLS = TypeAdapter(list[Cell], config=JSON)
_SHAPE = "outline", "axis", "reading"
_BULKY = {"chromosomes": _SHAPE, "set_aside": _SHAPE, "alternatives": ("proposals",)}
_PARTS: dict[tuple[str, ...], TypeAdapter[Any]] = {
    _SHAPE: TypeAdapter(tuple[Outline, Axis, Reading | None], config=JSON),
    ("proposals",): TypeAdapter(tuple[tuple[Proposal, ...]], config=JSON),
}


def encode(cell: Cell) -> tuple[str, dict[str, str]]:
    """The cell's text, and the text of each shape that it names, by digest."""
    [record] = _CELLS.dump_python([replace(cell, chromosomes=(), set_aside=(), alternatives=())], mode="json")
    shapes: dict[str, str] = {}
    for group in _BULKY:
        record[group], its = _encoded(group, Same(getattr(cell, group)))
        shapes |= its
    return to_json(flatten(record)).decode(), shapes


@lru_cache(maxsize=128)  # one key on the bench ticks twenty cells, and changes none of their chromosomes
def _encoded(group: str, members: Same[Any]) -> tuple[list[dict[str, Any]], dict[str, str]]:
    keys, cell = _BULKY[group], Cell(0, "", (), **{group: members.value})
    [record] = _CELLS.dump_python([cell], mode="json", exclude={0: {group: {"__all__": set(keys)}}})
    shapes = [_shape(keys, *(Same(getattr(member, key)) for key in keys)) for member in members.value]
    named = [rest | {"shape": digest} for rest, (digest, _) in zip(record[group], shapes, strict=True)]
    return named, dict(shapes)


@lru_cache(maxsize=512)  # a gesture changes one or two of a cell's
def _shape(keys: tuple[str, ...], *parts: Same[Any]) -> tuple[str, str]:
    values = _PARTS[keys].dump_python(tuple(part.value for part in parts), mode="json")
    text = to_json(dict(zip(keys, values, strict=True)))
    return _digest(text), text.decode()


def decode(text: str, shapes: Callable[[list[str]], dict[str, bytes]]) -> Cell:
    """Damage raises ValueError, LookupError, TypeError or AttributeError."""
    record = from_json(text)
    members = [member for group in _BULKY for member in record[group]]
    stored = shapes([member["shape"] for member in members])
    for member in members:
        if _digest(stored[digest := member.pop("shape")]) != digest:
            raise ValueError("a shape has changed")
        member.update(from_json(stored[digest]))
    [cell] = _CELLS.validate_python([upgraded(gather_cell(record))])
    check(cell)
    return cell


def upgraded(record: dict[str, Any]) -> dict[str, Any]:
    """A stored cell of any format, as the present one has it."""
    return record | {
        "notice": old_sentences.notice(record.get("notice")),
        "noted": [old_sentences.odd_count(odd) for odd in record.get("noted", ())],
    }


def check(cell: Cell) -> None:
    """Raises ValueError where the parts of a cell do not fit together, as they always do when written."""
    everything, shown = cell.chromosomes + cell.set_aside, {image.digest for image in cell.images}
    ids, dots = {c.id for c in cell.chromosomes}, cell.count.dots if cell.count else ()
    try:
        for c in cell.unusual:
            if c.abnormality:
                findings.term_of(c.abnormality)
        for text in cell.variants:
            findings.statement(text)
        findings.qualifiers([cell])
    except EditError as error:
        raise ValueError(error) from error
    if not (
        shown
        and shown.issuperset([*(each.image for each in everything), *(dot.image for dot in dots)])
        and len({c.id for c in everything}) == len(everything)
        and all(map(_is_labelled, everything))
        and all(other.replaces and ids.issuperset(other.replaces) for other in cell.alternatives)
    ):
        raise ValueError("its parts do not fit together")


def _is_labelled(c: Chromosome) -> bool:
    if c.guess:
        return c.guess in GROUPS.get(c.label, ())
    return c.label in LABELS or (c.label[:1] == sizes.SIGN and c.label[1:].isdecimal())


def _digest(shape: bytes) -> str:
    return hashlib.blake2b(shape, digest_size=12).hexdigest()
