"""Image files as labs save them, turned into plain arrays. A module reads each kind of file."""

import io
import os
import re
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, Protocol

import tifffile

from karyodesk.model.case import Image, digest_of
from karyodesk.progress import steps
from karyodesk.storage.images import pillow, tiff
from karyodesk.storage.images.calibration import Calibration
from karyodesk.storage.images.channel import Channel as Channel
from karyodesk.storage.images.channel import UnclearChannelError as UnclearChannelError
from karyodesk.storage.images.channel import called
from karyodesk.storage.images.channel import counterstain as counterstain
from karyodesk.storage.images.channel import is_counterstain as is_counterstain
from karyodesk.storage.images.microscope.stack import Stack, as_tiff, named
from karyodesk.storage.images.samples import UNFILLED
from karyodesk.storage.images.samples import ImageError as ImageError
from karyodesk.storage.images.samples import Pixels as Pixels

MICROSCOPE_SUFFIXES = (".czi", ".nd2", ".lif", ".dcm", ".dicom")
SUFFIXES = (".tif", ".tiff", ".png", ".jpg", ".jpeg", ".bmp", ".webp", *MICROSCOPE_SUFFIXES)
START = 132  # bytes, which tell the format
MOST_BYTES = 10**9  # SQLite's limit for what a case embeds


class Reader(Protocol):
    def check_header(self, file: BinaryIO) -> None:
        """Raises ImageError for a file over the limits, without reading its pixels."""

    def channels(self, data: bytes) -> list[Channel]:
        """All that the file holds. Raises unless it is whole."""

    def first_picture(self, data: bytes) -> Pixels:
        """All that earlier versions read of it."""


# How each format's first bytes look, and its reader. BM alone could begin a text.
_FORMATS: dict[str, tuple[bytes, Reader]] = {
    "TIFF": (rb"II[*+]\0|MM\0[*+]", tiff),
    "PNG": (pillow.PNG, pillow),
    "JPEG": (pillow.JPEG, pillow),
    "BMP": (rb"BM.{13}\0", pillow),
    "WebP": (rb"RIFF.{4}WEBP", pillow),
}
# Those whose scenes are lifted out. Each has the module of its name in `microscope`, which is slow to import.
_MICROSCOPES = {
    "DICOM": rb".{128}DICM",
    "CZI": rb"ZISRAWFILE",
    "ND2": rb"\xda\xce\xbe\x0a",
    "LIF": rb"p\0\0\0.{4}\*.{4}<\0",
}


@dataclass(frozen=True)
class Scene:
    """One field of a file. `load` gives the bytes that a case keeps of it, or raises ImageError."""

    load: Callable[[], bytes]
    number: int = 0  # from 1; 0 in a file that has no other
    count: int = 1  # in its file
    name: str = ""  # the microscope's

    def named(self, file: str) -> str:
        return f"{file} (scene {self.number}{self.name and ': '}{self.name})" if self.number else file

    def read(self, channel: str | int | None = None) -> tuple[bytes, Pixels]:
        """Its bytes, and the picture to analyse. Of several channels, the user may name or number one."""
        found = channels(data := self.load())
        if channel is None or len(found) == 1:
            return data, counterstain(found).pixels
        return (kept := _keeping(data, called(found, channel))), admit(kept)


def scenes(path: Path) -> Generator[Scene]:
    """Each must be loaded before the next is asked for. An unreadable file gives one that says why."""
    with ExitStack() as held:
        try:
            found = _listed(path, held)
        except ImageError as error:
            found = [Scene(partial(_refuse, str(error)))]
        yield from steps(found, "Reading scenes")


def count_scenes(path: Path) -> int:
    """Without opening what is named as a plain image, since a share may hold thousands."""
    plain = path.suffix.lower() in set(SUFFIXES) - set(MICROSCOPE_SUFFIXES)
    return 1 if plain else sum(1 for _ in scenes(path))


def read(path: Path) -> tuple[bytes, Pixels]:
    """The bytes of a file with one scene, and the picture to analyse."""
    return Scene(partial(load, path)).read()


def load(path: Path) -> bytes:
    with closing(scenes(path)) as found:
        if (scene := next(found)).count > 1:
            raise ImageError(f"holds {scene.count} scenes, where one is needed; save that as its own file")
        return scene.load()


def described(name: str, data: bytes) -> tuple[Image, str]:
    """A file that is new to a case, with its pixel size, and its stage coordinates."""
    found = _calibration(data)
    return Image(digest_of(data), name, found.pixel_size), found.coordinates


def _calibration(data: bytes) -> Calibration:
    with suppress(ImageError), _blaming_damage("TIFF"):  # a garbled calibration spoils no picture
        if format_of(data) == "TIFF":
            return tiff.calibration(data)
    return Calibration()


