"""The reader's word on a cell's double minutes. They stand in its karyotype, and not in its count."""

import math
from collections.abc import Iterable
from dataclasses import replace

from karyodesk.model.case import Cell
from karyodesk.model.outline import Point
from karyodesk.model.proposal import DoubleMinute, Verdict
from karyodesk.phrases import counted

USUAL_RADIUS = 0.5  # chromosome widths


def take(cell: Cell, proposed: Iterable[DoubleMinute]) -> Cell:
    """With fresh proposals around what the reader has decided."""
    cell = replace(cell, double_minutes=tuple(m for m in cell.double_minutes if m.verdict != "proposed"))
    new = tuple(m for m in proposed if not under(cell, m.at))
    return replace(cell, double_minutes=cell.double_minutes + new)


def under(cell: Cell, point: Point) -> DoubleMinute | None:
    near = (m for m in cell.double_minutes if math.dist(m.at, point) <= m.radius)
    return min(near, key=lambda m: math.dist(m.at, point), default=None)


def toggle(cell: Cell, point: Point) -> Cell:
    """Rejects the one at `point`, or else counts one there."""
    cell = replace(cell, minutes_counted=0)
    if not (hit := under(cell, point)):
        added = DoubleMinute(point, USUAL_RADIUS * cell.width, "accepted")
        return replace(cell, double_minutes=(*cell.double_minutes, added))
    turned = replace(hit, verdict="accepted" if hit.verdict == "rejected" else "rejected")
    return replace(cell, double_minutes=tuple(turned if m is hit else m for m in cell.double_minutes))


def accept(cell: Cell) -> Cell:
    return _judged(cell, {"proposed": "accepted"})


def reject(cell: Cell) -> Cell:
    """All of them. They are remembered, so that no later proposal brings them back."""
    return _judged(replace(cell, minutes_counted=0), {"proposed": "rejected", "accepted": "rejected"})


def set_number(cell: Cell, number: int) -> Cell:
    """For more than are worth marking one by one."""
    if number == cell.dmin:
        return cell
    return replace(accept(cell), minutes_counted=number) if number else reject(cell)


def described(cell: Cell) -> str:
    return counted(cell.dmin, "double minute")


def _judged(cell: Cell, verdicts: dict[Verdict, Verdict]) -> Cell:
    judged = (replace(m, verdict=verdicts.get(m.verdict, m.verdict)) for m in cell.double_minutes)
    return replace(cell, double_minutes=tuple(judged))
