"""What is left to put to the reader, the most doubtful first, and why."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Literal

from karyodesk.analysis.pairing.assign import Assignment, assign
from karyodesk.analysis.pairing.confidence import oversize
from karyodesk.analysis.separation.seams import touch
from karyodesk.editor import causes, clusters, flags
from karyodesk.model import double_minutes, edits, findings, groups
from karyodesk.model.case import Case, Cell, Chromosome
from karyodesk.model.case_findings import verdicts
from karyodesk.model.case_findings.records import Finding
from karyodesk.model.doubts import OddCount, Repair, ReviewReason, Suspicion
from karyodesk.model.proposal import MARKER

WORTH_SAYING = 0.2  # the chance of an error, as read, from which it is named
ODD_SIZE = 0.2  # the log of the ratio to the area of its class, from which an outline's size is named
UNEXPLAINED = 0.5  # the least risk of what may explain an odd count
MOST_TANGLED = 3  # outlines in one item
OF_OUTLINES = ("joined", "piece", "large", "small", "other_separation")


@dataclass(frozen=True)
class Doubt:
    kind: Literal["counted", "set aside", "cell", "double minutes"]
    chromosome: Chromosome | None  # None for a finding that no unreviewed chromosome stands for
    reasons: tuple[ReviewReason, ...]
    risk: float  # about the chance that something is wrong
    copies: tuple[int, ...] = ()  # the chromosomes of the classes that have an extra copy
    repair: Repair | None = None
    mend: Callable[[Cell], Cell] | None = field(default=None, compare=False)  # carries out the repair
    tangled: tuple[int, ...] = field(default=(), compare=False)  # doubtful outlines that are put with it

    @property
    def key(self) -> int:
        """The chromosome's id, 0 for the cell, or -1 for its double minutes."""
        return self.chromosome.id if self.chromosome else 0 if self.kind == "cell" else -1

    @property
    def shows(self) -> tuple[int, ...]:
        """The chromosomes that are selected while it is put."""
        return (self.key, *self.tangled) if self.kind == "counted" else self.copies

    @property
    def flag(self) -> Chromosome | None:
        """The chromosome, if its structure is in question."""
        c = self.chromosome
        return c if c and self.kind == "counted" and c.open_flag else None


@lru_cache(maxsize=4)
def queue(cell: Cell) -> tuple[Doubt, ...]:
    """A flag, an odd count, a marker, an overruled classifier and what was set aside are always in it.

    An odd count is put with its likeliest cause. Those without one are a single item.
    """
    assignments = _assignments(cell)
    odd = [count for count in odd_counts(cell) if count not in cell.noted]
    found = causes.likeliest(cell, odd, assignments) if odd and assignments else []
    doubts = {doubt.key: doubt for doubt in (*_counted(cell, assignments), *_others(cell))}
    for cause in found:
        doubt = doubts.get(cause.chromosome.id) or Doubt("counted", cause.chromosome, (), 0)
        doubts[doubt.key] = _as_cause(doubt, cause)
    explained = {count for cause in found for count in cause.explains}
    put = {d.chromosome.label for d in doubts.values() if d.chromosome and d.kind == "counted"} & {MARKER}
    if clear := tuple(count for count in odd if count not in explained and not put & count.classes):
        extra = {label for count in clear if not causes.is_short(cell, count) for label in count.classes}
        copies = tuple(c.id for c in cell.chromosomes if c.label in extra and c.has_class)
        weakest = min((cell.chromosome(i).confidence for i in copies), default=1)
        doubts[0] = Doubt("cell", None, clear, 1 - weakest, copies)
    return tuple(_with_tangles(sorted(doubts.values(), key=lambda doubt: -doubt.risk)))


def _with_tangles(doubts: list[Doubt]) -> Iterator[Doubt]:
    """Doubtful outlines that touch are shown together. One with a flag or a repair still has its turn."""
    others = [c for doubt in doubts if not doubt.repair and (c := _outline_in_doubt(doubt))]
    for doubt in doubts:
        c = _outline_in_doubt(doubt)
        beside = [
            o.id for o in others if c and o is not c and o.image == c.image and touch(c.outline, o.outline)
        ]
        yield replace(doubt, tangled=tuple(beside[: MOST_TANGLED - 1]))


