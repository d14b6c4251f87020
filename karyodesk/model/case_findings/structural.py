"""Rearrangements that recur: those already named are looked for, and then any class that is often odd."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product
from statistics import median

import numpy as np

from karyodesk.iscn.clonality import CELLS_FOR_A_GAIN
from karyodesk.model.case_findings import odds, shapes, terms
from karyodesk.model.case_findings.numerical import Surplus
from karyodesk.model.case_findings.records import Finding, Look, Part, Sighting
from karyodesk.model.case_findings.recurrent import RECURRENT
from karyodesk.model.case_findings.shapes import Arms
from karyodesk.model.evidence import Copy, Evidence
from karyodesk.model.proposal import CLASSES, MARKER

ODD_EXTRA = 0.3  # the anomaly from which an extra copy may be another class's derivative
STAND_IN = 0.75  # the least anomaly of a chromosome that is there in place of a missing one
SIZES = (0.35, 2.4)  # of a derivative, against its normal class
FITS = 8.0  # the most `shapes.misfit` of a well-known change
SURE = 20.0  # the weight of the reader's word
SUPPORT = 2.0  # in nats, for a translocation's partner


@dataclass(frozen=True)
class _Match:
    """The chromosome of a cell that is likeliest to be some part."""

    copy: Copy
    label: str  # the class that it stands for
    change: Arms
    weight: float


@dataclass(frozen=True)
class _Odd:
    """A class that is odd in some cells, as measured in them."""

    label: str
    cells: frozenset[int]  # by their places
    change: Arms
    part: Part
    look: Look


class Search:
    """A chromosome serves one finding. `surplus` is corrected, as recording each finding would correct it."""

    def __init__(self, cells: Sequence[Evidence], surplus: Sequence[Surplus]) -> None:
        self._cells, self._surplus = cells, surplus
        self._stand_ins = _stand_ins(cells, surplus)
        self._taken: list[frozenset[int]] = [frozenset()] * len(cells)
        self._anomalies = np.array([cell.oddest for cell in cells])
        for place, own in enumerate(self._stand_ins):
            for label in {*own, *(c.label for c in own.values())} - {MARKER}:
                self._refresh(place, label)

    def named(self, text: str, earlier: bool) -> Iterator[Finding]:
        """A change that is recorded in some cell, or that an earlier case had."""
        if parts := shapes.parts_of(text):
            matches, weights = self._matches(parts, text)
            shows = odds.carriers(weights)
            if earlier or shows.sum() >= CELLS_FOR_A_GAIN:
                found = self._take(text, parts, matches, shows.tolist(), float(odds.log_odds(weights)))
                yield replace(found, earlier=earlier)

    def others(self) -> Iterator[Finding]:
        left = set(range(len(CLASSES)))
        while left:
            log_odds, weights = odds.structural(self._anomalies)
            ranked = sorted(left, key=lambda column: -log_odds[column])
            if log_odds[ranked[0]] <= 0:
                return
            left.remove(ranked[0])
            if not (odd := self._measured(ranked[0], weights)):
                continue
            rivals = (self._measured(c, weights) for c in ranked[1:] if log_odds[c] > odds.PRIOR + SUPPORT)
            text, parts = self._explained(odd, filter(None, rivals))
            matches, each = self._matches(parts, text)
            fits = odds.carriers(each).tolist()  # an odd one counts too, unless its lengths speak against it
            shows = [
                bool(own) and (fits[n] or (n in odd.cells and each[n] > -1)) for n, own in enumerate(matches)
            ]
            if sum(shows) >= CELLS_FOR_A_GAIN:
                found = self._take(text, parts, matches, shows, float(log_odds[ranked[0]]))
                yield replace(found, labels=tuple(sorted(found.labels, key=lambda label: label != odd.label)))

    def _measured(self, column: int, weights: odds.Floats) -> _Odd | None:
        label, places = CLASSES[column], np.flatnonzero(odds.carriers(weights[:, column])).tolist()
        if len(places) < CELLS_FOR_A_GAIN:
            return None
        classes = [self._copies(place, label) for place in places]
        oddest = [
            max((c for c in copies if not c.abnormality), key=lambda c: c.anomaly) for copies in classes
        ]
        p, q = change = shapes.typical(list(map(shapes.change, oddest, [label] * len(places), classes)))
        usual_p, usual_q = shapes.normal(label)
        start, stop = shapes.typical([c.span for c in oddest])
        # Rounded, so that most gestures leave the matches in the other cells as they were.
        arms = max(round(usual_p + p, -2), 100), max(round(usual_q + q, -2), 100)
        part = Part((label,), *arms, (round(start, 2), round(stop, 2)))
        return _Odd(label, frozenset(places), change, part, shapes.look(label, change, len(places), part))

    def _explained(self, odd: _Odd, rivals: Iterator[_Odd]) -> tuple[str, tuple[Part, ...]]:
        lost = Counter(label for n in odd.cells for label in -self._surplus[n])
        missing = [label for label, number in lost.items() if 2 * number > len(odd.cells)]
        if text := terms.fusion_of(odd.label, odd.part.p, odd.part.q, set(missing) - {odd.label}):
            return text, shapes.parts_of(text)
        fitting = [text for text in RECURRENT if self._misfit(odd, text) < FITS]
        support = {text: self._support(odd, text) for text in fitting if shapes.parts_of(text)[1:]}
        if support and support[text := max(support, key=support.__getitem__)] > SUPPORT:
            return text, shapes.parts_of(text)
        if other := next((rival for rival in rivals if _complementary(odd, rival)), None):
            parts = sorted((odd.part, other.part), key=lambda part: CLASSES.index(part.labels[0]))
            return terms.exchange((odd.part, odd.look), (other.part, other.look)), tuple(parts)
        if alone := [text for text in fitting if text not in support]:
            return (text := min(alone, key=lambda text: self._misfit(odd, text))), shapes.parts_of(text)
        return terms.within(odd.part, odd.look), (odd.part,)

    def _misfit(self, odd: _Odd, text: str) -> float:
        part = next((part for part in shapes.parts_of(text) if part.labels == (odd.label,)), None)
        if not part:
            return math.inf
        due, cells = shapes.expected(part, odd.label), len(odd.cells)
        unchanged, misfit = (shapes.misfit(odd.label, odd.change, each, cells) for each in ((0, 0), due))
        if shapes.misfit(odd.label, due) < 2:  # lengths cannot tell, so the odd bands must lie there
            (start, stop), (first, last) = odd.part.span, part.span
            return misfit if start < last and first < stop else math.inf
        return misfit if misfit < unchanged else math.inf

    def _support(self, odd: _Odd, text: str) -> float:
        """For the other chromosome of an exchange, in the cells where this one is odd."""
        other = next(part for part in shapes.parts_of(text) if part.labels != (odd.label,))
        return sum(match.weight for place in odd.cells if (match := self._match(place, other, text)))

    def _matches(self, parts: Sequence[Part], text: str) -> tuple[list[list[_Match]], odds.Floats]:
        """In each cell, one for each part or else none, and their weight together."""
        matches = []
        for place in range(len(self._cells)):
            own: list[_Match] = []
            for part in parts:
                if match := self._match(place, part, text, frozenset(m.copy.id for m in own)):
                    own.append(match)
            matches.append(own if len(own) == len(parts) else [])
        return matches, np.array([sum(m.weight for m in own) for own in matches], float)

    def _match(self, place: int, part: Part, text: str, also: frozenset[int] = frozenset()) -> _Match | None:
        classes = tuple(self._copies(place, label, also) for label in part.labels)
        return _best_match(part, text, classes)

    def _copies(self, place: int, label: str, also: frozenset[int] = frozenset()) -> tuple[Copy, ...]:
        copies, taken = _copies(self._cells[place], label), self._taken[place] | also
        if stand_ins := self._stand_ins[place]:
            away = {c.id for c in stand_ins.values()}
            copies = (*(c for c in copies if c.id not in away), *filter(None, [stand_ins.get(label)]))
        return tuple(c for c in copies if c.id not in taken) if taken else copies

    def _refresh(self, place: int, label: str) -> None:
        free = (c.anomaly for c in self._copies(place, label) if not c.abnormality)
        self._anomalies[place, CLASSES.index(label)] = max(free, default=0)

    def _take(
        self,
        text: str,
        parts: tuple[Part, ...],
        matches: list[list[_Match]],
        shows: list[bool],
        log_odds: float,
    ) -> Finding:
        sightings, seen = [], [own for own, yes in zip(matches, shows, strict=True) if yes]
        for place, (own, yes) in enumerate(zip(matches, shows, strict=True)):
            ids = tuple(m.copy.id for m in own)
            if own:
                settled = all(m.copy.abnormality for m in own)
                sightings.append(Sighting(self._cells[place].cell, ids, bool(yes), settled))
            for match, part in zip(own, parts, strict=False):
                if yes and not match.copy.abnormality:
                    self._claim(place, match.copy, part)
        labels = tuple(dict.fromkeys(label for part in parts for label in part.labels))
        looks = tuple(map(_look, parts, zip(*seen, strict=True)))
        return Finding("structural", labels, text, log_odds, tuple(sightings), len(self._cells), parts, looks)

    def _claim(self, place: int, copy: Copy, part: Part) -> None:
        self._taken[place] |= {copy.id}
        self._surplus[place][copy.label] -= 1
        self._surplus[place].update(part.labels)
        for label in {copy.label, *part.labels, *self._stand_ins[place]} - {MARKER}:
            self._refresh(place, label)


@lru_cache(maxsize=8192)
def _copies(cell: Evidence, label: str) -> tuple[Copy, ...]:
    return tuple(cell.copies(label))


@lru_cache(maxsize=8192)
def _best_match(part: Part, text: str, classes: tuple[tuple[Copy, ...], ...]) -> _Match | None:
    """`classes` has the cell's chromosomes for each of the part's labels."""
    found = []
    for label, copies in zip(part.labels, classes, strict=True):
        for copy in (c for c in copies if c.abnormality in ("", text)):
            change = shapes.change(copy, label, copies)
            weight = float(odds.weight(copy.anomaly)) + shapes.weight(
                label, change, shapes.expected(part, label)
            )
            decided = SURE if copy.abnormality else -SURE if copy.dismissed else None
            found.append(_Match(copy, label, change, decided or weight))
    if not found:
        return None
    mean = math.log(sum(math.exp(match.weight) for match in found) / len(found))
    return replace(max(found, key=lambda match: match.weight), weight=mean)


def _look(part: Part, matches: Sequence[_Match]) -> Look:
    [((label, stands_as), _)] = Counter((m.label, m.copy.label) for m in matches).most_common(1)
    changes = [m.change for m in matches if m.label == label]
    return shapes.look(label, shapes.typical(changes), len(changes), part, stands_as * (stands_as != label))


def _complementary(one: _Odd, other: _Odd) -> bool:
    """They are odd in the same cells, and what one has gained the other has lost."""
    shared = len(one.cells & other.cells)
    gained, lost = sum(one.change), -sum(other.change)
    noise = math.hypot(*(shapes.NOISE * sum(shapes.normal(odd.label)) for odd in (one, other)))
    slack = 2 * noise / math.sqrt(max(shared, 1)) + shapes.SLACK * (abs(gained) + abs(lost))
    return (
        shared >= max(CELLS_FOR_A_GAIN, max(len(one.cells), len(other.cells)) / 2)
        and abs(gained - lost) < slack
    )


def _stand_ins(cells: Sequence[Evidence], surplus: Sequence[Surplus]) -> list[dict[str, Copy]]:
    """In each cell, by class: a marker or an odd extra copy that often comes with the loss of that class."""
    pairs: defaultdict[tuple[str, str], list[tuple[int, Copy]]] = defaultdict(list)
    extras = Counter(label for own in surplus for label in +own)
    for place, (cell, own) in enumerate(zip(cells, surplus, strict=True)):
        for extra, missing in product(+own, -own):
            whole = sum(shapes.normal(missing))
            free = (c for c in _copies(cell, extra) if not (c.abnormality or c.dismissed))
            if sized := [c for c in free if SIZES[0] < (c.p + c.q) / whole < SIZES[1]]:
                pairs[extra, missing].append((place, max(sized, key=lambda c: c.anomaly)))
    stand_ins: list[dict[str, Copy]] = [{} for _ in cells]
    for (extra, missing), found in sorted(pairs.items(), key=lambda pair: len(pair[1])):
        odd = extra == MARKER or median(c.anomaly for _, c in found) > ODD_EXTRA
        for place, copy in found if odd and 3 * len(found) >= extras[extra] else ():
            stand_ins[place][missing] = copy._replace(anomaly=max(copy.anomaly, STAND_IN))
    return stand_ins
