"""Several images of one field, as dyes or focus planes: a multi-page TIFF, or a file each."""

import io
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tifffile

from karyodesk.storage import images
from karyodesk.storage.images import ImageError, Pixels

MOST_PLANES = 100


class ChannelError(Exception):
    """The message names the file and the cause."""


@dataclass(frozen=True, eq=False)
class Channel:
    name: str  # what the file, or its name, calls the dye; may be empty
    source: str  # the file and the page, for messages
    pixels: Pixels  # grey or colour

    @property
    def plane(self) -> Pixels:
        """Grey, also where the dye was saved in a display colour."""
        return (
            self.pixels if self.pixels.ndim == 2 else np.asarray(self.pixels.mean(axis=2, dtype=np.float32))
        )


def read_channels(paths: Sequence[Path]) -> list[Channel]:
    files = []
    for path in paths:
        try:
            files.append((path.name, path.read_bytes()))
        except OSError as error:
            raise ChannelError(f"{path}: cannot be read ({error.strerror or error})") from error
    return decode_channels(files)


def decode_channels(files: Sequence[tuple[str, bytes]]) -> list[Channel]:
    """Every page of the files, given by name and content, in order. All are of one size."""
    channels = []
    for (file, data), tag in zip(files, _tags([file for file, _ in files]), strict=True):
        try:
            pages = _pages(data) or [("", images.admit(data))]
        except ImageError as error:
            raise ChannelError(f"{file}: {error}") from error
        if len(pages) == 1:
            channels.append(Channel(tag, file, pages[0][1]))
        else:
            channels += [Channel(name, f"{file} page {n}", page) for n, (name, page) in enumerate(pages, 1)]
    for channel in channels:
        if channel.pixels.shape[:2] != channels[0].pixels.shape[:2]:
            sizes = (
                f"{c.source} is {c.pixels.shape[1]} × {c.pixels.shape[0]}" for c in (channels[0], channel)
            )
            raise ChannelError(f"{' but '.join(sizes)}; the images of one field must be of one size")
    return channels


def _tags(files: Sequence[str]) -> list[str]:
    """What tells the names apart. A word that they only begin alike, as Cy3 and Cy5 do, stays whole."""
    stems = [Path(file).stem if Path(file).suffix.lower() in images.SUFFIXES else file for file in files]
    shared = os.path.commonprefix(stems)  # noqa: RUF071 (letter by letter is meant)
    start = len(re.sub(r"[^\W\d_]+$", "", shared))
    return [stem[start:].strip(" ._-") for stem in stems]


def _pages(data: bytes) -> list[tuple[str, Pixels]]:
    """The named pages of a TIFF that holds several; none for any other file."""
    if images.format_of(data[:16]) != "TIFF":
        return []
    try:
        with tifffile.TiffFile(io.BytesIO(data)) as tiff:
            return _stack(tiff)
    except ImageError:
        raise
    except Exception as error:  # the codecs raise every kind of error on a broken file
        raise ImageError("the TIFF file is damaged or incomplete") from error


def _stack(tiff: tifffile.TiffFile) -> list[tuple[str, Pixels]]:
    pages = [page.aspage() for page in tiff.pages]
    widest = max(page.imagewidth for page in pages)
    pages = [page for page in pages if page.imagewidth > widest / 2 and not page.is_mask]
    # Six dyes are also saved as six samples of one page, which the writer may well call RGB.
    layered = pages[0].samplesperpixel > 4 or pages[0].photometric == tifffile.PHOTOMETRIC.MINISBLACK
    count = sum(page.samplesperpixel if layered else 1 for page in pages)
    if count == 1:
        return []
    if count > MOST_PLANES or sum(page.size for page in pages) > 3 * images.MOST_PIXELS:
        raise ImageError(f"its {count} images are too many or too large; save one field as its own file")
    planes: list[Pixels] = []
    for page in pages:
        if max(np.add(page.dataoffsets, page.databytecounts)) > tiff.filehandle.size:
            raise EOFError
        samples = page.asarray()
        samples = np.moveaxis(samples, page.axes.index("S"), -1) if "S" in page.axes else samples[..., None]
        # Each goes the way of a single image, so that orientation, palettes and holes are treated alike.
        for part in np.moveaxis(samples, -1, 0) if layered else [samples[..., :3].squeeze()]:
            single = io.BytesIO()
            tifffile.imwrite(
                single,
                part,
                photometric="rgb" if part.ndim == 3 else "minisblack" if layered else page.photometric,
                colormap=page.colormap,
                extratags=[(274, "H", 1, int(page.tags.valueof("Orientation", 1)), True)],
            )
            planes.append(images.decode(single.getvalue()))
    return list(zip(_page_names(tiff, pages, count), planes, strict=True))


def _page_names(tiff: tifffile.TiffFile, pages: Sequence[tifffile.TiffPage], count: int) -> list[str]:
    """As OME, ImageJ or the pages' own tags give them."""
    for names in (
        re.findall(r'<(?:\w+:)?Channel\b[^>]*?\bName="([^"]*)"', tiff.ome_metadata or ""),
        (tiff.imagej_metadata or {}).get("Labels", ()),
        [page.tags.valueof("PageName", "") for page in pages],
        [page.description for page in pages],
    ):
        if len(names) == len(set(names)) == count and all(0 < len(name) < 80 for name in names):
            return _tags([str(name) for name in names])
    return [""] * count