def _outline_in_doubt(doubt: Doubt) -> Chromosome | None:
    of_outline = any(isinstance(r, Suspicion) and r.fault in OF_OUTLINES for r in doubt.reasons)
    return doubt.chromosome if of_outline and doubt.kind == "counted" and not doubt.flag else None


def _as_cause(doubt: Doubt, cause: causes.Cause) -> Doubt:
    said = [] if cause.repair else [Suspicion("joined")]
    reasons = tuple(dict.fromkeys([*doubt.reasons, *said, *cause.explains]))
    doubt = replace(doubt, reasons=reasons, risk=max(doubt.risk, UNEXPLAINED + cause.chance / 2))
    return doubt if doubt.repair else replace(doubt, repair=cause.repair, mend=cause.mend)


def _counted(cell: Cell, assignments: dict[int, Assignment]) -> Iterator[Doubt]:
    sizes = oversize([c.outline for c in cell.chromosomes], [c.label for c in cell.chromosomes])
    ways = clusters.worth_offering(cell)
    for c, size in zip(cell.chromosomes, sizes.tolist(), strict=True):
        risks = [] if c.reviewed else list(_risks(cell, c, assignments.get(c.id), size))
        risks += [(way.probability, Suspicion("other_separation")) for way in ways if c.id in way.replaces][
            :1
        ]
        risks.sort(key=lambda pair: -pair[0])
        reasons: list[ReviewReason] = [reason for risk, reason in risks if risk >= WORTH_SAYING]
        if c.doubtful and not reasons:
            reasons = [reason for _, reason in risks[:2]]
        if c.open_flag:
            reasons.insert(0, flags.flag(c))
        if reasons:
            risk = max(1 - c.confidence, risks[0][0]) if risks else 0
            yield Doubt("counted", c, tuple(reasons), max(risk, c.anomaly * c.open_flag))


def _others(cell: Cell) -> Iterator[Doubt]:
    for c in cell.set_aside:
        if not c.decided:
            risk, back = 1 - c.reading.debris if c.reading else 0.5, partial(edits.bring_back, ids=[c.id])
            yield Doubt("set aside", c, (Suspicion("set_aside"),), risk, (), Repair("bring_back"), back)
    if cell.dmin_unreviewed:
        yield Doubt("double minutes", None, (Suspicion("double_minutes"),), 1.0)


def ranked(case: Case, cell: Cell) -> list[Doubt]:
    """The cell's queue, with the flags that recur in other cells at its head."""
    doubts = []
    for doubt in queue(cell):
        if doubt.flag:
            others = flags.recurrence(case, cell, doubt.flag)
            flag = replace(flags.flag(doubt.flag), recurs=others)
            doubt = replace(doubt, reasons=(flag, *doubt.reasons[1:]), risk=doubt.risk + others)
        doubts.append(doubt)
    return sorted(doubts, key=lambda doubt: -doubt.risk)


def settle(cell: Cell, doubt: Doubt) -> Cell:
    """Accepts it as it stands. A class is no verdict on bands, so a flag stays open."""
    if doubt.kind == "set aside":
        return leave_aside(cell, {doubt.key})
    if doubt.kind == "double minutes":
        return double_minutes.accept(cell)
    if doubt.kind == "cell":  # a copy that is in doubt by itself is still to be put
        apart = {other.key for other in queue(cell)}
        return _note(edits.accept(cell, set(doubt.copies) - apart), doubt.reasons)
    # That this chromosome is right does not make an odd count so, unless it is the marker that was counted.
    markers = [odd for odd in odd_counts(cell) if MARKER in odd.classes]
    is_marker = doubt.chromosome and doubt.chromosome.label == MARKER
    return _note(edits.accept(cell, doubt.shows), markers if is_marker else ())


def dismiss(cell: Cell, doubt: Doubt) -> Cell:
    """As `settle`, with the reader's word that the bands are normal."""
    return findings.dismiss(settle(cell, doubt), [doubt.key])


def odd_counts(cell: Cell) -> list[OddCount]:
    count = Counter(c.label for c in cell.chromosomes if c.has_class)
    if not count or cell.by_size:
        return []
    odd = groups.odd_counts(cell) if cell.grouped else causes.odd_classes(count)
    if count[MARKER]:
        odd.append(OddCount("markers", ((MARKER, count[MARKER]),)))
    return odd


