"""What every reader shares: the limits, and the way from stored samples to what a viewer shows."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[Any]  # (H, W) or (H, W, 3); integers as stored, or float32; always finite

MOST_PIXELS = 100_000_000
MOST_PLANES = 300
WIDEST_BLACK_MARGIN = 0.1  # of the rows; aligning an image leaves less
UNFILLED = bytes(1024)  # how a file ends whose writer may have only claimed the room


class ImageError(Exception):
    """The message names the cause, and reads well after the file's name and a colon."""


def check_size(width: int, height: int) -> None:
    if width <= 0 or height <= 0:
        raise ImageError("holds no pixels")
    if width * height > MOST_PIXELS:
        raise ImageError(
            f"{width} × {height} pixels is over the limit of {MOST_PIXELS // 10**6} megapixels; "
            "crop it to one metaphase"
        )


def check_stack(planes: int, samples: int) -> None:
    if planes > MOST_PLANES or samples > 3 * MOST_PIXELS:
        raise ImageError(f"its {planes} images are too many or too large; save one field as its own file")


def is_unfilled(stack: Pixels) -> bool:
    """Some writers claim the whole size first. Zeros then begin at once, in a field that has hardly any."""
    rows = stack.reshape(len(stack) * stack.shape[1], -1)
    filled = np.flatnonzero(rows.any(axis=1))
    if not filled.size:
        return True
    last, blank = rows[filled[-1]], len(rows) - 1 - filled[-1]
    above = rows[filled[max(0, filled.size - 2)]]
    in_mid_row = not last[-1] and above.all()
    wide = blank > WIDEST_BLACK_MARGIN * stack.shape[1] and filled[0] == 0 and np.mean(above != 0) > 0.5
    return bool(in_mid_row or wide)


def shown(samples: Pixels, orientation: int) -> Pixels:
    """From (H, W, 1 to 4) samples: upright, finite, opaque, and grey unless they hold colour."""
    if samples.dtype.kind == "f":
        samples = _finite(samples)
    if samples.shape[-1] in (2, 4):
        samples = _opaque(samples[..., :-1], samples[..., -1:])
    plain = samples[..., 0] if (samples == samples[..., :1]).all() else samples
    return np.ascontiguousarray(_upright(plain, orientation))


def grey(pixels: Pixels) -> Pixels:
    return pixels if pixels.ndim == 2 else np.asarray(pixels.mean(axis=2, dtype=np.float32))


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
