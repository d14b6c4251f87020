"""Chromosomes lifted out of their image, upright, under one brightness scale."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import PchipInterpolator

from karyodesk.analysis.enhancement import enhance_bands, tone_curve
from karyodesk.model.outline import Outline
from karyodesk.model.presentation import Tone
from karyodesk.page.geometry import UprightTransform
from karyodesk.storage.images import Pixels

# Where the palest bands, the middling ones and the strongest stand, from the page's colour to its opposite.
SHADES = (0.19, 0.53, 0.96)
MOST_SKIPPED = 0.65  # of the way to the strongest stain, or a solid stain's grain would look like bands
STEPS = 48  # in the whole range, in which the levels move, so that most edits leave them alone
CURVE_STEPS = 4000  # in the span; a table that fine is off by less than a tenth of a grey level
PIXELS_ACROSS = 84  # a chromosome is resampled to about this width, which is 200 to 300 dpi on the sheet
SURROUND = 4  # source pixels of background looked at around an outline
MEASURED = 2500  # of a chromosome's pixels tell its range as well as any more
RIM = 0.3  # of a chromosome's half width; it fades into the background there, and shows no bands


@dataclass(frozen=True)
class Staining:
    """One chromosome's range, as distances from the background in source values."""

    background: tuple[float, ...]  # for each channel
    stains: tuple[float, ...]  # of its palest bands, its middling ones and its strongest


@dataclass(frozen=True)
class Levels:
    """One rising curve from source values to the page, for all chromosomes of an image."""

    blank: tuple[float, ...]  # for each channel; becomes the colour of the page
    span: float  # from there to the strongest stain; negative on a light field
    bends: tuple[float, ...] = ()  # the shares of the span that take the first two SHADES; none if straight

    def stain(self, values: Pixels) -> Pixels:
        """Of source values, with the channels last: 0 is the page's colour, and 1 its opposite."""
        stain: Pixels = (values - np.array(self.blank, np.float32)) / self.span
        if self.bends:
            stain = _curve(self.bends).take((stain * CURVE_STEPS + 0.5).astype(np.intp), mode="clip")
        return stain


