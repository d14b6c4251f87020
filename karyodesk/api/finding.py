"""What recurs in the cells of one case."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from karyodesk.api.cell import Cell, Chromosome
from karyodesk.model import case_findings
from karyodesk.model.case_findings.records import Kind
from karyodesk.model.wording.findings import sentence


@dataclass(frozen=True, eq=False)
class Finding:
    """A gain, a loss or a rearrangement that several cells seem to share. It is a proposal."""

    kind: Kind
    labels: tuple[str, ...]  # the classes concerned
    term: str  # the ISCN that would explain it
    description: str  # such as "a third 21 in 17 of 20 cells"
    score: float  # from 0 to 1, that it is real
    cells: tuple[Cell, ...] = field(repr=False)
    chromosomes: tuple[tuple[Chromosome, ...], ...] = field(repr=False)  # those in question, in each cell


def findings(cells: Iterable[Cell]) -> list[Finding]:
    """What recurs in these cells, taken as one case. The likeliest comes first."""
    numbered = dict(enumerate(cells))
    records = {n: cell._record for n, cell in numbered.items() if not cell._record.excluded}
    evidence = [replace(record.evidence, cell=n) for n, record in records.items() if record.evidence]
    return findings_among(case_findings.of_cells(evidence), numbered)


def findings_among(found: Iterable[case_findings.Finding], cells: Mapping[int, Cell]) -> list[Finding]:
    return [
        Finding(
            *(f.kind, f.labels, f.term, sentence(f), f.score),
            tuple(cells[cell] for cell in f.cells),
            tuple(
                tuple(c for c in cells[s.cell].chromosomes if c.id in s.ids) for s in f.sightings if s.shows
            ),
        )
        for f in found
    ]
