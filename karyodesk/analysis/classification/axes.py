"""One outline read along each axis that it may have. Its class tells which is right, and which way up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.chances import Chances
from karyodesk.analysis.classification.network import CROSSWISE
from karyodesk.analysis.classification.strips import MARGIN
from karyodesk.model.proposal import CLASSES, Reading


@dataclass(frozen=True)
class AxisReading:
    axis: Array
    weights: Array  # (2, 24): of each class, with the p end at the axis's first point and at its last
    chances: Chances


def reading_of(options: Sequence[AxisReading]) -> Reading:
    weights = np.array([option.weights for option in options])
    best = options[weights.sum(axis=(1, 2)).argmax()].chances
    kinds = best.kind[:CROSSWISE] + 1e-6
    whole, piece, joined, debris = (kinds / kinds.sum()).tolist()
    likelihood = tuple((weights.sum(axis=(0, 1)) / weights.sum()).tolist())
    unplaced = Reading((), (), likelihood, 0.5, whole, piece, joined, debris, float(best.rearranged))
    return _turned(unplaced, options, weights.sum(axis=2))


def as_classed(reading: Reading, options: Sequence[AxisReading], label: str) -> Reading:
    """With the axis and the p end that suit one of CLASSES."""
    return _turned(
        reading, options, np.array([option.weights[:, CLASSES.index(label)] for option in options])
    )


def _turned(reading: Reading, options: Sequence[AxisReading], ways: Array) -> Reading:
    """`ways` is (options, 2)."""
    index, inverted = divmod(int(ways.argmax()), 2)
    option, step = options[index], -1 if inverted else 1
    return replace(
        reading,
        axis=tuple((row, column) for row, column in option.axis[::step].round(2).tolist()),
        centromeres=_peaks(option.chances.centromere[::step]),
        upright=float(ways.max() / ways[index].sum()),
        odd_span=odd_span(option.chances.odd[::step]),
    )


def odd_span(odd: Array) -> tuple[float, float]:
    """The stretch around the oddest row that is at least half as odd."""
    peak, plain = odd.argmax(), np.flatnonzero(odd < odd.max() / 2)
    run = np.array([plain[plain < peak].max(initial=-1) + 1, plain[plain > peak].min(initial=len(odd))])
    start, stop = (run / len(odd) * (1 + 2 * MARGIN) - MARGIN).clip(0, 1).round(3).tolist()
    return start, stop


def _peaks(probability: Array) -> tuple[float, ...]:
    """Up to three places along the axis, the likeliest first."""
    along = (np.arange(len(probability)) + 0.5) / len(probability) * (1 + 2 * MARGIN) - MARGIN
    left = probability.copy()
    peaks: list[float] = []
    while len(peaks) < 3 and left.max() > 0.01:
        apart = np.abs(along - along[np.convolve(left, [1, 2, 1], "same").argmax()])
        near = left * (apart < 0.06)
        peaks.append(min(max(float(along @ near / near.sum()), 0.02), 0.98))
        left[apart < 0.11] = 0
    return tuple(peaks)
