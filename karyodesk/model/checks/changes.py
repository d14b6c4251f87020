"""Changes that the cells show and the karyotype does not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from karyodesk.iscn.cell import held_by
from karyodesk.iscn.clonality import CELLS_FOR_A_LOSS
from karyodesk.iscn.clones import Summary
from karyodesk.iscn.complement import Chromosome, complement
from karyodesk.iscn.karyotype import Change, Clone
from karyodesk.model import findings, groups, sizes, tally
from karyodesk.model.case import LABELS, Cell, Contents
from karyodesk.model.checks.check import Check, about
from karyodesk.model.proposal import MARKER
from karyodesk.model.settlement import Kind
from karyodesk.model.status import is_analysed

_OTHER_SEX = (frozenset({"+X", "-Y"}), frozenset({"-X", "+Y"}))


def checks(cells: Sequence[Cell], summary: Summary) -> Iterator[Check]:
    """`cells` has the excluded and the unreviewed ones too: a clone often spreads worse than normal cells."""
    clones = tuple(line.clone for line in summary.lines)
    strays = {int(stray.cell) for stray in summary.non_clonal}
    unlike = [cell for cell in cells if cell.id in strays or _speaks_for_itself(cell)]
    unlike = [cell for cell in unlike if str(cell.id) not in summary.other_sex]
    found = {c.id: _departures(c.contents, clones, bool(c.grouped)) for c in unlike} if clones else {}
    questions = [*_near_breakpoints(cells), *_markers(cells), *_recurring(unlike, found)]
    yield from questions
    yield from _single_findings(cells, summary, found, questions)


def few_normal(cells: Sequence[Cell], summary: Summary) -> Iterator[Check]:
    """A trisomic cell that has lost the third copy in spreading looks normal, and would make a mosaic."""
    for line in summary.lines:
        sources = [other for other in summary.lines if held_by(line.clone) < held_by(other.clone)]
        if line.clone.normal and len(line.cells) < CELLS_FOR_A_LOSS and sources:
            own = (cell for cell in cells if str(cell.id) in line.cells)
            yield about("few_normal", own, (), [line.name, sources[0].name])


def _speaks_for_itself(cell: Cell) -> bool:
    """The reader's count overrules outlines of another number."""
    overruled = cell.count and cell.count.confirmed and len(cell.count.dots) != len(cell.chromosomes)
    return bool(cell.chromosomes) and not (is_analysed(cell) or overruled)


@lru_cache(maxsize=1024)
def _departures(contents: Contents, clones: tuple[Clone, ...], grouped: bool) -> frozenset[str]:
    """From the nearest clone: gains and losses by class or group, and what is recorded but in no clone."""

    def tallied(labels: Iterable[str]) -> Counter[str]:
        return Counter(map(groups.group_of, labels) if grouped else labels)

    own = tallied(
        (label for label, _ in contents)
        if grouped
        else (one.label for one in tally.held(contents).elements())
    )
    reported = {one for clone in clones for one in _chromosomes(clone)}
    classes = (tallied(one.label for one in _chromosomes(clone)) for clone in clones)
    gained, lost = min(((own - c, c - own) for c in classes), key=lambda gap: (gap[0] + gap[1]).total())
    recorded = {text for _, text in contents if text and reported.isdisjoint(findings.products_of(text))}
    return frozenset({*(f"+{label}" for label in gained), *(f"-{label}" for label in lost), *recorded})


@lru_cache(maxsize=64)
def _chromosomes(clone: Clone) -> tuple[Chromosome, ...]:
    return complement(clone).chromosomes


def _recurring(cells: Sequence[Cell], found: dict[int, frozenset[str]]) -> Iterator[Check]:
    showing: defaultdict[str, list[Cell]] = defaultdict(list)
    wholly: defaultdict[Kind, list[Cell]] = defaultdict(list)
    for cell in cells:
        changes = found.get(cell.id, frozenset())
        if changes in _OTHER_SEX:
            wholly["proposed_other_sex"].append(cell)
        elif len(changes) > tally.MOST_CHANGES_LISTED:
            gains = sum(change[0] == "+" for change in changes)
            wholly["many_gains" if 2 * gains >= len(changes) else "many_losses"].append(cell)
        else:
            for change in changes:
                showing[change].append(cell)
    for kind, alike in wholly.items():
        if kind == "proposed_other_sex":
            yield about(kind, alike, "XY")
        elif len(alike) > 1:
            yield about(kind, alike)
    together: defaultdict[tuple[Kind, tuple[int, ...]], list[str]] = defaultdict(list)
    for change, alike in showing.items():
        unreviewed = not all(map(is_analysed, alike))
        if len(alike) > 1 and (unreviewed or change[0] == "-"):
            kind = "recurring_change" if unreviewed else "repeated_loss"
            together[kind, tuple(cell.id for cell in alike)].append(change)
    for (kind, ids), terms in sorted(together.items(), key=lambda item: (-len(item[0][1]), item[0])):
        terms.sort(key=lambda term: (sizes.rank(_classes([term])[0]), term))
        yield about(kind, showing[terms[0]], _classes(terms), terms, [len(ids)])


def _classes(changes: Iterable[str]) -> list[str]:
    known = (*LABELS, *groups.GROUPS)
    named = {label for c in changes for label in ([c[1:]] if c[1:] in known else findings.classes_of(c))}
    return [label for label in known if label in named]


def _near_breakpoints(cells: Sequence[Cell]) -> Iterator[Check]:
    """Breakpoints are read by eye, so one change is easily written in two ways, and is then no clone."""
    kinds: defaultdict[object, defaultdict[int, set[Change]]] = defaultdict(lambda: defaultdict(set))
    for cell in cells:
        for change in findings.changes_in(cell):
            kinds[findings.without_bands(change)][cell.id].add(change)
    for by_cell in kinds.values():
        if len({frozenset(changes) for changes in by_cell.values()}) > 1:
            seen = Counter(str(change) for changes in by_cell.values() for change in changes)
            alike = [cell for cell in cells if cell.id in by_cell]
            marked = (c for cell in alike for c in cell.unusual if any(t in c.abnormality for t in seen))
            labels = sorted({c.label for c in marked}, key=LABELS.index)
            yield about("near_breakpoints", alike, labels, sorted(seen, key=lambda t: (-seen[t], t)))


def _markers(cells: Sequence[Cell]) -> Iterator[Check]:
    analysed = [cell for cell in cells if is_analysed(cell)]
    unnamed = [cell for cell in analysed if (MARKER, "") in cell.contents]
    holding = [cell for cell in analysed if any(label == MARKER for label, _ in cell.contents)]
    if unnamed and len(holding) > 1:
        yield about("markers", holding, [MARKER])


def _single_findings(
    cells: Sequence[Cell], summary: Summary, found: dict[int, frozenset[str]], questions: list[Check]
) -> Iterator[Check]:
    """Those that no other check puts to the reader."""
    strays = {int(stray.cell): str(stray.karyotype) for stray in summary.single_findings}
    for cell in (cell for cell in cells if cell.id in strays and cell.id in found):
        asked = [check for check in questions if cell.id in check.cells]
        terms = [
            term for check in asked for term in ([f"+{MARKER}"] if check.kind == "markers" else check.terms)
        ]
        shown = [change for change in found[cell.id] if change[0] != "-"]
        left = [c for c in shown if not any(c == term or ("(" in term and term in c) for term in terms)]
        if left or cell.dmin or not asked:
            few = left if len(left) <= tally.MOST_CHANGES_LISTED else []
            yield about("single_finding", [cell], _classes(few), [strays[cell.id]])
