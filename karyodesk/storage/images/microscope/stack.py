"""One field of a microscope's file, and the OME-TIFF as which a case keeps it."""

import io
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import tifffile

from karyodesk.storage.images.calibration import Calibration
from karyodesk.storage.images.samples import ImageError, Pixels, check_size, check_stack, is_unfilled

MOST_SCENES = 2000
LONGEST_NAME = 60  # characters


@dataclass(frozen=True)
class Stack:
    """It is listed from the header. No pixel is read until `planes` is called."""

    name: str  # what the file calls it; may be empty
    width: int
    height: int
    channels: Sequence[str]
    depth: int  # its focus planes
    planes: Callable[[int], Sequence[Pixels]]  # at one focus, a grey or RGB picture for each channel
    calibration: Calibration = field(default_factory=Calibration)


def check_scenes(count: int) -> None:
    if count > MOST_SCENES:
        raise ImageError(f"holds more than {MOST_SCENES} scenes; save each slide as its own file")


def steps(sizes: Mapping[str, int]) -> Iterator[dict[str, int]]:
    """Each combination of places on those axes."""
    check_scenes(math.prod(sizes.values()))
    return (dict(zip(sizes, at, strict=True)) for at in itertools.product(*map(range, sizes.values())))


def named(*words: object) -> str:
    """Of those that the file gives, each once. It goes into XML and into a cell's name."""
    name = " ".join(dict.fromkeys(str(word) for word in words if word)).replace("/", " ")
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())[:LONGEST_NAME]


def as_tiff(stack: Stack, ends_blank: bool) -> bytes:
    """Every sample as it was stored, and of the header only the channels' names and the calibration."""
    check_size(stack.width, stack.height)
    count = stack.depth * len(stack.channels)
    check_stack(count, count * stack.width * stack.height)
    planes = (np.atleast_3d(plane) for focus in range(stack.depth) for plane in stack.planes(focus))
    samples = np.stack(np.broadcast_arrays(*planes))
    if not samples.any() or (ends_blank and is_unfilled(samples)):
        raise ImageError("the picture is blank or incomplete; the file may still be being written")
    samples = samples.reshape(stack.depth, len(stack.channels), *samples.shape[1:])
    colour = samples.shape[-1] > 1
    with io.BytesIO() as file:  # closed, or tifffile would keep it until the next garbage collection
        tifffile.imwrite(
            file,
            samples[..., :3] if colour else samples[..., 0],
            photometric="rgb" if colour else "minisblack",
            compression="zlib",
            compressionargs={"level": 1},
            predictor=samples.dtype.kind != "f",
            software=False,
            ome=True,
            metadata={"axes": "ZCYXS" if colour else "ZCYX", **_described(stack, count)},
        )
        return file.getvalue()


def _described(stack: Stack, count: int) -> dict[str, Any]:
    """Nothing in it varies, so that a scene is known again by its bytes."""
    described: dict[str, Any] = {
        "UUID": "00000000-0000-0000-0000-000000000000",
        "Creator": "Karyodesk",
        "Channel": {"Name": list(stack.channels)},
    }
    if size := stack.calibration.pixel_size:
        described |= {"PhysicalSizeX": size, "PhysicalSizeY": size}
    if stack.calibration.coordinates:
        x, y = stack.calibration.stage
        place = {"PositionX": x, "PositionY": y, "PositionXUnit": "µm", "PositionYUnit": "µm"}
        described["Plane"] = {key: [value] * count for key, value in place.items()}
    return described
