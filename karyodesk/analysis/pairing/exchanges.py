"""Translocations in a painted cell: colours that meet, and lengths and bands beside the homologues'."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from karyodesk.analysis.pairing.comparison import compared, homologous, scatter
from karyodesk.analysis.shape.axis import arc_length
from karyodesk.model.case import Chromosome
from karyodesk.model.case_findings import shapes
from karyodesk.model.case_findings.records import Part
from karyodesk.model.case_findings.recurrent import RECURRENT
from karyodesk.model.proposal import CLASSES, Reading, Segment

# Support is in the nats of `Segment.support`. The weights are a logistic regression's, from training cells.
PROPOSED = 14.0  # the least that leaves a normal training cell under 0.2 false ones
WORTH = 0.49  # the log odds that one such nat proved to be worth
ODD, MOST_ODD = 0.8, 5.0  # for each of the log odds by which a partner is odder than the cell's median
ODD_THERE = 1.8  # where the bands differ just where the colour does
UNMATCHED, MOST_UNMATCHED = -0.5, 4.0  # for each standard error but one of a gain that no loss matches
UNSOUND = -6.6  # for an outline that is no whole chromosome of its main colour's class
WELL_KNOWN = 0.2  # the share of all translocations that the recurrent ones are taken to be


@dataclass(frozen=True)
class Exchange:
    labels: tuple[str, str]  # in ISCN's order
    chromosomes: tuple[Chromosome, ...]  # those that show it best, one for each partner
    support: float

    @property
    def ids(self) -> list[int]:
        return [c.id for c in self.chromosomes]

    @property
    def reciprocal(self) -> bool:
        return len(self.chromosomes) > 1

    @property
    def name(self) -> str:
        """Colour gives no bands, so this is ISCN's form without breakpoints."""
        return f"t({';'.join(self.labels)})"

    @property
    def chance(self) -> float:
        """A half where it is just proposed."""
        return float(expit(WORTH * (self.support - PROPOSED)))


class _Copy(NamedTuple):
    """A chromosome beside its homologue."""

    chromosome: Chromosome
    reading: Reading
    odd: float  # log odds of a rearrangement, over the cell's median
    size: float  # the geometric mean of its area and its length
    gain: float | None  # log size over its homologue's; None without one


class _Meeting(NamedTuple):
    copy: _Copy
    host: Segment  # the nearer to its main colour
    guest: Segment

    @property
    def sides(self) -> tuple[str, str]:
        """Its own class and its partner's. Both derivatives may be mostly of one colour."""
        host, guest = self.host.label, self.guest.label
        return (guest, host) if self.copy.chromosome.label == guest else (host, guest)


def exchanges(cell: Sequence[Chromosome]) -> tuple[Exchange, ...]:
    """The best supported first.

    Two homologues that show the same do not add up, since that is how a paint's own quirks look.
    """
    if not any(c.reading and c.reading.colours[1:] for c in cell):
        return ()
    copies, spread = _copies(cell)
    met: dict[tuple[str, str], dict[str, _Meeting]] = {}
    for meeting in sorted(_meetings(copies), key=lambda each: each.guest.support):
        first, second = sorted(meeting.sides, key=lambda label: (label.isdigit(), CLASSES.index(label)))
        met.setdefault((first, second), {})[meeting.sides[0]] = meeting
    found = []
    for labels, hosts in met.items():
        shown = list({each.copy.chromosome.id: each for each in hosts.values()}.values())
        if (support := round(_support(labels, shown, copies, spread), 1)) >= PROPOSED:
            chromosomes = sorted((each.copy.chromosome for each in shown), key=lambda c: c.id)
            found.append(Exchange(labels, tuple(chromosomes), support))
    return tuple(sorted(found, key=lambda exchange: -exchange.support))


def _copies(cell: Sequence[Chromosome]) -> tuple[list[_Copy], float]:
    """With the standard error of a `gain`."""
    read = [(c, c.reading) for c in cell if c.reading]
    labels = [c.label for c, _ in read]
    odds = compared([reading for _, reading in read], labels)
    if not np.isnan(odds).all():
        odds -= np.nanmedian(odds)
    odds = np.nan_to_num(odds).clip(-MOST_ODD, MOST_ODD)
    # A short chromosome's area tells its length better than its axis does, so both are heard.
    sizes = np.log([c.outline.area * (arc_length(np.array(r.axis)) + 1) for c, r in read]) / 2
    classes = np.array([CLASSES.index(label) if label in CLASSES else -1 for label in labels])
    copies = [
        _Copy(c, reading, odd, np.exp(size), min((size - sizes[others]).tolist(), key=abs, default=None))
        for (c, reading), odd, size, others in zip(
            read, odds.tolist(), sizes, homologous(classes), strict=True
        )
    ]
    return copies, 1.48 * scatter(sizes, classes)  # a normal error's median is 1 / 1.48 of its deviation


