"""What the lab's worksheet holds about a cell, besides its chromosomes."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from karyodesk.model.outline import Point

Arm = Literal["p", "q"]
ARMS: tuple[Arm, ...] = get_args(Arm)


@dataclass(frozen=True)
class Quality:
    """Of the spread as the engine found it. Corrections leave it alone, so that the ranking stays still."""

    score: int  # 0 to 100
    touching: int  # chromosomes that touch or cross another
    overlaps: int  # pairs that cross
    length: float  # of the mean chromosome, in widths
    band_level: int | None  # an estimate; None under a solid stain


@dataclass(frozen=True)
class Spread:
    """How the chromosomes lay as the engine found them, by which the cell is known again."""

    landmarks: bytes  # the centre of each, and the way to its end, as four half-precision numbers
    same_as: str = ""  # the `identity` of an earlier image of this cell
    apart: bool = False  # the reader says that it is another cell all the same

    def __post_init__(self) -> None:
        if not self.landmarks or len(self.landmarks) % 8:
            raise ValueError("a spread has four numbers for each chromosome")

    @cached_property
    def identity(self) -> str:
        """All the images of a cell share it, whichever of them are excluded or removed."""
        return self.same_as or hashlib.sha256(self.landmarks).hexdigest()[:24]


@dataclass(frozen=True)
class Dot:
    image: str
    at: Point


@dataclass(frozen=True)
class Count:
    """One dot on each chromosome."""

    dots: tuple[Dot, ...]
    confirmed: bool = False
    clone: str = ""  # that the reader says it belongs to, as in "47,XX,+21"


@dataclass(frozen=True)
class Pair:
    """The chromosomes of one class, however many they are, and the arms that were compared."""

    label: str
    ids: tuple[int, ...]
    arms: tuple[Arm, ...] = ARMS


@dataclass(frozen=True)
class MicroscopeCell:
    """One that was read at the microscope, and has no image."""

    slide: str
    coordinates: str
    number: int  # of chromosomes
    karyotype: str = ""  # unless it was only counted
    analysed: bool = False  # band by band; or else it was scored, for what its karyotype says
    clone: str = ""  # that the reader says a counted one belongs to

    @property
    def name(self) -> str:
        return f"Slide {self.slide}, {self.coordinates}"