def _listed(path: Path, held: ExitStack) -> list[Scene]:
    if (kind := _format_at(path)) not in _MICROSCOPES:
        return [Scene(partial(_load_whole, path))]
    reader = import_module(f"{__name__}.microscope.{kind.lower()}")
    with _blaming_damage(kind):
        stacks: list[Stack] = held.enter_context(reader.opened(path))
    if not stacks:
        raise ImageError(f"the {kind} file holds no picture")

    def lift(stack: Stack) -> bytes:
        with _blaming_damage(kind):
            return as_tiff(
                stack, kind in ("DICOM", "LIF") and _ends_blank(path)
            )  # the others end in an index

    numbered = enumerate(stacks, int(len(stacks) > 1))
    return [Scene(partial(lift, stack), number, len(stacks), stack.name) for number, stack in numbered]


def _ends_blank(path: Path) -> bool:
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - len(UNFILLED), 0))
        return file.read() == UNFILLED


def _refuse(cause: str) -> bytes:
    raise ImageError(cause)


def _load_whole(path: Path) -> bytes:
    """What the header or the size rules out is refused before the rest is read."""
    try:
        with path.open("rb") as file:
            _check_header(file)
            if (size := file.seek(0, os.SEEK_END)) > MOST_BYTES:
                raise ImageError(
                    f"{size / 1e9:.1f} GB is over the limit of 1 GB; save one field as its own file"
                )
            file.seek(0)
            data = file.read(size + 1)
    except OSError as error:
        raise ImageError(f"cannot be read ({error.strerror or error})") from error
    if len(data) != size:
        raise ImageError("the file is incomplete, since it is still being written")
    return data


def channels(data: bytes) -> list[Channel]:
    """Each picture as a viewer shows it: upright, opaque, and grey unless it holds colour."""
    kind = _check_header(io.BytesIO(data))
    with _blaming_damage(kind):
        return _FORMATS[kind][1].channels(data)


def admit(data: bytes) -> Pixels:
    """The picture to analyse in a file that is new to the case."""
    return counterstain(channels(data)).pixels


def decode(data: bytes) -> Pixels:
    """The same of a file in a case. What an earlier version embedded still shows, though now refused."""
    try:
        return admit(data)
    except ImageError:
        with suppress(ImageError):
            kind = _check_header(io.BytesIO(data))
            with _blaming_damage(kind):
                return _FORMATS[kind][1].first_picture(data)
        raise


def _keeping(data: bytes, channel: Channel) -> bytes:
    """A file of that channel alone, so that a case needs no choice to show it."""
    height, width = channel.pixels.shape[:2]
    planes, found = channel.planes, _calibration(data)
    return as_tiff(
        Stack("", width, height, [named(channel.name)], len(planes), lambda z: [planes[z]], found), False
    )


def encode(pixels: Pixels) -> bytes:
    """A lossless TIFF with no metadata."""
    file = io.BytesIO()
    photometric = "rgb" if pixels.ndim == 3 else "minisblack"
    tifffile.imwrite(file, pixels, photometric=photometric, compression="zlib", software=False, metadata=None)
    return file.getvalue()


def is_image(path: Path) -> bool:
    """Whether a file found in a folder is meant as an image, by its name or else by its content."""
    return path.suffix.lower() in SUFFIXES or (path.name != "DICOMDIR" and bool(_format_at(path)))


def format_of(start: bytes) -> str | None:
    """The image format that a file's first bytes announce. A DICOM file may also pass for a TIFF."""
    patterns = _MICROSCOPES | {kind: pattern for kind, (pattern, _) in _FORMATS.items()}
    return next((kind for kind, pattern in patterns.items() if re.match(pattern, start, re.DOTALL)), None)


def _format_at(path: Path) -> str:
    """Empty for any other file, and for one that cannot be read."""
    with suppress(OSError), path.open("rb") as file:
        return format_of(file.read(START)) or ""
    return ""


@contextmanager
def _blaming_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except ImageError:
        raise
    except MemoryError as error:
        raise ImageError(f"the {kind} file is damaged, or too large for this computer's memory") from error
    except Exception as error:  # the codecs raise every kind of error on a broken file
        raise ImageError(f"the {kind} file is damaged or incomplete") from error


def _check_header(file: BinaryIO) -> str:
    """The file's format, once its size is known to be within the limits."""
    start = file.read(16)
    kind = format_of(start)
    if kind not in _FORMATS:
        known = "TIFF, PNG, JPEG, BMP, WebP, CZI, ND2, LIF or DICOM"
        raise ImageError(f"not a {known} image" if start else "the file is empty")
    file.seek(0)
    with _blaming_damage(kind):
        _FORMATS[kind][1].check_header(file)
    return kind
