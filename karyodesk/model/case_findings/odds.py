"""How sure a finding is. Any share of the cells may carry it, so a mosaic shows and an error does not."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

PRIOR = -4.6  # the log odds of any one change, before a cell is seen
SHARES = np.linspace(0.1, 0.95, 18)  # of the cells, in which a real change may be seen

# An anomaly of NEUTRAL speaks neither way: with it, the ratio averages one over held-out normal cells.
# No one cell weighs more than the limits, in nats.
NEUTRAL, LIMITS = 0.06, (-1.5, 5.5)

# The chance that a cell shows one given change by error or by accident: as proposed, and as reviewed.
CHANCE_GAIN, CHANCE_LOSS, CHANCE_MARKER = (0.006, 0.001), (0.015, 0.005), (0.06, 0.001)
CHANCE_FOR_EACH_STRAY = 0.02  # a cell with other changes of its own is broken or badly read


def weight(anomaly: ArrayLike) -> Floats:
    """The log likelihood ratio that a chromosome with this `Chromosome.anomaly` is rearranged."""
    chance = np.clip(np.asarray(anomaly, float), 1e-6, 1 - 1e-6)
    return np.asarray(np.clip(np.log(chance / (1 - chance) * (1 - NEUTRAL) / NEUTRAL), *LIMITS))


def structural(anomalies: ArrayLike) -> tuple[Floats, Floats]:
    """From the highest anomaly of each [cell, class]: each class's log odds, and each cell's weight in it."""
    weights = weight(anomalies)
    # In a poor cell many classes look odd, and each then says less. Two may be a translocation's.
    background = np.exp(np.sort(weights, axis=1)[:, :-2]).mean(axis=1, keepdims=True)
    weights = weights - np.log(np.maximum(background, 1))
    return log_odds(weights), weights


def log_odds(weights: Floats) -> Floats:
    """Of a change, from each cell's log likelihood ratio along the first axis."""
    return np.asarray(PRIOR + np.logaddexp.reduce(_by_share(weights), axis=-1) - np.log(len(SHARES)))


def carriers(weights: Floats) -> NDArray[np.bool_]:
    """The cells that speak for the change, and more likely have it than not."""
    share = SHARES[_by_share(weights).argmax()]
    return np.asarray(weights > max(0, np.log((1 - share) / share)))


def _by_share(weights: Floats) -> Floats:
    return np.asarray(np.log1p(SHARES * np.expm1(weights)[..., None]).sum(axis=0))
