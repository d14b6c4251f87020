"""How much of each labelled dev cell the engine gets right, by the same path as `karyodesk analyze`."""

import gzip
import json
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from karyodesk.benchmarks import BenchmarkError, scoring
from karyodesk.editor import review
from karyodesk.editor.proposals import proposed_cell
from karyodesk.engine import batch
from karyodesk.model.case import Cell
from karyodesk.model.proposal import CellProposal
from karyodesk.storage import coco

SPLIT = "dev.json.gz"


def run(data: Path) -> dict[str, float]:
    """SET_FIGURE for every folder of `data` that holds a dev split."""
    splits = sorted(data.glob(f"*/{SPLIT}"))
    if not splits:
        raise BenchmarkError(f"{data} holds no labelled set (a folder with {SPLIT})")
    results: dict[str, float] = {}
    for split in splits:
        name, cells, start = split.parent.name, load(split), time.perf_counter()
        figures = measure(cells, name)
        figures["seconds_per_cell"] = round((time.perf_counter() - start) / len(cells), 2)
        results |= {f"{name}_{figure}": value for figure, value in figures.items()}
    return results


def load(split: Path) -> dict[Path, scoring.Truth]:
    """The labelled cells of a gzipped COCO file, by image."""
    try:
        content = json.loads(gzip.decompress(split.read_bytes()))
        labels = defaultdict(list)
        for label in content["annotations"]:
            labels[label["image_id"]].append(label)
        info = content["info"]
        margin = info["box_margin"] if info["match"] == "box" else None
        cells = {
            split.parent / image["file_name"]: scoring.Truth(
                labels[image["id"]],
                image["finding"],
                image.get("involved", ()),
                info["iou"],
                margin,
                image.get("case", image["file_name"]),
            )
            for image in content["images"]
        }
    except (OSError, EOFError, ValueError, KeyError) as error:
        raise BenchmarkError(f"{split} is not a labelled set ({error!r})") from error
    if not cells:
        raise BenchmarkError(f"{split} lists no images")
    return cells


def measure(cells: dict[Path, scoring.Truth], title: str = "") -> dict[str, float]:
    """The stain is left to the engine. A cell that it gives up on counts as all missed."""
    observations = []
    outcomes = batch.analyse(cells, jobs=batch.usual_jobs(len(cells)))
    for outcome in tqdm(outcomes, title, len(cells), unit="cell", leave=False, disable=None):
        if isinstance(outcome, batch.Failure):
            raise BenchmarkError(f"{outcome.path}: {outcome.cause}")
        answer = outcome.answer
        spreads = [answer, *answer.neighbours] if isinstance(answer, CellProposal) else []
        found = [proposed_cell(outcome.path.name, outcome.data, spread) for spread in spreads]
        observations += observe(cells[outcome.path], found, outcome.pixels.shape)
    return scoring.figures(observations)


def observe(truth: scoring.Truth, found: Sequence[Cell], shape: tuple[int, ...]) -> list[scoring.Observation]:
    """`found` has a cell for each spread in the image."""
    proposals = [row for cell in found for row in coco.annotations(cell, shape)]
    indices = {c: index for index, c in enumerate(c for cell in found for c in cell.chromosomes)}
    queue = [[indices[cell.chromosome(i)] for i in d.shows] for cell in found for d in review.queue(cell)]
    return [
        *scoring.observe(truth, proposals),
        *scoring.calibration(truth, proposals),
        *scoring.queued(truth, proposals, queue),
    ]
