"""The ISCN term for a change that is not a well-known one, at the bands that were measured."""

from collections.abc import Collection

from karyodesk.iscn import bands
from karyodesk.iscn.order import rank
from karyodesk.model.case_findings.records import Look, Part
from karyodesk.model.case_findings.recurrent import FUSION_PARTNERS
from karyodesk.model.case_findings.shapes import FUSED, normal

NEAR_THE_TIP = 700.0  # in the table's units


def fusion(first: str, second: str) -> str:
    return f"der({';'.join(sorted((first, second), key=rank))})(q10;q10)"


def fusion_of(label: str, p: float, q: float, missing: Collection[str]) -> str:
    """The Robertsonian fusion that has these arms, if any has. A `missing` class is the likelier partner."""
    if label not in FUSION_PARTNERS or min(p, q) < FUSED:
        return ""
    other = max(p, q, key=lambda arm: abs(arm - normal(label)[1]))
    fitting = [each for each in FUSION_PARTNERS[label] if 0.7 < other / normal(each)[1] < 1.45]
    return fusion(label, max(fitting, key=lambda each: each in missing)) if fitting else ""


def exchange(*sides: tuple[Part, Look]) -> str:
    ordered = sorted(sides, key=lambda side: rank(side[1].label))
    breaks = (_band(look.label, *_stretch(part, look)[:2]) for part, look in ordered)
    return f"t({';'.join(look.label for _, look in ordered)})({';'.join(breaks)})"


def within(part: Part, look: Look) -> str:
    """Of one chromosome by itself."""
    label, (arm, near, far) = look.label, _stretch(part, look)
    own, usual = (part.p, normal(label)[0]) if arm == "p" else (part.q, normal(label)[1])
    if {look.p, look.q} == {"long", "short"} or not (look.p or look.q):
        places = sorted(fraction * bands.length(label) - normal(label)[0] for fraction in part.span)
        if look.p:  # the centromere has moved, so a break lies on either side of it
            places = [min(places[0], -NEAR_THE_TIP), max(places[1], NEAR_THE_TIP)]
        return f"inv({label})({''.join(_band(label, 'pq'[at > 0], abs(at)) for at in places)})"
    if own - far < NEAR_THE_TIP:
        symbol, at = ("del", own) if own < usual else ("add", near)
        return f"{symbol}({label})({_band(label, arm, at)})"
    first = (near + far) / 2 if own < usual else near  # what is odd about a deletion is its seam
    ends = [_band(label, arm, at) for at in (first, first + abs(own - usual))]
    return f"{'del' if own < usual else 'dup'}({label})({''.join(ends[::-1] if arm == 'p' else ends)})"


def _stretch(part: Part, look: Look) -> tuple[str, float, float]:
    """The changed arm, and how far from the centromere the change begins and ends."""
    usual_p, usual_q = normal(look.label)
    by_length = "p" if abs(part.p - usual_p) > abs(part.q - usual_q) else "q"
    arm = by_length if look.p or look.q else look.arm or "q"
    sign, own = (-1, part.p) if arm == "p" else (1, part.q)
    near, far = sorted(sign * (fraction * (part.p + part.q) - part.p) for fraction in part.span)
    # Odd bands in the other arm say nothing of where this one broke.
    return (arm, min(max(near, 0), own), min(far, own)) if far > 0 else (arm, own, own)


def _band(label: str, arm: str, distance: float) -> str:
    """The band so far out along that arm, at the level of a routine study, and never the centromere's own."""
    place = bands.centromere(label, 400) + (distance if arm == "q" else -distance) * (
        bands.length(label, 400) / bands.length(label)
    )
    own = [band for band in bands.bands(label, 400) if band.arm == arm and band.stain != "acen"]
    return min(own, key=lambda band: max(band.start - place, place - band.stop)).name
