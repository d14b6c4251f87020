"""A change that recurs in a case's cells. It is a proposal, whatever its score."""

import math
from dataclasses import dataclass
from typing import Literal

Kind = Literal["gain", "loss", "structural"]


@dataclass(frozen=True)
class Part:
    """One chromosome of a structural change. Lengths are in the band table's units."""

    labels: tuple[str, ...]  # the classes that it stands for: two for a fusion
    p: float
    q: float
    span: tuple[float, float]  # where it is changed, as fractions of its axis


@dataclass(frozen=True)
class Look:
    """How one chromosome of a change was seen to differ from its homologue, over the cells."""

    label: str
    p: Literal["", "long", "short"]
    q: Literal["", "long", "short"]
    arm: Literal["", "p", "q"]  # of the bands that differ, unless they lie across the centromere
    stands_as: str = ""  # another class, or the markers, where most cells have it there


@dataclass(frozen=True)
class Sighting:
    """A finding in one cell."""

    cell: int
    ids: tuple[int, ...]  # the likeliest chromosome for each part; of a gain or loss, the class or a marker
    shows: bool  # if not, the cell does not seem to have the change
    settled: bool  # it is recorded or, for a gain or loss, those chromosomes are reviewed


@dataclass(frozen=True)
class Finding:
    kind: Kind
    labels: tuple[str, ...]  # the classes concerned, the most telling first
    term: str  # the ISCN that would explain it, such as "+21" or "t(9;22)(q34;q11.2)"
    log_odds: float  # that it is real
    sightings: tuple[Sighting, ...]  # in each cell that could show it
    examined: int  # cells
    parts: tuple[Part, ...] = ()
    looks: tuple[Look, ...] = ()  # one for each part, unless no cell shows it
    copies: int = 0  # of the class, in most cells with the gain or loss
    earlier: bool = False  # it was looked for, since an earlier case had it

    @property
    def score(self) -> float:
        """From 0 to 1."""
        return (1 + math.tanh(self.log_odds / 2)) / 2

    @property
    def cells(self) -> tuple[int, ...]:
        return tuple(s.cell for s in self.sightings if s.shows)

    @property
    def open_cells(self) -> tuple[int, ...]:
        """Those in which it awaits the reader's word."""
        return tuple(s.cell for s in self.sightings if s.shows and not s.settled)
