"""The terms from which the record of one chromosome may start."""

from karyodesk.iscn.karyotype import AUTOSOMES
from karyodesk.model import case_findings, findings, variants
from karyodesk.model.case import Case, Cell, Chromosome
from karyodesk.model.case_findings.recurrent import FUSION_PARTNERS
from karyodesk.model.case_findings.terms import fusion_of
from karyodesk.model.proposal import MARKER

MOST = 5


def offers(case: Case, cell: Cell, own: Chromosome) -> dict[str, tuple[int, ...]]:
    """The likeliest first, each with the chromosomes that a finding gives it."""
    found = {
        finding.term: seen.ids
        for finding in case_findings.of_case(case)
        for seen in finding.sightings
        if finding.kind == "structural" and seen.cell == cell.id and own.id in seen.ids
    }
    others = [_fusion(cell, own), *findings.recorded(case, own.label)]
    if own.label == MARKER:
        others += ["+mar", findings.new_marker(case), "+mar2", "+r"]
    elif own.label in AUTOSOMES and len(cell.in_class(own.label)) > 2:
        others.append(f"+{own.label}c")
    texts = dict.fromkeys(filter(None, [*found, *others, *variants.COMMON.get(own.label, ())]))
    return {text: found.get(text, ()) for text in list(texts)[:MOST]}


def _fusion(cell: Cell, own: Chromosome) -> str:
    """It may stand in either acrocentric's class, or anywhere else while they are missing."""
    missing = [label for label in FUSION_PARTNERS if len(cell.in_class(label)) < 2]
    copies = cell.evidence.copies(own.label) if cell.evidence else []
    fusions = (
        fusion_of(label, copy.p, copy.q, set(missing) - {label})
        for copy in copies
        if copy.id == own.id
        for label in ([own.label] if own.label in FUSION_PARTNERS else missing)
    )
    return next(filter(None, fusions), "")
