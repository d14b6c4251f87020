"""Image files as labs save them, turned into plain arrays."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import imagecodecs
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import ExifTags, Image
from tifffile import PHOTOMETRIC

Pixels = NDArray[Any]  # (H, W) or (H, W, 3); integers as stored, or float32; always finite

SUFFIXES = (".tif", ".tiff", ".png", ".jpg", ".jpeg", ".bmp", ".webp")
MOST_PIXELS = 100_000_000

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit lies just under ours, and only warns

_SIGNATURES = {
    "TIFF": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
    "PNG": (b"\x89PNG",),
    "JPEG": (b"\xff\xd8\xff",),
}


class ImageError(Exception):
    """The message names the cause, and reads well after the file's name and a colon."""


def read(path: Path) -> tuple[bytes, Pixels]:
    """A file's bytes and its pixels. What the header rules out is refused before the rest is read."""
    try:
        with path.open("rb") as file:
            _check_header(file)
            file.seek(0)
            data = file.read()
    except OSError as error:
        raise ImageError(f"cannot be read ({error.strerror or error})") from error
    return data, admit(data)


def admit(data: bytes) -> Pixels:
    """As `decode`, for a file that is new to the case. Pillow by itself passes over a PNG's checksums."""
    pixels = decode(data)
    if format_of(data[:16]) == "PNG":
        with _blaming_damage("PNG"), Image.open(io.BytesIO(data)) as image:
            image.verify()
    return pixels


def decode(data: bytes) -> Pixels:
    """The picture as a viewer shows it: upright, opaque, and grey unless it holds colour."""
    file = io.BytesIO(data)
    kind = _check_header(file)
    with _blaming_damage(kind):
        samples, orientation = _tiff(file) if kind == "TIFF" else _other(data, kind)
        return np.ascontiguousarray(_upright(_plain(samples), orientation))


def encode(pixels: Pixels) -> bytes:
    """A lossless TIFF with no metadata."""
    file = io.BytesIO()
    photometric = "rgb" if pixels.ndim == 3 else "minisblack"
    tifffile.imwrite(file, pixels, photometric=photometric, compression="zlib", software=False, metadata=None)
    return file.getvalue()


def is_image(path: Path) -> bool:
    """Whether a file found in a folder is meant as an image, by its name or else by its content."""
    if path.suffix.lower() in SUFFIXES:
        return True
    try:
        with path.open("rb") as file:
            return format_of(file.read(16)) is not None
    except OSError:
        return False


def format_of(start: bytes) -> str | None:
    """The image format that a file's first 16 bytes announce."""
    if start[:4] == b"RIFF" and start[8:12] == b"WEBP":
        return "WebP"
    if start[:2] == b"BM" and start[15:16] == b"\0":  # two letters alone could begin a text
        return "BMP"
    return next((kind for kind, signatures in _SIGNATURES.items() if start.startswith(signatures)), None)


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
    """The file's format, once its size is known to be within the limit."""
    start = file.read(16)
    kind = format_of(start)
    if kind is None:
        raise ImageError("not a TIFF, PNG, JPEG, BMP or WebP image" if start else "the file is empty")
    file.seek(0)
    with _blaming_damage(kind):
        if kind == "TIFF":
            with tifffile.TiffFile(file) as tiff:
                page = _main_page(tiff)
                width, height = int(page.imagewidth), int(page.imagelength)
        elif kind == "JPEG":
            _, height, width = _jpeg_frame(file)
        else:
            with Image.open(file) as image:
                width, height = image.size
                if (frames := getattr(image, "n_frames", 1)) > 1:
                    raise _several(frames)
    if width <= 0 or height <= 0:
        raise ImageError(f"the {kind} file holds no pixels")
    if width * height > MOST_PIXELS:
        raise ImageError(
            f"{width} × {height} pixels is over the limit of {MOST_PIXELS // 10**6} megapixels; "
            "crop it to one metaphase"
        )
    file.seek(0)
    return kind


def _several(count: int) -> ImageError:
    return ImageError(
        f"holds {count} images (channels, focus planes or cells); save the one to analyse as its own file, "
        "or open it for an assay"
    )


def _jpeg_frame(file: BinaryIO) -> tuple[int, int, int]:
    """Bits a sample, height and width. Pillow cannot tell them for a 12-bit file."""
    file.seek(2)
    while byte := file.read(1):
        if byte != b"\xff":
            continue
        while (marker := file.read(1)[0]) == 0xFF:
            pass
        segment = file.read(max(int.from_bytes(file.read(2)) - 2, 0))
        if 0xC0 <= marker <= 0xCF and marker not in (0xC4, 0xC8, 0xCC):
            return segment[0], int.from_bytes(segment[1:3]), int.from_bytes(segment[3:5])
    raise EOFError


def _main_page(tiff: tifffile.TiffFile) -> tifffile.TiffPage:
    """The one full-size page. Thumbnails and pyramid levels are passed over."""
    pages = [page.aspage() for page in tiff.pages]
    pages = [page for page in pages if not (page.is_reduced or page.is_mask)] or pages
    main = max(pages, key=lambda page: page.imagewidth * page.imagelength)
    rivals = sum(page.imagewidth > main.imagewidth / 2 for page in pages)
    colours = 3 if main.photometric in (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR) else 1
    channels = main.samplesperpixel - colours - _has_alpha(main) + 1
    if rivals * main.imagedepth > 1:
        raise _several(rivals * main.imagedepth)
    if colours == 1 and channels > 1 and main.photometric <= PHOTOMETRIC.MINISBLACK:
        raise _several(channels)
    return main


