"""Whether rearrangements spliced into real cells are flagged and found, and how often normal bands are."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.benchmarks import accuracy, scoring
from karyodesk.benchmarks.anomaly import cases
from karyodesk.benchmarks.anomaly.seen import Seen, proposed
from karyodesk.benchmarks.anomaly.splicing import KINDS, spliced
from karyodesk.storage import images

SOURCES = ("passau", "taichung")
CELLS = 40
COUNTED = {
    "trials": "artificial_flagged",
    "controls": "control_flagged",
    "normal_cases": "normal_cases_flagged",
    "clonal_cases": "clonal_first",
    "made_cases": "made_in_every_cell_first",
}


def run(data: Path) -> dict[str, float]:
    analyzer, random = Analyzer(), np.random.default_rng(0)
    observed: list[scoring.Observation] = []
    normal: list[Seen] = []
    for source in SOURCES:
        labelled = tqdm(
            accuracy.load(data / source / accuracy.SPLIT).items(), source, leave=False, disable=None
        )
        cells = [Seen(path, truth, proposed(analyzer, images.read(path)[1])) for path, truth in labelled]
        abnormal = {seen.truth.case for seen in cells if seen.truth.finding != "normal"}
        normal += [seen for seen in cells if seen.truth.case not in abnormal]
        own = [seen for seen in cells if seen.truth.finding == "normal"]
        for index in range(count := min(CELLS, len(own))):
            observed += _flags(analyzer, own[index * len(own) // count], random)
        observed += cases.real(cells)
    observed += cases.made(analyzer, normal, random)
    samples = Counter(name for name, _ in observed)
    return scoring.figures(observed) | {name: samples[figure] for name, figure in COUNTED.items()}


def _flags(analyzer: Analyzer, seen: Seen, random: np.random.Generator) -> Iterator[scoring.Observation]:
    altered, made = spliced(*seen.material(), random)
    flags = [c.outline for c in proposed(analyzer, altered).chromosomes if c.open_flag]
    yield "false_flags", sum(c.open_flag for c in seen.cell.chromosomes)
    for kind, outline in made.items():
        flagged = any(flag.shared(outline) > flag.area / 2 for flag in flags)
        yield f"{kind}_flagged", flagged
        if kind in KINDS:
            yield "artificial_flagged", flagged
