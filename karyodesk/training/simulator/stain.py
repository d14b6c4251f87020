"""Paint chromosomes, nuclei and debris as optical density, in units of the chromosomes' median."""

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from karyodesk.model.outline import Outline
from karyodesk.training.simulator.body import STEP, Body, wobble
from karyodesk.training.simulator.profiles import Floats

_EDGE = 0.1  # widths over which the stain fades at a chromosome's rim
_CAP = 0.42  # widths over which an end is rounded


def paint_chromosome(
    field: Floats, body: Body, midline: Floats, width: float, furrow: float, rng: np.random.Generator
) -> Outline:
    """Lay a body along `midline` (px). `furrow` is the share of stain missing between the chromatids."""
    top, left = np.floor(midline.min(axis=0) - width).astype(int)
    bottom, right = np.ceil(midline.max(axis=0) + width).astype(int)
    local = midline - (top, left)
    near = np.zeros((bottom - top, right - left), np.uint8)
    cv2.polylines(near, [local[::4, ::-1].round().astype(np.int32)], body.ring, 1, round(1.8 * width))
    pixels = np.argwhere(near)
    along, across = _curve_coordinates(local / width, pixels / width)

    samples = np.arange(len(midline)) * STEP
    half = np.interp(along, samples, body.width) / 2
    side = across / half
    free = 1 - np.exp(-(((along - body.centromere * body.length) / 0.5) ** 2))
    groove = furrow * free * np.exp(-((side / 0.35) ** 2))
    # Sister chromatids slip a little, so that bands are not ruled straight across.
    slip = 0.045 * np.interp(along, samples, wobble(rng, len(samples), 0.6 / STEP)) * np.tanh(2 * side)
    along = along + slip + 0.03 * wobble(rng, near.shape, 0.16 * width)[near > 0]
    past = 0 if body.ring else np.maximum(_CAP - np.minimum(along, body.length - along) + 0.4 * groove, 0)
    grain, fray = (wobble(rng, near.shape, scale * width)[near > 0] for scale in (0.09, 0.15))
    depth = half * (1 - (np.abs(side) ** 2.4 + (past / _CAP) ** 2.4) ** (1 / 2.4)) + 0.026 * fray
    cover = 0.5 + 0.5 * np.tanh(depth / _EDGE)
    thickness = (1.04 - 0.12 * np.minimum(side**2, 1)) * (1 - groove) / (1 - 0.4 * furrow)

    stain, inside = np.zeros(near.shape), np.zeros(near.shape, bool)
    stain[near > 0] = np.interp(along, samples, body.density) * cover * thickness * (1 + 0.1 * grain)
    inside[near > 0] = depth > -0.04
    _overlay(field[top:bottom, left:right], stain)
    return Outline.from_mask(inside, top, left)


def paint_nucleus(
    field: Floats, centre: Floats, radius: float, width: float, rng: np.random.Generator
) -> None:
    window, distance = _blot(field, centre, radius, 0.022, rng)
    texture = 0.08 * wobble(rng, distance.shape, 0.11 * width) + 0.05 * wobble(
        rng, distance.shape, 0.55 * width
    )
    dome = 0.75 + 0.25 * np.sqrt((1 - distance**2).clip(0))
    cover = 0.5 + 0.5 * np.tanh((1 - distance) * radius / (0.1 * width))
    _overlay(window, rng.uniform(0.9, 1.5) * dome * (1 + texture) * cover)


def paint_debris(field: Floats, centre: Floats, width: float, rng: np.random.Generator) -> None:
    """A sharp grain of precipitated stain, or a faint smudge that lies out of focus."""
    if rng.random() < 0.55:
        window, distance = _blot(field, centre, rng.uniform(0.08, 0.28) * width, 0.2, rng)
        window += rng.uniform(0.5, 2.5) * (0.5 + 0.5 * np.tanh(4 * (1 - distance)))
    else:
        window, distance = _blot(field, centre, rng.uniform(0.5, 1.5) * width, 0.08, rng)
        window += rng.uniform(0.04, 0.13) * np.exp(-1.5 * distance**2)


def _curve_coordinates(midline: Floats, points: Floats) -> tuple[Floats, Floats]:
    """How far along the midline and how far beside it each point lies. The ends continue straight."""
    nearest = KDTree(midline).query(points)[1]
    tangent = np.gradient(midline, axis=0)[nearest] / STEP
    offset = points - midline[nearest]
    along = nearest * STEP + (offset * tangent).sum(axis=1)
    return along, offset[:, 0] * tangent[:, 1] - offset[:, 1] * tangent[:, 0]


def _blot(
    field: Floats, centre: Floats, radius: float, ragged: float, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """A view of the field about `centre`, and each pixel's distance in radii of an uneven disc."""
    top, left = (centre - 2 * radius - 2).clip(0).astype(int)
    bottom, right = (centre + 2 * radius + 3).astype(int)
    window = field[top:bottom, left:right]
    rows, columns = np.indices(window.shape) + ((top, left) - centre)[:, None, None]
    rim = ndimage.gaussian_filter1d(rng.standard_normal(64), 3, mode="wrap")
    rim = np.interp(np.arctan2(rows, columns), np.arange(64) * np.pi / 32, rim / rim.std(), period=2 * np.pi)
    return window, np.hypot(rows, columns) / (radius * np.exp(ragged * rim))


def _overlay(window: Floats, stain: Floats) -> None:
    # A crossing is darker than either chromosome, but far from twice as dark.
    window[:] = np.maximum(window, stain) + 0.45 * np.minimum(window, stain)
