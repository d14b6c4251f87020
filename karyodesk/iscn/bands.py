"""The G bands of the human chromosomes, from NCBI's ideogram tables.

Positions are ISCN drawing units from the p end. They follow the chromosome as seen under the microscope,
not its base pairs, and they differ a little between levels.
"""

import csv
from dataclasses import dataclass
from functools import cache
from typing import Literal, get_args

from karyodesk.resources import RESOURCES

Level = Literal[400, 550, 850]
LEVELS: tuple[Level, ...] = get_args(Level)
CENTROMERE = ("p10", "q10")  # as a breakpoint, by the arm that is meant


@dataclass(frozen=True)
class Band:
    name: str  # with its arm, as in "q22.1"
    start: int
    stop: int
    stain: str  # gneg, gpos25, gpos50, gpos75, gpos100, acen, gvar or stalk

    @property
    def arm(self) -> str:
        return self.name[0]


def bands(chromosome: str, level: Level = 550) -> tuple[Band, ...]:
    """The bands of "1" to "22", "X" or "Y", from the p end to the q end and without gaps."""
    if level not in LEVELS:
        raise ValueError(f"there is no table of {level} bands; the levels are 400, 550 and 850")
    if (chromosome, level) not in _table():
        raise ValueError(f"there is no chromosome {chromosome}")
    return _table()[chromosome, level]


def length(chromosome: str, level: Level = 550) -> int:
    return bands(chromosome, level)[-1].stop


def centromere(chromosome: str, level: Level = 550) -> int:
    """Where the p arm meets the q arm."""
    return next(band.start for band in bands(chromosome, level) if band.arm == "q")


def span(chromosome: str, name: str, level: Level = 550) -> tuple[int, int]:
    """Start and stop of a band with all its sub-bands. The centromere, p10 or q10, has no extent."""
    if name in CENTROMERE:
        return centromere(chromosome, level), centromere(chromosome, level)
    found = [band for band in bands(chromosome, level) if name and band.name.startswith(name)]
    if not found:
        raise ValueError(f"chromosome {chromosome} has no band {name} at the {level}-band level")
    return found[0].start, found[-1].stop


@cache
def _table() -> dict[tuple[str, int], tuple[Band, ...]]:
    table: dict[tuple[str, int], tuple[Band, ...]] = {}
    with (RESOURCES / "bands" / "human.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            key = row["chromosome"], int(row["level"])
            band = Band(row["band"], int(row["start"]), int(row["stop"]), row["stain"])
            table[key] = (*table.get(key, ()), band)
    return table
