"""Each chromosome beside its homologue: the anomaly network's last layers, run again after each edit."""

import zlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from safetensors import safe_open

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.fitted import log_odds
from karyodesk.analysis.perceptron import Perceptron
from karyodesk.model.proposal import CLASSES, Features, Reading
from karyodesk.resources import MODELS

# A chromosome's features are the learned ones, of which the first is the log odds of a change as its own
# bands give them, and then its log length and log area beside its cell's.
LEARNED, FEATURES, SIZE_GAIN = 16, 18, 5.0
INPUTS = 2 * FEATURES + len(CLASSES) + 2  # its own, its homologue's, and the `context`
_USUAL_SCATTER = 0.05


def stored(row: Array, models: Path) -> Features:
    """Of the network in that folder."""
    return Features(_layers(models)[0], tuple(row.astype(float).round(2).tolist()))


def compared(readings: Sequence[Reading], labels: Sequence[str]) -> Array:
    """The log odds that each is rearranged; NaN where the shipped weights have not read it."""
    weights, layers = _layers(MODELS)
    known = {i: r.features.values for i, r in enumerate(readings) if r.features.weights == weights}
    odds = np.full(len(readings), np.nan)
    if known:
        own = np.array(list(known.values()))
        classes = np.array([CLASSES.index(labels[i]) if labels[i] in CLASSES else -1 for i in known])
        pairs = homologous(classes)
        one, other = np.nonzero(pairs | np.diag(~pairs.any(axis=1)))
        paired = one != other
        about = context(
            classes[one], paired, np.full(len(one), scatter(own[:, LEARNED] / SIZE_GAIN, classes))
        )
        chances = layers(np.hstack([own[one], own[other] * paired[:, None], about]))[:, 1]
        # A third copy is normal if it matches either of the others.
        np.fmin.at(odds, np.array(list(known))[one], log_odds(chances, 1e-6))
    return odds


def context(classes: Array, paired: Array, scatters: Array) -> Array:
    """`classes` index CLASSES, and a marker's is -1."""
    return np.column_stack([classes[:, None] == np.arange(len(CLASSES)), paired, np.log(scatters) + 3])


def scatter(log_lengths: Array, classes: Array) -> float:
    """How far homologues differ in length in this cell, which says how much a difference means."""
    apart = np.abs(log_lengths[:, None] - log_lengths)[np.triu(homologous(classes))]
    return float(np.median([*apart, _USUAL_SCATTER]) + 0.005)


def homologous(classes: Array) -> Array:
    return np.asarray((classes[:, None] == classes) & (classes >= 0) & ~np.eye(len(classes), dtype=bool))


@cache
def _layers(models: Path) -> tuple[int, Perceptron]:
    """With a checksum, since features mean nothing to other weights."""
    with safe_open(models / "anomaly" / "weights.safetensors", "numpy") as file:
        hidden, output = (
            np.vstack([file.get_tensor(f"{name}.weight").T, file.get_tensor(f"{name}.bias")])
            for name in ("compare.0", "compare.2")
        )
    return zlib.crc32(hidden.tobytes()), Perceptron(hidden.astype(float), output.astype(float))
