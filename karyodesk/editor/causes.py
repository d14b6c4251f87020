"""Why a cell has a copy too many or too few, and the repair that would put that right.

Nothing is repaired unasked: the gain or the loss may be real.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from scipy.special import softmax

from karyodesk.analysis import fitted
from karyodesk.analysis.pairing.assign import EXTRA_COPY, MISSING_COPY, Assignment, assign
from karyodesk.analysis.pairing.confidence import host_signs
from karyodesk.editor import clusters
from karyodesk.model import edits
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.doubts import OddCount, Repair
from karyodesk.model.proposal import CLASSES, MARKER, Proposal

# Chosen on the held-out train cells.
PLAUSIBLE = 0.1  # the chance from which a cause is put to the reader
MOST_HOSTS = 2  # outlines in which the reader is asked to look for a missing chromosome
MOST_TRIED = 4  # repairs, since the queue is worked out within every gesture


@dataclass(frozen=True)
class Cause:
    chromosome: Chromosome  # counted, or set aside
    chance: float
    repair: Repair | None = None  # None where it only holds what is missing, which a stroke lifts out
    mend: Callable[[Cell], Cell] | None = None
    explains: tuple[OddCount, ...] = ()


def odd_classes(count: Counter[str]) -> list[OddCount]:
    usual = _usual(count)
    odd = [
        OddCount("gain" if count[label] > usual else "loss", ((label, count[label]),))
        for label in CLASSES[:-2]
        if count[label] != usual
    ]
    if count["X"] + count["Y"] != usual or count["Y"] > count["X"]:
        odd.append(OddCount("sex", (("X", count["X"]), ("Y", count["Y"]))))
    return odd


def is_short(cell: Cell, odd: OddCount) -> bool:
    """Whether something is missing, and not extra."""
    copies = sum(number for _, number in odd.copies)
    return odd.kind in ("loss", "sex") and copies < _usual(Counter(c.label for c in cell.chromosomes))


def likeliest(cell: Cell, odd: Sequence[OddCount], assignments: Mapping[int, Assignment]) -> list[Cause]:
    """For those of the `odd` counts that something in the cell could explain."""
    short = [each for each in odd if is_short(cell, each)]
    lacking = {label for each in short for label in each.classes}
    extra = {label for each in odd if each not in short for label in each.classes}
    guesses = [
        *_separations(cell),
        *_returns(cell, lacking),
        *_wrong_copies(cell, extra, lacking, assignments),
    ]
    before, found, left = (
        _departures(Counter(c.label for c in cell.chromosomes if c.has_class)),
        [],
        list(odd),
    )
    for cause in sorted((g for g in guesses if g.chance >= PLAUSIBLE), key=lambda g: -g.chance)[:MOST_TRIED]:
        if (
            cause.mend
            and left
            and (after := _departures(_classes(cause.mend(cell)))).total() < before.total()
        ):
            mended = tuple(each for each in left if any(after[k] < before[k] for k in each.classes))
            found += [replace(cause, explains=mended)] * bool(mended)
            left = [each for each in left if each not in mended]
    return found + (_hosts(cell, tuple(short)) if short else [])


def _separations(cell: Cell) -> Iterator[Cause]:
    shown: Counter[int] = Counter()
    for way in clusters.worth_offering(cell):
        old = [cell.chromosome(i) for i in way.replaces]
        lead, new = min(old, key=lambda c: c.confidence), len(way.proposals)
        shown.update(way.replaces)
        if shown[lead.id] < clusters.MOST_WAYS:  # beside the close-up, for the reader to judge
            repair = Repair("split" if new > len(old) else "join" if new < len(old) else "redraw")
            # The engine is too sure of its first way, by about this power.
            yield Cause(lead, way.probability**0.5, repair, partial(clusters.take, other=way))


def _returns(cell: Cell, lacking: set[str]) -> Iterator[Cause]:
    for c in cell.set_aside:
        if c.reading and lacking and not c.decided:
            fits = sum(c.reading.likelihood[CLASSES.index(label)] for label in lacking)
            chance = (fits * (1 - c.reading.debris)) ** 0.5
            yield Cause(c, chance, Repair("bring_back"), partial(edits.bring_back, ids=[c.id]))


def _wrong_copies(
    cell: Cell, extra: set[str], lacking: set[str], assignments: Mapping[int, Assignment]
) -> Iterator[Cause]:
    for c in cell.chromosomes:
        if c.label not in extra or not c.reading or c.id not in assignments or "class" in c.decided:
            continue
        if lacking:
            likelihood = dict(zip(CLASSES, c.reading.likelihood, strict=True))
            label = max(sorted(lacking), key=likelihood.__getitem__)
            odds = likelihood[label] * math.exp(EXTRA_COPY + MISSING_COPY)
            chance = min(1 - assignments[c.id].probability, odds) ** 0.5
            yield Cause(c, chance, Repair("move", label), partial(edits.classify, ids=[c.id], label=label))
        if c.doubtful and not c.decided:
            chance = (1 - c.confidence) * c.reading.debris**0.5
            yield Cause(c, chance, Repair("remove"), partial(edits.remove, ids=[c.id]))


def _hosts(cell: Cell, short: tuple[OddCount, ...]) -> list[Cause]:
    """The outlines that stand out as the likeliest to hold a second chromosome."""
    read = {c: Proposal(c.outline, c.reading) for c in cell.chromosomes if c.reading}
    chances = softmax(fitted.score("host", host_signs(list(read.values()), [c.label for c in read]))).tolist()
    hosts = [
        Cause(c, chance, explains=short)
        for c, chance in zip(read, chances, strict=True)
        if chance >= PLAUSIBLE and "outline" not in c.decided
    ]
    return sorted(hosts, key=lambda host: -host.chance)[:MOST_HOSTS]


def _classes(cell: Cell) -> Counter[str]:
    read = [c for c in cell.chromosomes if c.reading]
    found = assign([c.reading for c in read if c.reading], [c.decided_class for c in read])
    return Counter(each.label for each in found)


def _departures(count: Counter[str]) -> Counter[str]:
    """By how many copies each class is off. The sex chromosomes' is booked to X."""
    usual = _usual(count)
    off = Counter({label: abs(count[label] - usual) for label in CLASSES[:-2]})
    off["X"] = abs(count["X"] + count["Y"] - usual) + max(count["Y"] - count["X"], 0)
    off[MARKER] = count[MARKER]
    return off


def _usual(count: Counter[str]) -> int:
    return max(2, round(count.total() / 23))
