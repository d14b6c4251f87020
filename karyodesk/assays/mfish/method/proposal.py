"""An M-FISH cell as an ordinary proposal. The networks are handed in, so this imports no torch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from scipy.special import expit, softmax

from karyodesk.assays.mfish.method.changes import PROPOSED, exchanges, segments
from karyodesk.assays.mfish.method.outlines import guided
from karyodesk.assays.mfish.method.painting import Painting
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CellProposal, Features, Proposal, Reading

COLOUR_WEIGHT, BANDS_WEIGHT = 1.5, 0.9
# Log odds of a rearrangement where one is just proposed; enough to flag a well outlined chromosome.
FLAG = 3.0


class Counterstain(Protocol):
    """What `Analyzer.open(dapi, "DAPI")` gives."""

    def propose(self, progress: Callable[[float], None]) -> CellProposal: ...

    def read(self, outlines: Sequence[Outline], cell: Sequence[Outline]) -> list[Reading]: ...


def propose(
    painting: Painting, dapi: Counterstain, progress: Callable[[float], None] = lambda _: None
) -> CellProposal:
    plain = dapi.propose(progress)
    heard, cell = guided(painting, plain, dapi.read)

    def proposals(outlines: Sequence[Outline], beside: Sequence[Outline]) -> tuple[Proposal, ...]:
        return tuple(
            map(Proposal, outlines, coloured(painting, outlines, [heard[o] for o in outlines], beside))
        )

    alternatives = []
    for way in plain.alternatives:
        if set(way.replaces) <= set(cell):
            instead = [p.outline for p in way.proposals]
            beside = [outline for outline in cell if outline not in way.replaces] + instead
            alternatives.append(replace(way, proposals=proposals(instead, beside)))
    aside = [p.outline for p in plain.set_aside if sum(map(p.outline.shared, cell)) < 0.5 * p.outline.area]
    return replace(
        plain,
        chromosomes=proposals(cell, cell),
        set_aside=proposals(aside, cell),
        alternatives=tuple(alternatives),
        notice=painting.notice or plain.notice,
    )


def coloured(
    painting: Painting, outlines: Sequence[Outline], readings: Sequence[Reading], cell: Sequence[Outline]
) -> list[Reading]:
    """Readings from DAPI, with classes and any rearrangement told by colour. Also for edited outlines."""
    parts = [segments(painting, o, r.axis, cell) for o, r in zip(outlines, readings, strict=True)]
    shared = {index: e.support for e in reversed(exchanges(parts)) for index in e.chromosomes}
    result = []
    for index, (outline, reading) in enumerate(zip(outlines, readings, strict=True)):
        found = painting.patches_in(outline)
        odds = COLOUR_WEIGHT * painting.evidence[found].sum(axis=0) / max(found.size, 1)
        odds += BANDS_WEIGHT * np.log(np.add(reading.likelihood, 1e-3))
        odd = max(parts[index], key=lambda segment: segment.support)
        if (support := shared.get(index, odd.support)) >= PROPOSED:
            chance, span = (
                float(expit(FLAG + (support - PROPOSED) / 4)),
                (round(odd.start, 3), round(odd.stop, 3)),
            )
            reading = replace(reading, features=Features())  # bands that look normal do not gainsay a colour
        else:
            chance, span = min(reading.rearranged, 0.45), reading.odd_span  # a deletion keeps its colour
        likelihood = tuple(softmax(odds).tolist())
        result.append(replace(reading, likelihood=likelihood, rearranged=chance, odd_span=span))
    return result
