"""Fits the stroke network."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from karyodesk.analysis.layers import half_precision
from karyodesk.analysis.separation.strip import CHANNELS
from karyodesk.analysis.separation.stroke_network import LAYERS, LINEAR, course
from karyodesk.training.loop import Schedule, train
from karyodesk.training.strokes.examples import Example

BATCH = 48
SCHEDULE = Schedule(steps=20000, cooling=0.7, rate=3e-3)


class StrokeNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.weights, self.biases = nn.ParameterDict(), nn.ParameterDict()
        for name, (inputs, outputs, kernel, _) in LAYERS.items():
            self.weights[name] = torch.randn(outputs, kernel**2 * inputs) / (kernel * inputs**0.5)
            self.biases[name] = torch.zeros(outputs)

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        return course(views, self._layer)

    def _layer(self, name: str, x: Tensor) -> Tensor:
        inputs, outputs, kernel, stride = LAYERS[name]
        weight = self.weights[name].view(outputs, kernel, kernel, inputs).permute(0, 3, 1, 2)
        found = functional.conv2d(x.permute(0, 3, 1, 2), weight, self.biases[name], stride, int(kernel > 1))
        return (found if name in LINEAR else found.relu_()).permute(0, 2, 3, 1)


def fit(examples: Sequence[Example], schedule: Schedule, folder: Path) -> None:
    network = StrokeNetwork()
    by_length = defaultdict(list)
    for example in examples:
        by_length[len(example.layers)].append(example)
    groups = [group for group in by_length.values() if len(group) >= BATCH]
    shares = np.array([len(group) for group in groups])

    def step(random: np.random.Generator, _: int) -> dict[str, Tensor]:
        group = groups[random.choice(len(groups), p=shares / shares.sum())]
        return _losses(network, [group[i] for i in random.choice(len(group), BATCH, replace=False)])

    train(network, step, schedule, folder)


def _losses(network: StrokeNetwork, batch: Sequence[Example]) -> dict[str, Tensor]:
    flips = (torch.randint(2, (len(batch), 2)) * 2 - 1).tolist()
    turned = [example.layers[::down, ::across] for example, (down, across) in zip(batch, flips, strict=True)]
    layers = torch.from_numpy(np.stack(turned)) / 255
    along = torch.tensor([example.along for example in batch]).float()
    views, truth = layers[..., :CHANNELS].contiguous(), layers[..., CHANNELS:].contiguous()
    views[..., 0] = _restained(views[..., 0])
    with half_precision():
        maps, verdict = (found.float() for found in network(views))
    pixels = functional.binary_cross_entropy_with_logits(maps, truth, reduction="none").sum((1, 2, 3))
    # Each chromosome counts alike, whatever its size.
    shape = (along * pixels / (truth[..., 0].sum((1, 2)) + 60)).mean()
    return {"maps": shape, "along": 0.7 * functional.binary_cross_entropy_with_logits(verdict, along)}


def _restained(density: Tensor) -> Tensor:
    contrast, strength, grain = torch.rand(3, len(density), 1, 1)
    stain: Tensor = 0.4 * (density / 0.4 + 1e-4) ** (0.7 + 0.6 * contrast) * (0.85 + 0.3 * strength)
    return torch.clip(stain + 0.035 * grain**2 * torch.randn_like(density), 0, 1)
