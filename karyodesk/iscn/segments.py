"""A chromosome as pieces of normal ones, in the units of the band table."""

from dataclasses import dataclass, field

from karyodesk.iscn import bands
from karyodesk.iscn.bands import Level
from karyodesk.iscn.karyotype import UNKNOWN


@dataclass(frozen=True)
class Segment:
    """It is inverted if it stops before it starts. Material of UNKNOWN origin has only a nominal length."""

    chromosome: str
    start: float
    stop: float
    level: Level = field(repr=False)

    def inverted(self) -> "Segment":
        return Segment(self.chromosome, self.stop, self.start, self.level)

    @property
    def length(self) -> float:
        return abs(self.stop - self.start)

    def holds(self, chromosome: str, position: float) -> bool:
        low, high = sorted((self.start, self.stop))
        return chromosome == self.chromosome and low <= position <= high

    @property
    def centric(self) -> bool:
        known = self.chromosome != UNKNOWN
        return known and self.holds(self.chromosome, bands.centromere(self.chromosome, self.level))


Strand = tuple[Segment, ...]


@dataclass(frozen=True)
class Composition:
    label: str  # the class of its centromere (the first named, if it has two), or MARKER
    segments: Strand  # from the top down
    ring: bool = False


def whole(chromosome: str, level: Level) -> Segment:
    return Segment(chromosome, 0, bands.length(chromosome, level), level)


def unknown(level: Level) -> Segment:
    return Segment(UNKNOWN, 0, bands.length("21", level) / 2, level)


def turned(strand: Strand) -> Strand:
    return tuple(segment.inverted() for segment in reversed(strand))


def centromeres(strand: Strand) -> list[float]:
    """As fractions of its length, from the top."""
    found, above = [], 0.0
    for segment in strand:
        if segment.centric:
            found.append(above + abs(bands.centromere(segment.chromosome, segment.level) - segment.start))
        above += segment.length
    return [at / above for at in found]


def cut(strand: Strand, index: int, position: float) -> tuple[Strand, Strand]:
    """What lies above and below a position in one of the segments."""
    one = strand[index]
    above = Segment(one.chromosome, one.start, position, one.level)
    below = Segment(one.chromosome, position, one.stop, one.level)
    before, after = strand[:index], strand[index + 1 :]
    return (*before, above) if above.length else before, (below, *after) if below.length else after
