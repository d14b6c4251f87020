"""A simulated reader who goes through the head of the review queue, and which errors that leads to."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from karyodesk.benchmarks import scoring
from karyodesk.benchmarks.scoring import Truth
from karyodesk.editor import clusters, proposals, review
from karyodesk.model import edits
from karyodesk.model.case import LABELS, Cell, Chromosome
from karyodesk.model.outline import Outline
from karyodesk.storage import coco

ON_IT = 1 / 3  # the share of a missed chromosome, or of an outline, that the other must cover


@dataclass(frozen=True)
class Walk:
    errors: int  # chromosomes that are missed, badly outlined, stray, in the wrong class or upside down
    reached: int


def walk(truth: Truth, outlines: Mapping[int, Outline], cell: Cell, shape: tuple[int, ...]) -> Walk:
    """The reader corrects or accepts each item, and the rest are solved again. A bad outline is passed over.

    An error is reached if an item shows it, or if a correction elsewhere puts it right.
    """
    matches = {
        cell.chromosomes[m.proposal].id: m for m in scoring.matches(truth, coco.annotations(cell, shape))
    }
    labels = {i: LABELS[truth.labels[m.label]["category_id"] - 1] for i, m in matches.items()}
    lost = set(range(len(truth.labels))) - {m.label for m in matches.values()}
    missed = [outlines.get(index) or _box(truth.labels[index]) for index in lost]
    strays = {
        c.id for c in cell.chromosomes if c.id not in matches and not any(_lies_on(c, m) for m in missed)
    }
    wrong = {i for i, m in matches.items() if m.faults}
    seen: list[Chromosome] = []
    passed: set[int] = set()
    for _ in range(scoring.FIRST):
        if not (doubt := next((d for d in review.queue(cell) if d.key not in passed), None)):
            break
        passed |= {doubt.key, *doubt.tangled}
        shown = list(map(cell.chromosome, doubt.shows)) or list(filter(None, [doubt.chromosome]))
        if len(shown) > clusters.MOST_CHOSEN:  # too many to look at one by one
            continue
        seen += shown
        for c in shown:
            if c.id in strays:
                cell = edits.remove(cell, [c.id])
            elif c.id in matches:
                cell = edits.accept(edits.classify(cell, [c.id], labels[c.id]), [c.id])
        cell = proposals.solve(edits.without_outdated(cell))
    put_right = {c.id for c in cell.chromosomes if (c.guess or c.label) == labels.get(c.id)}
    mended = {i for i in wrong & put_right if matches[i].upright is not False}
    reached = len((wrong | strays) & {c.id for c in seen} | mended)
    reached += sum(any(_lies_on(c, true) for c in seen) for true in missed)
    return Walk(len(wrong) + len(strays) + len(missed), reached)


def _lies_on(c: Chromosome, true: Outline) -> bool:
    return c.outline.shared(true) > ON_IT * min(true.area, c.outline.area)


def _box(label: coco.Annotation) -> Outline:
    left, top, width, height = map(round, label["bbox"])
    return Outline.from_mask(np.ones((height, width), bool), top, left)
