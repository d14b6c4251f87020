"""Source pixels as the screen shows them."""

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


def as_shown(cell: Cell, image: str) -> tuple[str, View]:
    """The pixels that stand for the image, and their look. Colours mean something, so none is inverted."""
    shown = cell.shown_for(image)
    return shown, cell.view if shown == image else replace(cell.view, inverted=False, enhancement=0)


def picture_of(pixels: NDArray[np.generic]) -> QImage:
    """From 8-bit grey or colour."""
    rows, columns = pixels.shape[:2]
    rgb = np.ascontiguousarray(np.broadcast_to(np.atleast_3d(pixels), (rows, columns, 3)))
    return QImage(rgb.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888).copy()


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


@dataclass(frozen=True)
class Display:
    rgb: NDArray[np.uint8]
    background: float

    @classmethod
    def of(
        cls, pixels: Pixels, view: View = PLAIN, width: float = 0.0, levels: Levels | None = None
    ) -> "Display":
        """Given the karyogram's `levels`, the sliders move each pixel the way that they do there."""
        low, high = np.percentile(pixels[::3, ::3], [0.02, 99.98]).tolist()
        if pixels.dtype == np.uint8 and high - low < NARROWEST_RANGE:
            low, high = 0, 255

        def shown(values: Pixels) -> NDArray[np.uint8]:
            shades = np.atleast_3d(values).astype(np.float32)
            shades -= low
            shades *= 255 / (high - low or 1)
            if view.enhancement and width:
                shades = enhance_bands(shades, width, view.enhancement)
            planes = shades.clip(0, 255, out=shades).astype(np.uint8)
            return planes if view.tone == Tone() else _tones(view, low, high, levels)[planes]

        by_table = pixels.dtype == np.uint8 and not (view.enhancement and width)  # several times as quick
        planes = np.atleast_3d(cv2.LUT(pixels, shown(np.arange(256)).ravel()) if by_table else shown(pixels))
        rgb = cv2.cvtColor(planes, cv2.COLOR_GRAY2RGB) if planes.shape[2] == 1 else planes
        return cls(np.asarray(rgb, np.uint8), float(np.median(planes[::8, ::8])))

    @property
    def shape(self) -> tuple[int, int]:
        return self.rgb.shape[0], self.rgb.shape[1]

    def holds(self, point: Point) -> bool:
        return all(0 <= round(value) < size for value, size in zip(point, self.shape, strict=True))

    def stained(self, point: Point) -> bool:
        if not self.holds(point):
            return False
        row, column = round(point[0]), round(point[1])
        around = self.rgb[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
        return bool(abs(around.mean() - self.background) > STAINED)

    def thumbnail(self, outline: Outline) -> QImage:
        """The object alone, on a square of background."""
        side = round(1.2 * max(outline.height, outline.width))
        top, left = (side - outline.height) // 2, (side - outline.width) // 2
        square = np.full((side, side, 3), self.background, np.uint8)
        inside = square[top : top + outline.height, left : left + outline.width]
        inside[outline.mask] = self.rgb[outline.window][outline.mask]
        return picture_of(square)
