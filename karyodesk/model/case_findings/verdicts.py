"""The reader's word on a finding, in one cell. It touches only the chromosomes that were put before them."""

from dataclasses import replace

from karyodesk.iscn.karyotype import SEX_CHROMOSOMES
from karyodesk.model import edits, findings, variants
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.case_findings.records import Finding
from karyodesk.model.case_findings.shapes import parts_of
from karyodesk.model.edits import EditError
from karyodesk.model.proposal import MARKER

Ids = tuple[int, ...]  # as in a `Sighting`


def shown(cell: Cell, finding: Finding, ids: Ids) -> list[Chromosome]:
    """Class by class, with the chromosome in question to the right of its homologues."""
    if finding.kind != "structural":
        labels = SEX_CHROMOSOMES if finding.labels[0] in SEX_CHROMOSOMES else finding.labels
        return [c for label in labels for c in cell.in_class(label)]
    listed = []
    for part, own in zip(finding.parts, ids, strict=True):
        listed += [c for label in part.labels for c in cell.in_class(label) if c.id not in ids]
        listed.append(cell.chromosome(own))
    return list({c.id: c for c in listed}.values())


def choose(cell: Cell, finding: Finding, ids: Ids, other: int) -> Ids:
    """With `other` in place of its homologue."""
    if finding.labels == (MARKER,):
        return (other,)
    label = cell.chromosome(other).label
    places = (n for n, part in enumerate(finding.parts) if label in part.labels and other not in ids)
    return ids if (place := next(places, None)) is None else (*ids[:place], other, *ids[place + 1 :])


def record(cell: Cell, finding: Finding, ids: Ids, text: str, variant: bool = False) -> Cell:
    """As `text`, which the reader may have corrected. A gain or loss needs only its chromosomes accepted."""
    said = findings.statement(text)
    if variant:
        return variants.note(
            cell, [i for i in ids if cell.chromosome(i).label == variants.class_of(said)], text
        )
    if finding.labels == (MARKER,):
        return findings.record(cell, ids, text)
    if finding.kind != "structural":
        if said.sign + str(said.bare()) != finding.term:
            raise EditError(f"These cells show {finding.term}. To change that, correct their classes.")
        cell = edits.accept(cell, ids)
        return findings.record(cell, ids[-1:], text) if said.doubtful or said.origin else cell
    own = {label: each for part, each in zip(finding.parts, ids, strict=True) for label in part.labels}
    chosen = {next((own[c] for c in part.labels if c in own), 0) for part in parts_of(text)}
    if not chosen or 0 in chosen or len(chosen) < len(parts_of(text)):
        raise EditError(f"Record {said} in one cell first, and it will be looked for in the others.")
    return findings.record(cell, chosen, text)


def reject(cell: Cell, finding: Finding, ids: Ids) -> Cell:
    """Nothing is accepted by it. A flag on a homologue goes too, since that was compared as well."""
    cell = replace(cell, refuted=(*cell.refuted, finding.term))
    if finding.kind != "structural":
        return cell
    normal = [c.id for c in shown(cell, finding, ids) if (c.id in ids or c.flagged) and not c.abnormality]
    return edits.change_each(cell, normal, lambda c: replace(c, dismissed=True))
