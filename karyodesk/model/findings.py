"""The reader's word on a chromosome's structure: an abnormality recorded, or a flag dismissed."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from karyodesk.iscn import complement
from karyodesk.iscn.checker import read_term
from karyodesk.iscn.karyotype import SEX_CHROMOSOMES, Change, Numerical, Rearrangement, Term, Unidentified
from karyodesk.iscn.problem import IscnError
from karyodesk.model import edits
from karyodesk.model.case import Case, Cell, Chromosome
from karyodesk.model.edits import EditError
from karyodesk.model.proposal import MARKER
from karyodesk.model.status import distinct, repeats

Marked = list[tuple[Cell, Chromosome]]


@lru_cache(maxsize=256)
def statement(text: str) -> Term:
    """Any one term of ISCN. Raises EditError, with the reason, for other text."""
    text = re.sub(r"^\s*(?=mar)", "+", text)
    try:
        return read_term(text)
    except IscnError as error:
        repair = error.problems[0].repaired(text)
        raise EditError(str(error) if repair == text else f"{error} Try {repair}.") from error


@lru_cache(maxsize=256)
def term_of(text: str) -> Rearrangement | Unidentified:
    """An abnormality that a chromosome can carry, without its doubt and origin. Raises EditError."""
    term = replace(statement(text), doubtful=False, origin="")
    if isinstance(term, Unidentified) and re.fullmatch(r"\+(r|mar\d?)", str(term)):
        return replace(term, number=None) if term.number == 1 else term  # numbered once there is a second
    if not isinstance(term, Rearrangement) or not complement.products(term):
        raise EditError("Give a rearrangement, +r or +mar. Gains and losses follow from the karyogram.")
    if term != term.bare():
        raise EditError(
            f"Give just {term.bare()}. Copies and other readings can be added to the case's karyotype."
        )
    return term


def products_of(text: str) -> list[complement.Chromosome]:
    return complement.products(term_of(text))


def classes_of(text: str) -> list[str]:
    """The class of each chromosome that the abnormality makes: 9 and 22 for a t(9;22)."""
    return [product.label for product in products_of(text)]


def stands_in(text: str, label: str) -> bool:
    """Whether a chromosome with this abnormality may stand in that class. A der(13;14) has two."""
    term = term_of(text)
    return label in classes_of(text) or (isinstance(term, Rearrangement) and label in term.head.chromosomes)


def record(cell: Cell, ids: Collection[int], text: str) -> Cell:
    """Accepts the chromosomes as abnormal. One that stood elsewhere moves to the class of its centromere."""
    said = statement(text)
    if isinstance(said, Numerical) and (said.doubtful or said.origin):
        return _qualify_number(cell, ids, said)
    written = str(term_of(text))
    if cell.by_size:
        raise EditError("ISCN does not describe a cell that is ordered by size.")
    if not {c.id for c in cell.chromosomes}.issuperset(ids):
        raise EditError("That chromosome is no longer in the cell.")
    astray = [c.id for c in cell.chromosomes if c.id in ids and not stands_in(text, c.label)]
    left = Counter(classes_of(text)) - Counter(cell.chromosome(i).label for i in ids if i not in astray)
    for each, label in zip(astray, left.elements(), strict=False):
        cell = edits.classify(cell, [each], label)
    cell = edits.change_each(cell, ids, lambda c: replace(c, abnormality=written, variant=""))
    return edits.accept(_qualify(cell, ids, said), ids)


def _qualify(cell: Cell, ids: Collection[int], said: Term) -> Cell:
    return edits.change_each(
        cell,
        ids,
        lambda c: replace(c, doubted=said.doubtful, origin=said.origin, decided=c.decided | {"class"}),
    )


def _qualify_number(cell: Cell, ids: Collection[int], said: Numerical) -> Cell:
    """Such as +21c, on a normal chromosome of that class."""
    if said.chromosome in SEX_CHROMOSOMES:
        raise EditError("Give the patient's own sex chromosomes in Case Details, or type the karyotype.")
    copies = cell.in_class(said.chromosome)
    if not {c.id for c in copies if not c.abnormality}.issuperset(ids):
        raise EditError(f"Choose a normal {said.chromosome} for {said}.")
    if said.sign + said.chromosome != _number_term(cell, said.chromosome) or len(copies) == 2:
        raise EditError(f"The karyogram does not show {said.sign}{said.chromosome}.")
    return edits.accept(_qualify(cell, ids, said), ids)


def _number_term(cell: Cell, label: str) -> str:
    return f"{'+' if len(cell.in_class(label)) > 1 else '-'}{label}"


def qualify_alike(cell: Cell, text: str) -> Cell:
    """Gives that abnormality the doubt and origin that `text` has, wherever the cell has it."""
    written = str(term_of(text))
    return _qualify(cell, [c.id for c in cell.unusual if c.abnormality == written], statement(text))


def stated(cell: Cell, c: Chromosome) -> str:
    """All that is recorded or noted on a chromosome, in ISCN."""
    if not (c.doubted or c.origin):
        return c.abnormality or c.variant
    term = statement(c.abnormality or _number_term(cell, c.label))
    return str(replace(term, doubtful=c.doubted, origin=c.origin))


def qualifiers(cells: Iterable[Cell]) -> list[Term]:
    """Each doubt and origin that is recorded in any of them."""
    return [statement(text) for text in sorted({stated(cell, c) for cell in cells for c in cell.qualified})]


def withdraw(cell: Cell, ids: Collection[int]) -> Cell:
    """Takes off all that is recorded or noted, and opens again any flag that lay under it."""
    return edits.change_each(
        cell, ids, lambda c: replace(c, abnormality="", dismissed=False, doubted=False, origin="", variant="")
    )


def dismiss(cell: Cell, ids: Collection[int]) -> Cell:
    """Accepts the chromosomes as normal, whatever the engine makes of their bands."""
    cell = edits.change_each(cell, ids, lambda c: replace(c, dismissed=True) if c.open_flag else c)
    return edits.accept(cell, ids)


def questioned(case: Case) -> defaultdict[str, Marked]:
    """By class, all that was flagged or recorded. A further image adds only what its cell's own lacks."""
    further, speaking = repeats(case), dict[tuple[int, str], int]()
    found: defaultdict[str, Marked] = defaultdict(list)
    for cell in (*distinct(case), *(cell for cell in case.cells if cell.id in further)):
        for c in cell.questioned:
            if speaking.setdefault((further.get(cell.id, cell).id, c.label), cell.id) == cell.id:
                found[c.label].append((cell, c))
    return found


