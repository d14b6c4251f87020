"""How many gestures a simulated reader needs in the real window, and how quickly the window answers."""

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from karyodesk.analysis.shape.size import typical_width
from karyodesk.benchmarks import BenchmarkError, accuracy, gestures_launch, scoring
from karyodesk.benchmarks.gestures import labels
from karyodesk.benchmarks.gestures.reader import Mending, Reader, blobs, shares
from karyodesk.benchmarks.gestures_hand import TimedHand, window_in
from karyodesk.editor.scene import OutlineEdit
from karyodesk.model.case import LABELS, Cell

SET = "passau"  # the one whose labels are masks that overlap
MOST_CORRECTIONS = 200  # of one cell; decisions accumulate, so this is never reached unless the keys fail


def run(data: Path) -> dict[str, float]:
    split = data / SET / accuracy.SPLIT
    if not split.exists():
        raise BenchmarkError(f"{data} holds no {SET}/{accuracy.SPLIT}")
    cells = accuracy.load(split)
    with gestures_launch.display(), tempfile.TemporaryDirectory() as folder:
        launch = gestures_launch.measure(next(iter(cells)), Path(folder))
        with window_in(Path(folder)) as hand:
            figures = measure(hand, cells) | launch
    # The engine is loaded into this process only once the window has been timed.
    from karyodesk.analysis.analyzer import Analyzer
    from karyodesk.benchmarks.gestures import errors

    splits = {name: data / name / accuracy.SPLIT for name in errors.SETS}
    figures |= errors.measure(
        {k: accuracy.load(path) for k, path in splits.items() if path.exists()}, Analyzer()
    )
    for key, worst in (("one_gesture", min), ("two_gestures", min), ("spoiled", max)):
        starts = (f"{start}_{key}" for start in ("engine", "blobs", errors.ALL))
        figures[key] = worst(figures[each] for each in starts if each in figures)
    return {key: round(value, 2) for key, value in figures.items()}


def measure(hand: TimedHand, cells: Mapping[Path, scoring.Truth], seed: int = 0) -> dict[str, float]:
    """Each cell is mended twice, from the engine's proposals and from blobs, while the next is analysed."""
    mendings: dict[str, list[Mending]] = {"engine": [], "blobs": []}
    gestures, perfect, paths = [], [], list(cells)
    hand.add(paths[0])
    for number, (path, truth) in enumerate(tqdm(cells.items(), unit="cell", leave=False, disable=None)):
        hand.turn_to(number)
        for following in paths[number + 1 : number + 2]:
            hand.add(following)
        hand.turn_to(number)
        shape = truth.labels[0]["segmentation"]["size"]
        reader = Reader(truth, labels.masks(truth), shape, seed + number)
        mended = reader.mend(hand.outlines, hand.stroke)
        mendings["engine"] += mended
        gestures.append(sum(m.gestures for m in mended) + _correct(hand, reader, truth) + 1)
        perfect.append(len(reader.matches(hand.outlines())) == len(truth.labels))
        _start_from_blobs(hand, path)
        mendings["blobs"] += reader.mend(hand.outlines, hand.stroke)
    figures = {
        f"{start}_{key}": value for start in mendings for key, value in shares(mendings[start]).items()
    }
    figures |= {
        "gestures_per_cell": float(np.mean(gestures)),
        "cells_put_right": 100 * float(np.mean(perfect)),
    }
    times = {f"{name}_ms": float(np.percentile(found, 95)) for name, found in hand.times.items()}
    times["frame_ms"] = max(times.get(name, 0) for name in ("idle_frame_ms", "busy_frame_ms"))
    return figures | times


def _correct(hand: TimedHand, reader: Reader, truth: scoring.Truth) -> int:
    """Removes strays, and mends classes and p ends, one at a time: each may put others right."""
    for count in range(MOST_CORRECTIONS):
        if not (correction := _next_correction(hand.cell, reader, truth)):
            return count
        hand.type_on(*correction)
    raise BenchmarkError(f"{hand.cell.name} could not be corrected from the keyboard")


def _next_correction(cell: Cell, reader: Reader, truth: scoring.Truth) -> tuple[int, Sequence[str]] | None:
    matches = reader.matches([c.outline for c in cell.chromosomes])
    known = {place: truth.labels[true] for true, place in matches.items()}
    for place, c in sorted(
        enumerate(cell.chromosomes), key=lambda each: (each[0] in known, each[1].confidence)
    ):
        if place not in known:
            return c.id, ["Del"]
        if c.label != (right := LABELS[known[place]["category_id"] - 1]):
            return c.id, list(right)
        if np.subtract(c.axis[0], c.axis[-1])[::-1] @ known[place].get("up", (0, 0)) < 0:
            return c.id, ["T"]
    return None


def _start_from_blobs(hand: TimedHand, path: Path) -> None:
    """Nothing of the engine's is left, not even its idea of the chromosomes' width."""
    scene = hand.session.scene()
    if not scene or not (found := tuple(blobs(scene.pixels))):
        raise BenchmarkError(f"{path} holds no stain")
    bare = replace(hand.cell, chromosomes=(), set_aside=(), width=typical_width(found))
    hand.session.edit("Threshold", lambda _: OutlineEdit("Threshold", scene.image, (), (), found).apply(bare))
    hand.settle()
    hand.fit()
