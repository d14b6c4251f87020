"""Chromosomes that differ both from their class and from their homologue."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from karyodesk.analysis.fitted import Signs, chances, log_odds
from karyodesk.analysis.pairing.comparison import compared
from karyodesk.analysis.shape.axis import arc_length
from karyodesk.model.proposal import CLASSES, Reading

FLAGGED = 0.5
_ODDEST_USUAL = -5.0  # a familiar cell's median log odds lie under this
_BOLDER = 2.0  # by how much the anomaly network's log odds usually exceed the classifier's


def anomalies(readings: Sequence[Reading], labels: Sequence[str]) -> list[float]:
    """For each chromosome of one cell, a score from 0 to 1. `labels` are their classes."""
    if not readings:
        return []
    scores = chances("rearranged", signs(readings, labels))
    # The classical methods do not look at bands.
    return [float(score) if r.rearranged else 0.0 for r, score in zip(readings, scores, strict=True)]


def signs(readings: Sequence[Reading], labels: Sequence[str]) -> Signs:
    alone, beside = log_odds([r.rearranged for r in readings]), compared(readings, labels)
    # The two networks have an equal say: each generator of test changes favours one of them.
    odd = (alone + np.where(np.isnan(beside), alone + _BOLDER, beside)) / 2
    # In an unfamiliar stain, every chromosome looks a little odd.
    odd -= max(np.median(odd) - _ODDEST_USUAL, 0)
    length = np.log([arc_length(np.array(r.axis).reshape(-1, 2)) + 1 for r in readings])
    homologous = (np.array(labels)[:, None] == np.array(labels)) & ~np.eye(len(labels), dtype=bool)
    paired = homologous.any(axis=1)
    other = np.where(paired, np.where(homologous, odd, np.inf).min(axis=1), np.median(odd))
    unequal = np.where(homologous, np.abs(length[:, None] - length), np.inf).min(axis=1)
    fit = [
        r.likelihood[CLASSES.index(label)] if label in CLASSES else 0
        for r, label in zip(readings, labels, strict=True)
    ]
    return {
        "odd": odd,
        "odd homologue": other,
        # Of two unequal homologues, the odder is taken to be the changed one.
        "unequal": np.where(paired, np.minimum(unequal, 0.35), 0.1) * expit(2 * (odd - other)),
        "unlike its class": -np.log(np.add(fit, 0.02)),
        # A bad outline explains odd bands by itself.
        "joined": log_odds([r.joined for r in readings]),
        "piece": log_odds([r.piece for r in readings]),
    }
