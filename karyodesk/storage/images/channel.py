"""One dye or stain of a field, in one or several focus planes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from karyodesk.storage.images.samples import Pixels, grey

COMPARED_SIDE = 256  # pixels
ALIKE = 0.91  # the correlation that neighbouring focus planes reach, and two dyes or two cells do not


@dataclass(frozen=True, eq=False)
class Channel:
    name: str  # what the file, or its name, calls the dye; may be empty
    planes: tuple[Pixels, ...]
    source: str = ""  # the file and the page, for messages

    @cached_property
    def pixels(self) -> Pixels:
        """The sharpest plane, in grey or colour."""
        return max(self.planes, key=_sharpness) if self.planes[1:] else self.planes[0]

    @property
    def plane(self) -> Pixels:
        """The same in grey, also where the dye was saved in a display colour."""
        return grey(self.pixels)


def is_counterstain(name: str) -> bool:
    return bool(re.search("dapi|hoechst|counterstain|^d$|^dap$", re.sub(r"[\W_]", "", name.casefold())))


def differ_in_focus(planes: Sequence[Pixels]) -> bool:
    """Whether each is its neighbour, more or less blurred. Many files do not say what their pages are."""
    if len({plane.shape[:2] for plane in planes}) > 1:
        return False
    details = map(_detail, planes)
    return all(max(_likeness(a, b), _likeness(b, a)) >= ALIKE for a, b in pairwise(details))


def _sharpness(pixels: Pixels) -> float:
    smooth = cv2.GaussianBlur(grey(pixels).astype(np.float32), (0, 0), 1.5)  # or noise would decide
    return float(cv2.Laplacian(smooth, cv2.CV_32F).std())


def _detail(pixels: Pixels) -> Pixels:
    """Small, and without the noise and the uneven light, which any two fields of a microscope share."""
    shrink = max(1, max(pixels.shape[:2]) / COMPARED_SIDE)
    size = [max(1, round(side / shrink)) for side in pixels.shape[1::-1]]
    small = cv2.resize(grey(pixels).astype(np.float32), size, interpolation=cv2.INTER_AREA)
    return np.asarray(
        cv2.GaussianBlur(small, (0, 0), 0.8) - cv2.GaussianBlur(small, (0, 0), COMPARED_SIDE / 16)
    )


def _likeness(sharp: Pixels, other: Pixels) -> float:
    versions = [sharp, *(cv2.GaussianBlur(sharp, (0, 0), sigma) for sigma in (0.7, 1, 1.5, 2, 3, 4, 6, 8))]
    return max(
        float(np.mean((one - one.mean()) * other) / max(one.std() * other.std(), 1e-30)) for one in versions
    )
