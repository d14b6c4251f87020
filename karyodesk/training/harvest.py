"""A segmenter's hypotheses, judged against the labels.

Those that fit a labeller's box become model-labelled masks. Right and wrong ones alike teach the
classifier what the segmenter's outlines look like.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import DEBRIS, JOINED, PIECE
from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.foreground.density import flatten
from karyodesk.analysis.foreground.survey import survey
from karyodesk.analysis.separation.hypotheses import Hypothesis, best_covers, rivals
from karyodesk.analysis.separation.network import SegmenterNetwork
from karyodesk.analysis.separation.search import FEWEST_CHROMOSOMES, search
from karyodesk.analysis.separation.second_look import second_look
from karyodesk.analysis.shape.size import spans
from karyodesk.model.outline import Outline
from karyodesk.training.classifier import examples
from karyodesk.training.labelled import LabelledCell
from karyodesk.training.segmenter.spreads import STORED_WIDTH, assemble, box_error, possible_owners

_NUDGES = (-2, -2), (-2, 2), (2, -2), (2, 2)
_FITS = 0.55  # widths by which a side may miss the box
_MOST_WRONG = {PIECE: 8, JOINED: 7, DEBRIS: 8}  # examples a cell


def harvest(network: SegmenterNetwork, cell: LabelledCell, spread: Path, strips: Path) -> None:
    """Write the cell's strips and, if it has only boxes, its spread."""
    pixels = cell.pixels()
    result = search(network, pixels, survey(pixels))
    found, proposed, first = result.survey, result.hypotheses, result.outlines
    if len(first) < FEWEST_CHROMOSOMES:
        examples.save([], strips)
        return
    cutter = Strips(pixels, found, first)
    boxes = cell.boxes()
    own = [h for h in proposed if h.first]
    errors = np.array([box_error(h.outline, boxes) for h in own]) / found.width
    astray = [h for h, error in zip(own, errors.min(axis=1), strict=True) if error > 1]
    proposed = proposed + second_look(own, astray, astray, cutter.axis, cutter.width)
    if cell.box_margin:
        truth = right = _fill_boxes(proposed, boxes, found.width)
        field = flatten(pixels, found, STORED_WIDTH)
        masks = [outline and field.outline_in_field(outline) for outline in truth]
        assemble(field, possible_owners(field, field.from_source(boxes)), masks, errors.min(axis=0) > 1).save(
            spread
        )
    else:
        outlines = cell.outlines()
        truth, right = list(outlines), [_best_match(label, proposed) for label in outlines]
    rows = [row for i, o in enumerate(right) if o is not None for row in examples.whole(cell, cutter, o, i)]
    unknown = boxes[[outline is None for outline in truth]]
    known = [outline for outline in truth if outline is not None]
    suspects = [h.outline for h in sorted(proposed, key=lambda h: -h.evidence) if h.outline not in right]
    faults = [(outline, fault_of(outline, known, unknown, found.width)) for outline in suspects]
    faults += [(outline, JOINED) for outline in joins_of(known)]
    for kind, most in _MOST_WRONG.items():
        wrong = [outline for outline, fault in faults if fault == kind][:most]
        rows += [examples.example(cell, cutter, outline, cutter.axis(outline), kind) for outline in wrong]
    examples.save(rows, strips)


def _best_match(label: Outline, proposed: Sequence[Hypothesis]) -> Outline | None:
    best = max((h.outline for h in proposed), key=label.iou)
    return best if best.iou(label) > 0.7 else None


def _fill_boxes(proposed: Sequence[Hypothesis], boxes: Array, width: float) -> list[Outline | None]:
    errors = {h: box_error(h.outline, boxes) / width for h in proposed}
    # Of two boxes that nearly coincide, nothing tells which is whose.
    fitting = [h for h, error in errors.items() if np.count_nonzero(error < _FITS) == 1]
    merit = {h: 10 + h.evidence - 8 * errors[h].min() ** 2 for h in fitting}
    chosen = [h for group in rivals(fitting) for h in best_covers({h: merit[h] for h in group}, 1, 0.0)[0][1]]
    filled: list[Outline | None] = [None] * len(boxes)
    for h in sorted(chosen, key=lambda h: merit[h]):
        filled[errors[h].argmin()] = h.outline
    return filled


def joins_of(known: Sequence[Outline]) -> list[Outline]:
    """Neighbours taken together, the pairs that look most like one chromosome first."""
    shifted = {o: [replace(o, top=o.top + dy, left=o.left + dx) for dy, dx in _NUDGES] for o in known}
    near = [(a, b) for a, b in combinations(known, 2) if a.top < b.bottom + 3 and b.top < a.bottom + 3]
    unions = [
        Outline.union([a, b])
        for a, b in near
        if min(a.area, b.area) > 0.2 * max(a.area, b.area) and any(map(b.shared, shifted[a]))
    ]
    return sorted(unions, key=lambda outline: spans(outline)[0])


def fault_of(outline: Outline, known: Sequence[Outline], unknown: Array, width: float) -> int | None:
    """What is wrong with an outline; None if nothing is, or if the labels cannot tell.

    `unknown` holds the boxes of the chromosomes whose outlines are not `known`.
    """
    points = outline.points[::7]
    within = ((points[:, None] > unknown[:, 0]) & (points[:, None] < unknown[:, 1])).all(-1)
    unexplained = within.any(-1).mean()
    for a, b in combinations(unknown[within.mean(0) > 0.2], 2):
        both = np.array([np.minimum(a[0], b[0]), np.maximum(a[1], b[1])])
        if box_error(outline, both) < _FITS * width and box_error(outline, unknown).min() > width:
            return JOINED
    main = max(known, key=outline.shared, default=None)
    shared = outline.shared(main) if main else 0
    if main is None or shared < 0.2 * outline.area:
        return DEBRIS if unexplained < 0.2 else None
    if outline.iou(main) > 0.74:
        return None
    if shared > 0.85 * outline.area:
        return PIECE
    others = sum(outline.shared(label) for label in known if label is not main)
    return JOINED if others > 0.15 * outline.area and shared < 0.78 * outline.area else None
