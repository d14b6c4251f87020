"""Clearing each arm band by band, in as many cells as the study asks. A crossing hides its bands."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from karyodesk.iscn.complement import complement
from karyodesk.model import edits, findings, microscope
from karyodesk.model.case import Case, Cell, Chromosome
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CLASSES, Axis, points_along
from karyodesk.model.record import Record
from karyodesk.model.status import distinct, is_analysed
from karyodesk.model.summary import summary
from karyodesk.model.worksheet import ARMS, Arm, Pair

STRETCHES = 20  # of each arm; they line up from cell to cell, however long the chromosome is
IN_ARM = {arm: frozenset(range(n * STRETCHES, (n + 1) * STRETCHES)) for n, arm in enumerate(ARMS)}

Span = tuple[float, float]  # fractions of the axis


class Progress:
    """Of one class, of which a cell must hold `copies`. The cells come best first."""

    def __init__(
        self, label: str, copies: int, begun: Sequence[Cell], analysed: Sequence[Cell], record: Record
    ) -> None:
        needed = record.study_type.cleared
        self._label, self._copies, self._analysed, self.needed = label, copies, analysed, needed
        self._tally = Counter(dict.fromkeys(range(2 * STRETCHES), microscope.compared(record, label, copies)))
        self.cleared: tuple[int, ...] = ()  # the cells whose ticks count, as far as they are needed
        for cell in begun:
            if shown := self._seen(cell, cleared(cell, label)):
                self.cleared += (cell.id,)
                self._tally.update(shown)
                if not self._lacking(self._tally):
                    break
        # How often the least seen stretch of each of ARMS was cleared, up to what is needed.
        self.times = tuple(min(needed, *(self._tally[each] for each in IN_ARM[arm])) for arm in ARMS)
        self.done = min(self.times) >= needed

    @cached_property
    def following(self) -> tuple[int, ...]:
        """The analysed cells in which to clear it next."""

        def to_see(cell: Cell) -> set[int]:
            return self._seen(cell, set(ARMS).difference(cleared(cell, self._label)))

        tally, left, found = self._tally.copy(), self._analysed, []
        while left and (lacking := self._lacking(tally)):
            best = next((cell for cell in left if lacking <= to_see(cell)), None)
            best = best or max(left, key=lambda cell: len(lacking & to_see(cell)))
            if lacking.isdisjoint(to_see(best)):
                break
            found.append(best.id)
            tally.update(to_see(best))
            left = [cell for cell in left if cell is not best]
        return tuple(found)

    def _seen(self, cell: Cell, arms: Collection[Arm]) -> set[int]:
        if not arms or len(pair := cell.in_class(self._label)) < self._copies:
            return set()
        return {each for arm in arms for each in IN_ARM[arm]}.difference(*(_hidden(cell, c) for c in pair))

    def _lacking(self, tally: Counter[int]) -> set[int]:
        return {each for each in range(2 * STRETCHES) if tally[each] < self.needed}


def ticked(cell: Cell, label: str) -> tuple[Arm, ...]:
    """The arms that were compared. The ticks lapse when the class gains or loses a chromosome."""
    return next((p.arms for p in cell.cleared if p.label == label and p.ids == _ids(cell, label)), ())


def is_settled(cell: Cell, label: str) -> bool:
    """Ticks count only while none of the class is a proposal or has an open flag."""
    return all(c.reviewed and not c.open_flag for c in cell.in_class(label))


def cleared(cell: Cell, label: str) -> tuple[Arm, ...]:
    """The arms whose ticks count."""
    return arms if (arms := ticked(cell, label)) and is_settled(cell, label) else ()


def tick(cell: Cell, label: str, arms: Collection[Arm], wanted: bool = True) -> Cell:
    """Says that those arms were compared band by band, or were not. It accepts and dismisses nothing."""
    before = ticked(cell, label)
    after = tuple(arm for arm in ARMS if (wanted if arm in arms else arm in before))
    pair = [Pair(label, _ids(cell, label), after)] if after else []
    others = (p for p in cell.cleared if p.label != label)
    return cell if after == before else replace(cell, cleared=(*others, *pair))


def clear(cell: Cell, label: str, arms: Collection[Arm] = ARMS) -> Cell:
    """The reader's word on this one pair: it also accepts it, and dismisses the flags within ticked arms."""
    cell = tick(cell, label, arms)
    normal = [c.id for c in cell.in_class(label) if set(ticked(cell, label)).issuperset(_flagged_arms(c))]
    return edits.accept(findings.dismiss(cell, normal), _ids(cell, label))


def progress(case: Case) -> dict[str, Progress]:
    """For each class that a clone holds. A cell that lacks a homologue, or shows no bands, clears nothing."""
    clones = [Counter(c.label for c in complement(line.clone).chromosomes) for line in summary(case).lines]
    cells = [c for c in distinct(case) if not (c.excluded or c.by_size or c.stain == "solid")]
    cells.sort(key=lambda cell: -cell.score)
    begun, analysed = [cell for cell in cells if cell.cleared], list(filter(is_analysed, cells))
    return {
        label: Progress(label, min(copies), begun, analysed, case.record)
        for label in CLASSES
        if (copies := [clone[label] for clone in clones if clone[label]])
    }


def hidden_spans(cell: Cell, chromosome: Chromosome) -> list[Span]:
    """Where another chromosome lies across it."""
    spans: list[Span] = []
    for start, stop in (_span(chromosome.centromere, each) for each in sorted(_hidden(cell, chromosome))):
        spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, stop))
    return spans


def _flagged_arms(c: Chromosome) -> list[Arm]:
    start, stop = c.odd_span
    return [arm for arm, odd in zip(ARMS, (start < c.centromere, stop > c.centromere), strict=True) if odd]


def _hidden(cell: Cell, c: Chromosome) -> frozenset[int]:
    across = tuple(o.outline for o in cell.in_image(c.image) if o is not c and o.outline.meets(c.outline))
    return _covered(c.axis, c.centromere, across) if across else frozenset()


@lru_cache(maxsize=4096)
def _covered(axis: Axis, centromere: float, across: tuple[Outline, ...]) -> frozenset[int]:
    middles = points_along(axis, [sum(_span(centromere, each)) / 2 for each in range(2 * STRETCHES)])
    return frozenset(each for each, point in enumerate(middles) if any(o.contains(point) for o in across))


def _span(centromere: float, stretch: int) -> Span:
    def place(edge: int) -> float:
        arms = edge / STRETCHES
        return centromere * arms if arms <= 1 else centromere + (1 - centromere) * (arms - 1)

    return place(stretch), place(stretch + 1)


def _ids(cell: Cell, label: str) -> tuple[int, ...]:
    return tuple(sorted(c.id for c in cell.in_class(label)))
