"""The weights of `pairing.belonging` and `pairing.anomaly`, fitted anew on the held-out train cells."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.analysis.arrays import Array
from karyodesk.analysis.attempt import Attempt
from karyodesk.analysis.foreground.survey import survey
from karyodesk.analysis.pairing import anomaly, belonging
from karyodesk.analysis.pairing.assign import assign
from karyodesk.analysis.separation.search import search
from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.anomaly import KINDS, Classified, lies_in, rearranged
from karyodesk.benchmarks.dev_cells import classified
from karyodesk.benchmarks.retouch import as_grey
from karyodesk.training.labelled import HELD_OUT, LabelledCell, load_split

SOURCE = "taichung"
FALSE_FLAGS = 0.45  # in a normal cell
DEBRIS_LEAD = 1.0  # nats over the fit, which leaves the fewest corrections

Example = tuple[Mapping[str, float], bool]


def run(data: Path) -> dict[str, float]:
    if not (data / SOURCE / "train.json.gz").is_file():
        raise BenchmarkError(f"{data} holds no {SOURCE}/train.json.gz")
    analyzer, rng, cells = Analyzer(), np.random.default_rng(0), load_split(data, SOURCE, "train")[HELD_OUT]
    objects: list[Example] = []
    chromosomes: list[Example] = []
    for cell in tqdm(cells, SOURCE, unit="cell", leave=False, disable=None):
        pixels = cell.pixels()
        found = search(analyzer.segmenter, pixels, survey(pixels))
        attempt = Attempt(analyzer.classifier, pixels, found, None, lambda: None)
        objects += _objects(cell, attempt, pixels.shape)
        labels = [a.label for a in assign([c.reading for c in attempt.calibrated])]
        normal = list(zip(labels, attempt.calibrated, strict=True))
        chromosomes += [(signs, False) for signs in _odd_signs(normal)]
        altered, made = rearranged(rng, as_grey(pixels), normal)
        after = classified(analyzer, altered)
        for signs, (_, c) in zip(_odd_signs(after), after, strict=True):
            if any(kind in KINDS and lies_in(c, window) for kind, window in made):
                chromosomes.append((signs, True))
    odd = _fit(chromosomes, anomaly.FITTED)
    scores = sorted(sum(odd[k] * signs[k] for k in anomaly.FITTED) for signs, made in chromosomes if not made)
    odd["constant"] = -scores[-round(FALSE_FLAGS * len(cells))]
    debris = _fit(objects, [k for k in belonging.WEIGHTS if k != "constant"])
    debris["constant"] += DEBRIS_LEAD
    fitted = {"belonging": debris, "anomaly": odd}
    return {
        f"{part} {k}": round(value, 2) for part, weights in fitted.items() for k, value in weights.items()
    }


def _objects(cell: LabelledCell, attempt: Attempt, shape: tuple[int, ...]) -> Iterator[Example]:
    """An outline is debris if it lies outside every label's box."""
    boxed = np.zeros(shape[:2], bool)
    for (top, left), (bottom, right) in cell.boxes().clip(0).astype(int):
        boxed[top:bottom, left:right] = True
    signs = _rows(belonging.signs(attempt.alone, attempt.found.terrain, shape))
    for row, h in zip(signs, attempt.alone, strict=True):
        if not 0.2 < (inside := boxed[h.outline.window][h.outline.mask].mean()) < 0.8:
            yield row, bool(inside < 0.5)


def _odd_signs(cell: Classified) -> list[dict[str, float]]:
    return _rows(anomaly.signs([c.reading for _, c in cell], [label for label, _ in cell])) if cell else []


def _rows(columns: Mapping[str, Array]) -> list[dict[str, float]]:
    return [dict(zip(columns, row, strict=True)) for row in np.column_stack(list(columns.values())).tolist()]


def _fit(examples: Sequence[Example], names: Sequence[str]) -> dict[str, float]:
    signs, truth = zip(*examples, strict=True)
    model = LogisticRegression(C=3, max_iter=1000).fit([[row[k] for k in names] for row in signs], truth)
    return dict(
        zip([*names, "constant"], [*model.coef_[0].tolist(), *model.intercept_.tolist()], strict=True)
    )
