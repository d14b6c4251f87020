"""A batch of strips as other labs, other axes and other outlines would give them."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import COLUMNS, CROSSWISE, DEBRIS, ROWS, WHOLE
from karyodesk.analysis.classification.strips import ACROSS, MARGIN
from karyodesk.training.classifier.centromeres import ALONG, likely_rows
from karyodesk.training.classifier.examples import LOW, STEP, UNKNOWN
from karyodesk.training.classifier.rearrange import Stretch, marker, rearrange

_NOISE = np.random.default_rng(0).standard_normal((64, ROWS, COLUMNS)).astype(np.float32)
_GRAIN_ROWS = np.geomspace(
    0.6, 7, len(_NOISE)
)  # a short chromosome's strip is stretched, and so is its grain
_GRAIN = np.stack(
    [cv2.GaussianBlur(n, (0, 0), 0.6, sigmaY=s) for s, n in zip(_GRAIN_ROWS, _NOISE, strict=True)]
)
_GRAIN /= _GRAIN.std(axis=(1, 2), keepdims=True)
_MIDDLE = (COLUMNS - 1) / 2


@dataclass(frozen=True)
class Diet:
    """Shares of the whole chromosomes."""

    rearranged: float
    condensed: float
    markers: float = 0.025
    soiled: float = 0.06


@dataclass
class Batch:
    strips: Array
    sizes: Array
    label: Array
    inverted: Array
    kind: Array
    stain: Array
    centromere: Array  # (B, 2, ROWS), as `likely_rows`; less than one in all where it was cut off
    odd: Array  # (B, ROWS): the rows that are not as in a normal chromosome
    marker: Array

    @classmethod
    def plain(cls, strip: Array, sizes: Array, kind: int) -> "Batch":
        """Of one strip that has no labels to keep in step."""
        label, inverted, stain = np.full((3, 1), UNKNOWN)
        rows = np.zeros((1, 2, ROWS)), np.zeros((1, ROWS)), np.zeros(1, bool)
        return cls(strip[None], sizes[None].copy(), label, inverted, np.array([kind]), stain, *rows)


def augment(rng: np.random.Generator, examples: Array, diet: Diet) -> Batch:
    """Examples 0 and 1, 2 and 3 and so on should share a cell, or a graft would show by its stain alone."""
    strips = examples["strip"] * STEP + LOW
    label, inverted, kind, stain = (
        examples[name].astype(int) for name in ("label", "inverted", "kind", "stain")
    )
    centromere, clearer = likely_rows(strips, label)
    ways = np.where(inverted == UNKNOWN, clearer, inverted)
    waists = ALONG[centromere[np.arange(len(ways)), ways].argmax(-1)].clip(0.1, 0.9)
    sizes, odd = examples["sizes"], np.zeros((len(ways), ROWS), np.float32)
    batch = Batch(
        strips, sizes.copy(), label, inverted, kind, stain, centromere, odd, np.zeros(len(ways), bool)
    )
    normal, whole = np.ascontiguousarray(strips.transpose(0, 2, 3, 1)), kind == WHOLE
    for index, strip in enumerate(normal):
        chance = rng.random() if whole[index] else 1.0
        if chance < diet.markers:
            strip = _marker(rng, batch, index, strip)
        elif chance < diet.markers + diet.rearranged:
            alike = np.flatnonzero(whole & (examples["stain"] == examples["stain"][index]))
            donor = index ^ 1 if index ^ 1 in alike else rng.choice(alike)
            scale = float(np.exp(sizes[donor, 0] - sizes[index, 0]))
            tip = float(rng.random() > waists[donor])
            arm = Stretch(normal[donor], waists[donor] + 0.08 * (tip - 0.5), tip, scale)
            strip = _rearrange(rng, batch, index, strip, waists[index], arm)
        else:
            strip = _soften(rng, strip)
        strips[index] = vary(rng, rng, batch, index, strip, diet)
    batch.sizes += rng.normal(0, (0.025, 0.035, 0.08), batch.sizes.shape)
    turned, mirrored = rng.random((2, len(examples))) < 0.5
    strips[turned] = strips[turned, :, ::-1]
    strips[mirrored] = strips[mirrored, ..., ::-1]
    batch.centromere[turned] = batch.centromere[turned, ::-1, ::-1]
    batch.odd[turned] = batch.odd[turned, ::-1]
    inverted[turned & (inverted != UNKNOWN)] ^= 1
    return batch


def vary(
    rng: np.random.Generator, look: np.random.Generator, batch: Batch, index: int, strip: Array, diet: Diet
) -> tuple[Array, Array]:
    """Its density and mask. `look` draws what the chromosomes of one cell have in common."""
    kind = batch.kind[index]
    if not batch.marker[index] and look.random() < diet.condensed / (2 if kind == DEBRIS else 1):
        strip = _condense(look, batch, index, strip)
        strip = _prepare(look, strip, _rows_a_width(batch, index))
        if kind == WHOLE and not batch.odd[index].any():
            strip = _askew(rng, batch, index, strip)
        strip, strength = _reshape(rng, batch, index, strip), 1.0
    else:
        strip, strength = _reshape(rng, batch, index, strip), 0.45
    if (kind == WHOLE or batch.odd[index].any()) and rng.random() < diet.soiled:
        strip = _soil(rng, strip, _rows_a_width(batch, index))
    return _restain(look, strip, strength, _rows_a_width(batch, index)), strip[..., 1]


def _rows_a_width(batch: Batch, index: int) -> float:
    return float(ROWS / (4 * np.exp(batch.sizes[index, 2])))


def _marker(rng: np.random.Generator, batch: Batch, index: int, strip: Array) -> Array:
    widths = 4 * np.exp(batch.sizes[index, 2])
    made, length = marker(rng, strip, widths)
    batch.sizes[index] += np.log(length / widths)
    batch.sizes[index, 1] += np.log(made[..., 1].sum() / strip[..., 1].sum() + 0.01)
    batch.label[index] = batch.inverted[index] = UNKNOWN
    batch.marker[index] = batch.odd[index] = True
    return made


def _rearrange(
    rng: np.random.Generator, batch: Batch, index: int, strip: Array, waist: float, donor: Stretch
) -> Array:
    made = rearrange(rng, strip, waist, donor, 4 * np.exp(batch.sizes[index, 2]))
    batch.sizes[index] += np.log(made.length)
    batch.odd[index] = made.odd
    if made.odd.any() and rng.random() < 0.6:
        batch.kind[index] = UNKNOWN  # too many of them would blur the line between one chromosome and two
    for way in batch.centromere[index]:
        way[:] = np.nan_to_num(np.interp(made.origin, np.arange(ROWS), way)) * made.length
    return np.ascontiguousarray(made.strip)


def _soften(rng: np.random.Generator, strip: Array) -> Array:
    """As much as splicing blurs a strip, so that blur tells nothing."""
    return cv2.GaussianBlur(strip, (1, 3), 0.1, sigmaY=rng.uniform(0.2, 0.55))


def _condense(rng: np.random.Generator, batch: Batch, index: int, strip: Array) -> Array:
    """A later metaphase with its own texture: shorter, and its bands fused."""
    sizes = batch.sizes[index]
    shortening = rng.uniform(0, np.clip(1.0 + sizes[2] - sizes[0], 0.1, 1.3))
    # Blur is a share of the width, so a short chromosome loses more of its rows to it.
    blur = ROWS / (4 * np.exp(sizes[2] - shortening)) * rng.uniform(0.03, 0.13) * min(1, 2 * shortening + 0.3)
    strip[..., 0] = cv2.GaussianBlur(strip[..., 0], (1, 0), 0.1, sigmaY=min(blur, 5))
    sizes[2] -= shortening + 0.2 * shortening * sizes[0]
    sizes[0] *= 1 - 0.2 * shortening
    return strip


def _prepare(rng: np.random.Generator, strip: Array, rows_a_width: float) -> Array:
    """Another trypsin and another lens: swollen chromatids with dark rims and a groove, mottled or soft."""
    density, mask = strip[..., 0], strip[..., 1]

    def blurred(image: Array, widths: float) -> Array:
        return cv2.GaussianBlur(
            image, (0, 0), widths * COLUMNS / ACROSS, sigmaY=min(widths * rows_a_width, 7)
        )

    if rng.random() < 0.55:
        depth = np.clip(2 * blurred(mask, 0.2) - 1, 0, 1) ** 2
        groove = np.exp(-(((np.arange(COLUMNS) - _MIDDLE) / rng.uniform(0.8, 2)) ** 2))
        density = density * (1 - rng.uniform(0, 0.4) * depth) * (1 - rng.uniform(0, 0.35) * groove)
        density = density + rng.uniform(0, 0.35) * mask * (1 - depth)
        # The two chromatids' bands are seldom level.
        slip = int(rng.normal(0, 0.05 * rows_a_width))
        density[:, COLUMNS // 2 :] = np.roll(density[:, COLUMNS // 2 :], slip, axis=0)
        mottle = blurred(np.roll(_NOISE[rng.integers(len(_NOISE))], rng.integers(ROWS), axis=0), 0.09)
        density = density * np.exp(rng.uniform(0, 0.16) * mottle / mottle.std())
        density *= (strip[..., 0] * mask).sum() / max((density * mask).sum(), 1e-3)
    elif rng.random() < 0.4:
        density, mask = blurred(density, rng.uniform(0.05, 0.15)), np.minimum(1.5 * blurred(mask, 0.1), 1)
    return np.dstack([density, mask]).astype(np.float32)


def _askew(rng: np.random.Generator, batch: Batch, index: int, strip: Array) -> Array:
    """A short chromosome is lumpy, and its axis is a guess: a little off, or right across it."""
    length = 4 * np.exp(batch.sizes[index, 2])  # in widths
    turn = rng.normal(0, 0.22) * np.clip(2.4 - length, 0, 1)
    if length < 1.6 and rng.random() < 0.18:
        turn = rng.uniform(0.8, np.pi - 0.8)
        batch.kind[index], batch.label[index], batch.inverted[index] = CROSSWISE, UNKNOWN, UNKNOWN
    seen = np.hypot(length * np.cos(turn), np.sin(turn))
    batch.sizes[index, ::2] += np.log(seen / length)
    down, across = (ALONG[:, None] - 0.5) * seen, (np.arange(COLUMNS) - _MIDDLE) / COLUMNS * ACROSS
    knots = rng.normal(0, rng.uniform(0.01, 0.07), (int(min(length, 6) * 1.6) + 2, 4, 2))
    lumps = cv2.resize(knots, (COLUMNS, ROWS), interpolation=cv2.INTER_CUBIC)
    along = (down * np.cos(turn) - across * np.sin(turn) + lumps[..., 0]) / length + 0.5
    rows = (along + MARGIN) / (1 + 2 * MARGIN) * ROWS - 0.5
    columns = (down * np.sin(turn) + across * np.cos(turn) + lumps[..., 1]) / ACROSS * COLUMNS + _MIDDLE
    return cv2.remap(strip, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR)


def _reshape(rng: np.random.Generator, batch: Batch, index: int, strip: Array) -> Array:
    """Stretch unevenly, and sway the axis."""
    start, stop = rng.normal((0, 1), 0.012)
    stretch, sway = rng.normal(0, (0.015, 0.007)), rng.normal(0, 0.3, 4)
    waves = np.sin(np.pi * ALONG[:, None] * (1, 2))
    along = start + (stop - start) * (ALONG + waves @ stretch)
    rows = (along + MARGIN) / (1 + 2 * MARGIN) * ROWS - 0.5
    across = (np.arange(COLUMNS) - _MIDDLE) * np.exp(rng.normal(0, 0.08))
    columns = _MIDDLE + across + (sway[0] + waves @ sway[1:3])[:, None]
    grid = np.dstack([columns, rows[:, None] + sway[3] * 0.5 * across]).astype(np.float32)
    strip = cv2.remap(strip, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    for row in (*batch.centromere[index], batch.odd[index]):
        row[:] = np.interp(rows, np.arange(ROWS), row)
    if rng.random() < 0.3:  # a tighter or a looser outline
        soft = cv2.blur(strip[..., 1], (3, 3))
        strip[..., 1] = np.clip(0.5 + 2.5 * (soft - rng.uniform(0.3, 0.7)), 0, 1)
    return strip


def _soil(rng: np.random.Generator, strip: Array, rows_a_width: float) -> Array:
    """A speck of dirt on the chromosome or against it, which the outline often takes in."""
    down = (np.arange(ROWS)[:, None] - rng.uniform(0.05, 0.95) * ROWS) / rows_a_width
    across = (np.arange(COLUMNS) - _MIDDLE) / COLUMNS * ACROSS - rng.uniform(-0.7, 0.7)
    reach = np.hypot(down / rng.uniform(0.15, 0.55), across / rng.uniform(0.15, 0.55))
    speck = expit((1 + 0.12 * _GRAIN[rng.integers(24, 48)] - reach) / rng.uniform(0.08, 0.25))
    density = strip[..., 0] + speck * np.maximum(rng.uniform(1.5, 3) - strip[..., 0], 0)
    mask = np.maximum(strip[..., 1], speck > 0.3) if rng.random() < 0.6 else strip[..., 1]
    return np.dstack([density, mask]).astype(np.float32)


def _restain(rng: np.random.Generator, strip: Array, strength: float, rows_a_width: float) -> Array:
    density, mask = strip[..., 0], strip[..., 1]
    gamma, contrast, gain, slope, noise = rng.normal(0, (0.35, 0.3, 0.12, 0.12, 0.06)) * strength
    density = density * (np.abs(density) + 0.1) ** np.float32(np.exp(gamma) - 1)
    if rng.random() < 0.6 * strength:
        soft = cv2.GaussianBlur(density, (0, 0), 0.9, sigmaY=min(rng.uniform(0.07, 0.17) * rows_a_width, 7))
        density = density + (density - soft) * np.float32(rng.uniform(-1, 2))
    density = density + mask * mask * (density - 1) * np.float32(np.exp(contrast) - 1)
    grain = _GRAIN[_GRAIN_ROWS[:-1].searchsorted(rng.uniform(0.04, 0.1) * rows_a_width)]
    density = density * np.exp(gain + slope * (ALONG[:, None] - 0.5))
    density = density + noise * np.roll(grain, rng.integers(ROWS), axis=0)
    if rng.random() < 0.3 * strength:
        density = density * mask  # a blanked background
    return np.asarray(density)
