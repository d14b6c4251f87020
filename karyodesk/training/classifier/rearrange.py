"""Abnormal chromosomes made from the strips of normal ones."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import ndtr

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import COLUMNS, ROWS
from karyodesk.analysis.classification.strips import ACROSS, MARGIN
from karyodesk.training.classifier.centromeres import ALONG

_SIDEWAYS = ((np.arange(COLUMNS) + 0.5) / COLUMNS - 0.5) * ACROSS  # in widths
SEAM = (0.08, 0.2)  # widths; no lens shows a sharper step, and a sharper one would give the change away
# The share of each kind. A sham has the seams of the others and normal bands, so that seams tell nothing.
KINDS = {
    "del": 0.14,
    "interstitial del": 0.11,
    "dup": 0.1,
    "inv": 0.26,
    "t": 0.22,
    "whole arm": 0.04,
    "sham": 0.13,
}


@dataclass(frozen=True)
class Stretch:
    """From `start` to `stop` along a (ROWS, COLUMNS, 2) strip, as fractions of its chromosome."""

    strip: Array
    start: float
    stop: float
    scale: float = 1.0  # that chromosome's length over the host's

    @property
    def length(self) -> float:
        return abs(self.stop - self.start) * self.scale


@dataclass(frozen=True)
class Derivative:
    strip: Array
    length: float  # over the host's
    origin: Array  # for each row, the host's row that it shows; NaN where it shows none
    odd: Array  # for each row, whether it lies in the change


def rearrange(
    rng: np.random.Generator, host: Array, centromere: float, donor: Stretch, widths: float
) -> Derivative:
    """The host, `widths` long, keeps its one centromere. `donor` is a whole arm."""
    kind = rng.choice(list(KINDS), p=list(KINDS.values()))
    # The change is laid out on an arm that ends at 1, and is turned over if the other arm was drawn.
    turned = rng.random() < centromere**2 / (centromere**2 + (1 - centromere) ** 2)
    if kind == "whole arm":  # as in a Robertsonian translocation, the long arm stays
        turned = centromere < 0.5
    if turned:
        host, centromere = host[::-1], 1 - centromere
    arm = 0.97 - centromere
    size = min(rng.triangular(0.14, 0.2, 0.6), arm - 0.02)
    start = rng.uniform(min(1 - arm, 0.95 - size), 0.95 - size)
    if kind in ("inv", "sham"):
        size = rng.uniform(0.2, 0.6)
        start = rng.uniform(0.04, 0.96 - size)
    elif kind in ("del", "t"):
        start = 1 - (size if kind == "del" else rng.uniform(0.04, min(arm, 0.5)))
    stop, head, tail = start + size, Stretch(host, 0, start), Stretch(host, start + size, 1)
    if kind == "del":
        tip = Stretch(host, 0.97, 1) if rng.random() < 0.6 else Stretch(0 * host, 1, 1)  # healed, or blunt
        parts, change = [Stretch(host, 0, start + 0.03), tip], (start - 0.06, 2.0)
    elif kind == "interstitial del":
        parts, change = [head, tail], (start - 0.07, start + 0.07)
    elif kind == "dup":
        parts, change = [Stretch(host, 0, stop), Stretch(host, start, 1)], (start, stop + size)
    elif kind == "inv":
        parts, change = [head, Stretch(host[:, ::-1], stop, start), tail], (start, stop)
    elif kind == "whole arm":
        parts, change = [Stretch(host, 0, centromere + 0.02), donor], (centromere - 0.05, 9.0)
    elif kind == "sham":
        other = host[:, ::-1] * np.array([np.exp(rng.normal(0, 0.06)), 1], np.float32)
        parts, change = [head, Stretch(other, start, stop), tail], (2.0, 2.0)
    else:
        gained = min(rng.uniform(0.14, 0.5), donor.length) / donor.scale
        begin = donor.stop - np.sign(donor.stop - donor.start) * gained
        parts, change = [head, Stretch(donor.strip, begin, donor.stop, donor.scale)], (start, 9.0)
    made = splice(parts, host, change, rng.uniform(*SEAM) / widths)
    if turned:
        return Derivative(made.strip[::-1], made.length, ROWS - 1 - made.origin[::-1], made.odd[::-1])
    return made


def splice(parts: list[Stretch], host: Array, change: tuple[float, float], seam: float) -> Derivative:
    ends = np.cumsum([0, *(part.length for part in parts)])
    place = ALONG * ends[-1]
    bounds = [-np.inf, *ends[1:-1], np.inf]
    strip, origin = np.zeros_like(host), np.full(ROWS, np.nan)
    for index, part in enumerate(parts):
        along = part.start + (place - ends[index]) * np.sign(part.stop - part.start) / part.scale
        rows = (along + MARGIN) / (1 + 2 * MARGIN) * ROWS - 0.5
        weight = ndtr((place - bounds[index]) / seam) - ndtr((place - bounds[index + 1]) / seam)
        below, share = np.divmod(rows.clip(0, ROWS - 1.001), 1)
        for step, part_weight in enumerate((weight * (1 - share), weight * share)):
            strip += part.strip[below.astype(int) + step] * part_weight[:, None, None].astype(np.float32)
        if index != 1 or part.scale == 1:
            origin[weight > 0.5] = rows[weight > 0.5]
    return Derivative(strip, float(ends[-1]), origin, (place > change[0]) & (place < change[1]))


def marker(rng: np.random.Generator, host: Array, widths: float) -> tuple[Array, float]:
    """A fragment or a ring of a chromosome that is `widths` long, and its own length in widths."""
    ring = rng.random() < 0.35
    length = rng.uniform(1.4, 2.0) if ring else rng.triangular(0.45, 0.6, 1.7)
    down, across = np.meshgrid((ALONG - 0.5) * length, _SIDEWAYS, indexing="ij")
    radius = np.hypot(down, across)
    if ring:
        along = 0.5 + 0.85 * np.arctan2(across, down) / (2 * np.pi) * min(1, 4.5 / widths)
        across, edge = radius - length / 2 + 0.45, length / 2 - radius
    else:
        across = across / min(rng.uniform(0.3, 0.7) + 0.5 * length, 1)  # the smallest are thinner too
        along = rng.uniform(0.25, 0.75) + down / max(widths, 2.2 * length)
        edge = length / 2 - np.abs(down) - 0.5 * across**2
    rows = (along + MARGIN) / (1 + 2 * MARGIN) * ROWS - 0.5
    columns = (across / ACROSS + 0.5) * COLUMNS - 0.5
    strip = cv2.remap(host, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR)
    return np.asarray(strip * ndtr(edge / 0.07)[..., None], np.float32), float(length)
