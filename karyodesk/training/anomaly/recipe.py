"""Homologues two by two, one of them changed more often than not."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.anomaly_network import AnomalyNetwork
from karyodesk.analysis.classification.network import COLUMNS, ROWS, WHOLE
from karyodesk.analysis.layers import beside, half_precision
from karyodesk.analysis.pairing import comparison
from karyodesk.training.anomaly import examples
from karyodesk.training.anomaly.examples import CHANGED, CHANGED_PAIRS, EITHER, SOUND
from karyodesk.training.batches import Batches
from karyodesk.training.classifier import augment
from karyodesk.training.classifier.centromeres import ALONG
from karyodesk.training.labelled import shares_in
from karyodesk.training.loop import Schedule, train

BATCH, PAIRS = 64, 8  # cells, and pairs from each
STAGES = {"final": Schedule(steps=16000, cooling=0.6, rate=2.5e-3, decay=0.05)}
DIET = augment.Diet(rearranged=0, condensed=0.2, soiled=0.04)
SHARES = {
    "taichung": 0.45,
    "passau": 0.13,
    "xihu": 0.035,
    "padova": 0.02,
    "adir": 0.02,
    "restyled": 0.32,
    "restained": 0.025,
}
LABELLED_REARRANGED = 0.004  # a further share, for the few real ones


class Batch(NamedTuple):
    strips: Array
    sizes: Array
    reverse: Array
    label: Array
    state: Array
    odd: Array  # (B, ROWS / 4)
    homologue: Array  # its index, or its own where it has none
    context: Array


def fit(network: AnomalyNetwork, stage: str, work: Path, jobs: int) -> None:
    shares = shares_in(stage, SHARES, work)
    sets = [[c for c in map(np.load, sorted((work / name).glob("*.npy"))) if len(c) > 1] for name in shares]
    real = [cell[either] for cells in sets for cell in cells if (either := cell["state"] == EITHER).any()]
    chances = np.array([*shares.values(), LABELLED_REARRANGED * bool(real)])
    batches = Batches(partial(draw, [*sets, real], chances / chances.sum()), stage, jobs)
    train(network, lambda rng, step: losses(network, batches.at(step)), STAGES[stage], work / stage)


def draw(sets: Sequence[Sequence[Array]], shares: Array, rng: Generator) -> Batch:
    chosen = [sets[index] for index in rng.choice(len(sets), BATCH, p=shares).tolist()]
    cells = [each[int(rng.integers(len(each)))] for each in chosen]
    rows, strips, paired = map(np.concatenate, zip(*(_pairs(rng, cell) for cell in cells), strict=True))
    scatters = np.repeat([comparison.scatter(c["sizes"][:, 0], c["label"]) for c in cells], 2 * PAIRS)
    label, state, places = (
        rows["label"].astype(int),
        rows["state"].astype(int),
        ALONG.reshape(-1, 4).mean(axis=1),
    )
    odd = (places > rows["span"][:, :1]) & (places < rows["span"][:, 1:]) & (state == CHANGED)[:, None]
    turned, mirrored = rng.random((2, len(rows))) < [[0.04], [0.5]]
    strips[turned], odd[turned] = strips[turned, :, ::-1], odd[turned, ::-1]
    strips[mirrored] = strips[mirrored, ..., ::-1]
    sizes, homologue, context = _as_paired(rng, rows, paired, scatters)
    return Batch(strips, sizes, rows["reverse"].copy(), label, state, odd, homologue, context)


def _as_paired(rng: Generator, rows: Array, paired: Array, scatters: Array) -> tuple[Array, Array, Array]:
    """The sizes, homologues and context that the engine would give them, with its errors."""
    sizes, given, count = rows["sizes"].copy(), rows["label"].astype(int), len(rows)
    homologue = np.where(paired & (rng.random(count) > 0.03), np.arange(count) ^ 1, np.arange(count))
    # Where chromosomes are stretched unevenly, neither a homologue's length nor its look says much.
    uneven = np.repeat(rng.uniform(0.02, 0.13, count // 2) * (rng.random(count // 2) < 0.25), 2)
    stretch = rng.normal(0, np.hypot(uneven, 0.008))
    sizes[:, 0] += stretch
    sizes[:, 1] += stretch * rng.uniform(-0.5, 1.5, count) + rng.normal(0, np.hypot(uneven, 0.02))
    for index in np.flatnonzero((uneven > 0.05) & (rng.random(count) < 0.6)):
        homologue[index] = rng.choice(np.flatnonzero(given == given[index]))
    # Some stand in another class of their size, a changed one above all, or among the markers.
    by_size = np.argsort(sizes[:, 0])
    for place in np.flatnonzero(rng.random(count) < np.where(rows["state"][by_size] == CHANGED, 0.06, 0.015)):
        index, stranger = by_size[[place, place - 1]]
        given[index], homologue[index] = (given[stranger], stranger) if rng.random() < 0.8 else (-1, index)
    scatters = np.hypot(scatters, 0.95 * uneven) * np.exp(rng.normal(0, 0.12, count))
    context = comparison.context(given, homologue != np.arange(count), scatters)
    return sizes, homologue, context.astype(np.float32)


def _pairs(rng: Generator, cell: Array) -> tuple[Array, Array, Array]:
    """Their rows, their strips as altered, and which of them are homologues."""
    rows, strips = np.zeros(2 * PAIRS, cell.dtype), np.zeros((2 * PAIRS, 2, ROWS, COLUMNS), np.float32)
    firsts, paired = rng.integers(len(cell), size=PAIRS), np.zeros(len(rows), bool)
    for pair, first in enumerate(firsts):
        others = np.flatnonzero((cell["label"] == cell["label"][first]) & (np.arange(len(cell)) != first))
        paired[2 * pair : 2 * pair + 2] = len(others) and cell["label"][first] >= 0
        rows[2 * pair : 2 * pair + 2] = cell[[first, rng.choice(others if len(others) else len(cell))]]
    sound, slenderness = (
        list(map(examples.donor, cell[cell["state"] == SOUND])),
        examples.slenderness_of(cell),
    )
    looks = rng.integers(2**32, size=PAIRS)
    for index, row in enumerate(rows):
        host = made = examples.donor(row)
        if host.label in (d.label for d in sound):
            abnormal = row["state"] == SOUND and rng.random() < (0.03 if index % 2 else CHANGED_PAIRS)
            made = examples.altered(rng, host, sound, slenderness, abnormal)
            row["state"], row["span"] = CHANGED if abnormal else row["state"], made.odd
            row["sizes"] += np.log(made.length / host.length)
            row["sizes"][1] += np.log((made.strip[..., 1].sum() + 1) / (host.strip[..., 1].sum() + 1))
        # Splicing blurs, so sharpness must say nothing.
        strip = made.strip + np.float32(rng.uniform(0, 1.2)) * (made.strip - cv2.blur(made.strip, (3, 3)))
        strip[..., 1] = made.strip[..., 1]
        one = augment.Batch.plain(strip, row["sizes"], WHOLE)
        strips[index] = augment.vary(rng, np.random.default_rng(looks[index // 2]), one, 0, strip, DIET)
        row["sizes"] = one.sizes[0]
    return rows, strips, paired


def losses(network: AnomalyNetwork, batch: Batch) -> dict[str, Tensor]:
    strips, sizes, reverse, label, state, odd, homologue, context = (beside(network, part) for part in batch)
    with half_precision():
        features, classes, rows = network(strips, sizes, reverse)
    own = torch.arange(len(label), device=label.device)
    others = features[homologue] * (homologue != own)[:, None]
    compared = network.compare(torch.cat([features, others, context], dim=1))
    # Of a pair that the labellers found abnormal, the odder is taken to be the one.
    changed = (state == CHANGED) | ((state == EITHER) & (features[:, 0] >= features[own ^ 1, 0]))
    return {
        "alone": 2 * binary_cross_entropy_with_logits(features[:, 0], changed.float()),
        "compared": 2 * cross_entropy(compared, changed.long()),
        "odd": 4 * binary_cross_entropy_with_logits(rows, odd.float(), (state != EITHER)[:, None].float()),
        "class": 0.3 * cross_entropy(classes, label, ignore_index=-1, label_smoothing=0.02),
    }
