"""A case holds cells; a cell holds its images and its chromosomes."""

import hashlib
import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, get_args

from karyodesk.model.assay_field import AssayData
from karyodesk.model.doubts import OddCount
from karyodesk.model.evidence import Evidence, evidence_of
from karyodesk.model.notice import Notice
from karyodesk.model.outline import Outline, Point
from karyodesk.model.presentation import Pose, View
from karyodesk.model.proposal import (
    CLASSES,
    MARKER,
    Axis,
    DoubleMinute,
    Proposal,
    Reading,
    Region,
    Stain,
    point_along,
)
from karyodesk.model.record import Record
from karyodesk.model.worksheet import Count, Pair, Quality, Spread

LABELS = (*CLASSES, MARKER)
STAIN_NAMES = {"G": "G banding", "Q": "Q banding", "DAPI": "DAPI", "solid": "Solid stain", "R": "R banding"}

Aspect = Literal["outline", "class", "orientation", "centromere"]
ASPECTS: frozenset[Aspect] = frozenset(get_args(Aspect))

# A proposal less likely than this to be wholly right is pointed out to the reader.
DOUBTFUL = 0.9

Contents = tuple[tuple[str, str], ...]  # the class and the abnormality of each chromosome, sorted


@dataclass(frozen=True)
class Method:
    """How a cell is to be proposed."""

    foreground: str = ""  # names the classical pipeline's first step; with none, the networks outline
    by_size: bool = False  # its chromosomes get numbers by size, and no human classes


USUAL = Method()


def digest_of(data: bytes) -> str:
    """The name under which a case keeps a file."""
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class Image:
    """Names an embedded file. Its pixels are loaded only when they are needed."""

    digest: str  # of the original bytes
    name: str
    pixel_size: float = 0.0  # in micrometres; 0 unless the microscope has said


@dataclass(frozen=True)
class Chromosome:
    id: int  # never reused within its cell
    image: str  # digest of the image that it lies in
    outline: Outline
    axis: Axis  # from the p end to the q end
    centromere: float  # fraction of the axis from the p end
    label: str = MARKER  # one of LABELS; a group, "A" to "G"; or, ordered by size, "#1", "#2" and so on
    confidence: float = 0.0  # that everything still undecided is right
    reading: Reading | None = None  # None until the engine has read a new outline
    decided: frozenset[Aspect] = frozenset()
    parents: tuple[int, ...] = ()
    pose: Pose = field(default_factory=Pose)
    anomaly: float = 0.0  # how far, to the engine, it differs from its class and its homologue; 0 to 1
    flagged: bool = False  # far enough to be put to the reader
    dismissed: bool = False  # the reader saw the flag, and found the chromosome normal for its class
    abnormality: str = ""  # what the reader recorded, in ISCN
    # The reader's doubt and its origin, such as "mat": of that abnormality or else of its class's number.
    doubted: bool = False
    origin: str = ""
    variant: str = ""  # a normal one that the reader noted, in ISCN
    guess: str = ""  # its likeliest class, where the label is a group
    exchanged: bool = False  # its colours show a proposed translocation

    @property
    def reviewed(self) -> bool:
        return self.decided == ASPECTS

    @property
    def has_class(self) -> bool:
        """A new outline has none until the engine has read it, or the reader has given it one."""
        return bool(self.reading) or "class" in self.decided

    @property
    def decided_class(self) -> str | None:
        return self.label if "class" in self.decided else None

    @property
    def doubtful(self) -> bool:
        return not self.reviewed and self.confidence < DOUBTFUL

    @property
    def marked(self) -> bool:
        """By an arrow or text on the sheet that it was read from."""
        return bool(self.reading and self.reading.place and self.reading.place.marked)

    @property
    def open_flag(self) -> bool:
        return self.flagged and not (self.dismissed or self.abnormality)

    @property
    def odd_span(self) -> tuple[float, float]:
        """Where its colour or else its bands differ, as fractions of the axis."""
        if not self.reading:
            return 0.0, 1.0
        if self.exchanged and self.reading.colours:
            foreign = max(self.reading.colours, key=lambda segment: segment.support)
            return self.along_axis((foreign.start, foreign.stop))
        return self.along_axis(self.reading.odd_span)

    def along_axis(self, span: tuple[float, float]) -> tuple[float, float]:
        """A span of its reading, as fractions of the axis, which may have been turned since it was read."""
        (start, stop), tip = span, (self.reading or self).axis[0]
        turned = math.dist(tip, self.axis[-1]) < math.dist(tip, self.axis[0])
        return (1 - stop, 1 - start) if turned else (start, stop)

    @property
    def centromere_point(self) -> Point:
        return point_along(self.axis, self.centromere)


@dataclass(frozen=True)
class Alternative:
    """Another way, in the engine's view, to outline some chromosomes of a cluster."""

    replaces: tuple[int, ...]
    proposals: tuple[Proposal, ...]
    probability: float
    source: str = ""  # the classical separation that was asked for it


