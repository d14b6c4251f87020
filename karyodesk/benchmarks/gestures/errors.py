"""The engine's real errors in the harder sets: how many one stroke mends, and how many the queue reaches."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from karyodesk.analysis.analyzer import Analyzer, Metaphase
from karyodesk.analysis.arrays import Array
from karyodesk.analysis.field.cells import cells_in
from karyodesk.benchmarks import scoring
from karyodesk.benchmarks.gestures import labels, queue
from karyodesk.benchmarks.gestures.reader import Mending, Reader, shares
from karyodesk.editor import outlining, proposals
from karyodesk.editor.scene import Scene
from karyodesk.model import edits
from karyodesk.model.case import USUAL, Cell
from karyodesk.model.outline import Outline, Point
from karyodesk.storage import images

SETS = ("clinic", "xihu", "adir", "taichung")
HANDS = 3  # times that each cell is mended, with other strokes
ALL = "real"


class Pointer:
    """The pointer's clicks and strokes on one cell. The window would take much longer."""

    def __init__(self, metaphase: Metaphase, pixels: Array, cell: Cell) -> None:
        self._metaphase, self._pixels, self._cell = metaphase, pixels, cell

    def outlines(self) -> list[Outline]:
        return [c.outline for c in self._cell.chromosomes]

    def stroke(self, points: Sequence[Point]) -> None:
        with suppress(edits.EditError):
            self._cell = edits.without_outdated(self._after(points))
        new = {c.id: c.outline for c in self._cell.chromosomes if not c.reading}
        readings = self._metaphase.read(list(new.values()), self.outlines())
        self._cell = proposals.take_readings(self._cell, dict(zip(new, readings, strict=True)))

    def _after(self, points: Sequence[Point]) -> Cell:
        cell = self._cell
        scene = Scene(cell, cell.images[0].digest, self._pixels)
        if len(points) > 1:
            return outlining.cut_or_lift(scene, points).apply(cell)
        if aside := [c for c in cell.set_aside if c.outline.contains(points[0])]:
            return outlining.bring_back(scene, aside[0])
        traced = self._metaphase.trace(points[0])
        return outlining.pick_up(scene, traced).apply(cell) if traced else cell


def measure(sets: Mapping[str, Mapping[Path, scoring.Truth]], analyzer: Analyzer) -> dict[str, float]:
    """SET_FIGURE for each set, and for all of them together."""
    mendings: dict[str, list[Mending]] = defaultdict(list)
    walks: dict[str, list[queue.Walk]] = defaultdict(list)
    untraced: Counter[str] = Counter()
    for name, cells in sets.items():
        for path, truth in tqdm(cells.items(), name, unit="cell", leave=False, disable=None):
            metaphase = analyzer.open(pixels := images.read(path)[1])
            found = cells_in(pixels, metaphase.propose(), USUAL, lambda part: analyzer.open(part).propose())
            cell = proposals.proposed_cell(path.name, b"", found)
            known = labels.outlines(truth, cell, pixels)
            walk, mended = queue.walk(truth, known, cell, pixels.shape), []
            for seed in range(HANDS):
                pointer = Pointer(metaphase, pixels, cell)
                mended += Reader(truth, known, pixels.shape, seed).mend(pointer.outlines, pointer.stroke)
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


def _reached(walks: Sequence[queue.Walk]) -> dict[str, float]:
    if not walks:
        return {}
    errors = sum(walk.errors for walk in walks)
    return {
        "error_count": errors,
        "errors_reached": 100 * sum(walk.reached for walk in walks) / errors,
        "errors_reached_per_cell": 100 * fmean(walk.reached / walk.errors for walk in walks),
    }
