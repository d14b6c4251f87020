"""Characteristic bands (Moradi and Setarehdan): the two most striking, and group E told apart by them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pywt

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.perceptron import perceptron
from karyodesk.analysis.shape.body import Body
from karyodesk.analysis.shape.size import typical

GROUP_E = ("16", "17", "18")
WAVELET = "sym4"
NARROWEST, WIDEST, APART, TIP = 0.08, 0.3, 0.06, 0.06  # fractions of the axis


class Band(NamedTuple):
    """Position and width are fractions of the axis."""

    position: float
    width: float
    intensity: float  # in standard deviations above the chromosome's mean


def denoised(profile: Array) -> Array:
    """Soft universal thresholding of the two finest scales of the stationary wavelet transform."""
    pad = 16
    longer = np.pad(profile, (pad, pad + -len(profile) % 4), "symmetric")
    coarse, *details = pywt.swt(longer, WAVELET, 2, trim_approx=True)
    noise = np.median(np.abs(details[-1])) / 0.6745
    limit = noise * np.sqrt(2 * np.log(len(profile)))
    kept = [np.sign(detail) * np.maximum(np.abs(detail) - limit, 0) for detail in details]
    return np.asarray(pywt.iswt([coarse, *kept], WAVELET)[pad : pad + len(profile)])


def characteristic_bands(profile: Array) -> list[Band]:
    """Up to two, in their order along the axis. `profile` is any density profile; NaN is a hidden stretch."""
    rows, known = np.arange(len(profile)), np.isfinite(profile)
    if not known.any() or not np.ptp(profile[known]):
        return []
    stain = denoised(np.interp(rows, rows[known], profile[known]))
    inner = stain[int(TIP * len(rows)) : len(rows) - int(TIP * len(rows))]
    stain = (stain - inner.mean()) / (inner.std() + 1e-9)
    widths = np.arange(max(round(NARROWEST * len(rows)), 1), max(round(WIDEST * len(rows)), 1) + 1)
    starts, which = np.nonzero(rows[:, None] + widths <= len(rows))
    stops, total = starts + widths[which], np.concatenate([[0], stain.cumsum()])
    intensity = (total[stops] - total[starts]) / widths[which]
    # Every window scores by its stain and, less steeply, by its width.
    scores = (intensity - np.percentile(stain, 30)) * widths[which] ** 0.4
    best, gap = scores.argmax(), APART * len(rows)
    clear = np.flatnonzero((stops <= starts[best] - gap) | (starts >= stops[best] + gap))
    chosen = [best, *clear[np.argsort(-scores[clear])[:1]]]
    middles, spans = (starts + stops) / 2 / len(rows), (stops - starts) / len(rows)
    return sorted(Band(float(middles[i]), float(spans[i]), float(intensity[i])) for i in chosen)


def nine_features(chosen: Sequence[Body], cell: Sequence[Body]) -> Array:
    """Both bands, length, centromeric index and darkness, of bodies that start at their p ends."""
    from karyodesk.analysis.shape.centromere import centromeres  # its scipy.signal would slow the launch

    length, darkness = typical([b.length for b in cell]), np.median([b.profile[4:-4].mean() for b in cell])
    contrast = np.median([b.profile[6:-6].std() for b in cell]) + 1e-9
    rows = []
    for body in chosen:
        bands = characteristic_bands(body.crest) or [Band(0.5, 1.0, 0.0)]
        places, confidences = np.array(centromeres(body)).T
        index = np.average(places, weights=confidences * (abs(places - 0.35) < 0.2) + 1e-9)
        dark = (body.profile[4:-4].mean() - darkness) / contrast
        rows.append([*bands[0], *bands[-1], body.length / length, index, dark])
    return np.array(rows).reshape(-1, 9)


def group_e(chosen: Sequence[Body], cell: Sequence[Body]) -> Array:
    """(chosen, 3) probabilities of GROUP_E, for G-banded chromosomes known to be of that group."""
    return perceptron("group_e")(nine_features(chosen, cell))
