"""The clones of a case, from its analysed cells and the counted ones that the reader has put with them."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache
from itertools import count

from karyodesk.iscn.cell import Held, gathered
from karyodesk.iscn.clones import NonClonal, Study, Summary, summarize
from karyodesk.iscn.complement import Chromosome
from karyodesk.iscn.karyotype import Unidentified
from karyodesk.iscn.qualifiers import qualified
from karyodesk.model import findings, tally
from karyodesk.model.case import Case, Cell, Contents
from karyodesk.model.proposal import MARKER
from karyodesk.model.status import examined, is_analysed, status

_APART = 1000  # from this number on, a marker is like no other


def summary(case: Case) -> Summary:
    record = case.record
    mos = {"constitutional": None, "always": True, "never": False}[record.mos]
    found = _summarized(
        tuple((c.id, c.contents, c.dmin) for c in examined(case) if is_analysed(c) and not c.by_size),
        tuple((cell.id, cell.count.clone) for cell in counted_only(case) if cell.count),
        Study(record.study_type.neoplastic, record.sex_chromosomes, mos, record.recipient),
    )
    # Counted cells name their line, so only the karyotype takes the doubt and origin.
    if found.karyotype and (
        said := findings.qualifiers(c for c in case.cells if c.qualified and not c.excluded)
    ):
        clones = tuple(qualified(clone, said) for clone in found.karyotype.clones)
        return replace(found, karyotype=replace(found.karyotype, clones=clones))
    return found


def standing(case: Case) -> str:
    """The reader's karyotype as typed, or else the proposal. A failed study has none."""
    if case.record.failure:
        return ""
    return case.record.karyotype or str(summary(case).karyotype or "")


def counted_only(case: Case) -> list[Cell]:
    return [cell for cell in examined(case) if status(cell) == "counted" and not cell.by_size]


@lru_cache(maxsize=4)
def _summarized(
    analysed: tuple[tuple[int, Contents, int], ...], counted: tuple[tuple[int, str], ...], study: Study
) -> Summary:
    """Most gestures change none of this."""
    dmin = {str(cell): number for cell, _, number in analysed}
    cells = dict(zip(dmin, _held([each for _, each, _ in analysed]), strict=True))
    found = summarize(cells, {str(cell): clone for cell, clone in counted}, study, +Counter(dmin))
    return replace(found, single_findings=tuple(map(_unnumbered, found.single_findings)))


def _held(cells: list[Contents]) -> list[Held]:
    """A marker is the same as another only where the reader has recorded them so."""
    several = any(text[:-1] == f"+{MARKER}" for contents in cells for _, text in contents)
    numbers, found = count(_APART), []
    for contents in cells:
        held = tally.held(contents)
        unnamed = contents.count((MARKER, "")) if len(cells) > 1 else 0
        named = held.pop(Chromosome(MARKER, Unidentified()), 0) - unnamed
        held += Counter({_marker(1 if several else None): named})
        found.append(held + Counter(_marker(next(numbers)) for _ in range(unnamed)))
    return found


def _marker(number: int | None) -> Chromosome:
    return Chromosome(MARKER, Unidentified(number=number))


def _unnumbered(stray: NonClonal) -> NonClonal:
    apart = [t for t in stray.karyotype.terms if isinstance(t, Unidentified) and (t.number or 0) >= _APART]
    if not apart:
        return stray
    others = tuple(term for term in stray.karyotype.terms if term not in apart)
    terms = others + gathered(replace(term, number=None) for term in apart)
    return replace(stray, karyotype=replace(stray.karyotype, terms=terms))
