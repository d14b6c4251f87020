"""A redrawn chromosome as a strip: beside a neighbour, rightly or wrongly outlined, along a guessed axis."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import COLUMNS, CROSSWISE, JOINED, PIECE, WHOLE
from karyodesk.analysis.classification.strips import ACROSS
from karyodesk.training.chromatids import BREADTH, NOISE, PAD, SCALE, Drawing, outline
from karyodesk.training.classifier.centromeres import ALONG


@dataclass(frozen=True)
class Redrawn:
    strip: Array  # (2, ROWS, COLUMNS) density and mask
    sizes: Array
    kind: int  # as the classifier's
    centromeres: Array  # as fractions of the axis
    origin: Array  # for each row, the fraction of the pattern that it shows

    def turned(self) -> "Redrawn":
        return replace(
            self, strip=self.strip[:, ::-1], centromeres=1 - self.centromeres, origin=self.origin[::-1]
        )


def as_strip(
    rng: np.random.Generator, drawn: Drawing, neighbour: Drawing, typical: float, pieces: float
) -> Redrawn:
    """`typical` is a chromosome's length in widths, and `pieces` the share that are outlined only in part."""
    own, other = (np.dstack([d.density, d.body]) for d in (drawn, neighbour))
    picture, body, kind, chance = own, drawn.body, WHOLE, rng.random()
    if chance < 0.06:
        picture, kind = _end_to_end(rng, own, other), JOINED
    elif chance < 0.36:
        other = _beside(rng, own, other, crossing=chance < 0.13)
        picture = np.maximum(own, other) + np.array([0.25, 0], np.float32) * np.minimum(own, other)
        kind = JOINED if 0.1 < chance < 0.15 else WHOLE
    mask = outline(rng, picture[..., 1] if kind == JOINED else body)
    whole_area = (mask * (drawn.body > 0.1)).sum() if kind == JOINED and chance > 0.06 else mask.sum()
    first, last, column = PAD, len(mask) - PAD, (BREADTH - 1) / 2
    area = drawn.girth * (last - first) / SCALE / typical
    if kind == WHOLE and drawn.length > 1.3 * SCALE and rng.random() < pieces:
        mask, kind = _piece(rng, drawn, mask), PIECE
        first, last = np.flatnonzero(mask.max(axis=1) > 0.4)[[0, -1]] + (0, 1)
    if kind != WHOLE:
        column = float(mask.sum(axis=0) @ np.arange(BREADTH) / mask.sum())
    length = last - first
    turn = rng.normal(0, 0.2) * np.clip(2.2 - length / SCALE, 0, 1)
    if length < 1.7 * SCALE and kind == WHOLE and rng.random() < 0.2:
        turn, kind = rng.uniform(0.75, np.pi - 0.75), CROSSWISE
    seen = max(np.hypot(length * np.cos(turn), SCALE * np.sin(turn)) + rng.normal(0.5, 0.6), 3)
    middle = (first + last - 1) / 2
    strip = _cut(rng, np.dstack([_stain(rng, picture[..., 0]), mask]), (middle, column), seen, turn)
    sizes = np.log([seen / SCALE / typical, area * mask.sum() / whole_area, seen / SCALE / 4])
    sizes += rng.normal(0, (0.025, 0.06, 0.06))
    origin = np.interp(middle + (ALONG - 0.5) * seen, np.arange(len(drawn.origin)), drawn.origin)
    return Redrawn(strip, sizes.astype(np.float32), kind, 0.5 + (drawn.centromeres - middle) / seen, origin)


def _piece(rng: np.random.Generator, drawn: Drawing, mask: Array) -> Array:
    """What is left without an arm, without one chromatid, or without one chromatid's arm."""
    row = rng.choice(drawn.centromeres) if rng.random() < 0.7 else PAD + rng.uniform(0.3, 0.7) * drawn.length
    row = np.clip(row, PAD + 0.3 * drawn.length, PAD + 0.7 * drawn.length)
    arm = ((np.arange(len(mask)) < row) == (rng.random() < 0.5))[:, None]
    side = (np.arange(BREADTH) < BREADTH / 2) == (rng.random() < 0.5)
    return np.asarray(mask * [arm, arm, side, arm & side][rng.integers(4)])


def _end_to_end(rng: np.random.Generator, first: Array, second: Array) -> Array:
    overlap = 2 * PAD + int(rng.integers(-1, 3))
    both = np.zeros((len(first) + len(second) - overlap, *first.shape[1:]), np.float32)
    both[-len(second) :] = np.roll(second, rng.integers(-3, 4), axis=1)
    both[: len(first)] = np.maximum(both[: len(first)], first)
    return both


def _beside(rng: np.random.Generator, picture: Array, other: Array, crossing: bool) -> Array:
    """`other` on the canvas of `picture`: across it, or along its side."""
    centre = np.array([BREADTH, len(other)]) / 2
    angle = rng.uniform(35, 145) if crossing else rng.normal(0, 10)
    matrix = cv2.getRotationMatrix2D(centre.tolist(), angle, 1)
    side = rng.normal(0, 0.6) if crossing else rng.choice([-1, 1]) * rng.uniform(0.95, 1.4)
    matrix[:, 2] += (BREADTH / 2 + side * SCALE, rng.uniform(PAD, len(picture) - PAD)) - centre
    return cv2.warpAffine(other, matrix, (BREADTH, len(picture)))


def _stain(rng: np.random.Generator, density: Array) -> Array:
    row = rng.integers(len(NOISE) - len(density))
    steepness = 0.2 + rng.exponential(0.35)  # a dark stain saturates
    density = (np.tanh(steepness * density.clip(0)) / np.tanh(steepness)) ** rng.uniform(0.85, 1.3)
    noise = rng.uniform(0, 0.05) * NOISE[row : row + len(density)]
    return np.asarray(density * np.exp(rng.normal(0, 0.1)) + noise, np.float32)


def _cut(
    rng: np.random.Generator, layers: Array, centre: tuple[float, float], length: float, turn: float
) -> Array:
    """A strip along an axis that is `turn` radians off, sways, and may stray into a chromatid at a tip."""
    down = (ALONG[:, None] - 0.5) * length
    sway = np.sin(np.pi * ALONG[:, None] * (1, 2, 3)) @ rng.normal(0, 0.25, 3)
    sway += rng.normal(0, 0.7, 2) @ np.exp(-np.stack([ALONG, 1 - ALONG]).clip(0) * length / 6)
    breadth = ACROSS * SCALE * np.exp(rng.normal(0.02, 0.07))
    across = ((np.arange(COLUMNS) + 0.5) / COLUMNS - 0.5) * breadth + sway[:, None]
    down = down + rng.normal(0, 0.08) * across
    rows = down * np.cos(turn) - across * np.sin(turn) + centre[0]
    columns = down * np.sin(turn) + across * np.cos(turn) + centre[1]
    strip = cv2.remap(layers, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR)
    return strip.transpose(2, 0, 1)
