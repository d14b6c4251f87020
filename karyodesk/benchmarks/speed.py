"""Time and memory for a cell, beside the bare forward passes of the usual ResNet-50 pipeline."""

import multiprocessing
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import cv2
import numpy as np
import torch
from torch import Tensor, nn

from karyodesk.analysis import layers
from karyodesk.analysis.arrays import Array
from karyodesk.analysis.layers import Convolution
from karyodesk.api import analyze_all
from karyodesk.benchmarks import accuracy
from karyodesk.benchmarks.memory import peak_bytes
from karyodesk.storage import images

CELLS = 40


def run(data: Path) -> dict[str, float]:
    """The engine and the baseline share a precision and a number of threads, as each name says."""
    figures: dict[str, float] = {}
    for bfloat16 in dict.fromkeys((layers.BFLOAT16, False)):
        # A process of its own, so that the peak memory is the engine's alone.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            found = pool.submit(_measure, data, bfloat16).result()
        figures |= {f"{'bfloat16' if bfloat16 else 'float32'}_{name}": value for name, value in found.items()}
    return {name: round(value, 2) for name, value in figures.items()}


def _measure(data: Path, bfloat16: bool) -> dict[str, float]:
    layers.BFLOAT16 = bfloat16
    familiar, unfamiliar = (_some(data / source / accuracy.SPLIT) for source in ("taichung", "clinic"))
    figures, settings = {}, {"one_thread": 1, "all_threads": torch.get_num_threads()}
    analyze_all(familiar[0][0])
    for (name, threads), own, other in zip(settings.items(), familiar, unfamiliar, strict=True):
        _use(threads)
        figures[f"{name}_cell_seconds"] = _mean_seconds(own)
        figures[f"{name}_unfamiliar_cell_seconds"] = _mean_seconds(other)
    with TemporaryDirectory() as folder:
        cv2.imwrite(large := Path(folder) / "large.jpg", _twenty_megapixels(familiar[0][0]))
        figures["twenty_megapixels_seconds"] = _mean_seconds([large])
    figures["peak_megabytes"] = peak_bytes() / 2**20
    network, inputs = _resnet50().eval(), (torch.zeros(1, 3, 800, 800), torch.zeros(46, 3, 224, 224))
    for name, threads in settings.items():
        _use(threads)
        with torch.inference_mode(), layers.half_precision():
            baseline = min(_seconds(lambda: [network(x) for x in inputs]) for _ in range(2))
        figures[f"{name}_baseline_seconds"] = baseline
        figures[f"{name}_times_faster"] = baseline / figures[f"{name}_cell_seconds"]
    return figures


def _some(split: Path) -> tuple[list[Path], list[Path]]:
    """Two samples with no cell in common, since the engine keeps the axes that it has fitted."""
    paths = list(accuracy.load(split))
    paths = paths[:: max(1, len(paths) // (2 * CELLS))][: 2 * CELLS]
    return paths[::2], paths[1::2]


def _use(threads: int) -> None:
    torch.set_num_threads(threads)
    cv2.setNumThreads(threads)


def _mean_seconds(paths: list[Path]) -> float:
    return fmean(_seconds(partial(analyze_all, path)) for path in paths)


def _twenty_megapixels(path: Path) -> Array:
    cell = cv2.resize(images.read(path)[1], None, fx=3, fy=3, interpolation=cv2.INTER_CUBIC)
    rows, columns = 3650 - cell.shape[0], 5480 - cell.shape[1]
    return cv2.copyMakeBorder(
        cell, 0, rows, 0, columns, cv2.BORDER_CONSTANT, value=[float(np.median(cell))] * 3
    )


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class _Bottleneck(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int) -> None:
        super().__init__()
        self.path = nn.Sequential(
            Convolution(inputs, width, 1),
            Convolution(width, width, 3, stride),
            Convolution(width, 4 * width, 1, relu=False),
        )
        self.shortcut = (
            nn.Identity() if inputs == 4 * width else Convolution(inputs, 4 * width, 1, stride, relu=False)
        )

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu_(self.path(x) + self.shortcut(x))


def _resnet50() -> nn.Module:
    """Untrained, which takes the same time."""
    network, inputs = nn.Sequential(Convolution(3, 64, 7, 2), nn.MaxPool2d(3, 2, 1)), 64
    for width, blocks in ((64, 3), (128, 4), (256, 6), (512, 3)):
        for block in range(blocks):
            network.append(_Bottleneck(inputs, width, 2 if block == 0 and width > 64 else 1))
            inputs = 4 * width
    return network
