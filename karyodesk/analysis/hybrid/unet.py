"""A U-Net whose encoder has VGG19's sixteen convolutions in five blocks, far narrower."""

from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.foreground.density import flatten
from karyodesk.analysis.foreground.survey import Survey, grey
from karyodesk.analysis.layers import Convolution, half_precision, load_weights
from karyodesk.resources import MODELS

WORKING_WIDTH = 8.0
DEPTHS, CHANNELS = (2, 2, 4, 4, 4), (8, 16, 32, 48, 48)
_STRIDE = 2 ** (len(DEPTHS) - 1)


class VggUnet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.ModuleList(
            nn.Sequential(Convolution(before, n), *(Convolution(n, n) for _ in range(depth - 1)))
            for before, n, depth in zip((1, *CHANNELS[:-1]), CHANNELS, DEPTHS, strict=True)
        )
        self.decoder = nn.ModuleList(
            Convolution(below + n, n) for below, n in zip(CHANNELS[:0:-1], CHANNELS[-2::-1], strict=True)
        )
        self.head = nn.Conv2d(CHANNELS[0], 1, 1)

    def forward(self, density: Tensor) -> Tensor:
        """From (B, H, W) stain density to the log odds of chromosome."""
        rows, columns = density.shape[1:]
        x = functional.pad(density, (0, -columns % _STRIDE, 0, -rows % _STRIDE))[:, None]
        skips: list[Tensor] = []
        for block in self.encoder:
            x = block(functional.max_pool2d(x, 2) if skips else x)
            skips.append(x)
        for block, skip in zip(self.decoder, skips[-2::-1], strict=True):
            x = block(torch.cat([functional.interpolate(x, scale_factor=2), skip], dim=1))
        odds: Tensor = self.head(x)
        return odds[:, 0, :rows, :columns].float()


def foreground(pixels: Array, found: Survey) -> Array:
    """Which pixels of a raw field are chromosome."""
    field = flatten(pixels, found, WORKING_WIDTH)
    kept = np.zeros(pixels.shape[:2], bool)
    window = slice(field.top, field.top + field.height), slice(field.left, field.left + field.width)
    kept[window] = grey(_log_odds(field.density), (field.height, field.width)) > 0
    return kept


def mask(density: Array, width: float) -> Array:
    """Which pixels are chromosome, in a stain density whose chromosomes are `width` pixels wide."""
    rows, columns = (max(round(side * WORKING_WIDTH / width), 1) for side in density.shape)
    return np.asarray(grey(_log_odds(grey(density, (rows, columns))), (len(density), density.shape[1])) > 0)


def _log_odds(density: Array) -> Array:
    network = _shipped()
    with torch.inference_mode(), half_precision():
        return np.asarray(network(torch.from_numpy(density).float()[None])[0])


@cache
def _shipped() -> VggUnet:
    return load_weights(VggUnet(), MODELS / "vgg-unet")
