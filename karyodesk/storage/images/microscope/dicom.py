"""DICOM. Frames are channels, focus planes, tiles or scenes, as their optical paths and positions say."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pydicom
from pydicom import Dataset
from pydicom.filereader import read_file_meta_info
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.processing import apply_color_lut
from pydicom.pixels.utils import iter_pixels

from karyodesk.storage.images.calibration import Calibration
from karyodesk.storage.images.channel import differ_in_focus
from karyodesk.storage.images.microscope import dicom_codecs
from karyodesk.storage.images.microscope.stack import Stack, check_scenes, named
from karyodesk.storage.images.samples import ImageError, Pixels, check_size, check_stack

MOST_FRAMES = 20_000

dicom_codecs.register()


class _Frame(NamedTuple):
    number: int
    scene: object = None  # equal for the frames of one field
    path: str = ""  # the optical path, which is its channel
    focus: float = 0.0
    corner: tuple[int, int] = (0, 0)  # the row and column of a tile
    stage: tuple[float, float] = (0.0, 0.0)


@contextmanager
def opened(path: Path) -> Iterator[list[Stack]]:
    syntax = read_file_meta_info(path).TransferSyntaxUID
    try:
        supported = not syntax.is_deflated and get_decoder(syntax).is_available
    except (NotImplementedError, ValueError):
        supported = False
    if not supported:
        raise ImageError(f"its DICOM encoding ({syntax.name}) is not supported; export it uncompressed")
    header = pydicom.dcmread(path, stop_before_pixels=True)
    if "Rows" not in header:
        raise ImageError("the DICOM file holds no picture, or is incomplete")
    check_size(*_size(header))
    check_size(header.Columns, header.Rows)
    if (count := int(header.get("NumberOfFrames") or 1)) > MOST_FRAMES:
        raise ImageError(f"its {count} frames are over the limit of {MOST_FRAMES}; save each slide by itself")
    scenes: defaultdict[object, list[_Frame]] = defaultdict(list)
    for frame in _stated(header, count) or _tiled(header, count) or _by_looks(path, header, count):
        scenes[frame.scene].append(frame)
    check_scenes(len(scenes))
    yield [_stack(path, header, frames) for frames in scenes.values()]


def _size(header: Dataset) -> tuple[int, int]:
    return header.get("TotalPixelMatrixColumns", header.Columns), header.get(
        "TotalPixelMatrixRows", header.Rows
    )


def _group(header: Dataset, number: int, name: str) -> Any:
    """What is said of that frame, or else of all."""
    own = header.get("PerFrameFunctionalGroupsSequence") or ()
    holders = *own[number : number + 1], *(header.get("SharedFunctionalGroupsSequence") or ())
    return next((item for holder in holders for item in holder.get(name) or ()), Dataset())


def _offsets(place: Any) -> tuple[float, float]:
    x, y = (1000 * float(place.get(f"{axis}OffsetInSlideCoordinateSystem") or 0) for axis in "XY")
    return x, y


def _stated(header: Dataset, count: int) -> list[_Frame]:
    """Nothing unless the header tells every frame from the others."""
    frames, whole = [], "TotalPixelMatrixRows" in header
    for number in range(count):
        place = _group(header, number, "PlanePositionSlideSequence")
        row, column = (
            place.get(f"{side}PositionInTotalImagePixelMatrix", 1) - 1 for side in ("Row", "Column")
        )
        frames.append(
            _Frame(
                number,
                None if whole else _offsets(place),
                _group(header, number, "OpticalPathIdentificationSequence").get("OpticalPathIdentifier", ""),
                float(place.get("ZOffsetInSlideCoordinateSystem") or 0),
                (row, column) if whole else (0, 0),
                _offsets(place),
            )
        )
    return frames if len({frame[1:] for frame in frames}) == count else []


def _tiled(header: Dataset, count: int) -> list[_Frame]:
    """A whole-slide file may leave the frames' order implicit."""
    if "TotalPixelMatrixRows" not in header:
        return []
    (width, height), depth = _size(header), header.get("TotalPixelMatrixFocalPlanes", 1)
    paths = [each.OpticalPathIdentifier for each in header.get("OpticalPathSequence") or ()] or [""]
    axes = paths, range(depth), range(0, height, header.Rows), range(0, width, header.Columns)
    if math.prod(map(len, axes)) != count:
        raise EOFError
    places = enumerate(itertools.product(*axes))
    return [_Frame(number, None, path, focus, (row, column)) for number, (path, focus, row, column) in places]


def _by_looks(path: Path, header: Dataset, count: int) -> Iterator[_Frame]:
    """A frame that is the one before it at another focus joins its scene, and any other begins one."""
    check_scenes(count)
    scene = 0
    yield _Frame(0, scene)
    for number, pair in enumerate(itertools.pairwise(_pictures(path, header, range(count))), 1):
        scene += not differ_in_focus(pair)
        yield _Frame(number, scene, focus=number)


def _pictures(path: Path, header: Dataset, numbers: Sequence[int]) -> Iterator[Pixels]:
    for samples in iter_pixels(path, indices=numbers):
        if header.PhotometricInterpretation == "PALETTE COLOR":
            yield apply_color_lut(samples, header)
        elif header.PhotometricInterpretation == "MONOCHROME1":
            yield ~samples if header.PixelRepresentation else 2**header.BitsStored - 1 - samples
        else:
            yield samples


def _stack(path: Path, header: Dataset, frames: Sequence[_Frame]) -> Stack:
    width, height = _size(header)
    levels = {f.path: set[float]() for f in frames}
    for frame in frames:
        levels[frame.path].add(frame.focus)

    def plane(dye: str, focus: int) -> Pixels:
        level = sorted(levels[dye])[min(focus, len(levels[dye]) - 1)]
        tiles = [frame for frame in frames if (frame.path, frame.focus) == (dye, level)]
        check_stack(1, len(tiles) * header.Rows * header.Columns)
        whole = None
        for tile, picture in zip(tiles, _pictures(path, header, [t.number for t in tiles]), strict=True):
            if whole is None:
                whole = np.full(
                    (height, width, *picture.shape[2:]), np.median(picture[::8, ::8]), picture.dtype
                )
            part = whole[tile.corner[0] :, tile.corner[1] :][: header.Rows, : header.Columns]
            part[...] = picture[: part.shape[0], : part.shape[1]]
        assert whole is not None
        return whole

    paths = header.get("OpticalPathSequence") or ()
    described = {each.get("OpticalPathIdentifier"): each.get("OpticalPathDescription") for each in paths}
    names = [named(described.get(dye), dye) for dye in levels]
    measures = _group(header, frames[0].number, "PixelMeasuresSequence")
    down, across = measures.get("PixelSpacing") or header.get("PixelSpacing") or (0, 0)
    places = (
        header.get(f"{name}Sequence") for name in ("ImageCenterPointCoordinates", "TotalPixelMatrixOrigin")
    )
    stage = next((_offsets(place[0]) for place in places if place), (0.0, 0.0))
    pixel = 1000 * float(across), 1000 * float(down)
    calibration = Calibration(pixel, frames[0].stage if any(frames[0].stage) else stage)
    depth = max(map(len, levels.values()))
    return Stack("", width, height, names, depth, lambda z: [plane(dye, z) for dye in levels], calibration)
