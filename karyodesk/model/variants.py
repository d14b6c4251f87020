"""Normal variants. They are noted on a chromosome, and enter no karyotype."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from karyodesk.iscn.karyotype import Rearrangement, Term, Variant
from karyodesk.model import edits, findings
from karyodesk.model.case import Case, Cell
from karyodesk.model.edits import EditError
from karyodesk.model.status import distinct

COMMON = {
    "1": ("1qh+",),
    "2": ("inv(2)(p11.2q13)",),
    "9": ("9qh+", "inv(9)(p12q13)"),
    "10": ("inv(10)(p11.2q21.2)",),
    "16": ("16qh+",),
    "Y": ("Yqh+", "Yqh-"),
    **{label: (f"{label}ps+", f"{label}pstk+") for label in ("13", "14", "15", "21", "22")},
}


def class_of(term: Term) -> str:
    """Empty unless it could be a normal variant: of the heterochromatin or satellites, or an inversion."""
    if isinstance(term, Variant):
        return term.chromosome
    inverted = isinstance(term, Rearrangement) and [change.symbol for change in term.changes] == ["inv"]
    return term.head.chromosomes[0] if isinstance(term, Rearrangement) and inverted else ""


def is_usual(term: Term) -> bool:
    return isinstance(term, Variant) or str(term.bare()) in COMMON.get(class_of(term), ())


def note(cell: Cell, ids: Collection[int], text: str) -> Cell:
    """Accepts the chromosomes as normal, with that reason for any flag."""
    term = findings.statement(text)
    if {c.label for c in cell.chromosomes if c.id in ids} != {class_of(term)}:
        raise EditError(f"{term} is no normal variant of this chromosome.")
    cell = findings.withdraw(cell, ids)
    cell = edits.change_each(cell, ids, lambda c: replace(c, variant=str(term), dismissed=True))
    return edits.accept(cell, ids)


def noted(case: Case) -> Counter[str]:
    """In how many cells each is."""
    return Counter(text for cell in distinct(case) if not cell.excluded for text in cell.variants)
