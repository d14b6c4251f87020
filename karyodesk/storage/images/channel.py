"""One dye or stain of a field, in one or several focus planes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from karyodesk.storage.images.samples import ImageError, Pixels, grey

COMPARED_SIDE = 256  # pixels
ALIKE = 0.91  # the correlation that neighbouring focus planes reach, and two dyes or two cells do not
NAMED = 8  # channels, in a message

# Where no channel names the counterstain: the light that excites it, or else transmitted light.
_LIGHTS = (
    r"\b(uv|355|3[689][05]|375|40[58])\b",
    r"bright ?field|transmi|giemsa|\b(trans|bf|tl|td|dia|dic|phase|t ?pmt|esid)\b|^ph( \d)?$",
)


@dataclass(frozen=True, eq=False)
class Channel:
    name: str  # what the file, or its name, calls the dye; may be empty
    planes: tuple[Pixels, ...]
    source: str = ""  # the file and the page, for messages

    @cached_property
    def pixels(self) -> Pixels:
        """The sharpest plane, in grey or colour."""
        return max(self.planes, key=_sharpness) if self.planes[1:] else self.planes[0]

    @property
    def plane(self) -> Pixels:
        """The same in grey, also where the dye was saved in a display colour."""
        return grey(self.pixels)


class UnclearChannelError(ImageError):
    """The user must say which of the `channels` shows the chromosomes."""

    def __init__(self, channels: Sequence[Channel], counterstains: int) -> None:
        super().__init__(
            f"holds {_listed(channels)}, and {counterstains or 'none'} of them named DAPI; choose one "
            "(analyze --channel), save it as its own file, or open the file for a FISH assay"
        )
        self.channels, self.names = channels, tuple(channel.name for channel in channels)


def counterstain(found: Sequence[Channel]) -> Channel:
    """The only channel, or the only one whose name says that it shows the chromosomes."""
    chosen = named = [channel for channel in found if len(found) == 1 or is_counterstain(channel.name)]
    for light in _LIGHTS:
        chosen = chosen or [channel for channel in found if re.search(light, _words(channel.name))]
    if len(chosen) != 1:
        raise UnclearChannelError(found, len(named))
    return chosen[0]


def called(found: Sequence[Channel], name: str | int) -> Channel:
    """By its whole name, or else its number from 1, or else some words of its name."""
    said = _words(str(name))
    for fitting in (
        [channel for channel in found if isinstance(name, str) and _words(channel.name) == said != ""],
        [channel for number, channel in enumerate(found, 1) if str(number) == str(name).strip()],
        [c for c in found if isinstance(name, str) and said and f" {said} " in f" {_words(c.name)} "],
    ):
        if len(fitting) == 1:
            return fitting[0]
    raise ImageError(f"holds {_listed(found)}, and “{name}” is not the name or number of just one")


def _listed(found: Sequence[Channel]) -> str:
    names = [channel.name for channel in found if channel.name] or ["channels or cells"]
    return f"{len(found)} images ({', '.join(names[:NAMED] + ['...'] * (len(names) > NAMED))})"


def _words(name: str) -> str:
    """As in "ch 2 405 nm" for "Ch2_405nm"."""
    return " ".join(re.findall(r"[^\W\d_]+|\d+", name.casefold()))


def is_counterstain(name: str) -> bool:
    return bool(re.search("dapi|hoechst|counterstain|^d$|^dap$", re.sub(r"[\W_]", "", name.casefold())))


def differ_in_focus(planes: Sequence[Pixels]) -> bool:
    """Whether each is its neighbour, more or less blurred. Many files do not say what their pages are."""
    if len({plane.shape[:2] for plane in planes}) > 1:
        return False
    details = map(_detail, planes)
    return all(max(_likeness(a, b), _likeness(b, a)) >= ALIKE for a, b in pairwise(details))


def _sharpness(pixels: Pixels) -> float:
    smooth = cv2.GaussianBlur(grey(pixels).astype(np.float32), (0, 0), 1.5)  # or noise would decide
    return float(cv2.Laplacian(smooth, cv2.CV_32F).std())


def _detail(pixels: Pixels) -> Pixels:
    """Small, and without the noise and the uneven light, which any two fields of a microscope share."""
    shrink = max(1, max(pixels.shape[:2]) / COMPARED_SIDE)
    size = [max(1, round(side / shrink)) for side in pixels.shape[1::-1]]
    small = cv2.resize(grey(pixels).astype(np.float32), size, interpolation=cv2.INTER_AREA)
    return np.asarray(
        cv2.GaussianBlur(small, (0, 0), 0.8) - cv2.GaussianBlur(small, (0, 0), COMPARED_SIDE / 16)
    )


def _likeness(sharp: Pixels, other: Pixels) -> float:
    versions = [sharp, *(cv2.GaussianBlur(sharp, (0, 0), sigma) for sigma in (0.7, 1, 1.5, 2, 3, 4, 6, 8))]
    return max(
        float(np.mean((one - one.mean()) * other) / max(one.std() * other.std(), 1e-30)) for one in versions
    )