def measure(pixels: Pixels, outline: Outline, dark_field: bool) -> Staining:
    patch, mask = _patch(pixels, outline, SURROUND)
    step = max(math.isqrt(outline.area // MEASURED), 1)
    patch, mask = patch[::step, ::step].astype(np.float32), np.ascontiguousarray(mask[::step, ::step])
    around = patch[mask if mask.all() else ~mask]
    # Neighbours lie in the surround too, so lean towards its emptier side.
    # By rank: `np.percentile` takes four times as long, and this runs for every chromosome of a new cell.
    background = np.sort(around, axis=0)[int((0.3 if dark_field else 0.7) * len(around))]
    depth = cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3)
    body = patch[mask & (depth >= RIM * depth.max())]
    stain = np.sort((body - background) * (1 if dark_field else -1), axis=None)
    stains = tuple(float(stain[int(share * len(stain))]) for share in (0.02, 0.5, 0.998))
    return Staining(tuple(background.tolist()), stains)


def agree(stainings: list[Staining], dark_field: bool) -> Levels:
    """The levels of a whole image. A crossing or a speck of dirt has no say in them."""
    pale, middling, strong = np.sort([s.stains for s in stainings], axis=0).T
    strongest = max(float(strong[int(0.85 * len(strong))]), 0) or 1.0
    step = 2.0 ** math.floor(math.log2(strongest / STEPS) + 1)
    span = math.ceil(strongest / step) * step
    palest, middle = (
        round(float(v) / step) * step / span for v in (pale[len(pale) // 4], np.median(middling))
    )
    palest = min(max(palest, 0.8 * SHADES[0]), MOST_SKIPPED)
    # Half way between an even scale and one that puts the middling bands at mid grey.
    share = (min(max((middle - palest) / (1 - palest), 0.2), 0.8) + 0.43) / 2
    sign = 1 if dark_field else -1
    blank = np.round(np.median([s.background for s in stainings], axis=0) / step) * step
    return Levels(tuple(blank.tolist()), sign * span, (palest, palest + share * (1 - palest)))


def enlargement(typical: float, shown: float) -> float:
    """Enough for print, but no more than a screen can show at `shown` of its pixels a source pixel."""
    if 0 < shown <= 0.5:
        return 1 / int(1 / shown)
    return math.ceil(min(max(round(PIXELS_ACROSS / typical), 1), 6, max(shown - 0.25, 1)))


@lru_cache(maxsize=64)
def _curve(bends: tuple[float, ...]) -> Pixels:
    """It flattens towards both ends, so that neither a pale satellite nor a crossing is cut off."""
    knots = 0, *bends, 1, 1.3
    stains = np.arange(round(knots[-1] * CURVE_STEPS) + 1) / CURVE_STEPS
    return np.asarray(PchipInterpolator(knots, (0, *SHADES, 1))(stains), np.float32)


def cut_out(
    pixels: Pixels,
    outline: Outline,
    transform: UprightTransform,
    levels: Levels,
    tone: Tone,
    typical: float,
    zoom: float,
) -> NDArray[np.uint8]:
    """RGBA that covers `transform.extent`. `typical` is the width of the cell's chromosomes.

    Straightening, rotation and enlargement are one bicubic resampling; nothing is painted.
    """
    step = max(round(1 / zoom), 1)
    pad = 3 * step
    patch, mask = (_binned(part, step) for part in _patch(pixels, outline, pad))
    patch, mask = np.atleast_3d(patch), mask >= 0.5
    stain = levels.stain(patch)
    if tone.enhancement:
        stain = enhance_bands(stain, typical / step, tone.enhancement, mask)
    on_black = (levels.span > 0) != tone.inverted
    shade = stain if on_black else 1 - stain
    if tone.contrast or tone.brightness:
        shade = tone_curve(shade, tone.contrast, tone.brightness)
    shade = 255 * shade
    # The rim is interpolated from the chromosome's own pixels, so nothing of a neighbour shows.
    inside = mask[..., None].astype(np.float32)
    cover = _blur(inside, 0.9)
    shade = np.where(inside, shade, _blur(shade * inside, 0.5) / np.maximum(_blur(inside, 0.5), 1e-30))
    extent = transform.extent
    width, height = math.ceil(extent.width * zoom), math.ceil(extent.height * zoom)
    x, y = (np.arange(width) + 0.5) * extent.width / width, (np.arange(height) + 0.5) * extent.height / height
    rows, columns = transform.sources(x.astype(np.float32), y.astype(np.float32)[:, None])
    rows, columns = (
        ((places - max(first - pad, 0) + 0.5) / step - 0.5).astype(np.float32)
        for places, first in ((rows, outline.top), (columns, outline.left))
    )

    def warp(plane: Pixels, method: int, border: int) -> Pixels:
        return cv2.remap(plane, columns, rows, method, borderMode=border)

    shade = warp(shade.astype(np.float32), cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    # A blurred mask, cut a little below half, rounds the staircase off without eating into the chromosome.
    cover = warp(cover, cv2.INTER_LINEAR, cv2.BORDER_CONSTANT)
    alpha = np.clip((cover - 0.3) * (255 / 0.35), 0, 255).astype(np.uint8)
    colour = np.clip(np.atleast_3d(shade) + 0.5, 0, 255).astype(np.uint8)
    np.copyto(colour, 0 if on_black else 255, where=alpha[..., None] == 0)
    rgba = cv2.cvtColor(colour, cv2.COLOR_GRAY2RGBA if colour.shape[2] == 1 else cv2.COLOR_RGB2RGBA)
    rgba[..., 3] = alpha
    return np.asarray(rgba, np.uint8)


def _binned(values: Pixels, step: int) -> Pixels:
    return cv2.resize(values.astype(np.float32), None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)


def _blur(planes: Pixels, sigma: float) -> Pixels:
    return np.atleast_3d(cv2.GaussianBlur(planes, (7, 7), sigma))


def _patch(pixels: Pixels, outline: Outline, pad: int) -> tuple[Pixels, NDArray[np.bool_]]:
    """The outline's box and a margin, as (H, W, channels), and the outline within it."""
    top, left = max(outline.top - pad, 0), max(outline.left - pad, 0)
    patch = np.atleast_3d(pixels[top : outline.bottom + pad, left : outline.right + pad])
    return patch, outline.within(top, left, patch.shape[0], patch.shape[1])
