"""What the engine says about a metaphase. None of it is a decision."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from karyodesk.iscn.karyotype import AUTOSOMES, SEX_CHROMOSOMES
from karyodesk.iscn.karyotype import MARKER as MARKER
from karyodesk.model.notice import Notice
from karyodesk.model.outline import Outline, Point
from karyodesk.model.wording.cells import in_words

CLASSES = (*AUTOSOMES, *SEX_CHROMOSOMES)
PLAIN_DEBRIS = 0.97  # what is surer than this to be debris is not even set aside
SHEET_ODDS = 100.0  # that a finished karyogram has a chromosome right, before its bands are heard
NO_METAPHASE = Notice("no_metaphase")

Stain = Literal["G", "Q", "DAPI", "solid", "R"]
STAINS: tuple[Stain, ...] = get_args(Stain)

Axis = tuple[Point, ...]
Verdict = Literal["proposed", "accepted", "rejected"]


def point_along(axis: Axis, fraction: float) -> Point:
    """The point at `fraction` of the axis's length from its first point."""
    return points_along(axis, [fraction])[0]


def points_along(axis: Axis, fractions: Sequence[float]) -> list[Point]:
    points = np.array(axis)
    travelled = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(points, axis=0).T))])
    rows, columns = (
        np.interp(np.multiply(fractions, travelled[-1]), travelled, each).tolist() for each in points.T
    )
    return list(zip(rows, columns, strict=True))


@dataclass(frozen=True)
class Place:
    """Where a chromosome stands on a finished karyogram sheet."""

    label: str  # one of CLASSES, or MARKER
    marked: bool = False  # an arrow or text beside it says that it is not normal


@dataclass(frozen=True)
class Features:
    """What the anomaly network keeps of a chromosome, to compare it with any homologue that it is given."""

    weights: int = 0  # a checksum of those that read it
    values: tuple[float, ...] = ()


@dataclass(frozen=True)
class Segment:
    """A stretch of a painted chromosome that has one class's colour."""

    label: str  # one of CLASSES
    start: float  # fractions of the axis from its first point
    stop: float
    support: float  # nats for this class over the chromosome's main one; 0 for that one itself


@dataclass(frozen=True)
class Reading:
    """What the classifier reads from one outline, before the rest of the cell is heard."""

    axis: Axis  # from the p end to the q end
    centromeres: tuple[float, ...]  # up to three, best first, as fractions of the axis from the p end
    likelihood: tuple[float, ...]  # one probability for each of CLASSES
    upright: float  # probability that the axis starts at the p end
    # The next four sum to one.
    whole: float  # one whole chromosome
    piece: float
    joined: float  # more than one chromosome
    debris: float
    rearranged: float = 0.0  # probability that its bands are not those of any normal chromosome
    odd_span: tuple[float, float] = (0.0, 1.0)  # where they differ, as fractions of the axis
    place: Place | None = None  # where the image is a finished sheet
    features: Features = Features()
    colours: tuple[Segment, ...] = ()  # from the p end to the q end, where paints were read

    @property
    def likeliest(self) -> str:
        """The class that it looks most like."""
        return CLASSES[int(np.argmax(self.likelihood))]

    @property
    def sureness(self) -> float:
        """That it is whole, and of the class that it looks like."""
        return self.whole * max(self.likelihood)

    @property
    def legible(self) -> bool:
        """It looks like a whole chromosome of one class, even if it may be another cell's."""
        return self.debris < PLAIN_DEBRIS and self.sureness > 0.5 * (1 - self.debris)


@dataclass(frozen=True)
class Proposal:
    outline: Outline
    reading: Reading


@dataclass(frozen=True)
class Separation:
    """Another way to take part of a cluster apart."""

    replaces: tuple[Outline, ...]  # outlines of proposed chromosomes
    proposals: tuple[Proposal, ...]
    probability: float


@dataclass(frozen=True)
class DoubleMinute:
    """A pair of dots of chromatin, within a circle in source pixels."""

    at: Point
    radius: float
    verdict: Verdict = "proposed"


@dataclass(frozen=True)
class Region:
    """The part of an image that belongs to one of its spreads."""

    number: int  # of the spread, from 1
    rings: tuple[tuple[Point, ...], ...]  # what lies inside an odd number of them; with none, all of it


WHOLE_IMAGE = Region(0, ())  # by the reader's word that it shows one cell


@dataclass(frozen=True)
class CellProposal:
    """Classes are not here: they follow from the readings and the user's decisions, by `pairing.assign`."""

    stain: Stain
    dark_field: bool  # chromosomes are brighter than the background
    width: float  # of a typical chromosome, in source pixels
    chromosomes: tuple[Proposal, ...]
    set_aside: tuple[Proposal, ...] = ()  # chromosome-like, yet more likely debris or another cell's
    alternatives: tuple[Separation, ...] = ()
    notice: Notice | None = None  # a warning about the image as a whole
    double_minutes: tuple[DoubleMinute, ...] = ()
    region: Region | None = None  # None for an image's only spread
    neighbours: "tuple[CellProposal, ...]" = ()  # the other spreads, where this is an image's first


class NoMetaphaseError(Exception):
    def __init__(self, notice: Notice = NO_METAPHASE, image: str = "") -> None:
        super().__init__(notice, image)
        self.notice, self.image = notice, image

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.image, in_words(self.notice)]))
