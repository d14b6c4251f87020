"""Train on true masks, which teach the p end; train on with the segmenter's own outlines of every set."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import UNKNOWN_STAIN, ClassifierNetwork
from karyodesk.analysis.layers import channels_last, half_precision
from karyodesk.training.classifier.augment import Batch, Diet, augment
from karyodesk.training.classifier.examples import LOW, STEP, UNKNOWN
from karyodesk.training.loop import Schedule, train

BATCH = 128
DIET = Diet(rearranged=0.4, redrawn=0.22, condensed=0.3)
STAGES = {
    "first": Schedule(steps=1000, cooling=0.0, rate=3e-3, decay=0.1),
    "second": Schedule(steps=2750, cooling=0.0, rate=2.5e-3, decay=0.1),
    "third": Schedule(steps=8250, cooling=0.85, rate=2e-3, decay=0.1),
    "fourth": Schedule(steps=16000, cooling=0.85, rate=1.8e-3, decay=0.06),
    "fifth": Schedule(steps=9000, cooling=0.9, rate=9e-4, decay=0.06),
    "final": Schedule(steps=23000, cooling=0.85, rate=1.4e-3, decay=0.04),
}
SHARES = {"taichung": 0.55, "passau": 0.26, "padova": 0.08, "adir": 0.11}
STUBBY_FAVOUR = 3.0  # a cell of half the usual length counts 2³ times, since other labs have many
FIRST_SHARES = {"passau": 0.6, "padova": 0.17, "adir": 0.23}


def fit(network: ClassifierNetwork, stage: str, work: Path) -> None:
    folders, shares = [work / "labelled", work / "harvested"], FIRST_SHARES if stage == "first" else SHARES
    if stage == "first":
        folders = folders[:1]
    sets = [load_examples(folders, source) for source in shares]
    if stage != "first":
        for rows in sets:
            orient(network, rows)
    odds = [_odds(rows).cumsum() for rows in sets]

    def step(rng: np.random.Generator, _: int) -> dict[str, Tensor]:
        counts = rng.multinomial(BATCH // 2, list(shares.values()))
        examples = [_pairs(rng, *each) for each in zip(sets, odds, counts, strict=True)]
        return losses(rng, network, augment(rng, np.concatenate(examples), DIET))

    train(network, step, STAGES[stage], work / stage)


def _odds(examples: Array) -> Array:
    slenderness = examples["sizes"][:, 2].astype(float) - examples["sizes"][:, 0]  # of the example's cell
    return np.asarray(np.exp(STUBBY_FAVOUR * (np.median(slenderness) - slenderness).clip(-0.25, 0.7)))


def _pairs(rng: np.random.Generator, examples: Array, summed_odds: Array, count: int) -> Array:
    """Two by two. Near rows are mostly of one cell."""
    first = summed_odds.searchsorted(rng.uniform(0, summed_odds[-1], count))
    return np.asarray(examples[np.column_stack([first, first - rng.integers(2, 7, count)]).ravel()])


def load_examples(folders: list[Path], source: str) -> Array:
    paths = [path for folder in folders for path in sorted((folder / source).glob("*.npy"))]
    return np.concatenate([np.load(path) for path in paths])


@torch.no_grad()
def orient(network: ClassifierNetwork, examples: Array) -> None:
    """Where a set has no p ends, model-labels those of which the network is sure."""
    channels_last(network).eval()
    open_rows = np.flatnonzero((examples["label"] != UNKNOWN) & (examples["inverted"] == UNKNOWN))
    for start in range(0, len(open_rows), 128):
        rows = examples[chosen := open_rows[start : start + 128]]
        strips, sizes = torch.from_numpy(rows["strip"] * STEP + LOW), torch.from_numpy(rows["sizes"].copy())
        with half_precision():
            classes = network(strips, sizes, torch.full((len(rows),), UNKNOWN_STAIN)).classes
        ways = classes.flatten(1).softmax(1).view_as(classes).numpy()[np.arange(len(rows)), :, rows["label"]]
        examples["inverted"][chosen] = np.where(ways.max(axis=1) > 0.7, ways.argmax(axis=1), UNKNOWN)


def losses(rng: np.random.Generator, network: ClassifierNetwork, batch: Batch) -> dict[str, Tensor]:
    label, inverted, kind, stain = map(
        torch.from_numpy, (batch.label, batch.inverted, batch.kind, batch.stain)
    )
    told = torch.from_numpy(rng.random(len(stain)) < 0.25)
    with half_precision():
        verdict = network(
            torch.from_numpy(batch.strips), torch.from_numpy(batch.sizes), stain.where(told, UNKNOWN_STAIN)
        )
    labelled = label != UNKNOWN
    classes = verdict.classes.flatten(1).log_softmax(1).view_as(verdict.classes)
    ways = classes[torch.arange(len(label)), :, label]
    # Where the p end is not labelled, either way up is right.
    ways = ways - 1e4 * (inverted[:, None] == torch.tensor([1, 0]))
    # A few labels in every set are wrong; the floor keeps them from dominating.
    surprise = -torch.logaddexp(ways.logsumexp(1), torch.tensor(-7.0)) - 0.01 * classes.mean((1, 2))
    target = (torch.from_numpy(batch.centromere) * ways.detach().softmax(1)[..., None]).sum(1)
    target = target.unflatten(1, (-1, 2)).sum(-1) * labelled[:, None]
    odd, marker = torch.from_numpy(batch.odd), torch.from_numpy(batch.marker)
    rearranged = odd.amax(1) > 0.5
    judged = (labelled | marker).float()
    return {
        # A rearranged chromosome may look like another class, and a marker like none.
        "class": (surprise * labelled * (1 - 0.6 * rearranged) - 0.3 * marker * classes.mean((1, 2))).mean(),
        "rearranged": 3 * binary_cross_entropy_with_logits(verdict.rearranged, rearranged.float(), judged),
        "odd": 3 * binary_cross_entropy_with_logits(verdict.odd, odd[:, ::2], judged[:, None]),
        "kind": 0.7 * cross_entropy(verdict.kind, kind, ignore_index=UNKNOWN),
        "stain": 0.1 * cross_entropy(verdict.stain, stain.where(~told, UNKNOWN), ignore_index=UNKNOWN),
        "centromere": -0.4 * (target * verdict.centromere.log_softmax(1)).sum(1).mean(),
    }
