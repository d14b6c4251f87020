"""What recurs in a batch's cells: in each of its cases, or in all its images where it makes none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from karyodesk.cli.console import complain, say
from karyodesk.model import case_findings
from karyodesk.model.case import Cell
from karyodesk.model.case_findings import Finding
from karyodesk.model.evidence import Evidence
from karyodesk.model.wording.findings import sentence
from karyodesk.storage.inputs import Source

Seen = tuple[Finding, list[str]]  # with the names of the images that show it


class RunFindings:
    def __init__(self) -> None:
        self._cases: defaultdict[Path | None, dict[str, list[Evidence]]] = defaultdict(dict)

    def add(self, case: Path | None, source: Source, cells: Sequence[Cell]) -> None:
        """They replace those of any image of that name, or of its former one."""
        if source.former:
            self._cases[case].pop(source.former.name, None)
        self._cases[case][source.name] = [c.evidence for c in cells if c.evidence and not c.excluded]

    def everywhere(self) -> list[Seen]:
        return sorted((seen for case in self._cases for seen in self._of(case)), key=lambda s: -s[0].log_odds)

    def print(self) -> None:
        for case, images in self._cases.items():
            where = case.name if case else "these cells"
            if found := list(self._of(case)):
                say(f"Findings proposed in {where}:")
                for finding, _ in found:
                    say(f"  {finding.term}: {sentence(finding)}; score {min(finding.score, 0.99):.2f}")
            elif sum(map(len, images.values())) > 1:
                complain(f"No finding is proposed in {where}.")

    def _of(self, case: Path | None) -> Iterator[Seen]:
        named = [(name, cell) for name, cells in self._cases[case].items() for cell in cells]
        for finding in case_findings.of_cells([replace(cell, cell=n) for n, (_, cell) in enumerate(named)]):
            yield finding, list(dict.fromkeys(named[n][0] for n in finding.cells))
