"""A cell's chromosomes as the engine proposes them, real or restyled, one file a cell."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.network import COLUMNS, ROWS
from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.pairing.assign import assign
from karyodesk.analysis.shape.axis import axis_towards, is_stubby
from karyodesk.model.proposal import CLASSES, NoMetaphaseError
from karyodesk.training.anomaly import changes
from karyodesk.training.classifier.examples import LOW, STEP, packed
from karyodesk.training.labelled import LabelledCell
from karyodesk.training.other_labs.cells import lay_out
from karyodesk.training.other_labs.examples import RestyledExamples
from karyodesk.training.other_labs.preparation import Donor, Preparation
from karyodesk.training.segmenter.spreads import box_error

CHANGED_PAIRS = 0.6  # the share in which one homologue is changed
# SOUND ones may be changed as they are drawn. Of two that are EITHER, the labellers found one rearranged.
SOUND, NORMAL, CHANGED, EITHER = range(4)
EXAMPLE = np.dtype(
    [
        ("strip", np.uint8, (2, ROWS, COLUMNS)),
        ("sizes", np.float32, 3),
        ("label", np.int8),  # an index into CLASSES, or -1
        ("centromere", np.float32),
        ("reverse", bool),
        ("state", np.int8),
        ("span", np.float32, 2),  # of the change
    ]
)


def proposed(analyzer: Analyzer, cell: LabelledCell) -> Array:
    """Its faulty outlines and classes stay in, since they are no rearrangements either."""
    metaphase = analyzer.open(pixels := cell.pixels(), cell.stain)
    try:
        chromosomes = metaphase.propose().chromosomes
    except NoMetaphaseError:
        return np.array([], EXAMPLE)
    strips, boxes, rows = Strips(pixels, metaphase.survey, [c.outline for c in chromosomes]), cell.boxes(), []
    for c, given in zip(chromosomes, assign([c.reading for c in chromosomes]), strict=True):
        axis, errors = np.array(c.reading.axis), box_error(c.outline, boxes)
        truth = cell.labels[errors.argmin()]
        name, upright = (
            CLASSES[truth["category_id"] - 1],
            (axis[0] - axis[-1])[::-1] @ truth.get("up", (0, 0)),
        )
        right = errors.min() < 0.6 * strips.width and name == given.label and upright >= 0
        state = SOUND if right and c.reading.whole > 0.5 and c.reading.centromeres else NORMAL
        if name in cell.involved:
            if cell.finding != "structural":  # the labellers marked only some cells of such a case
                continue
            state = EITHER
        strip, sizes = strips.cut(c.outline, axis)
        label = CLASSES.index(name if state == EITHER else given.label) if given.label in CLASSES else -1
        rows.append(
            (packed(strip), sizes, label, (*c.reading.centromeres, 0.5)[0], cell.stain == "R", state, 0)
        )
    return np.array(rows, EXAMPLE)


def restyled(rng: Generator, real: Array) -> Array:
    """The cell in another lab. It is spliced before it is redrawn, which leaves no trace of the seams."""
    normal, slenderness = [donor(row) for row in real[real["state"] == SOUND]], slenderness_of(real)
    # Little can be learned where no bands show, so the more legible of two is taken.
    how = max(
        (Preparation.random(rng, slenderness) for _ in "ab"),
        key=lambda p: (p.stain != "solid") * p.chromatid + rng.random(),
    )
    donors = list(normal)
    # R bands are drawn partly from the normal ideogram, so those cells are changed afterwards.
    if early := how.stain != "R" and rng.random() < 0.75:
        for label in {d.label for d in normal}:
            copies = [index for index, d in enumerate(normal) if d.label == label]
            chosen = rng.choice(copies) if rng.random() < CHANGED_PAIRS * len(copies) / 2 else None
            for index in copies:
                donors[index] = altered(rng, normal[index], normal, slenderness, index == chosen)
    made = lay_out(rng, donors, how)
    strips, rows = RestyledExamples(made).cutter, []
    for outline, axis, d in zip(made.outlines, made.axes, made.donors, strict=True):
        up = axis[0] - axis[-1]
        if is_stubby(outline, strips.width):
            axis = axis_towards(outline, np.arctan2(*up) + rng.normal(0, 0.1))
        else:
            axis = strips.axis(outline)
            axis = axis if (axis[0] - axis[-1]) @ up > 0 else axis[::-1]
        strip, sizes = strips.cut(outline, axis)
        state = CHANGED if not d.normal else NORMAL if early else SOUND
        rows.append((packed(strip), sizes, d.label, d.centromere, how.stain == "R", state, d.odd))
    return np.array(rows, EXAMPLE)


def altered(rng: Generator, host: Donor, cell: Sequence[Donor], slenderness: float, abnormal: bool) -> Donor:
    """With a change, or else with seams alone."""
    others = [d for d in (cell if rng.random() < 0.5 else cell[::-1]) if d.length != host.length]
    donors = {CLASSES[d.label]: d for d in (host, *others)}
    strand = (changes.changed if abnormal else changes.usual)(rng, CLASSES[host.label])
    if any(segment.chromosome not in donors for segment in strand):
        return altered(rng, host, cell, slenderness, abnormal)
    made = changes.spliced(rng, host, strand, donors.__getitem__, slenderness)
    return replace(made, normal=not abnormal)


def donor(row: Array) -> Donor:
    strip = np.ascontiguousarray((row["strip"] * STEP + LOW).transpose(1, 2, 0))
    return Donor(strip, int(row["label"]), float(np.exp(row["sizes"][0])), float(row["centromere"]))


def slenderness_of(rows: Array) -> float:
    return 4 * float(np.exp(np.median(rows["sizes"][:, 2] - rows["sizes"][:, 0])))