def _has_alpha(page: tifffile.TiffPage) -> bool:
    alphas = (tifffile.EXTRASAMPLE.ASSOCALPHA, tifffile.EXTRASAMPLE.UNASSALPHA)
    return bool(page.extrasamples) and page.extrasamples[0] in alphas


def _tiff(file: BinaryIO) -> tuple[Pixels, int]:
    with tifffile.TiffFile(file) as tiff:
        page = _main_page(tiff)
        if max(np.add(page.dataoffsets, page.databytecounts)) > tiff.filehandle.size:
            raise EOFError  # or the missing strips would come back black
        if page.compression not in tifffile.TIFF.DECOMPRESSORS:
            name = getattr(page.compression, "name", page.compression)
            raise ImageError(f"its TIFF compression ({name}) is not supported; save it with LZW or none")
        samples = page.asarray().reshape(page.shape)  # fails on the empty array that a broken header gives
        orientation = int(page.tags.valueof("Orientation", 1))
        colormap = page.colormap
    if samples.dtype.kind not in "buif":
        raise ImageError("holds complex numbers, not brightness")
    samples = np.moveaxis(samples, page.axes.index("S"), -1) if "S" in page.axes else samples[..., None]
    white = 2**page.bitspersample - 1 if isinstance(page.bitspersample, int) else 255
    if samples.dtype.kind != "f" and white < 255 and colormap is None:
        samples, white = samples.astype(np.uint8) * (255 // white), 255
    jpeg_colour = (
        page.photometric == PHOTOMETRIC.YCBCR and "JPEG" in tifffile.COMPRESSION(page.compression).name
    )
    if page.photometric == PHOTOMETRIC.PALETTE and colormap is not None:
        # Some programs write 8-bit values into the 16-bit table.
        table = colormap >> 8 if colormap.max() > 255 else colormap
        samples = table.T.astype(np.uint8)[samples[..., 0].astype(np.uint16)]
    elif page.photometric == PHOTOMETRIC.MINISWHITE:
        grey = samples[..., 0]
        if grey.dtype.kind == "u":
            grey[...] = white - grey
        else:
            grey[...] = np.max(grey, where=np.isfinite(grey), initial=0) - grey
    elif page.photometric == PHOTOMETRIC.SEPARATED and samples.shape[-1] >= 4:
        light = 1 - samples.astype(np.float32) / (1 if samples.dtype.kind == "f" else white)
        colour = light[..., :3] * light[..., 3:4]
        samples = colour if samples.dtype.kind == "f" else np.rint(colour * white).astype(samples.dtype)
    elif page.photometric == PHOTOMETRIC.YCBCR and not jpeg_colour:
        size = page.imagewidth, page.imagelength
        samples = np.asarray(Image.frombytes("YCbCr", size, samples.tobytes()).convert("RGB"))
    elif page.photometric == PHOTOMETRIC.RGB or jpeg_colour:
        samples = samples[..., : 3 + _has_alpha(page)]
    elif page.photometric != PHOTOMETRIC.MINISBLACK:
        name = getattr(page.photometric, "name", page.photometric)
        raise ImageError(f"its TIFF colour space ({name}) is not supported; save it as grey or RGB")
    return samples, orientation


def _other(data: bytes, kind: str) -> tuple[Pixels, int]:
    if kind == "JPEG" and _jpeg_frame(io.BytesIO(data))[0] > 8:
        if b"\xff\xd9" not in data[data.rindex(b"\xff\xda") :]:
            raise EOFError  # this decoder would fill in the missing rows
        return np.atleast_3d(imagecodecs.jpeg8_decode(data)), 1
    with Image.open(io.BytesIO(data)) as image:
        image.load()
        orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
        if kind == "PNG" and data[24] == 16:  # Pillow keeps only the high byte of 16-bit colour
            return np.atleast_3d(imagecodecs.png_decode(data)), orientation
        mode = ("L" if image.mode in ("1", "L", "LA") else "RGB") + "A" * image.has_transparency_data
        return np.atleast_3d(np.array(image.convert(mode))), orientation


def _plain(samples: Pixels) -> Pixels:
    """(H, W, 1 to 4) samples as finite, opaque grey or colour."""
    if samples.dtype.kind == "f":
        samples = _finite(samples)
    if samples.shape[-1] in (2, 4):
        samples = _opaque(samples[..., :-1], samples[..., -1:])
    return samples[..., 0] if (samples == samples[..., :1]).all() else samples


def _finite(samples: Pixels) -> Pixels:
    """Holes, as division by a flat field leaves them, become background."""
    with np.errstate(over="ignore"):
        samples = samples.astype(np.float32)
    finite = np.isfinite(samples)
    if not finite.any():
        raise ImageError("holds no brightness values, only NaN or infinity")
    if not finite.all():
        known = samples[finite]
        np.nan_to_num(samples, copy=False, nan=np.median(known), posinf=known.max(), neginf=known.min())
    return samples


def _opaque(colour: Pixels, alpha: Pixels) -> Pixels:
    """What is transparent becomes white, or black in a dark field."""
    if alpha.min() == alpha.max():  # also the all-zero padding that some cameras write
        return colour
    white = float(alpha.max())
    backdrop = white if np.median(colour[alpha[..., 0] == alpha.max()]) > white / 5 else 0
    cover = alpha.astype(np.float32) / white
    blend = colour * cover + backdrop * (1 - cover)
    flat: Pixels = (blend if colour.dtype.kind == "f" else np.rint(blend)).astype(colour.dtype)
    return flat


def _upright(pixels: Pixels, orientation: int) -> Pixels:
    """Apply an EXIF or TIFF orientation."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    if orientation in (2, 3, 6, 7):
        pixels = pixels[:, ::-1]
    if orientation in (3, 4, 7, 8):
        pixels = pixels[::-1]
    return pixels
