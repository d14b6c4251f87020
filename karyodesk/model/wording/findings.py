"""A case's findings in the lab's words."""

from karyodesk.iscn.karyotype import AUTOSOMES
from karyodesk.model.case_findings.records import Finding, Look, Part
from karyodesk.model.proposal import MARKER
from karyodesk.phrases import counted, listed


def sentence(finding: Finding) -> str:
    """Such as "a third 21 in 17 of 20 cells"."""
    seen, cells = description(finding), f"in {len(finding.cells)} of {counted(finding.examined, 'cell')}"
    return f"{seen}, {cells}" if " in " in seen else f"{seen} {cells}"


def description(finding: Finding) -> str:
    label, copies = finding.labels[0], finding.copies
    if not finding.cells:
        return "an earlier case's change"
    if finding.kind == "structural":
        return listed(list(map(_look, finding.looks, finding.parts)))
    if label == MARKER:
        return "a marker" if copies == 1 else f"{copies} markers"
    if label not in AUTOSOMES:
        return f"an extra {label}" if finding.kind == "gain" else f"a missing {label}"
    usual = {("gain", 3): f"a third {label}", ("loss", 1): f"only one {label}", ("loss", 0): f"no {label}"}
    return usual.get((finding.kind, copies), f"{copies} copies of {label}")


def _look(look: Look, part: Part) -> str:
    if look.stands_as:
        what = "a marker" if look.stands_as == MARKER else f"an odd extra {look.stands_as}"
        return f"{what} in place of {listed([f'one {label}' for label in part.labels])}"
    lengths = [f"{length} in {arm}" for arm, length in (("p", look.p), ("q", look.q)) if length]
    if look.p and look.p == look.q:
        lengths = [f"{look.p} in both arms"]
    place = f"in {look.arm}" if look.arm else "around the centromere"
    return f"one {look.label} {listed(lengths) or f'with odd bands {place}'}"
