"""Readings from the classifier."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import CROSSWISE, UNKNOWN_STAIN, WHOLE, Verdict
from karyodesk.analysis.classification.panel import Classifier
from karyodesk.analysis.classification.strips import MARGIN, Strips
from karyodesk.analysis.layers import beside, half_precision
from karyodesk.analysis.shape.axis import is_stubby, straight_axis
from karyodesk.analysis.shape.folds import folded_axes, is_ring
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import STAINS, Reading, Stain

_AT_ONCE = 32
_SURE = 0.95
_FOLD_SURE = 0.3


def read(
    network: Classifier,
    strips: Strips,
    outlines: Sequence[Outline],
    stain: Stain | None,
    pause: Callable[[], None] = lambda: None,
    unlikely: Collection[Outline] = (),
) -> tuple[list[Reading], Array]:
    """A reading of each outline, and its probabilities of STAINS. No fold is sought in the `unlikely`."""
    if not outlines:
        return [], np.zeros((0, len(STAINS)))
    first = _best_of(network, strips, [(o, _axes(strips, o)) for o in outlines], stain, pause)
    doubtful = [o for o, (reading, _) in first.items() if reading.sureness < _SURE and o not in unlikely]
    folds = [(outline, folded_axes(outline, strips.axis(outline), strips.width)) for outline in doubtful]
    for outline, (reading, stains) in _best_of(network, strips, folds, stain, pause).items():
        if reading.sureness > max(_FOLD_SURE, first[outline][0].sureness):
            if is_ring(outline, strips.width):  # opened at its seam, it has the bands of a normal chromosome
                reading = replace(reading, rearranged=1.0, odd_span=(0.0, 1.0))
            first[outline] = reading, stains
    return [first[o][0] for o in outlines], np.array([first[o][1] for o in outlines])


def _best_of(
    network: Classifier,
    strips: Strips,
    choices: Sequence[tuple[Outline, Sequence[Array]]],
    stain: Stain | None,
    pause: Callable[[], None],
) -> dict[Outline, tuple[Reading, Array]]:
    """Each outline, read along the one of its axes that makes most sense of it."""
    tried = [(outline, axis) for outline, axes in choices for axis in axes]
    best, merits = {}, dict.fromkeys((outline for outline, _ in choices), -np.inf)
    for start in range(0, len(tried), _AT_ONCE):
        pause()
        batch = tried[start : start + _AT_ONCE]
        answers = zip(*_ask(network, [strips.cut(*pair) for pair in batch], stain), strict=True)
        for (outline, axis), (classes, kinds, stains, *rest) in zip(batch, answers, strict=True):
            along = 1 - kinds[CROSSWISE] if is_stubby(outline, strips.width) else kinds[WHOLE]
            merit = np.log(along + 1e-4) + 0.5 * np.log(classes.sum(axis=0).max())
            if merit > merits[outline]:
                merits[outline], best[outline] = merit, (_reading(axis, classes, kinds, *rest), stains)
    return best


def _axes(strips: Strips, outline: Outline) -> list[Array]:
    if is_stubby(outline, strips.width):
        return [straight_axis(outline, quarter * np.pi / 4) for quarter in range(4)]
    return [strips.axis(outline)]


@torch.inference_mode()
def _ask(network: Classifier, cut: Sequence[tuple[Array, Array]], stain: Stain | None) -> list[Array]:
    """Probabilities, from each strip seen both ways up and, where that leaves doubt, from behind too."""
    images, sizes = (beside(network, np.stack(part)) for part in zip(*cut, strict=True))
    verdict = _both_ways(network, images, sizes, stain)
    sure = verdict.classes.flatten(1).softmax(1).amax(1) > _SURE
    doubtful = (verdict.kind.argmax(1) == WHOLE) & (~sure | (verdict.rearranged.sigmoid() > 1 - _SURE))
    if doubtful.any():
        behind = _both_ways(network, images[doubtful].flip(3), sizes[doubtful], stain)
        for first, second in zip(verdict, behind, strict=True):
            first[doubtful] = (first[doubtful] + second) / 2
    *choices, rearranged, odd = verdict
    answers = [logits.flatten(1).softmax(1).view_as(logits) for logits in choices]
    return [answer.cpu().double().numpy() for answer in (*answers, rearranged.sigmoid(), odd.sigmoid())]


def _both_ways(network: Classifier, images: Tensor, sizes: Tensor, stain: Stain | None) -> Verdict:
    told = beside(network, np.full(2 * len(images), STAINS.index(stain) if stain else UNKNOWN_STAIN))
    with half_precision():
        verdict = network(torch.cat([images, images.flip(2, 3)]), sizes.repeat(2, 1), told)
    upright, turned = (Verdict(*half) for half in zip(*(v.chunk(2) for v in verdict), strict=True))
    turned = turned._replace(
        classes=turned.classes.flip(1), centromere=turned.centromere.flip(1), odd=turned.odd.flip(1)
    )
    return Verdict(*((a + b) / 2 for a, b in zip(upright, turned, strict=True)))


def _reading(
    axis: Array, classes: Array, kinds: Array, centromere: Array, rearranged: float, odd: Array
) -> Reading:
    likelihood = classes.sum(axis=0)
    ways = classes.sum(axis=1)
    if ways.argmax():
        axis, centromere, odd = axis[::-1], centromere[::-1], odd[::-1]
    whole, piece, joined, debris = (kinds[:CROSSWISE] + 1e-6) / (kinds[:CROSSWISE] + 1e-6).sum()
    return Reading(
        tuple((round(row, 2), round(column, 2)) for row, column in axis.tolist()),
        _peaks(centromere),
        tuple(likelihood.tolist()),
        float(min(ways.max(), 1)),
        float(whole),
        float(piece),
        float(joined),
        float(debris),
        float(rearranged),
        _span(odd),
    )


def _span(odd: Array) -> tuple[float, float]:
    """The stretch around the oddest row that is at least half as odd."""
    edges = np.flatnonzero(np.diff(odd >= odd.max() / 2, prepend=False, append=False))
    run = edges.reshape(-1, 2)[edges.searchsorted(odd.argmax(), "right") // 2]
    start, stop = (run / len(odd) * (1 + 2 * MARGIN) - MARGIN).clip(0, 1).round(3)
    return float(start), float(stop)


def _peaks(probability: Array) -> tuple[float, ...]:
    """Up to three places along the axis, the likeliest first."""
    along = (np.arange(len(probability)) + 0.5) / len(probability) * (1 + 2 * MARGIN) - MARGIN
    left = probability.copy()
    peaks: list[float] = []
    while len(peaks) < 3 and left.max() > 0.01:
        apart = np.abs(along - along[np.convolve(left, [1, 2, 1], "same").argmax()])
        peaks.append(float(np.average(along, weights=left * (apart < 0.06)).clip(0.02, 0.98)))
        left[apart < 0.11] = 0
    return tuple(peaks)
