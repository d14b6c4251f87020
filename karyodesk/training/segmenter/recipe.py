"""Train on masks, boxes and pasted clusters; turn the boxes into masks with that network; train on."""

from pathlib import Path

import numpy as np
from torch import Tensor

from karyodesk.analysis.separation.network import SegmenterNetwork
from karyodesk.training.loop import Schedule, train
from karyodesk.training.segmenter import crops
from karyodesk.training.segmenter.losses import losses
from karyodesk.training.segmenter.spreads import Spread

BATCH = 8
STAGES = {
    "first": Schedule(steps=4000, cooling=0.0),
    "second": Schedule(steps=5250, cooling=0.0, rate=3e-3),
    "third": Schedule(steps=12000, cooling=0.85, rate=2.5e-3),
    "fourth": Schedule(steps=16000, cooling=0.85, rate=2e-3),
    "final": Schedule(steps=5000, cooling=0.9, rate=7e-4),
}
FIRST_PASTED, PASTED = 0.35, 0.28  # shares of the crops
SHARES = {"taichung": 0.52, "passau": 0.35, "adir": 0.1, "padova": 0.03}


def fit(network: SegmenterNetwork, stage: str, work: Path) -> None:
    """A harvested cell replaces the same cell as it was labelled."""
    folders, pasted = (work / "labelled", work / "harvested"), FIRST_PASTED if stage == "first" else PASTED
    spreads = []
    for source in SHARES:
        paths = {path.name: path for folder in folders for path in sorted((folder / source).glob("*.npz"))}
        spreads.append([Spread.load(path) for path in paths.values()])

    def step(rng: np.random.Generator, _: int) -> dict[str, Tensor]:
        sources = rng.choice(len(spreads), BATCH, p=list(SHARES.values()))
        cells = [spreads[source][rng.integers(len(spreads[source]))] for source in sources]
        return losses(rng, network, [crops.draw(rng, cell, pasted) for cell in cells])

    train(network, step, STAGES[stage], work / stage)
