"""The one calibration: from what the classifiers say to the chance that each part of a proposal is right."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.fitted import Signs, chances, log_odds
from karyodesk.analysis.separation.seams import touching
from karyodesk.iscn import bands
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CLASSES, MARKER, Axis, Proposal

ODD_SIZES = 0.15, 0.45  # logs of an area over that of its class
_LEAST = 1e-4
_FEWEST = 20  # classed chromosomes, that show how large a cell's are


def confidences(
    cell: Sequence[Proposal], labels: Sequence[str], of_class: Sequence[float]
) -> list[dict[str, float]]:
    """For each chromosome of one cell, by aspect. `of_class` are the probabilities of their `labels`."""
    if not cell:
        return []
    found = {aspect: chances(aspect, each).tolist() for aspect, each in signs(cell, labels, of_class).items()}
    return [dict(zip(found, row, strict=True)) for row in zip(*found.values(), strict=True)]


def signs(cell: Sequence[Proposal], labels: Sequence[str], of_class: Sequence[float]) -> dict[str, Signs]:
    readings, outlines = [p.reading for p in cell], [p.outline for p in cell]
    # Where a cell is hard to read as a whole, even what looks sure is less often right.
    overall = np.full(len(cell), log_odds(np.mean([r.sureness for r in readings]), 0.02))
    own = {
        "outline": [r.whole for r in readings],
        "class": of_class,
        "orientation": [r.upright for r in readings],
    }
    found = {aspect: {"itself": log_odds(each, _LEAST), "its cell": overall} for aspect, each in own.items()}
    # The classifier takes a chromosome with another lying on it, or a large piece, for a whole one.
    excess, classed = oversize(outlines, labels), found["class"]["itself"]
    found["outline"] |= {
        "its cell": np.full(len(cell), log_odds(np.mean(own["outline"]), 0.02)),  # bands or none
        "its class": np.minimum(classed - np.median(classed), 0),
        "small": _beyond(-excess),
        "joined": np.array([r.joined for r in readings]),
        "large": _beyond(excess),
        "extra": _extra(labels, [r.sureness for r in readings]),
        "covered": _covered(outlines),
    }
    return dict(found)


def host_signs(cell: Sequence[Proposal], labels: Sequence[str]) -> dict[str, Array]:
    """That an outline holds much of a second chromosome."""
    bulges = np.log([_bulge(p.outline, p.reading.axis) for p in cell])
    return {
        "joined": log_odds([p.reading.joined for p in cell], _LEAST),
        "large": oversize([p.outline for p in cell], labels).clip(0, 1),
        "bulge": (bulges - np.median(bulges)).clip(0, 1),
    }


def oversize(outlines: Sequence[Outline], labels: Sequence[str]) -> Array:
    """The log of each one's area over what its class and its homologues suggest; 0 if it has no class."""
    classed, excess = np.isin(labels, CLASSES), np.zeros(len(labels))
    if classed.sum() < _FEWEST:
        return excess
    known = np.array(labels)[classed]
    logs = np.log([o.area / bands.length(k) for o, k in zip(outlines, labels, strict=True) if k in CLASSES])
    logs -= np.median(logs)
    homologous = (known[:, None] == known) & ~np.eye(len(known), dtype=bool)
    excess[classed] = logs - homologous @ logs / (homologous.sum(axis=1) + 1)
    return excess


def _beyond(excess: Array) -> Array:
    """From 0 within a normal chromosome's scatter to 1 where the size is plainly wrong."""
    return np.asarray(np.interp(excess, ODD_SIZES, (0, 1)))


def _extra(labels: Sequence[str], sureness: Sequence[float]) -> Array:
    """The markers, and the least sure copy of each gained class. Many are a clone's, and count the less."""
    usual, extra = max(2, round(len(labels) / 23)), np.equal(labels, MARKER)
    for label, copies in Counter(labels).items():
        if label in CLASSES and copies > usual:
            extra[np.where(np.equal(labels, label), sureness, np.inf).argmin()] = True
    return np.asarray(extra / max(extra.sum(), 1))


def _covered(outlines: Sequence[Outline]) -> Array:
    """The share of each that others own too."""
    shared = np.zeros(len(outlines))
    for i, j in touching(outlines):
        shared[[i, j]] += outlines[i].shared(outlines[j])
    return np.asarray(np.minimum(shared / [outline.area for outline in outlines], 1))


@lru_cache(maxsize=1024)
def _bulge(outline: Outline, axis: Axis) -> float:
    """How far it reaches from its axis, in pixels."""
    return float(cdist(outline.points[:: 1 + outline.area // 300], axis).min(axis=1).max()) + 1 if axis else 1
