"""Examples for the calibration of confidence: proposals whose outline, class and p end are right or wrong."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from pycocotools import mask as rle

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.pairing import confidence
from karyodesk.analysis.pairing.assign import assign
from karyodesk.benchmarks import scoring
from karyodesk.benchmarks.constants.regression import Example, rows
from karyodesk.benchmarks.held_out import Sample
from karyodesk.benchmarks.scoring import Truth
from karyodesk.editor.proposals import proposed_cell
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CellProposal
from karyodesk.storage import coco
from karyodesk.training.strokes.crowding import crowded

WELL_OUTLINED = 0.75  # intersection over union with a mask
MAY_BE_JOINED = 0.05


def examples(truth: Truth, found: CellProposal, shape: tuple[int, ...]) -> Iterator[Example]:
    if truth.box_margin is None:
        truth = replace(truth, least_iou=WELL_OUTLINED)
    matches = {match.proposal: match for match in _matches(truth, found, shape)}
    classes = assign([c.reading for c in found.chromosomes])
    labels = [a.label for a in classes]
    signs = confidence.signs(found.chromosomes, labels, [a.probability for a in classes])
    for index, each in enumerate(zip(*map(rows, signs.values()), strict=True)):
        match = matches.get(index)
        # A box fits a joined outline about as well as the right one, and so cannot judge one that may be.
        judged = truth.box_margin is None or found.chromosomes[index].reading.joined < MAY_BE_JOINED
        answers = (
            match is not None if judged else None,
            match.same_class if match else None,
            match.upright if match else None,
        )
        for aspect, row, answer in zip(signs, each, answers, strict=True):
            if answer is not None:
                yield aspect, row, answer
    if truth.box_margin is None and len(found.chromosomes) < len(truth.labels):
        lost = set(range(len(truth.labels))) - {match.label for match in matches.values()}
        missed = [Outline.from_mask(rle.decode(truth.labels[index]["segmentation"]) > 0) for index in lost]
        for p, row in zip(
            found.chromosomes, rows(confidence.host_signs(found.chromosomes, labels)), strict=True
        ):
            yield (
                "host",
                row,
                any(p.outline.shared(m) > m.area / 2 and p.outline.iou(m) < 0.5 for m in missed),
            )


def tangled(rng: np.random.Generator, truth: Truth, found: CellProposal, pixels: Array) -> Sample | None:
    """A cell that the engine had right, with chromosomes moved onto others. Its masks are model-labelled."""
    matches = _matches(truth, found, pixels.shape)
    if not len(matches) == len(truth.labels) == len(found.chromosomes):
        return None
    made, outlines = crowded(pixels, [found.chromosomes[match.proposal].outline for match in matches], rng)
    labels = [
        {"category_id": truth.labels[match.label]["category_id"]} | coco.shape_of(outline, made.shape)
        for match, outline in zip(matches, outlines, strict=True)
    ]
    return Sample(lambda: made, Truth(labels, "other", (), WELL_OUTLINED, None))


def _matches(truth: Truth, found: CellProposal, shape: tuple[int, ...]) -> list[scoring.Match]:
    return scoring.matches(truth, coco.annotations(proposed_cell("", b"", found), shape))
