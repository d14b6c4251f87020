"""The lengths of arms: what a term would make them, and how well a chromosome fits that."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate
from statistics import median
from typing import Literal

from karyodesk.iscn import bands
from karyodesk.iscn.complement import products, replaced
from karyodesk.iscn.derivatives import derivatives
from karyodesk.iscn.problem import IscnError
from karyodesk.iscn.segments import Composition
from karyodesk.model.case_findings.records import Look, Part
from karyodesk.model.case_findings.recurrent import FUSION_PARTNERS
from karyodesk.model.evidence import Copy
from karyodesk.model.findings import term_of
from karyodesk.model.proposal import CLASSES

Arms = tuple[float, float]

NOISE, NOISE_FLOOR = 0.07, 150.0  # between normal homologues: a share of the arm, and the table's units
SLACK = 0.25  # of a change in length, since the table is only a drawing
MOST_WEIGHT = 3.0  # of one chromosome's lengths, in nats; a bad outline can give any length
FUSED = 1900.0  # a short arm that is longer than any satellites make it
MARGIN = 0.04  # of the axis, either side of a breakpoint


@cache
def normal(label: str) -> Arms:
    return bands.centromere(label), bands.length(label) - bands.centromere(label)


@lru_cache(maxsize=512)
def parts_of(text: str) -> tuple[Part, ...]:
    """Each chromosome that the abnormality makes; none if one of them is of unknown origin."""
    term = term_of(text)
    made = products(term)
    classes = [(one.label,) for one in made] if made[1:] else [tuple(replaced(term))]
    if not all(labels and set(labels) <= set(CLASSES) for labels in classes):
        return ()
    try:
        return tuple(map(_part, classes, derivatives(term)))
    except IscnError:  # it has no drawing
        return tuple(Part(labels, *normal(labels[0]), (0.0, 1.0)) for labels in classes)


def _part(labels: tuple[str, ...], made: Composition) -> Part:
    edges = [0.0, *accumulate(segment.length for segment in made.segments)]
    placed, waist, whole = list(zip(made.segments, edges, strict=False)), normal(made.label)[0], edges[-1]
    p = next((top + abs(waist - s.start) for s, top in placed if s.holds(made.label, waist)), whole / 2)
    foreign = [end for s, top in placed if s.chromosome != made.label for end in (top, top + s.length)]
    changed = [*edges[1:-1], *foreign] or [0.0 if p < waist else whole]
    span = max(min(changed) / whole - MARGIN, 0), min(max(changed) / whole + MARGIN, 1)
    return Part(labels, p, whole - p, span)


def change(copy: Copy, label: str, copies: Sequence[Copy]) -> Arms:
    """How much longer each arm is than in the other `copies` of that class or, with none, in the table."""
    others = [c for c in copies if c.id != copy.id and c.label == label and not c.abnormality]
    homologue = min(others, key=lambda c: c.anomaly, default=None)
    (p, q), (usual_p, usual_q) = _upright(label, copy.p, copy.q), normal(label)
    return (p - homologue.p, q - homologue.q) if homologue else (p - usual_p, q - usual_q)


def expected(part: Part, label: str) -> Arms:
    """The `change` of that part, where it stands in that class."""
    (p, q), (usual_p, usual_q) = _upright(label, part.p, part.q), normal(label)
    return p - usual_p, q - usual_q


def _upright(label: str, p: float, q: float) -> Arms:
    """A fusion may stand either way up."""
    return (q, p) if label in FUSION_PARTNERS and p > max(q, FUSED) else (p, q)


def typical(changes: Sequence[Arms]) -> Arms:
    return median(p for p, _ in changes), median(q for _, q in changes)


def misfit(label: str, seen: Arms, due: Arms = (0, 0), cells: int = 1) -> float:
    """The squared distance, in standard errors, of a change that is `typical` of so many cells."""
    return sum(
        (one - other) ** 2 / ((NOISE * arm) ** 2 / cells + NOISE_FLOOR**2 + (SLACK * other) ** 2)
        for one, other, arm in zip(seen, due, normal(label), strict=True)
    )


def weight(label: str, seen: Arms, due: Arms) -> float:
    """The log likelihood ratio that one chromosome has the change that is `due`, and not none."""
    return max(-MOST_WEIGHT, min((misfit(label, seen) - misfit(label, seen, due)) / 2, MOST_WEIGHT))


def look(label: str, seen: Arms, cells: int, part: Part, stands_as: str = "") -> Look:
    def length(alone: Arms) -> Literal["", "long", "short"]:
        return "" if misfit(label, alone, cells=cells) < 4 else "long" if sum(alone) > 0 else "short"

    (start, stop), waist = part.span, part.p / (part.p + part.q)
    across = min(waist - start, stop - waist) > (stop - start) / 4
    arm: Literal["", "p", "q"] = "" if across else "p" if start + stop < 2 * waist else "q"
    return Look(label, length((seen[0], 0)), length((0, seen[1])), arm, stands_as)
