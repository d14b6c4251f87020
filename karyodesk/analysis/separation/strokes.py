"""Outlines from a reader's strokes. Points are (row, column) in source pixels."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from karyodesk.model.outline import Mask, Outline, Point

SMALLEST = 12  # pixels
SLIVER = 0.02  # of the object that is cut


def cut(outline: Outline, points: Sequence[Point]) -> list[Outline]:
    """The pieces into which the stroke divides the outline. Together they own exactly its pixels."""
    line = np.zeros((outline.height, outline.width), np.uint8)
    cv2.polylines(line, [_xy(points, outline.top, outline.left)], False, 1)
    blade = outline.mask & (line > 0)
    if not blade.any():
        return [outline]
    # The line is 8-connected and the pieces 4-connected, so that nothing leaks through a diagonal.
    labels, _ = ndimage.label(outline.mask & ~blade)
    areas = np.bincount(labels.ravel())
    beside = np.unique(labels[ndimage.binary_dilation(blade)])
    pieces = [label for label in beside if label and areas[label] >= max(SMALLEST, SLIVER * outline.area)]
    if len(pieces) < 2:
        return [outline]
    nearest = ndimage.distance_transform_edt(
        ~np.isin(labels, pieces), return_distances=False, return_indices=True
    )
    owner = labels[tuple(nearest)]
    return [Outline.from_mask(outline.mask & (owner == label), outline.top, outline.left) for label in pieces]


def extended(points: Sequence[Point], reach: float) -> list[Point]:
    """The stroke, carried on by `reach` at both ends."""

    def beyond(path: NDArray[np.float64]) -> Point:
        distances = np.hypot(*(path - path[0]).T)
        # The last few pixels of a stroke are mostly tremor, so the direction is taken over a longer run.
        anchor = int(np.argmax(distances >= min(reach, distances.max())))
        row, column = path[0] + (path[0] - path[anchor]) * reach / max(distances[anchor], 1e-9)
        return float(row), float(column)

    path = np.array(points, float)
    return [beyond(path), *points, beyond(path[::-1])]


def join(outlines: Sequence[Outline], width: float) -> Outline:
    """One outline from several. A gap, such as a crossing left, is bridged about `width` wide."""
    whole, rest = outlines[0], list(outlines[1:])
    while rest:
        here = whole.points
        tree = KDTree(here)
        gaps = [tree.query(other.points)[0] for other in rest]
        index = int(np.argmin([gap.min() for gap in gaps]))
        other, gap = rest.pop(index), gaps[index]
        whole = Outline.union([whole, other])
        if gap.min() > 1:
            there = other.points
            far = there[gap.argmin()]
            near = here[tree.query(far)[1]]
            ends = [side[np.hypot(*(side - end).T) <= width] for side, end in ((here, near), (there, far))]
            bridge = hull(np.vstack(ends) - (whole.top, whole.left), whole.mask.shape)
            whole = Outline.from_mask(whole.mask | bridge, whole.top, whole.left)
    return whole


def hull(points: NDArray[np.intp], shape: tuple[int, ...]) -> Mask:
    """The convex hull of the points, as a mask."""
    mask = np.zeros(shape, np.uint8)
    cv2.fillConvexPoly(mask, cv2.convexHull(_xy(points, 0, 0)), 1)
    return mask > 0


def enclosed(points: Sequence[Point], shape: tuple[int, int]) -> Outline | None:
    """What the loop encloses of an image of `shape`; None for a loop with next to no inside."""
    inside = np.clip(np.array(points), 0, np.subtract(shape, 1)).round().astype(int)
    top, left = inside.min(axis=0)
    mask = np.zeros(np.ptp(inside, axis=0) + 1, np.uint8)
    cv2.fillPoly(mask, [_xy(inside, top, left)], 1)
    if ndimage.binary_erosion(mask).sum() < SMALLEST:
        return None
    return Outline.from_mask(mask > 0, top, left)


def _xy(points: Sequence[Point] | NDArray[np.intp], top: int, left: int) -> NDArray[np.int32]:
    return np.ascontiguousarray(np.subtract(points, (top, left)).round()[:, ::-1], np.int32)
