"""TIFF, with OME, ImageJ, STK and the other dialects whose axes tifffile knows."""

import io
import json
import math
import struct
from collections.abc import Sequence
from typing import BinaryIO
from xml.etree import ElementTree

import numpy as np
from tifffile import PHOTOMETRIC, TIFF, TiffFile, TiffPage, TiffPageSeries

from karyodesk.storage.images.calibration import MICROMETRES, Calibration
from karyodesk.storage.images.channel import Channel, differ_in_focus, is_counterstain
from karyodesk.storage.images.samples import (
    UNFILLED,
    ImageError,
    Pixels,
    check_size,
    check_stack,
    is_unfilled,
)
from karyodesk.storage.images.tiff_colour import has_alpha, picture

# In micrometres. The numbers are TIFF's own, for the inch, the centimetre, the millimetre and the micrometre.
_UNITS: dict[str | int, float] = {2: 25400, 3: 1e4, 4: 1e3, 5: 1}
_UNITS |= MICROMETRES.items() | dict.fromkeys(("um", "micron", "microns", "\u03bcm", r"\u00b5m"), 1).items()


def check_header(file: BinaryIO) -> None:
    with _opened(file) as tiff:
        found = _full_size(tiff)
        for series in found:
            check_size(int(series.keyframe.imagewidth), int(series.keyframe.imagelength))
        count = sum(math.prod(_stack_shape(series)) for series in found)
        if count > 1:
            check_stack(count, sum(series.size for series in found))


def calibration(data: bytes) -> Calibration:
    """As OME gives it, or else the resolution, whose unit ImageJ names in a place of its own."""
    with io.BytesIO(data) as file, _opened(file) as tiff:
        if tiff.is_ome:
            pixels = ElementTree.fromstring(tiff.ome_metadata or "").find("{*}Image/{*}Pixels")
            plane = None if pixels is None else pixels.find("{*}Plane")
            return Calibration(
                _ome_lengths(pixels, "PhysicalSize", "µm"), _ome_lengths(plane, "Position", "")
            )
        page, named = _full_size(tiff)[0].keyframe, str((tiff.imagej_metadata or {}).get("unit"))
        unit = _UNITS.get(named.casefold()) or _UNITS.get(page.resolutionunit, 0)
        across, down = page.resolution
        return Calibration((unit / across, unit / down))


def _ome_lengths(element: ElementTree.Element | None, name: str, usual: str) -> tuple[float, float]:
    stated = {} if element is None else element.attrib
    x, y = (
        float(stated.get(f"{name}{axis}", 0)) * _UNITS.get(stated.get(f"{name}{axis}Unit", usual), 0)
        for axis in "XY"
    )
    return x, y


def channels(data: bytes) -> list[Channel]:
    """Pages that are neither channels nor focus planes count as channels, since a kit's dyes are saved so."""
    with io.BytesIO(data) as file, _opened(file) as tiff:
        found = _full_size(tiff)
        _check_whole(tiff, found)
        grids = [_planes(series, data) for series in found]
        rows = [row for grid in grids for row in grid]
        if len({len(row) for row in rows}) > 1:
            raise _fields(len(rows))
        stacks = list(zip(*rows, strict=True))
        if len(rows) == 1 or _is_focus_axis(tiff, found):
            return list(map(Channel, _channel_names(tiff, found, len(stacks)), stacks))
        if len(stacks) > 1:
            if not any(map(differ_in_focus, stacks)):
                raise _fields(len(rows))
            return list(map(Channel, _channel_names(tiff, found, len(stacks)), stacks))
        names = _channel_names(tiff, found, len(rows))
        if sum(map(is_counterstain, names)) != 1 and differ_in_focus(stacks[0]):
            return [Channel("", stacks[0])]
        return [Channel(name, (plane,)) for name, plane in zip(names, stacks[0], strict=True)]


def first_picture(data: bytes) -> Pixels:
    """Of a file with one full-size page, whatever its metadata says and whatever else was to follow."""
    with io.BytesIO(data) as file, _opened(file) as tiff:
        pages = [page.aspage() for page in tiff.pages]
        (page,) = (pages[index] for index in _widest(pages))
        if (
            page.imagedepth > 1
            or _has_layers(page)
            or _end(page.dataoffsets, page.databytecounts) > len(data)
        ):
            raise ValueError("this is no single picture")
        samples = page.asarray().reshape(page.shape)
        return picture(
            np.moveaxis(samples, page.axes.index("S"), -1) if "S" in page.axes else samples[..., None], page
        )


def _opened(file: BinaryIO) -> TiffFile:
    """A case embeds one file, so the other files of an OME set are never opened."""
    return TiffFile(file, _multifile=False)


def _widest(pages: Sequence[TiffPage]) -> list[int]:
    """Without thumbnails, masks and pyramid levels."""
    places = [n for n, page in enumerate(pages) if not (page.is_reduced or page.is_mask)] or range(len(pages))
    widest = max(pages[n].imagewidth for n in places)
    return [n for n in places if pages[n].imagewidth > widest / 2 or not widest]


def _full_size(tiff: TiffFile) -> list[TiffPageSeries]:
    return [tiff.series[index] for index in _widest([series.keyframe for series in tiff.series])]


