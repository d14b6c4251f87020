"""A case of any size, from a few real spreads. Every other cell is accepted."""

import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from karyodesk.editor import review
from karyodesk.editor.editor import Editor
from karyodesk.model import edits
from karyodesk.model.proposal import CellProposal, Proposal
from karyodesk.storage import images


def build(case: Path, spreads: Sequence[Path], count: int) -> None:
    """Each copy of a spread is moved by some pixels, so that nothing remembered of one serves another."""
    from karyodesk.analysis.analyzer import Analyzer

    analyzer = Analyzer()
    originals = [(pixels, analyzer.open(pixels).propose()) for _, pixels in map(images.read, spreads)]
    with Editor.create(case) as editor:
        for number in range(count):
            shift, index = divmod(number, len(originals))
            (pixels, proposal), file = originals[index], io.BytesIO()
            Image.fromarray(np.roll(pixels, shift, axis=0)).save(file, "PNG", compress_level=1)
            [cell] = editor.add_images([(f"cell {number + 1}.png", file.getvalue())])
            editor.take_proposal(cell, _lowered(proposal, shift, len(pixels)))
        # Or the copies would be recognised, and count as ten cells.
        editor.edit_cells(range(1, count + 1), "Count apart", edits.count_apart)
        editor.edit_cells(range(1, count, 2), "Accept all", review.accept_rest)


def _lowered(proposal: CellProposal, shift: int, height: int) -> CellProposal:
    def lower(group: tuple[Proposal, ...]) -> tuple[Proposal, ...]:
        return tuple(
            Proposal(
                replace(p.outline, top=p.outline.top + shift),
                replace(p.reading, axis=tuple((row + shift, column) for row, column in p.reading.axis)),
            )
            for p in group
            if p.outline.bottom + shift <= height
        )

    ways = tuple(
        replace(
            way,
            replaces=tuple(replace(o, top=o.top + shift) for o in way.replaces),
            proposals=lower(way.proposals),
        )
        for way in proposal.alternatives
    )
    return replace(
        proposal,
        chromosomes=lower(proposal.chromosomes),
        set_aside=lower(proposal.set_aside),
        alternatives=ways,
    )
