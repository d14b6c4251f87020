"""The anomaly network: whether a strip's bands are those of a normal chromosome, and where they are not."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from karyodesk.analysis.classification.axes import odd_span
from karyodesk.analysis.classification.network import LENGTHWISE, ROWS, StripNetwork
from karyodesk.analysis.classification.strips import MARGIN, Strips
from karyodesk.analysis.layers import Convolution, Residual, beside, half_precision, padded
from karyodesk.analysis.pairing import comparison
from karyodesk.model.proposal import CLASSES, Proposal, Reading

_BEYOND = int(ROWS * MARGIN / (1 + 2 * MARGIN)) - 1  # rows past each tip, which no splice can imitate


class AnomalyNetwork(StripNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.place = nn.Parameter(torch.zeros(ROWS // 2 * 128))
        self.regions = nn.Sequential(
            Convolution(128, 192, LENGTHWISE, (1, 2)), *(Residual(192, LENGTHWISE) for _ in "abc")
        )
        self.arms = nn.Sequential(
            Convolution(192, 256, LENGTHWISE, (1, 2)), *(Residual(256, LENGTHWISE) for _ in "abc")
        )
        self.summary = nn.Sequential(nn.Linear(256 * 4, 384), nn.ReLU())
        self.features = nn.Linear(384, comparison.LEARNED)
        self.classes = nn.Linear(384, len(CLASSES))  # only for training, where it teaches the bands
        self.spread = nn.ModuleList([nn.Conv2d(192, 64, 1), nn.Conv2d(256, 64, 1), nn.Linear(384, 64)])
        self.rows = nn.Sequential(nn.ReLU(), Convolution(64, 64, LENGTHWISE), nn.Conv2d(64, 1, 1))
        self.compare = nn.Sequential(nn.Linear(comparison.INPUTS, 256), nn.ReLU(), nn.Linear(256, 2))

    def forward(self, strips: Tensor, sizes: Tensor, reverse: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Features for `comparison`, logits of the class, and logits that each fourth row is odd.

        The arguments are as the strip classifier's.
        """
        x = self.along(functional.pad(strips[:, :, _BEYOND:-_BEYOND], (0, 0, _BEYOND, _BEYOND)), reverse)
        regions = self.regions(x + self.place.view(1, 1, -1, 128).permute(0, 3, 1, 2).to(x.dtype))
        arms = self.arms(regions)
        summary = self.summary(arms[:, :, 0].unflatten(2, (4, -1)).mean(dim=3).flatten(1))
        fine, coarse, overall = self.spread
        along = fine(regions) + coarse(arms).repeat_interleave(2, dim=3) + overall(summary)[..., None, None]
        features = torch.cat([self.features(summary).float(), comparison.SIZE_GAIN * sizes[:, :2]], dim=1)
        return features, self.classes(summary).float(), self.rows(along).float()[:, 0, 0]


@torch.inference_mode()
def read_features(
    network: AnomalyNetwork, models: Path, strips: Strips, proposals: Sequence[Proposal], *, reverse: bool
) -> list[Reading]:
    """Their readings, ready to be compared with their homologues'."""
    if not proposals:
        return []
    cut = [strips.cut(p.outline, np.array(p.reading.axis)) for p in proposals]
    images, sizes = (padded(beside(network, np.stack(part))) for part in zip(*cut, strict=True))
    with half_precision():
        features, _, odd = network(images, sizes, beside(network, np.array(reverse)))
    return [
        replace(p.reading, features=comparison.stored(row, models), odd_span=odd_span(rows))
        for p, row, rows in zip(proposals, features.cpu().numpy(), odd.sigmoid().cpu().numpy(), strict=False)
    ]
