"""One pass of the segmenter over a field, kept so that any two points can be asked about."""

import numpy as np
import torch
from torch.nn import functional

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.foreground.density import Field
from karyodesk.analysis.layers import beside, half_precision
from karyodesk.analysis.separation.network import STRIDE, SegmenterNetwork, look_up

_BORDER = 8
_PAIRS_AT_ONCE = 4096  # keeps the head's arrays in the processor's cache


class Terrain:
    """Points are in the pixels of `field`."""

    @torch.inference_mode()
    def __init__(self, network: SegmenterNetwork, field: Field) -> None:
        self.field, self.network = field, network
        rows, columns = field.density.shape
        padding = _BORDER, _BORDER + -columns % STRIDE, _BORDER, _BORDER + -rows % STRIDE
        density = functional.pad(beside(network, field.density), padding)[None, None]
        with half_precision():
            maps, self._features = network(density)
        self._maps = torch.cat([density, maps.sigmoid()], dim=1).contiguous(memory_format=torch.channels_last)
        inner = self._maps[0, 1:, _BORDER : _BORDER + rows, _BORDER : _BORDER + columns]
        self.foreground, self.overlap, self.contact = inner.contiguous().cpu().numpy()

    @torch.inference_mode()
    def together(self, seeds: Array, pixels: Array, asked: Array) -> Array:
        """(seeds, pixels) probabilities that a pixel is on a seed's chromosome; 0 where not `asked`."""
        answers = np.zeros(asked.shape, np.float32)
        pairs = np.argwhere(asked)
        if not len(pairs):
            return answers
        a, b = (beside(self.network, points)[None] + _BORDER for points in (seeds, pixels))
        of_a, of_b = (look_up(self._features, p, self._maps.shape[2:]).contiguous() for p in (a, b))
        found = []
        with half_precision():
            for chunk in torch.split(beside(self.network, pairs), _PAIRS_AT_ONCE):
                i, j = chunk.T.contiguous()
                sides = (t.index_select(1, k) for t, k in ((a, i), (of_a, i), (b, j), (of_b, j)))
                found.append(self.network.together(self._maps, *sides)[0])
        answers[asked] = torch.cat(found).sigmoid().cpu().numpy()
        return answers
