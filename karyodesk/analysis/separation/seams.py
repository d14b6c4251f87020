"""Where two outlines meet."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.separation import strokes
from karyodesk.model.outline import Outline, Point

CROSSING = 0.4  # square widths that two chromosomes share when one lies over the other


def touch(a: Outline, b: Outline) -> bool:
    if a.top > b.bottom or b.top > a.bottom or a.left > b.right or b.left > a.right:
        return False
    return len(_contact(a, b)) > 0


def touching(outlines: Sequence[Outline]) -> list[tuple[int, int]]:
    """The places in `outlines` of each pair that touch."""
    boxes = np.array([(o.top, o.left, o.bottom, o.right) for o in outlines]).reshape(-1, 4)
    reaches = (boxes[:, None, :2] <= boxes[None, :, 2:]).all(axis=2)
    near = np.argwhere(np.triu(reaches & reaches.T, 1)).tolist()
    return [(i, j) for i, j in near if touch(outlines[i], outlines[j])]


@lru_cache(maxsize=512)
def seam(a: Outline, b: Outline, width: float) -> tuple[Point, ...]:
    """The path of the cut between two touching outlines; empty where they cross or only brush."""
    contact = _contact(a, b)
    if len(contact) < 0.4 * width or a.shared(b) > CROSSING * width**2:
        return ()
    centred = contact - contact.mean(axis=0)
    along = centred @ np.linalg.eigh(centred.T @ centred)[1][:, 1]
    stretches = np.array_split(contact[along.argsort()], 2 + int(np.ptp(along) / width * 2))
    path = [(float(row), float(column)) for row, column in (part.mean(axis=0) for part in stretches)]
    return tuple(strokes.extended(path, 0.45 * width))


def moved(
    a: Outline, b: Outline, old: Sequence[Point], new: Sequence[Point], width: float
) -> tuple[Outline, Outline] | None:
    """Both, once what their seam sweeps over has changed hands. None if that is all of one."""
    both = Outline.union([a, b])
    box = both.top, both.left, both.height, both.width
    rim = np.subtract(strokes.extended(old, width / 2) + strokes.extended(new, width / 2)[::-1], box[:2])
    swept = cv2.fillPoly(np.zeros(box[2:], np.uint8), [rim[:, ::-1].round().astype(np.int32)], 1) > 0
    gainer, loser = sorted((a, b), key=lambda o: np.count_nonzero(o.within(*box) & swept))
    count, parts = cv2.connectedComponents((loser.within(*box) & ~swept).view(np.uint8), connectivity=4)
    # What a ragged seam leaves behind the sweep changes hands too.
    areas = np.bincount(parts.ravel()) * (np.arange(count) > 0)
    if areas.max() < strokes.SMALLEST:
        return None
    kept = areas[np.asarray(parts, int)] >= min(areas.max(), width**2 / 2)
    gained = gainer.within(*box) | loser.within(*box) & ~kept
    pieces = Outline.from_mask(gained, *box[:2]), Outline.from_mask(kept, *box[:2])
    return pieces if gainer is a else pieces[::-1]


@lru_cache(maxsize=1024)
def _contact(a: Outline, b: Outline) -> Array:
    """The pixels of the longest stretch along which they meet."""
    top, left = max(a.top, b.top) - 2, max(a.left, b.left) - 2
    box = top, left, max(min(a.bottom, b.bottom) + 2 - top, 1), max(min(a.right, b.right) + 2 - left, 1)
    here, there = (cv2.dilate(o.within(*box).astype(np.uint8), np.ones((3, 3), np.uint8)) for o in (a, b))
    count, labels = cv2.connectedComponents(cv2.bitwise_and(here, there))
    if count < 2:
        return np.zeros((0, 2), np.intp)
    return np.asarray(
        np.argwhere(labels == np.bincount(labels.ravel())[1:].argmax() + 1) + np.array([top, left])
    )
