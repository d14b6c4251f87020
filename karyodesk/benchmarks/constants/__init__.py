"""The engine's fitted constants. All but the field's come from held-out train cells, plain and altered."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.analysis.arrays import Array
from karyodesk.analysis.fitted import Signs
from karyodesk.analysis.pairing import anomaly, debris
from karyodesk.analysis.pairing.assign import assign
from karyodesk.analysis.selection import Selection
from karyodesk.analysis.separation.search import FEWEST_CHROMOSOMES, search
from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.constants import aspects, field
from karyodesk.benchmarks.constants.rearrangements import KINDS, lies_in, rearranged
from karyodesk.benchmarks.constants.regression import Example, fit, rows
from karyodesk.benchmarks.held_out import SOURCE, Sample, held_out, restyled
from karyodesk.benchmarks.retouch import as_grey
from karyodesk.model.proposal import CellProposal, Proposal

FALSE_FLAGS = 0.2  # in a normal cell
DEBRIS_LEAD = 1.0  # nats over the fit, which leaves the fewest corrections


def run(data: Path) -> dict[str, float]:
    if not (data / SOURCE / "train.json.gz").is_file():
        raise BenchmarkError(f"{data} holds no {SOURCE}/train.json.gz")
    analyzer, rng, samples = Analyzer(), np.random.default_rng(0), held_out(data)
    examples: list[Example] = []
    normal: list[dict[str, float]] = []
    for number, sample in enumerate(tqdm(samples, SOURCE, unit="cell", leave=False, disable=None)):
        if not (selection := _selection(analyzer, pixels := sample.pixels())):
            continue
        examples += [*_debris(sample, selection, pixels.shape), *_aspects(sample, selection, pixels.shape)]
        if sample.truth.finding == "normal":
            normal += rows(_odd_signs(selection.chromosomes))
        if number % 2:
            examples += _tangles(np.random.default_rng(number), analyzer, sample, selection)
            examples += _rearrangements(rng, analyzer, pixels, selection.chromosomes)
        elif (other := restyled(rng, analyzer, pixels)) and (
            selection := _selection(analyzer, pixels := other.pixels())
        ):
            examples += [*_debris(other, selection, pixels.shape), *_aspects(other, selection, pixels.shape)]
    weights = fit([*examples, *(("rearranged", signs, False) for signs in normal)], inverse_penalty=3)
    scores = sorted(
        sum(weights[f"rearranged: {k}"] * value for k, value in signs.items()) for signs in normal
    )
    weights["rearranged"] = -scores[-round(FALSE_FLAGS * len(normal) / 46)]
    weights["debris"] += DEBRIS_LEAD
    weights |= field.weights(analyzer, data)
    return {name: round(value, 2) for name, value in weights.items()}


def _selection(analyzer: Analyzer, pixels: Array) -> Selection | None:
    found = search(analyzer.segmenter, pixels, analyzer.open(pixels).survey)
    enough = len(found.outlines) >= FEWEST_CHROMOSOMES
    return Selection(analyzer.ensemble, pixels, found, None, lambda: None) if enough else None


def _debris(sample: Sample, selection: Selection, shape: tuple[int, ...]) -> Iterator[Example]:
    """An outline is debris if it lies outside every label's box."""
    boxed = np.zeros(shape[:2], bool)
    for left, top, width, height in np.clip([label["bbox"] for label in sample.truth.labels], 0, None).astype(
        int
    ):
        boxed[top : top + height, left : left + width] = True
    signs = rows(debris.signs(selection.alone, selection.found.feature_maps, shape))
    for row, h in zip(signs, selection.alone, strict=True):
        if not 0.2 < (inside := boxed[h.outline.window][h.outline.mask].mean()) < 0.8:
            yield "debris", row, bool(inside < 0.5)


def _aspects(sample: Sample, selection: Selection, shape: tuple[int, ...]) -> Iterator[Example]:
    return aspects.examples(sample.truth, _proposal(selection), shape)


def _tangles(
    rng: np.random.Generator, analyzer: Analyzer, sample: Sample, selection: Selection
) -> list[Example]:
    made = aspects.tangled(rng, sample.truth, _proposal(selection), pixels := sample.pixels())
    after = made and _selection(analyzer, made.pixels())
    return list(_aspects(made, after, pixels.shape)) if made and after else []


def _proposal(selection: Selection) -> CellProposal:
    return CellProposal(selection.stain, False, selection.width, selection.chromosomes)


def _rearrangements(
    rng: np.random.Generator, analyzer: Analyzer, pixels: Array, cell: Sequence[Proposal]
) -> Iterator[Example]:
    labels = [a.label for a in assign([c.reading for c in cell])]
    altered, made = rearranged(rng, as_grey(pixels), list(zip(labels, cell, strict=True)))
    if after := _selection(analyzer, altered):
        for signs, c in zip(rows(_odd_signs(after.chromosomes)), after.chromosomes, strict=True):
            if any(kind in KINDS and lies_in(c, window) for kind, window in made):
                yield "rearranged", signs, True


def _odd_signs(cell: Sequence[Proposal]) -> Signs:
    readings = [c.reading for c in cell]
    return anomaly.signs(readings, [a.label for a in assign(readings)])
