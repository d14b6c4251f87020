"""The field along a stroke, laid out straight, so that a stroke reads the same however it runs."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy import ndimage

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.separation.patch import WIDTH, away_from, normals
from karyodesk.analysis.shape.axis import arc_length, walk

STEP = WIDTH / 8  # patch pixels to one of the strip's
ACROSS = 32  # its columns
BEYOND = 14  # the fewest rows past each end of the stroke
GRAIN = 8  # its sides are a multiple of this
CHANNELS = 8
_SQUARE = np.ones((3, 3), np.uint8)


class Strip:
    """`line` is the stroke in a patch's pixels, a point a pixel."""

    def __init__(self, line: Array) -> None:
        self._line, smooth = line, _smooth(line, 0.7 * WIDTH)
        self._length = arc_length(smooth)
        rows = -(-round(self._length / STEP + 2 * BEYOND) // GRAIN) * GRAIN
        self._along, self._across = ((np.arange(n) - (n - 1) / 2) * STEP for n in (rows, ACROSS))
        self._spine = walk(smooth, self._along + self._length / 2)
        self._normals = normals(self._spine)
        places = self._spine[:, None] + self._normals[:, None] * self._across[:, None]
        self._places = places[..., ::-1].astype(np.float32)

    def of(self, image: Array) -> Array:
        """A patch's image, of up to four channels, along the strip."""
        return cv2.remap(image.astype(np.float32), self._places, None, cv2.INTER_LINEAR)

    def middle(self, inset: float) -> Array:
        """The smoothed stroke, less `inset` pixels at each end."""
        return np.asarray(self._spine[abs(self._along) <= max(self._length / 2 - inset, STEP)])

    def view(self, density: Array, masks: Sequence[Array]) -> Array:
        """(rows, ACROSS, CHANNELS), from 0 to 1: the stain, how it is outlined now, and the stroke."""
        away = away_from(self._line, density.shape)
        near = away < 0.6
        stroke = tuple(np.clip(self._line.round().astype(int), 0, np.subtract(density.shape, 1)).T)
        owners, rims, holding, covered = np.zeros((4, *density.shape), np.float32)
        for mask in masks:
            owners += mask
            rims[mask & (cv2.erode(mask.view(np.uint8), _SQUARE) == 0)] = 1
            share = np.count_nonzero(mask & near) / max(int(np.count_nonzero(mask)), 1)
            np.maximum(holding, mask * np.float32(mask[stroke].mean()), out=holding)
            np.maximum(covered, mask * np.float32(share), out=covered)
        view = np.empty((len(self._along), ACROSS, CHANNELS), np.float32)
        for channel, image in enumerate((density / 2.5, owners / 2, rims, holding, covered)):
            view[..., channel] = self.of(image)
        view[..., 5] = self.of(np.exp(-2 * away))
        view[..., 6] = 0.5 + 0.5 * np.tanh((self._length / 2 - abs(self._along[:, None])) / WIDTH)
        view[..., 7] = abs(self._across) / self._across[-1]
        return view.clip(0, 1)

    def in_patch(self, maps: Array, outside: Sequence[float], shape: tuple[int, ...]) -> Array:
        """The strip's (rows, ACROSS, n) `maps` in a patch of `shape`, and `outside` beyond the strip."""
        marks = tuple(np.clip(self._spine.round().astype(int), 0, np.subtract(shape, 1)).T)
        blank = np.ones(shape, np.uint8)
        blank[marks] = 0
        _, nearest = cv2.distanceTransformWithLabels(blank, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)
        rows = np.zeros(nearest.max() + 1, int)
        rows[nearest[marks]] = np.arange(len(self._spine))
        row = rows[np.asarray(nearest, int)]
        down, right = (
            np.arange(shape[0])[:, None] - self._spine[row, 0],
            np.arange(shape[1]) - self._spine[row, 1],
        )
        sine, cosine = self._normals[row, 0], self._normals[row, 1]
        x = ((down * sine + right * cosine) / STEP + (ACROSS - 1) / 2).astype(np.float32)
        y = (row + (down * cosine - right * sine) / STEP).astype(np.float32)
        return cv2.remap(maps, x, y, cv2.INTER_LINEAR, borderValue=outside)


def _smooth(line: Array, sigma: float) -> Array:
    """The ends stay where they are."""
    pad = int(4 * sigma) + 1
    longer = np.pad(line, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    return np.asarray(ndimage.gaussian_filter1d(longer, sigma, axis=0)[pad:-pad])
