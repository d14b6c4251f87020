"""Strips with their labels, one file a cell."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import COLUMNS, CROSSWISE, ROWS, WHOLE
from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.foreground.density import DENSITY_RANGE
from karyodesk.analysis.foreground.survey import survey
from karyodesk.analysis.shape.axis import is_crosswise, is_stubby, straight_axis
from karyodesk.analysis.shape.size import spans
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import STAINS
from karyodesk.training.labelled import LabelledCell

UNKNOWN = -1
EXAMPLE = np.dtype(
    [
        ("strip", np.uint8, (2, ROWS, COLUMNS)),
        ("sizes", np.float32, 3),
        ("label", np.int8),  # an index into CLASSES
        ("inverted", np.int8),  # 1 when the p end is at the bottom
        ("kind", np.int8),
        ("stain", np.int8),
    ]
)
LOW = np.array([DENSITY_RANGE[0], 0], np.float32)[:, None, None]
STEP = np.array([DENSITY_RANGE[1] - DENSITY_RANGE[0], 1], np.float32)[:, None, None] / 255


def example(
    cell: LabelledCell, strips: Strips, outline: Outline, axis: Array, kind: int, owner: int | None = None
) -> Array:
    """`owner` is the index of the cell's label that the outline stands for."""
    strip, sizes = strips.cut(outline, axis)
    label = inverted = UNKNOWN
    if owner is not None:
        label = cell.labels[owner]["category_id"] - 1
        if "up" in cell.labels[owner]:
            towards_p = _cosine(axis, cell.labels[owner]["up"])
            inverted = int(towards_p < 0) if abs(towards_p) > 0.3 else UNKNOWN
    return np.array((packed(strip), sizes, label, inverted, kind, STAINS.index(cell.stain)), EXAMPLE)


def packed(strip: Array) -> Array:
    return np.asarray(np.clip((strip - LOW) / STEP + 0.5, 0, 255))


def whole(cell: LabelledCell, strips: Strips, outline: Outline, owner: int) -> list[Array]:
    """A whole chromosome along its axis and, if it is stubby, also across it."""
    axis, (breadth, length) = strips.axis(outline), spans(outline)
    up = cell.labels[owner].get("up")
    if not is_stubby(outline, strips.width) and (
        up is None or not is_crosswise(axis, up[::-1], strips.width)
    ):
        return [example(cell, strips, outline, axis, WHOLE, owner)]
    turn = 0.0
    if "up" in cell.labels[owner]:
        turns = np.arange(8) * np.pi / 8
        turn = max(turns, key=lambda t: abs(_cosine(straight_axis(outline, t), cell.labels[owner]["up"])))
    elif length < 1.25 * breadth:
        return [example(cell, strips, outline, axis, UNKNOWN, owner)]
    askew = turn + np.pi / 2 + (owner % 3 - 1) * np.pi / 5
    return [
        example(cell, strips, outline, straight_axis(outline, turn), WHOLE, owner),
        example(cell, strips, outline, straight_axis(outline, askew), CROSSWISE),
    ]


def from_masks(cell: LabelledCell) -> list[Array]:
    pixels, outlines = cell.pixels(), cell.outlines()
    strips = Strips(pixels, survey(pixels), outlines)
    classes = [label["category_id"] for label in cell.labels]
    # In an inexact cell, only a class with its two copies apart can be trusted.
    trusted = [owner for owner, c in enumerate(classes) if cell.exact or classes.count(c) == 2]
    return [row for owner in trusted for row in whole(cell, strips, outlines[owner], owner)]


def save(rows: Sequence[Array] | Array, path: Path) -> None:
    partial = path.with_suffix(f".{os.getpid()}")
    with partial.open("wb") as file:
        np.save(file, rows if isinstance(rows, np.ndarray) else np.array(rows, EXAMPLE))
    partial.replace(path)


def _cosine(axis: Array, up: Sequence[float]) -> float:
    dy, dx = axis[0] - axis[-1]
    return float((dx * up[0] + dy * up[1]) / (np.hypot(dy, dx) + 1e-6))
