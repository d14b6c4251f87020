"""The engine's real errors in the harder sets: how many one stroke mends, and how many the queue reaches."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from karyodesk.benchmarks import BenchmarkError, scoring
from karyodesk.benchmarks.gestures import labels, queue
from karyodesk.benchmarks.gestures.reader import Mending, Reader, shares
from karyodesk.benchmarks.gestures_hand import TimedHand
from karyodesk.model.case import Cell

SETS = ("clinic", "xihu", "adir", "taichung")
HANDS = 3  # times that each cell is mended, with other strokes
ALL = "real"


def measure(hand: TimedHand, sets: Mapping[str, Mapping[Path, scoring.Truth]]) -> dict[str, float]:
    """SET_FIGURE for each set, and for all of them together."""
    mendings: dict[str, list[Mending]] = defaultdict(list)
    walks: dict[str, list[queue.Walk]] = defaultdict(list)
    untraced: Counter[str] = Counter()
    for name, cells in sets.items():
        for path, truth in tqdm(cells.items(), name, unit="cell", leave=False, disable=None):
            hand.open_alone(path)
            if not (scene := hand.session.scene()):
                raise BenchmarkError(f"{path} could not be opened")
            cell, shape = hand.cell, scene.pixels.shape
            known = labels.outlines(truth, cell, scene.pixels)
            walk, mended = queue.walk(truth, known, cell, shape), []
            for seed in range(HANDS):
                _start_from(hand, cell)
                mended += Reader(truth, known, shape, seed).mend(hand.outlines, hand.stroke)
            for key in (name, ALL):
                mendings[key] += mended
                walks[key] += [walk] * bool(walk.errors)
                untraced[key] += len(truth.labels) - len(known)
    return {
        f"{name}_{key}": value
        for name in mendings
        for key, value in (
            shares(mendings[name]) | _reached(walks[name]) | {"untraced": untraced[name]}
        ).items()
    }


def _start_from(hand: TimedHand, cell: Cell) -> None:
    if hand.cell != cell:
        hand.session.edit("Start again", lambda now: replace(cell, next_id=now.next_id))
        hand.settle()
    hand.session.select([])


def _reached(walks: Sequence[queue.Walk]) -> dict[str, float]:
    if not walks:
        return {}
    errors = sum(walk.errors for walk in walks)
    return {
        "error_count": errors,
        "errors_reached": 100 * sum(walk.reached for walk in walks) / errors,
        "errors_reached_per_cell": 100 * fmean(walk.reached / walk.errors for walk in walks),
    }
