"""The classifier: from a straightened strip to class, p end, centromere, and whether it is one chromosome."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from karyodesk.analysis.layers import Convolution, Residual
from karyodesk.model.proposal import CLASSES, STAINS

ROWS, COLUMNS = 96, 16
WHOLE, PIECE, JOINED, DEBRIS, CROSSWISE = range(5)  # CROSSWISE: the axis runs across a stubby chromosome
# R bands are read as the negative of G bands, so the stains that the network tells apart end before them.
UNKNOWN_STAIN = STAINS.index("R")
LENGTHWISE = (1, 3)  # inside the network a strip lies on its side, which trains twice as fast
_HEADS = [2 * len(CLASSES), 5, UNKNOWN_STAIN, 1]


class Verdict(NamedTuple):
    """Logits."""

    classes: Tensor  # (B, 2, 24): p end at the top, or at the bottom
    kind: Tensor  # (B, 5)
    stain: Tensor  # (B, 4)
    centromere: Tensor  # (B, ROWS / 2)
    rearranged: Tensor  # (B,)
    odd: Tensor  # (B, ROWS / 2): that the row lies in the rearrangement


class StripNetwork(nn.Module):
    """The first layers, which turn a strip into features along its length."""

    def __init__(self) -> None:
        super().__init__()
        self.texture = nn.Sequential(
            Convolution(3, 32, (4, 3), (2, 1)),
            Convolution(32, 48, 3, 2),
            Residual(48),
            Convolution(48, 32, 1),
        )
        self.bands = nn.Sequential(Convolution(32 * COLUMNS // 4, 128, LENGTHWISE), Residual(128, LENGTHWISE))

    def along(self, strips: Tensor, reverse: Tensor | bool) -> Tensor:
        """(B, 128, 1, ROWS / 2), from (B, 2, ROWS, COLUMNS) density and mask. `reverse` ones are R-banded."""
        x = standardised(strips)
        x[:, 2] *= 1 - 2 * torch.as_tensor(reverse).to(x).view(-1, 1, 1)
        x = self.texture(x.mT.contiguous(memory_format=torch.channels_last))
        features: Tensor = self.bands(x.permute(0, 3, 2, 1).flatten(2)[:, None].permute(0, 3, 1, 2))
        return features


class ClassifierNetwork(StripNetwork):
    def __init__(self) -> None:
        super().__init__()
        self.context = nn.Sequential(nn.Linear(3 + UNKNOWN_STAIN + 1, 64), nn.ReLU(), nn.Linear(64, 128))
        self.place = nn.Parameter(torch.zeros(ROWS // 2 * 128))
        self.regions = nn.Sequential(
            Convolution(128, 160, LENGTHWISE, (1, 2)), *(Residual(160, LENGTHWISE) for _ in "ab")
        )
        self.arms = nn.Sequential(
            Convolution(160, 192, LENGTHWISE, (1, 2)), *(Residual(192, LENGTHWISE) for _ in "ab")
        )
        self.summary = nn.Sequential(nn.Linear(192 * 4, 256), nn.ReLU(), nn.Dropout(0.1))
        self.heads = nn.Linear(256, sum(_HEADS))
        self.spread = nn.ModuleList([nn.Conv2d(128, 64, 1), nn.Conv2d(192, 64, 1), nn.Linear(256, 64)])
        self.rows = nn.Sequential(nn.ReLU(), Convolution(64, 64, LENGTHWISE), nn.Conv2d(64, 2, 1))

    def forward(
        self, strips: Tensor, sizes: Tensor, stain: Tensor, reverse: Tensor | bool = False
    ) -> Verdict:
        """`sizes` is (B, 3), and `stain` indexes STAINS."""
        x = self.along(strips, reverse)
        context = self.context(torch.cat([2 * sizes, functional.one_hot(stain, UNKNOWN_STAIN + 1)], dim=1))
        place = self.place.view(1, 1, -1, 128).permute(0, 3, 1, 2).to(x.dtype)
        arms = self.arms(self.regions(x + place + context[..., None, None]))
        summary = self.summary(arms[:, :, 0].unflatten(2, (4, -1)).mean(dim=3).flatten(1))
        classes, kind, stains, rearranged = self.heads(summary).float().split(_HEADS, dim=1)
        fine, coarse, overall = self.spread
        along = (
            fine(x) + functional.interpolate(coarse(arms), x.shape[2:]) + overall(summary)[..., None, None]
        )
        centromere, odd = self.rows(along).float()[:, :, 0].unbind(1)
        return Verdict(classes.unflatten(1, (2, -1)), kind, stains, centromere, rearranged[:, 0], odd)


def standardised(strips: Tensor) -> Tensor:
    """Adds the bands at unit contrast, which differs far more between labs than between classes."""
    density, mask = strips.unbind(1)
    inner = mask * mask.roll(1, -1) * mask.roll(-1, -1)
    weight = inner / (inner.sum((1, 2), keepdim=True) + 1e-3)
    bands = density - (density * weight).sum((1, 2), keepdim=True)
    contrast = (bands * bands * weight).sum((1, 2), keepdim=True).sqrt() + 0.02
    return torch.stack([2 * density - 1, 2 * mask - 1, (bands / contrast).clamp(-4, 4) * mask], dim=1)
