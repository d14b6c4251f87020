"""Source pixels as the screen shows them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from karyodesk.analysis.enhancement import enhance_bands, tone_curve
from karyodesk.model.case import Cell
from karyodesk.model.outline import Outline, Point
from karyodesk.model.presentation import Tone, View
from karyodesk.page.cutout import Levels
from karyodesk.storage.images import Pixels

PLAIN = View()
STAINED = 30  # grey levels from the background
NARROWEST_RANGE = 96  # of an 8-bit image; stretching further would make noise look like stain
SAMPLED = 250_000  # pixels at most, from which the range is judged
ALL = slice(None)


def as_shown(cell: Cell, image: str) -> tuple[str, View]:
    """The pixels that stand for the image, and their look. Colours mean something, so none is inverted."""
    shown = cell.shown_for(image)
    return shown, cell.view if shown == image else replace(cell.view, inverted=False, enhancement=0)


def picture_of(pixels: NDArray[np.generic]) -> QImage:
    """From 8-bit grey or colour."""
    planes = np.ascontiguousarray(np.atleast_3d(pixels))
    rows, columns, channels = planes.shape
    kind = QImage.Format.Format_RGB888 if channels == 3 else QImage.Format.Format_Grayscale8
    return QImage(planes.data, columns, rows, channels * columns, kind).copy()


def _tones(view: View, low: float, high: float, levels: Levels | None) -> NDArray[np.uint8]:
    """What becomes of the 256 greys that stand for the source values from `low` to `high`."""
    ramp = shades = np.linspace(0, 1, 256)
    if levels:  # the karyogram's mid grey, about which contrast turns, is seldom the image's
        stain = levels.stain(low + (high - low) * ramp[:, None]).mean(axis=1)
        rising = np.clip(stain if levels.span > 0 else 1 - stain, 0, 1) + 0.01 * ramp
        shades = (rising - rising[0]) / (rising[-1] - rising[0])
    if view.inverted:
        toned = 1 - np.interp(1 - tone_curve(1 - shades, view.contrast, view.brightness), shades, ramp)
    else:
        toned = np.interp(tone_curve(shades, view.contrast, view.brightness), shades, ramp)
    return np.asarray(255 * toned + 0.5).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Display:
    """Only the part that is asked for is toned, so a large image costs no more than a small one."""

    pixels: Pixels
    toned: Callable[[Pixels, int], NDArray[np.uint8]]  # takes a part, of which it has every so many pixels
    background: float

    @classmethod
    def of(
        cls, pixels: Pixels, view: View = PLAIN, width: float = 0.0, levels: Levels | None = None
    ) -> "Display":
        """Given the karyogram's `levels`, the sliders move each pixel the way that they do there."""
        apart = max(math.ceil(math.sqrt(math.prod(pixels.shape[:2]) / SAMPLED)), 3)
        low, high = np.percentile(sample := pixels[::apart, ::apart], [0.02, 99.98]).tolist()
        if pixels.dtype == np.uint8 and high - low < NARROWEST_RANGE:
            low, high = 0, 255
        tones = None if view.tone == Tone() else _tones(view, low, high, levels)

        def shown(values: Pixels, across: float = 0.0) -> NDArray[np.uint8]:
            shades = np.atleast_3d(values).astype(np.float32)
            shades -= low
            shades *= 255 / (high - low or 1)
            if across:
                shades = enhance_bands(shades, across, view.enhancement)
            planes = shades.clip(0, 255, out=shades).astype(np.uint8)
            return planes if tones is None else tones[planes]

        def toned(part: Pixels, step: int) -> NDArray[np.uint8]:
            across = width / step if view.enhancement else 0.0
            if part.dtype == np.uint8 and not across:  # a table is several times as quick
                return np.atleast_3d(np.asarray(cv2.LUT(part, shown(np.arange(256)).ravel()), np.uint8))
            return shown(part, across)

        return cls(pixels, toned, float(np.median(shown(sample[::3, ::3]))))

    @property
    def shape(self) -> tuple[int, int]:
        return self.pixels.shape[0], self.pixels.shape[1]

    def planes(self, rows: slice = ALL, columns: slice = ALL, step: int = 1) -> NDArray[np.uint8]:
        """As (H, W, 1) or, in colour, (H, W, 3)."""
        return self.toned(self.pixels[rows, columns][::step, ::step], step)

    def picture(self, rows: slice = ALL, columns: slice = ALL) -> QImage:
        return picture_of(self.planes(rows, columns))

    def holds(self, point: Point) -> bool:
        return all(0 <= round(value) < size for value, size in zip(point, self.shape, strict=True))

    def stained(self, point: Point) -> bool:
        if not self.holds(point):
            return False
        row, column = round(point[0]), round(point[1])
        around = self.planes(np.s_[max(row - 1, 0) : row + 2], np.s_[max(column - 1, 0) : column + 2])
        return bool(abs(around.mean() - self.background) > STAINED)

    def thumbnail(self, outline: Outline) -> QImage:
        """The object alone, on a square of background."""
        side = round(1.2 * max(outline.height, outline.width))
        top, left = (side - outline.height) // 2, (side - outline.width) // 2
        square = np.full((side, side, 3), self.background, np.uint8)
        inside = square[top : top + outline.height, left : left + outline.width]
        inside[outline.mask] = self.planes(*outline.window)[outline.mask]
        return picture_of(square)