def leave_aside(cell: Cell, ids: set[int]) -> Cell:
    """Agrees with the engine that these are not to be counted."""
    aside = (replace(c, decided=c.decided | {"outline"}) if c.id in ids else c for c in cell.set_aside)
    return replace(cell, set_aside=tuple(aside))


def accept_rest(cell: Cell) -> Cell:
    """Flags stay open: each has to be looked at."""
    cell = leave_aside(edits.accept(cell, [c.id for c in cell.chromosomes]), {c.id for c in cell.set_aside})
    return _note(double_minutes.accept(cell), odd_counts(cell))


def record_finding(cell: Cell, finding: Finding, ids: verdicts.Ids, text: str, variant: bool) -> Cell:
    """A gain is then not put again. A loss is, since the cell may hold the chromosome unseen."""
    cell = verdicts.record(cell, finding, ids, text, variant)
    gained = set(finding.labels) if finding.kind == "gain" else set()
    return _note(cell, [odd for odd in odd_counts(cell) if odd.classes & gained])


def _note(cell: Cell, accepted: Collection[ReviewReason]) -> Cell:
    """What no longer holds is forgotten, and so is put again should it come back."""
    return replace(cell, noted=tuple(odd for odd in odd_counts(cell) if odd in accepted or odd in cell.noted))


def against_sheet(cell: Cell) -> Iterator[Suspicion]:
    """What is undecided, and has bands that speak against the sheet that the cell was read from."""
    assignments = _assignments(cell) if cell.stain != "solid" else {}
    for c in cell.chromosomes:
        if (assignment := assignments.get(c.id)) and c.reading and c.reading.place:
            if assignment.probability < 0.5:
                yield Suspicion("against_sheet", c.label, assignment.runner_up)
            elif c.reading.upright < 0.5 and "orientation" not in c.decided:
                yield Suspicion("upside_down", c.label)


def _assignments(cell: Cell) -> dict[int, Assignment]:
    read = [(c, c.reading) for c in cell.chromosomes if c.reading and not (cell.by_size or cell.grouped)]
    if not read:
        return {}
    found = assign([r for _, r in read], [c.decided_class for c, _ in read])
    return {c.id: assignment for (c, _), assignment in zip(read, found, strict=True)}


def _risks(
    cell: Cell, c: Chromosome, assignment: Assignment | None, size: float
) -> Iterator[tuple[float, Suspicion]]:
    """For each thing that is still only proposed, how it may be wrong."""
    if not (reading := c.reading):
        return
    if "outline" not in c.decided:
        # The classifier's doubts say which fault is the likelier, and the confidence how likely any is.
        yield min(reading.joined, 1 - c.confidence), Suspicion("joined")
        yield min(reading.piece, 1 - c.confidence), Suspicion("piece")
        yield reading.debris, Suspicion("debris")
        if abs(size) > ODD_SIZE and c.doubtful:
            yield 1 - c.confidence, Suspicion("large" if size > 0 else "small", c.label)
    if "orientation" not in c.decided:
        yield 1 - reading.upright, Suspicion("upside_down")
    if "class" not in c.decided and cell.by_size and len(cell.in_class(c.label)) == 1:
        yield 0.5, Suspicion("no_partner")
    if "class" not in c.decided and c.guess:
        chances = groups.chances(reading)
        own = chances.pop(c.label)
        yield 1 - own, Suspicion("other_group", c.label, max(chances, key=chances.__getitem__))
    if "class" not in c.decided and assignment:
        alone, risk = reading.likeliest, 1 - assignment.probability
        if reading.place and c.label != MARKER:
            yield risk, Suspicion("against_sheet", c.label, assignment.runner_up)
        elif c.label == MARKER:
            yield max(risk, WORTH_SAYING), Suspicion("no_class", c.label, alone)
        elif alone != c.label:
            yield max(risk, WORTH_SAYING), Suspicion("overruled", c.label, alone)
        else:
            other = assignment.runner_up if assignment.label == c.label else assignment.label
            yield risk, Suspicion("other_class", c.label, other)