def bears_out(other: Chromosome, flagged: Chromosome) -> bool:
    """Whether a chromosome of another cell is recorded as abnormal, or was flagged at the same place."""
    (start, stop), (first, last) = flagged.odd_span, other.odd_span
    return other.label == flagged.label and (bool(other.abnormality) or (first <= stop and start <= last))


def changes_in(cell: Cell) -> set[Change]:
    """Those with breakpoints. A der and the exchange that it came from share theirs."""
    return {change for c in cell.unusual for change in changes_of(c.abnormality)}


def changes_of(text: str) -> list[Change]:
    term = term_of(text) if text else None
    changes = term.changes if isinstance(term, Rearrangement) else ()
    return [change for change in changes if change.breakpoints or change.detailed]


def without_bands(change: Change) -> tuple[str, tuple[str, ...], str]:
    """What two readings of one change have in common. A loss or gain of the other arm is another change."""
    arms = {band[0] for group in change.breakpoints for band in group}
    one_arm = change.symbol in ("del", "dup", "add", "i") and len(arms) == 1
    return change.symbol, change.chromosomes, arms.pop() if one_arm else ""


def set_breakpoints(cell: Cell, changes: Mapping[Change, Change]) -> Cell:
    """Writes each of `changes` anew, wherever the cell has it. A counted cell stays with its clone."""

    def rewritten(c: Chromosome) -> Chromosome:
        if not (c.abnormality and isinstance(term := term_of(c.abnormality), Rearrangement)):
            return c
        term = replace(term, changes=tuple(changes.get(change, change) for change in term.changes))
        return replace(c, abnormality=str(term_of(str(term))))

    count = cell.count
    for old, new in changes.items():
        count = count and replace(count, clone=count.clone.replace(str(old), str(new)))
    return replace(cell, chromosomes=tuple(map(rewritten, cell.chromosomes)), count=count)


def as_one_change(cells: Sequence[Cell], readings: Collection[str], text: str) -> dict[Change, Change]:
    """For `set_breakpoints`: each of the `readings` in the cells, with the change that `text` gives."""
    old = [change for cell in cells for change in changes_in(cell) if str(change) in readings]
    new = changes_of(text)
    if len(new) != 1 or any(without_bands(change) != without_bands(new[0]) for change in old):
        raise EditError(f"Give the same change, with its breakpoints, as in {min(readings)}.")
    return dict.fromkeys(old, new[0])


def may_be_one_marker(cells: Sequence[Cell]) -> bool:
    """Whether each has one marker, and none is recorded as anything else."""
    return all([c.abnormality for c in cell.in_class(MARKER)] in ([""], ["+mar"]) for cell in cells)


def name_marker(cell: Cell) -> Cell:
    """Says that its marker is the case's first."""
    return record(cell, [c.id for c in cell.in_class(MARKER)], "+mar")


def new_marker(case: Case) -> str:
    """A name that no marker of the case has yet, while there is one."""
    taken, names = recorded(case, MARKER), ["+mar", *(f"+mar{number}" for number in range(2, 10))]
    return next((name for name in names if name not in taken), names[-1])


def recorded(case: Case, label: str) -> list[str]:
    """The case's abnormalities that a chromosome of this class could carry, the commonest first."""
    seen = Counter(c.abnormality for cell in case.cells for c in cell.unusual if c.abnormality)
    return [text for text, _ in seen.most_common() if stands_in(text, label)]
