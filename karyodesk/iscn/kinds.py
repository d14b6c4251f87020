"""The kinds of rearrangement that can be written by pointing at breakpoints."""

from collections.abc import Sequence
from dataclasses import dataclass

from karyodesk.iscn.karyotype import Change, Rearrangement
from karyodesk.iscn.order import rank
from karyodesk.iscn.places import extent
from karyodesk.iscn.symbols import SYMBOLS


@dataclass(frozen=True)
class Kind:
    name: str
    symbol: str
    hint: str
    breaks: int  # in the chromosome itself
    partner_breaks: int = 0
    whole_arms: bool = False
    unbalanced: bool = False  # only this chromosome of the exchange is present


_BOTH = "Click the breakpoint in each chromosome."
_SEGMENT = "Click both ends of the segment."
_JUNCTION = "Click the junction on the abnormal copy, or both ends of the segment on a normal one."
KINDS = (
    Kind("Terminal deletion", "del", "Click the band where it breaks.", 1),
    Kind("Interstitial deletion", "del", _JUNCTION, 2),
    Kind("Duplication", "dup", _JUNCTION, 2),
    Kind("Inversion", "inv", _SEGMENT, 2),
    Kind("Reciprocal translocation", "t", _BOTH, 1, 1),
    Kind("Unbalanced translocation", "t", _BOTH, 1, 1, unbalanced=True),
    Kind("Robertsonian or whole-arm", "der", "Click the arm that is kept of each.", 1, 1, whole_arms=True),
    Kind("Insertion from another", "ins", "Click where it goes in, and both its ends in the donor.", 1, 2),
    Kind("Insertion within", "ins", "Click where it goes in, and then both ends of the segment.", 3),
    Kind("Isochromosome", "i", "Click the arm that is doubled.", 1, whole_arms=True),
    Kind("Isodicentric", "idic", "Click the band where it breaks.", 1),
    Kind("Dicentric", "dic", _BOTH, 1, 1),
    Kind("Ring", "r", "Click the breakpoint in each arm.", 2),
    Kind("Added material", "add", "Click the band where the unknown material begins.", 1),
)


def compose(kind: Kind, own: str, bands: Sequence[str], partner: str, partner_bands: Sequence[str]) -> str:
    """In ISCN's order, whatever that of the clicks; empty until there are enough breakpoints."""
    if len(bands) != kind.breaks or len(partner_bands) != kind.partner_breaks:
        return ""
    sides = [(own, bands), (partner, partner_bands)][: 1 + bool(kind.partner_breaks)]
    if SYMBOLS[kind.symbol].sorted_chromosomes:
        sides.sort(key=lambda side: rank(side[0]))
    groups = tuple(
        tuple(f"{band[0]}10" for band in group) if kind.whole_arms else _ordered(name, group)
        for name, group in sides
    )
    change = Change(kind.symbol, tuple(name for name, _ in sides), groups)
    return str(Rearrangement((Change("der", (own,)), change) if kind.unbalanced else (change,)))


def _ordered(chromosome: str, bands: Sequence[str]) -> tuple[str, ...]:
    """The last two are the ends of a segment, and run from pter to qter."""
    return (*bands[:-2], *sorted(bands[-2:], key=lambda band: extent(chromosome, band, 850)))
