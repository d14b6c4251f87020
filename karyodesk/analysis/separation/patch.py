"""The stain round a reader's stroke, at a scale that keeps a live preview quick on any image."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
from scipy import ndimage

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.foreground.density import Field
from karyodesk.analysis.foreground.survey import background, grey
from karyodesk.analysis.shape.axis import arc_length, walk
from karyodesk.model.outline import Outline, Point

WIDTH = 10.0  # patch pixels across a chromosome
STAINED = 0.4  # of a typical chromosome's density
_MARGIN = 3.0  # widths


class Patch:
    """`line` is the stroke in the patch's pixels, a point a pixel. `masks` are of the `outlines` nearby."""

    def __init__(
        self,
        pixels: Array,
        dark_field: bool,
        width: float,
        outlines: Sequence[Outline],
        points: Sequence[Point],
    ) -> None:
        self.width = width
        stroke, shape = np.array(points, float), np.array(pixels.shape[:2])
        top, left = np.clip(stroke.min(axis=0) - _MARGIN * width, 0, shape - 1).astype(int).tolist()
        bottom, right = np.clip(stroke.max(axis=0) + _MARGIN * width, 1, shape).astype(int).tolist()
        self._box = top, left, bottom - top, right - left
        rows, columns = (max(round(side * WIDTH / width), 3) for side in self._box[2:])
        image = grey(pixels[top:bottom, left:right], (rows, columns))
        self._stain = image if dark_field else -image
        self.outlines = [
            o for o in outlines if o.top < bottom and o.bottom > top and o.left < right and o.right > left
        ]
        self.masks = [self.mask_of(outline) for outline in self.outlines]
        self.claimed = np.logical_or.reduce([np.zeros((rows, columns), bool), *self.masks])
        frame = Field(self._stain, *self._box)
        self.line = pixel_by_pixel(frame.from_source(stroke))
        self.field = replace(frame, density=self._density())

    def mask_of(self, outline: Outline) -> Array:
        seen = outline.within(*self._box).astype(np.uint8) * 255
        return cv2.resize(seen, self._stain.shape[::-1], interpolation=cv2.INTER_LINEAR) > 127

    @cached_property
    def unclaimed(self) -> Array:
        """Stain that no outline owns, without the blur round those that are there."""
        free = (self.field.density > STAINED) & ~self.claimed
        return cv2.morphologyEx(free.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) > 0

    @cached_property
    def body(self) -> Array:
        """Everything that may be a chromosome."""
        return np.asarray(self.claimed | self.unclaimed)

    def away_from(self, line: Array) -> Array:
        return away_from(line, self._stain.shape)

    def _density(self) -> Array:
        """A nucleus is wider than any cluster's limbs, so it counts as background to what lies on it."""
        raised = self._stain - background(self._stain, 3.5 * WIDTH)
        free = raised[~self.claimed]
        raised -= np.percentile(free, 40) if free.size else 0
        own, along = raised[self.claimed], float(np.percentile(values(raised, self.line), 60))
        level = float(np.median(own)) if own.size > WIDTH**2 else float(np.percentile(raised, 97))
        if values(self.claimed, self.line).mean() < 0.2:  # what was missed is often fainter than the rest
            level = float(np.clip(along, 0.3 * level, None))
        noise = float(np.median(np.abs(raised[~self.claimed]))) if free.size else 0
        return np.asarray(raised / max(level, 5 * noise, 1e-6), np.float32)


def away_from(line: Array, shape: tuple[int, ...]) -> Array:
    """Each pixel's distance from the line, in widths."""
    blank = np.ones(shape, np.uint8)
    cv2.polylines(blank, [np.ascontiguousarray(line[:, ::-1].round(), np.int32)], False, 0)
    return cv2.distanceTransform(blank, cv2.DIST_L2, 5) / WIDTH


def pixel_by_pixel(line: Array) -> Array:
    length = arc_length(line)
    return walk(line, np.linspace(0, length, int(length) + 2)) if length else line[[0, 0]]


def values(image: Array, points: Array) -> Array:
    """`image` at (..., 2) points; zero outside it."""
    return np.asarray(ndimage.map_coordinates(image.astype(np.float32), np.moveaxis(points, -1, 0), order=1))


def normals(line: Array) -> Array:
    along = np.gradient(ndimage.gaussian_filter1d(line, WIDTH / 2, axis=0, mode="nearest"), axis=0)
    along /= np.maximum(np.hypot(*along.T), 1e-9)[:, None]
    return np.stack([-along[:, 1], along[:, 0]], axis=1)
