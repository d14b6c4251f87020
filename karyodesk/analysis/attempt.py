"""One go at a field, at one scale: every hypothesis read, and the cell chosen from them."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import ClassifierNetwork
from karyodesk.analysis.classification.reader import read
from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.pairing.belonging import in_context
from karyodesk.analysis.pairing.complement import is_debris, rank_separations, rescue
from karyodesk.analysis.separation.hypotheses import Cover, Hypothesis
from karyodesk.analysis.separation.leftovers import leftovers
from karyodesk.analysis.separation.search import Search
from karyodesk.analysis.separation.second_look import second_look
from karyodesk.model.proposal import PLAIN_DEBRIS, STAINS, Proposal, Reading, Separation, Stain

SUSPECT = 0.15  # the chance of being a piece, or a join, from which an outline gets a second look
WHOLE_ODDS = 12.0  # training shows far more pieces and joins than the cell's choice leaves


class Attempt:
    def __init__(
        self,
        classifier: ClassifierNetwork,
        pixels: Array,
        found: Search,
        stain: Stain | None,
        pause: Callable[[], None],
    ) -> None:
        self.found = found
        strips = Strips(pixels, found.survey, found.outlines)
        self.width, self.stains = strips.width, np.zeros(len(STAINS))
        alone: dict[Hypothesis, Reading] = {}
        self.alone = alone  # as read, before the field is heard

        def hear(hypotheses: Sequence[Hypothesis]) -> None:
            readings, stains = read(classifier, strips, [h.outline for h in hypotheses], stain, pause)
            alone.update(zip(hypotheses, readings, strict=True))
            self.stains += np.array([r.whole for r in readings]) @ stains
            self._heard = in_context(alone, found.terrain, pixels.shape)
            self._clusters = rank_separations(self._heard)

        hear(found.hypotheses + leftovers(found.terrain, found.hypotheses))
        best = [h for ways in self._clusters for h in ways[0][1] if not is_debris(self._heard[h])]
        pieces = sorted((h for h in best if alone[h].piece > SUSPECT), key=lambda h: -alone[h].piece)
        joins = sorted((h for h in best if alone[h].joined > SUSPECT), key=lambda h: -alone[h].joined)
        if more := second_look(best, pieces, joins, strips.axis, strips.width):
            hear(more)
        chosen = [proposal for ways in self._clusters for proposal in _chosen(ways, self._heard)]
        counted = rescue([p.reading for p in chosen])
        self.chromosomes = tuple(p for p, kept in zip(chosen, counted, strict=True) if kept)
        self.set_aside = tuple(
            p for p, kept in zip(chosen, counted, strict=True) if not kept and p.reading.debris < PLAIN_DEBRIS
        )

    @property
    def sureness(self) -> float:
        """About the share of the proposals that are whole and of the class that they look like."""
        return sum(p.reading.whole * max(p.reading.likelihood) for p in self.chromosomes) / max(
            len(self.chromosomes), 1
        )

    @property
    def explained(self) -> float:
        """The stained area that lies in believable chromosomes, by which two attempts compare."""
        return sum(
            p.outline.area * p.reading.whole * max(p.reading.likelihood) ** 0.5 for p in self.chromosomes
        )

    @property
    def calibrated(self) -> tuple[Proposal, ...]:
        return tuple(Proposal(p.outline, calibrated(p.reading)) for p in self.chromosomes)

    @property
    def alternatives(self) -> tuple[Separation, ...]:
        return tuple(other for ways in self._clusters for other in _alternatives(ways, self._heard))


def calibrated(r: Reading) -> Reading:
    """For an outline that the cell or the reader has chosen, chances that can be taken at their word."""
    share = (1 - r.debris) / (WHOLE_ODDS * r.whole + r.piece + r.joined)
    return replace(r, whole=WHOLE_ODDS * r.whole * share, piece=r.piece * share, joined=r.joined * share)


def _chosen(ways: Sequence[Cover], heard: dict[Hypothesis, Reading]) -> list[Proposal]:
    """The best way's chromosomes. One that other likely ways outline differently is the less surely whole."""
    proposals = []
    for h in ways[0][1]:
        support = sum(
            p for p, chosen in ways if any(h is o or h.outline.iou(o.outline) > 0.8 for o in chosen)
        )
        reading, lost = heard[h], heard[h].whole * (1 - min(support, 1))
        rival = next((c for _, c in ways if h not in c), ())
        if any(h.segments < other.segments for other in rival):
            reading = replace(reading, whole=reading.whole - lost, piece=reading.piece + lost)
        else:
            reading = replace(reading, whole=reading.whole - lost, joined=reading.joined + lost)
        proposals.append(Proposal(h.outline, reading))
    return proposals


def _alternatives(ways: Sequence[Cover], heard: dict[Hypothesis, Reading]) -> list[Separation]:
    best = [h for h in ways[0][1] if not is_debris(heard[h])]
    found = []
    for probability, chosen in ways[1:]:
        replaces = tuple(h.outline for h in best if h not in chosen)
        instead = tuple(
            Proposal(h.outline, heard[h]) for h in chosen if h not in best and not is_debris(heard[h])
        )
        alike = len(instead) == len(replaces) and all(
            any(p.outline.iou(o) > 0.8 for o in replaces) for p in instead
        )
        if replaces and instead and not alike:
            found.append(Separation(replaces, instead, probability))
    return found
