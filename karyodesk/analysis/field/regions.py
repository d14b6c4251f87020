"""The part of a field that belongs to a spread, and the field with nothing else in it."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.ndimage import distance_transform_edt

from karyodesk.analysis.arrays import Array
from karyodesk.model.outline import Outline, Point
from karyodesk.model.proposal import Region

_STEPS_A_WIDTH = 4
_MOST_STEPS = 800  # along the image
_BACKGROUND_WIDTHS = 10


def centre(outline: Outline) -> Point:
    """One of its own pixels, which the middle of a bent chromosome's box is not."""
    row, column = divmod(int(np.flatnonzero(outline.mask)[outline.area // 2]), outline.width)
    return outline.top + row, outline.left + column


def holds(region: Region, point: Point) -> bool:
    around = (cv2.pointPolygonTest(np.array(ring, np.float32), point, False) >= 0 for ring in region.rings)
    return not region.rings or sum(around) % 2 == 1


def regions(spreads: Sequence[Sequence[Outline]], shape: tuple[int, ...], width: float) -> list[Region]:
    """Each spread gets whatever lies nearest to one of its chromosomes."""
    step = max(width / _STEPS_A_WIDTH, max(shape[:2]) / _MOST_STEPS)
    # A rim of two steps keeps the rings clear of the image's own edge.
    owners = np.zeros((int(shape[0] / step) + 5, int(shape[1] / step) + 5), np.uint8)
    for number, outlines in enumerate(spreads, 1):
        owners[*(np.concatenate([o.points for o in outlines]) / step + 2.5).astype(int).T] = number
    owners = owners[*distance_transform_edt(owners == 0, return_distances=False, return_indices=True)]
    found = []
    for number in range(1, len(spreads) + 1):
        contours, _ = cv2.findContours(np.uint8(1) * (owners == number), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
        rings = (((cv2.approxPolyDP(c, 0.8, True)[:, 0, ::-1] - 2) * step).round(1) for c in contours)
        found.append(Region(number, tuple(tuple(map(tuple, r.tolist())) for r in rings if len(r) > 2)))
    return found


def isolated(pixels: Array, region: Region, width: float, dark_field: bool) -> Array:
    """The image with bare background outside the region. A flat fill would leave an edge in uneven light."""
    inside = np.zeros(pixels.shape[:2], np.uint8)
    cv2.fillPoly(inside, [np.array(ring)[:, ::-1].round().astype(np.int32) for ring in region.rings], 1)
    step = max(round(width / 2), 1)
    coarse = np.atleast_3d(cv2.medianBlur(np.ascontiguousarray(pixels[::step, ::step], np.float32), 3))
    reach = (2 * _BACKGROUND_WIDTHS + 1,) * 2
    bare = cv2.morphologyEx(
        coarse, cv2.MORPH_OPEN if dark_field else cv2.MORPH_CLOSE, np.ones(reach, np.uint8)
    )
    bare = np.atleast_3d(cv2.blur(bare, reach))
    bare = bare + np.median(coarse - bare, axis=(0, 1))
    bare = cv2.resize(bare.clip(coarse.min(), coarse.max()), pixels.shape[1::-1]).astype(pixels.dtype)
    return np.where(np.atleast_3d(inside), np.atleast_3d(pixels), np.atleast_3d(bare)).reshape(pixels.shape)
