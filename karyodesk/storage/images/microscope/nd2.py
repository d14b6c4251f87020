"""Nikon ND2."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import nd2
import numpy as np

from karyodesk.storage.images.calibration import Calibration
from karyodesk.storage.images.microscope.stack import Stack, named, steps
from karyodesk.storage.images.samples import Pixels


class _Unmapped(io.BufferedReader):
    """The library would map the whole file into memory, and the program would crash if a share dropped it."""

    def fileno(self) -> int:
        raise io.UnsupportedOperation


@contextmanager
def opened(path: Path) -> Iterator[list[Stack]]:
    with _Unmapped(io.FileIO(path)) as source, nd2.ND2File(source) as file:
        loops = {axis: size for axis, size in file.sizes.items() if axis not in "CYXS"}
        yield [_stack(file, loops, at) for at in steps({a: size for a, size in loops.items() if a != "Z"})]


def _stack(file: nd2.ND2File, loops: Mapping[str, int], at: Mapping[str, int]) -> Stack:
    def frame(focus: int) -> int:
        return int(np.ravel_multi_index([at.get(a, focus) for a in loops], [*loops.values()])) if loops else 0

    def planes(focus: int) -> list[Pixels]:
        if frame(focus) >= file.attributes.sequenceCount:
            raise EOFError  # the run was stopped, and the library would give black
        samples = file.read_frame(frame(focus)).reshape(-1, height, width, file.components_per_channel)
        return list(samples[..., 2::-1])  # colour is stored with blue first

    width, height, described = file.sizes["X"], file.sizes["Y"], file.frame_metadata(0)
    assert not isinstance(described, dict)  # as it is in the old format, which has another signature
    first, names = described.channels[0], [named(each.channel.name) for each in described.channels]
    pixel = first.volume.axesCalibration[:2] if first.volume.axesCalibrated[0] else (0.0, 0.0)
    points = (loop.parameters.points[at.get("P", 0)] for loop in file.experiment if loop.type == "XYPosLoop")
    position = next(points, first.position)
    calibration = Calibration(pixel, position.stagePositionUm[:2])
    name = named(position.name, "T" in at and f"time {at['T'] + 1}")
    return Stack(name, width, height, names, loops.get("Z", 1), planes, calibration)
