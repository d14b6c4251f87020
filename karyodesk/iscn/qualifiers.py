"""Doubt and origin, as in ?del(5)(q13) and +21c. They say something of a change, and make no other clone."""

from collections.abc import Iterable
from dataclasses import replace

from karyodesk.iscn.karyotype import Clone, Numerical, Rearrangement, Term, Unidentified


def qualified(clone: Clone, statements: Iterable[Term]) -> Clone:
    """With the doubt and origin of each statement on the first term that it is about: +21c,+21."""
    terms = list(clone.terms)
    for said in statements:
        if (place := next((n for n, term in enumerate(terms) if _is_about(said, term)), None)) is not None:
            term = terms[place]
            terms[place] = replace(
                term, doubtful=term.doubtful or said.doubtful, origin=term.origin or said.origin
            )
    return replace(clone, terms=tuple(terms))


def _is_about(said: Term, term: Term) -> bool:
    match said, term:
        case Numerical(), Numerical():
            return (said.sign, said.chromosome) == (term.sign, term.chromosome)
        case Unidentified(), Unidentified():
            return (said.symbol, said.number or 1) == (term.symbol, term.number or 1)
        case Rearrangement(), Rearrangement():  # half an exchange is written as a der
            return said.changes in (term.changes, term.changes[1:])
    return False
