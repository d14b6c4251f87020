"""A field as the networks take it: every hypothesis read, and the cell chosen from them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.ensemble import Ensemble
from karyodesk.analysis.classification.reader import Reader
from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.pairing.complement import is_debris, rank_separations
from karyodesk.analysis.pairing.debris import in_context
from karyodesk.analysis.separation.hypotheses import Cover, Hypothesis
from karyodesk.analysis.separation.leftovers import leftovers
from karyodesk.analysis.separation.other_views import other_views
from karyodesk.analysis.separation.search import Search
from karyodesk.analysis.separation.second_look import second_look
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import PLAIN_DEBRIS, Proposal, Reading, Separation, Stain

SUSPECT = 0.05  # the chance of being a piece, or a join, from which an outline gets a second look
UNLIKELY = -1.1  # nats of evidence under which no fold is sought, for speed


class Selection:
    def __init__(
        self,
        ensemble: Ensemble,
        pixels: Array,
        found: Search,
        stain: Stain | None,
        pause: Callable[[], None],
    ) -> None:
        self.found, self._shape = found, pixels.shape
        strips = self._strips = Strips(pixels, found.survey, found.outlines)
        self._reader = Reader(ensemble, strips, found.outlines, stain, pause)
        self._known: dict[Outline, Reading] = {}
        self.width = strips.width
        self._choose(found.hypotheses + leftovers(found.feature_maps, found.hypotheses))
        doubts = {h: 1 - r.sureness - r.debris for h, r in self._chosen.items()}
        if (pooled := other_views(found, list(self.alone), doubts, pause)) != list(self.alone):
            self._choose(pooled)
        seen: set[Hypothesis] = set()
        for _ in range(2):  # a half may be a piece of its neighbour, or two again
            more = self._second_look(seen)
            seen |= self._chosen.keys()
            if more:
                self._choose([*self.alone, *more])
        chosen = [Proposal(h.outline, reading) for h, reading in self._chosen.items()]
        counted = self._reader.as_paired([p for p in chosen if not is_debris(p.reading)])
        aside = [p for p in chosen if is_debris(p.reading) and p.reading.debris < PLAIN_DEBRIS]
        others = [other for ways in self._clusters for other in _alternatives(ways, self._in_context)]
        instead = list({p.outline: p for other in others for p in other.proposals}.values())
        read = {p.outline: p for p in self._reader.with_features([*counted, *aside, *instead])}

        def compared(group: Sequence[Proposal]) -> tuple[Proposal, ...]:
            return tuple(read[p.outline] for p in group)

        self.chromosomes, self.set_aside = compared(counted), compared(aside)
        self.alternatives = tuple(replace(other, proposals=compared(other.proposals)) for other in others)

    def _choose(self, hypotheses: Sequence[Hypothesis]) -> None:
        """Reads the outlines that are new, and chooses the cell again."""
        new = list(dict.fromkeys(h.outline for h in hypotheses if h.outline not in self._known))
        unlikely = {h.outline for h in hypotheses if h.evidence < UNLIKELY and not h.first}
        self._known.update(zip(new, self._reader.read(new, unlikely), strict=True))
        # As read, before their places are weighed.
        self.alone = {h: self._known[h.outline] for h in hypotheses}
        self._in_context = in_context(self.alone, self.found.feature_maps, self._shape)
        self._clusters = rank_separations(self._in_context)
        self._chosen = {h: r for ways in self._clusters for h, r in _supported(ways, self._in_context)}

    def _second_look(self, seen: set[Hypothesis]) -> list[Hypothesis]:
        counted = {h: self.alone[h] for h, r in self._chosen.items() if not is_debris(r)}
        pieces = sorted((h for h, r in counted.items() if r.piece > SUSPECT), key=lambda h: -counted[h].piece)
        joins = sorted(
            (h for h, r in counted.items() if r.joined > SUSPECT), key=lambda h: -counted[h].joined
        )
        # Two small ones together look like nothing that the classifier knows.
        joins += [h for h, r in self._chosen.items() if is_debris(r) and r.debris < PLAIN_DEBRIS]
        pieces, joins = ([h for h in suspects if h not in seen] for suspects in (pieces, joins))
        return second_look(list(counted), pieces, joins, self._strips.axis, self.width)

    @property
    def stain(self) -> Stain:
        return self._reader.stain

    @property
    def sureness(self) -> float:
        """About the share of the proposals that are whole and of the class that they look like."""
        return sum(p.reading.sureness for p in self.chromosomes) / max(len(self.chromosomes), 1)


def _supported(
    ways: Sequence[Cover], readings: dict[Hypothesis, Reading]
) -> Iterator[tuple[Hypothesis, Reading]]:
    """The best way's chromosomes. One that other likely ways outline differently is the less surely whole."""
    for h in ways[0][1]:
        support = sum(
            p for p, chosen in ways if any(h is o or h.outline.iou(o.outline) > 0.8 for o in chosen)
        )
        reading, lost = readings[h], readings[h].whole * (1 - min(support, 1))
        rival = next((c for _, c in ways if h not in c), ())
        if any(h.seeds < other.seeds for other in rival):
            reading = replace(reading, whole=reading.whole - lost, piece=reading.piece + lost)
        else:
            reading = replace(reading, whole=reading.whole - lost, joined=reading.joined + lost)
        yield h, reading


def _alternatives(ways: Sequence[Cover], readings: dict[Hypothesis, Reading]) -> list[Separation]:
    best = [h for h in ways[0][1] if not is_debris(readings[h])]
    found = []
    for probability, chosen in ways[1:]:
        replaces = tuple(h.outline for h in best if h not in chosen)
        instead = tuple(
            Proposal(h.outline, readings[h]) for h in chosen if h not in best and not is_debris(readings[h])
        )
        alike = len(instead) == len(replaces) and all(
            any(p.outline.iou(o) > 0.8 for o in replaces) for p in instead
        )
        if replaces and instead and not alike:
            found.append(Separation(replaces, instead, probability))
    return found