def _meetings(copies: Sequence[_Copy]) -> Iterator[_Meeting]:
    for copy in copies:
        colours = copy.reading.colours
        inserted = [
            inner
            for a, inner, b in zip(colours, colours[1:], colours[2:], strict=False)
            if a.label == b.label
        ]
        for pair in pairwise(colours):
            meeting = _Meeting(copy, *sorted(pair, key=lambda segment: segment.support))
            if meeting.guest not in inserted or _takes_room(meeting):
                yield meeting


def _takes_room(meeting: _Meeting) -> bool:
    """An insertion makes its chromosome longer or changes its bands there, and a speck of dye does not."""
    copy, _, guest = meeting
    return copy.gain is None or copy.gain > (guest.stop - guest.start) / 2 or _odd_there(meeting) > 0


def _support(
    labels: tuple[str, str], shown: Sequence[_Meeting], cell: Sequence[_Copy], spread: float
) -> float:
    """Where the partner's class has a pair and neither shows it, the smaller and the odder speak for it."""
    partners = {each.sides[0]: each.copy for each in shown}
    odd = sum(each.copy.odd for each in shown)
    if len(shown) == 1:
        other = shown[0].sides[1]
        donors = [copy for copy in cell if copy.chromosome.label == other]
        if donors[1:]:
            partners[other] = min(donors, key=lambda copy: copy.size)
            odd += max(copy.odd for copy in donors)
    sound = [each.copy.reading.whole * (each.copy.chromosome.label == each.host.label) for each in shown]
    return (
        sum(each.guest.support for each in shown)
        + ODD * odd
        + ODD_THERE * sum(map(_odd_there, shown))
        + UNMATCHED * _unmatched(list(partners.values()), spread)
        + UNSOUND * (1 - sum(sound) / len(sound))
        + _known(labels, shown, partners) / WORTH
    )


def _odd_there(meeting: _Meeting) -> float:
    """Less what chance would give."""
    (start, stop), guest = meeting.copy.reading.odd_span, meeting.guest
    return (start - shapes.MARGIN <= (guest.start + guest.stop) / 2 <= stop + shapes.MARGIN) - (stop - start)


def _unmatched(partners: Sequence[_Copy], spread: float) -> float:
    """What one partner gains the other loses, whereas two chromosomes in one outline only gain."""
    gains = [(copy.gain, copy.size) for copy in partners if copy.gain is not None]
    if len(gains) < 2:
        return 0.0
    errors = abs(sum(gain * size for gain, size in gains)) / math.hypot(*(size for _, size in gains)) / spread
    return min(max(errors - 1, 0), MOST_UNMATCHED)


def _known(labels: tuple[str, str], shown: Sequence[_Meeting], partners: Mapping[str, _Copy]) -> float:
    """The log odds that it gains as a recurrent translocation, whose ends and lengths it must then have.

    Lengths that fit add nothing, since on training cells they then bore out more bad outlines than true ones.
    """
    if labels not in _recurrent():
        return 0.0
    odds, parts = _recurrent()[labels]
    for each in shown:
        own, other = each.sides
        foreign = each.guest if each.guest.label == other else each.host
        start, stop = each.copy.chromosome.along_axis((foreign.start, foreign.stop))
        if not parts[own].span[0] <= (start + stop) / 2 <= parts[own].span[1]:
            return 0.0
    lengths = sum(
        shapes.weight(
            label,
            (0, math.expm1(copy.gain) * sum(shapes.normal(label))),
            (0, sum(shapes.expected(parts[label], label))),
        )
        for label, copy in partners.items()
        if copy.gain is not None
    )
    return math.log1p(odds * math.exp(min(lengths, 0)))


@cache
def _recurrent() -> dict[tuple[str, ...], tuple[float, dict[str, Part]]]:
    """By its classes, each recurrent translocation's odds against any one other, and what it makes of them.

    The table has the commoner first, and they are taken to fall off by Zipf's law.
    """
    made = [{p.labels[0]: p for p in shapes.parts_of(text)} for text in RECURRENT if text.startswith("t(")]
    others = 2 * math.comb(len(CLASSES), 2)  # each pair of classes, at either end
    shares = 1 / np.arange(1, len(made) + 1)
    odds = WELL_KNOWN / (1 - WELL_KNOWN) * others * shares / shares.sum()
    return {tuple(parts): (each, parts) for each, parts in zip(odds.tolist(), made, strict=True)}
