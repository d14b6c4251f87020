"""An M-FISH cell as an ordinary proposal. The networks are handed in, so this imports no torch."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from scipy.special import softmax

from karyodesk.assays.mfish.method.changes import segments
from karyodesk.assays.mfish.method.outlines import guided
from karyodesk.assays.mfish.method.painting import Painting
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CellProposal, Proposal, Reading

COLOUR_WEIGHT, BANDS_WEIGHT = 1.5, 0.9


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
    """Readings from DAPI, with their colours, and classes told by those. Also for edited outlines."""
    result = []
    for outline, reading in zip(outlines, readings, strict=True):
        found = painting.patches_in(outline)
        odds = COLOUR_WEIGHT * painting.evidence[found].sum(axis=0) / max(found.size, 1)
        odds += BANDS_WEIGHT * np.log(np.add(reading.likelihood, 1e-3))
        result.append(
            replace(
                reading,
                likelihood=tuple(softmax(odds).tolist()),
                rearranged=min(reading.rearranged, 0.45),  # DAPI's faint bands raise no flag by themselves
                colours=segments(painting, outline, reading.axis, cell),
            )
        )
    return result