def _has_layers(page: TiffPage) -> bool:
    """Six dyes are also saved as six samples of one page, which the writer may well call RGB."""
    samples = page.samplesperpixel - has_alpha(page)
    return samples > 4 or (samples > 1 and page.photometric <= PHOTOMETRIC.MINISBLACK)


def _picture_axes(series: TiffPageSeries) -> str:
    return "YXS" if "S" in series.axes and not _has_layers(series.keyframe) else "YX"


def _stack_shape(series: TiffPageSeries) -> list[int]:
    return [
        size
        for axis, size in zip(series.axes, series.shape, strict=True)
        if axis not in _picture_axes(series)
    ]


def _planes(series: TiffPageSeries, data: bytes) -> list[list[Pixels]]:
    """A row for each step of focus, time or place, with a picture for each channel."""
    keyframe, within = series.keyframe, _picture_axes(series)
    if keyframe.compression not in TIFF.DECOMPRESSORS:
        name = getattr(keyframe.compression, "name", keyframe.compression)
        raise ImageError(f"its TIFF compression ({name}) is not supported; save it with LZW or none")
    samples = series.asarray().reshape(series.shape)  # fails on the empty array that a broken header gives
    samples = np.moveaxis(samples, [series.axes.index(axis) for axis in within], range(-len(within), 0))
    stack = samples.reshape(-1, *samples.shape[-len(within) :])
    if data.endswith(UNFILLED) and is_unfilled(stack):
        raise ImageError(
            "the TIFF file is incomplete, since its end is still blank. If the black is meant, save a PNG"
        )
    # Each page may have its own palette and orientation.
    own = len(series) == len(stack) and series.kind in ("generic", "uniform")
    pages = [page.aspage() for page in series if page] if own else [keyframe] * len(stack)
    planes = [picture(np.atleast_3d(plane), page) for plane, page in zip(stack, pages, strict=True)]
    axes = [axis for axis in series.axes if axis not in within]
    dyes = [place for place, axis in enumerate(axes) if axis in "CS"]
    order = np.moveaxis(np.arange(len(planes)).reshape(_stack_shape(series)), dyes, range(-len(dyes), 0))
    count = math.prod(order.shape[order.ndim - len(dyes) :])
    return [[planes[index] for index in row] for row in order.reshape(-1, count)]


def _is_focus_axis(tiff: TiffFile, found: Sequence[TiffPageSeries]) -> bool:
    """ImageJ calls any pile of images slices, so only a spacing shows that they are."""
    stated = len(found) == 1 and set(found[0].axes) <= set("ZCYXS")
    return stated and (found[0].kind != "imagej" or "spacing" in (tiff.imagej_metadata or {}))


def _fields(count: int) -> ImageError:
    return ImageError(f"holds {count} different fields or moments; save the one to analyse as its own file")


def _check_whole(tiff: TiffFile, found: Sequence[TiffPageSeries]) -> None:
    """tifffile reads what there is of an unfinished file, and leaves the rest out or black."""
    handle = tiff.filehandle
    handle.seek(tiff.pages.next_page_offset or 0)
    (next_page,) = struct.unpack(tiff.tiff.offsetformat, handle.read(tiff.tiff.offsetsize))
    if next_page or sum(series.size for series in found) < _announced_samples(tiff):
        raise EOFError
    for page in (page for series in found for page in series):
        if page is None or not all((*page.dataoffsets, *page.databytecounts)):
            raise EOFError
        if _end(page.dataoffsets, page.databytecounts) > handle.size:
            raise EOFError


def _end(offsets: Sequence[int], lengths: Sequence[int]) -> int:
    return int(max(np.add(offsets, lengths)))


def _announced_samples(tiff: TiffFile) -> int:
    first = tiff.pages.first
    if (description := first.shaped_description) and description.startswith("{"):
        shape = json.loads(description)["shape"]
        # A program that crops a file may keep its description.
        return int(math.prod(shape)) if tuple(shape[-first.ndim :]) == first.shape else 0
    return int((tiff.imagej_metadata or {}).get("images", 0) * first.size)


def _channel_names(tiff: TiffFile, found: Sequence[TiffPageSeries], count: int) -> list[str]:
    """As OME, ImageJ or the pages' own tags give them."""
    labels = (tiff.imagej_metadata or {}).get("Labels", ())
    pages = [page.aspage() for series in found for page in series[:count] if page]
    for names in (
        _ome_names(tiff) if found[0].kind == "ome" else [],
        [label.partition("\n")[0] for label in ([labels] if isinstance(labels, str) else labels[:count])],
        [str(page.tags.valueof("PageName", "")) for page in pages],
        [page.description for page in pages if count > 1 and page.description and not page.is_shaped],
    ):
        if len(names) == count and any(names) and all(len(name) < 200 for name in names):
            return names
    return [""] * count


def _ome_names(tiff: TiffFile) -> list[str]:
    """Of its channels' names and fluorophores, since a name may be just "Ch1"."""
    elements = ElementTree.fromstring(tiff.ome_metadata or "").iterfind("{*}Image/{*}Pixels/{*}Channel")
    return [" ".join(dict.fromkeys(filter(None, (e.get("Name"), e.get("Fluor"))))) for e in elements]