@dataclass(frozen=True)
class Cell:
    id: int  # never reused within its case
    name: str
    images: tuple[Image, ...]
    chromosomes: tuple[Chromosome, ...] = ()
    # Not counted, and one click away from coming back: the engine's leavings and, with the outline
    # decided, what the reader removed.
    set_aside: tuple[Chromosome, ...] = ()
    analysed: bool = False  # the engine has answered, even if it found nothing
    notice: Notice | None = None  # the engine's warning about the cell, or why it found nothing
    stain: Stain | None = None
    method: Method = USUAL
    model: str = ""  # the name of what proposed it
    dark_field: bool = False  # chromosomes are brighter than the background
    width: float = 0.0  # of a typical chromosome, in source pixels; 0 while unknown
    simulated: bool = False
    view: View = field(default_factory=View)
    alternatives: tuple[Alternative, ...] = ()
    awaited: tuple[str, ...] = ()  # digests of further images that the engine has yet to answer for
    slide: str = ""
    coordinates: str = ""  # on the stage, as the lab writes them
    region: Region | None = None  # of its first image, where that shows several spreads
    double_minutes: tuple[DoubleMinute, ...] = ()  # in its first image, the rejected ones included
    minutes_counted: int = 0  # the number of double minutes, where the reader gave it outright
    quality: Quality | None = None
    band_level: int | None = None  # as the reader confirmed it
    count: Count | None = None
    karyotyped: bool = False  # the reader's wish; `status` says whether it holds
    excluded: bool = False
    cleared: tuple[Pair, ...] = ()
    noted: tuple[OddCount, ...] = ()  # those that the reader has accepted
    refuted: tuple[str, ...] = ()  # findings, such as "+21", that the reader saw here and rejected
    sources: tuple[Image, ...] = ()  # the files, of channels or focus planes, that its first image came from
    colours: str = ""  # the digest of the first image in false colour, or with its FISH signals
    assay_data: AssayData = ()
    spread: Spread | None = None
    # Undo leaves this where it is, so that an undone split's ids stay spent.
    next_id: int = field(default=1, compare=False)

    @property
    def by_size(self) -> bool:
        return self.method.by_size

    @property
    def from_sheet(self) -> bool:
        """Its image is a finished karyogram, whose layout gave the classes."""
        return any(c.reading and c.reading.place for c in self.chromosomes)

    @cached_property
    def grouped(self) -> int:
        """How many chromosomes have only a group."""
        return sum(bool(c.guess) for c in self.chromosomes)

    @property
    def dmin(self) -> int:
        return self.minutes_counted or sum(m.verdict != "rejected" for m in self.double_minutes)

    @property
    def dmin_unreviewed(self) -> bool:
        return any(m.verdict == "proposed" for m in self.double_minutes)

    @property
    def score(self) -> int:
        """Of its quality; 0 while that is unknown."""
        return self.quality.score if self.quality else 0

    @property
    def spread_number(self) -> int:
        """Which of its image's spreads it is; 0 for the only one."""
        return self.region.number if self.region else 0

    def name_for(self, image_name: str) -> str:
        return f"{image_name} (spread {self.spread_number})" if self.spread_number else image_name

    @property
    def pixel_size(self) -> float:
        """In micrometres, where all its images agree on one; otherwise 0."""
        sizes = {image.pixel_size for image in self.images}
        return sizes.pop() if len(sizes) == 1 else 0.0

    @property
    def in_colour(self) -> bool:
        return bool(self.colours) and self.view.colours

    def shown_for(self, image: str) -> str:
        """The digest of the pixels that stand for that image."""
        return self.colours if self.in_colour and image == self.images[0].digest else image

    def chromosome(self, chromosome_id: int) -> Chromosome:
        return {c.id: c for c in self.chromosomes}[chromosome_id]

    def in_image(self, digest: str) -> tuple[Chromosome, ...]:
        return tuple(c for c in self.chromosomes if c.image == digest)

    def in_class(self, label: str) -> tuple[Chromosome, ...]:
        return tuple(c for c in self.chromosomes if c.label == label)

    # These are asked of every cell of the case after every gesture.
    @cached_property
    def unreviewed(self) -> int:
        return sum(not c.reviewed for c in self.chromosomes)

    @cached_property
    def unusual(self) -> tuple[Chromosome, ...]:
        """Those with an open flag or a recorded abnormality."""
        return tuple(c for c in self.chromosomes if c.open_flag or c.abnormality)

    @cached_property
    def questioned(self) -> tuple[Chromosome, ...]:
        """The unusual ones, and those whose flag was dismissed. A noted variant has its reason."""
        return tuple(
            c for c in self.chromosomes if (c.flagged or c.dismissed or c.abnormality) and not c.variant
        )

    @cached_property
    def qualified(self) -> tuple[Chromosome, ...]:
        return tuple(c for c in self.chromosomes if c.doubted or c.origin)

    @cached_property
    def variants(self) -> frozenset[str]:
        return frozenset(c.variant for c in self.chromosomes if c.variant)

    @cached_property
    def evidence(self) -> Evidence | None:
        return evidence_of(self)

    @cached_property
    def contents(self) -> Contents:
        return tuple(sorted((c.label, c.abnormality) for c in self.chromosomes))


@dataclass(frozen=True)
class Case:
    cells: tuple[Cell, ...] = ()  # in the order of their ids
    record: Record = field(default_factory=Record)

    def cell(self, cell_id: int) -> Cell | None:
        return next((cell for cell in self.cells if cell.id == cell_id), None)
