"""Why a chromosome or a cell is put to the reader. `wording.cells` puts each record into words."""

from dataclasses import dataclass
from typing import Literal

Arm = Literal["", "p", "q"]
Site = Literal["most", "centromere", "arm", "proximal", "middle", "distal"]
Fault = Literal[
    "joined",
    "piece",
    "large",
    "small",
    "debris",
    "other_separation",
    "upside_down",
    "no_partner",
    "other_group",
    "other_class",
    "no_class",
    "overruled",
    "against_sheet",
    "set_aside",
    "double_minutes",
]


@dataclass(frozen=True)
class Suspicion:
    """One way in which a proposal may be wrong."""

    fault: Fault
    label: str = ""  # the class or group that it has
    rival: str = ""  # the one that it may have instead


@dataclass(frozen=True)
class Repair:
    """What one key would do about an odd count, or about an object that was set aside."""

    kind: Literal["split", "join", "redraw", "move", "remove", "bring_back"]
    label: str = ""  # to which it would move


@dataclass(frozen=True)
class Flag:
    """Why a chromosome may be rearranged."""

    kind: Literal["marked", "marker", "bands"]  # on its sheet; like no class; unlike its own class
    label: str = ""
    site: Site = "most"  # of the bands that differ
    arm: Arm = ""
    recurs: int = 0  # in so many other cells


@dataclass(frozen=True)
class OddCount:
    """Where a cell departs from whole sets of chromosomes."""

    kind: Literal["gain", "loss", "sex", "markers", "groups"]
    copies: tuple[tuple[str, int], ...]  # of each class or group concerned

    @property
    def classes(self) -> set[str]:
        """A group's count concerns none."""
        return set() if self.kind == "groups" else {label for label, _ in self.copies}


@dataclass(frozen=True)
class Pending:
    """What keeps a cell from being analysed."""

    kind: Literal["empty", "unreviewed", "flags", "set_aside", "double_minutes", "grouped", "awaited"]
    number: int


ReviewReason = Suspicion | Flag | OddCount
