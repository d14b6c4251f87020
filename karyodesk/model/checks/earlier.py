"""A change that an earlier study of the patient found is a clone in a single cell, by ISCN."""

import re
from collections.abc import Iterator, Sequence

from karyodesk.model import case_findings
from karyodesk.model.case import Case
from karyodesk.model.checks.check import Check, about
from karyodesk.model.status import examined
from karyodesk.model.summary import standing, summary


def checks(case: Case, earlier: Sequence[str]) -> Iterator[Check]:
    """For each change of the `earlier` karyotypes that a cell shows, and the case's karyotype lacks."""
    if not earlier:
        return
    reported, proposed = _kinds(standing(case)), case_findings.of_case(case, earlier)
    strays = {int(stray.cell): _kinds(str(stray.karyotype)) for stray in summary(case).non_clonal}
    terms = {_kind(term): term for karyotype in earlier for term in case_findings.changes(karyotype)}
    for kind, term in terms.items():
        found = [finding for finding in proposed if _kind(finding.term) == kind]
        ids = {cell for finding in found for cell in finding.cells}
        ids.update(cell for cell, kinds in strays.items() if kind in kinds)
        if ids and kind not in reported:
            labels = found[0].labels if found else ()
            yield about("earlier_change", (c for c in examined(case) if c.id in ids), labels, [term])


def _kinds(karyotype: str) -> set[str]:
    return set(map(_kind, case_findings.changes(karyotype)))


def _kind(term: str) -> str:
    """Without its breakpoints, which two studies may read differently."""
    return re.sub(r"\([pq][^)]*\)", "", term)
