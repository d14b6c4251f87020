"""What recurs in a case's cells as they now stand, reviewed or not. Every finding is a proposal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from karyodesk.iscn.checker import read
from karyodesk.iscn.complement import products, spelled_out
from karyodesk.iscn.karyotype import MARKER, Numerical, Rearrangement, Unidentified
from karyodesk.iscn.problem import IscnError
from karyodesk.model.case import LABELS, Case
from karyodesk.model.case_findings import numerical
from karyodesk.model.case_findings.records import Finding, Sighting
from karyodesk.model.case_findings.structural import Search
from karyodesk.model.edits import EditError
from karyodesk.model.evidence import Evidence
from karyodesk.model.findings import term_of
from karyodesk.model.status import distinct

__all__ = ["Finding", "Sighting", "changes", "of_case", "of_cells"]


def of_case(case: Case, earlier: Sequence[str] = ()) -> tuple[Finding, ...]:
    """The likeliest first. Before them come the changes of the `earlier` karyotypes, found or not."""
    cells = tuple(cell.evidence for cell in distinct(case) if cell.evidence and not cell.excluded)
    return _remembered(cells, tuple(earlier), case.record.sex == "male")


def of_cells(
    cells: Sequence[Evidence], earlier: Sequence[str] = (), male: bool = False
) -> tuple[Finding, ...]:
    """As `of_case`, from each cell's `Cell.evidence`."""
    if not cells:
        return ()
    sought = list(dict.fromkeys(term for karyotype in earlier for term in changes(karyotype)))
    recorded = Counter(text for cell in cells for _, _, text in cell.recorded)
    surplus = numerical.surpluses(cells, male)
    search, found = Search(cells, surplus), list[Finding]()
    for text in dict.fromkeys([*(text for text, _ in recorded.most_common()), *sought]):
        if text[1:] not in LABELS:
            found += search.named(text, text in sought)
    found += search.others()
    found += numerical.findings(cells, surplus, [text for text in sought if text[1:] in LABELS])
    return tuple(sorted(found, key=lambda finding: (not finding.earlier, -finding.log_odds)))


# Most gestures change no chromosome, and the window and the checks both ask.
_remembered = lru_cache(maxsize=4)(of_cells)


def changes(karyotype: str) -> Iterator[str]:
    """Those that can be looked for. A karyotype that is not valid has none."""
    try:
        clones = spelled_out(read(karyotype)).clones
    except IscnError:
        return
    for term in (term for clone in clones for term in clone.terms):
        if isinstance(term, Numerical) and term.chromosome in LABELS:
            yield f"{term.sign}{term.chromosome}"
        elif isinstance(term, Unidentified) and products(term):
            yield f"+{MARKER}"
        elif isinstance(term, Rearrangement):
            with suppress(EditError):
                yield str(term_of(str(term.bare())))
