"""A cell's classes and recorded abnormalities as a karyotype. A flag takes no part in it."""

from collections import Counter
from dataclasses import replace
from functools import lru_cache

from karyodesk.iscn.cell import Held, Recorded, cell_karyotype, hold
from karyodesk.iscn.double_minutes import with_dmin
from karyodesk.iscn.karyotype import MARKER, Numerical, Term, Unidentified
from karyodesk.iscn.qualifiers import qualified
from karyodesk.model import double_minutes, findings, groups, sizes
from karyodesk.model.case import Cell, Contents

MOST_CHANGES_LISTED = 8


def karyotype(cell: Cell, qualifiers: bool = True, *, brief: bool = False) -> str:
    """Such as "47,XY,+21", for a cell that has chromosomes. Without classes it has no ISCN.

    For a line that has little room, `brief` does not list many gains or losses.
    """
    if not (cell.by_size or cell.grouped):
        statements = tuple(findings.qualifiers([cell])) if qualifiers else ()
        return _written(cell.contents, cell.dmin, statements, brief)
    described = sizes.described(cell) if cell.by_size else groups.described(cell)
    return f"{described} and {double_minutes.described(cell)}" if cell.dmin else described


def held(contents: Contents) -> Held:
    abnormal = [Recorded(findings.term_of(text), label) for label, text in contents if text]
    return hold(Counter(label for label, _ in contents), abnormal)


@lru_cache(maxsize=256)
def _written(contents: Contents, dmin: int, statements: tuple[Term, ...], brief: bool) -> str:
    clone = qualified(with_dmin(cell_karyotype(held(contents)), [dmin]), statements)
    if (
        any(isinstance(term, Unidentified) and term.number for term in clone.terms)
        and (MARKER, "") not in contents
    ):
        clone = replace(clone, terms=tuple(map(_numbered, clone.terms)))
    changes = sum(isinstance(term, Numerical) for term in clone.terms)
    return "many gains or losses" if changes > MOST_CHANGES_LISTED and brief else str(clone)


def _numbered(term: Term) -> Term:
    """Beside a mar2, the first marker is mar1."""
    return replace(term, number=1) if str(term.bare()) == MARKER and isinstance(term, Unidentified) else term
