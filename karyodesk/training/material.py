"""What the recipes learn from, as files in a work folder. Whatever is there already is kept."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.analysis.classification.network import ClassifierNetwork
from karyodesk.analysis.layers import load_weights
from karyodesk.analysis.separation.network import SegmenterNetwork
from karyodesk.training.anomaly import examples as anomaly
from karyodesk.training.axis_free.examples import from_spread
from karyodesk.training.classifier import examples
from karyodesk.training.classifier.recipe import orient
from karyodesk.training.harvest import harvest
from karyodesk.training.labelled import RESTAINED, RESTYLED, LabelledCell
from karyodesk.training.other_labs.cells import FEWEST_DONORS, can_donate, make
from karyodesk.training.other_labs.examples import RestyledExamples
from karyodesk.training.other_labs.restained import restain
from karyodesk.training.segmenter import spreads

RESTYLED_CELLS = 11000
RESTAININGS = {"passau": 1, "xihu": 6}  # of each cell; R-banded chromosomes are mostly short
DONORS = {"taichung": 0.58, "passau": 0.42}

Item = TypeVar("Item")


class Material:
    def __init__(self, work: Path, jobs: int = 1) -> None:
        self._work, self._jobs = work, jobs

    def add_labelled(self, cells: Sequence[LabelledCell]) -> None:
        self._each("labelled", self._add_labelled, cells)

    def harvest(self, cells: Sequence[LabelledCell], segmenter: Path) -> None:
        network = load_weights(SegmenterNetwork(), segmenter)
        self._each("harvested", partial(self._harvest, network), [cell for cell in cells if cell.exact])

    def complete(self, cells: Sequence[LabelledCell], classifier: Path) -> None:
        """Adds what needs a classifier to find the p ends: the cut-outs, and the restyled cells."""
        network = load_weights(ClassifierNetwork(), classifier)
        self._each("cut out", partial(self._cut_out, network), cells)
        strips = [sorted((self._work / "classifier").glob(f"*/{source}/*.npy")) for source in DONORS]
        self._each(RESTYLED, partial(self._restyle, network, strips), range(RESTYLED_CELLS))
        self._each(RESTAINED, partial(self._restain, network), _to_restain(cells))

    def add_proposed(self, cells: Sequence[LabelledCell]) -> None:
        """For the anomaly network: the cells as the shipped engine proposes them, and restyled."""
        cells = [cell for cell in cells if cell.exact and cell.finding != "other"]
        self._each("proposed", self._propose, cells)
        self._each(RESTAINED, self._propose_restained, _to_restain(cells))
        real = [sorted((self._work / "anomaly" / source).glob("*.npy")) for source in DONORS]
        self._each(RESTYLED, partial(self._restyle_changed, real), range(RESTYLED_CELLS))

    def _propose(self, cell: LabelledCell) -> None:
        if not (path := self._of(cell, "anomaly", ".npy")).exists():
            examples.save(anomaly.proposed(_analyzer(), cell), path)

    def _propose_restained(self, numbered: tuple[int, LabelledCell]) -> None:
        number, real = numbered
        if not (path := self._place("anomaly", RESTAINED, f"{number}.npy")).exists():
            examples.save(anomaly.proposed(_analyzer(), restain(np.random.default_rng(number), real)), path)

    def _restyle_changed(self, real: Sequence[Sequence[Path]], number: int) -> None:
        if not (path := self._place("anomaly", RESTYLED, f"{number}.npy")).exists():
            rng = np.random.default_rng(number)
            files = real[rng.choice(len(DONORS), p=list(DONORS.values()))]
            rows = np.load(files[int(rng.integers(len(files)))])
            if np.sum(rows["state"] == anomaly.SOUND) >= FEWEST_DONORS:
                examples.save(anomaly.restyled(rng, rows), path)

    def _add_labelled(self, cell: LabelledCell) -> None:
        if cell.exact and not (path := self._of(cell, "segmenter/labelled", ".npz")).exists():
            (spreads.from_boxes if cell.box_margin else spreads.from_masks)(cell).save(path)
        if not cell.box_margin and not (path := self._of(cell, "classifier/labelled", ".npy")).exists():
            examples.save(examples.from_masks(cell), path)

    def _harvest(self, network: SegmenterNetwork, cell: LabelledCell) -> None:
        if not (path := self._of(cell, "classifier/harvested", ".npy")).exists():
            harvest(network, cell, self._of(cell, "segmenter/harvested", ".npz"), path)

    def _cut_out(self, network: ClassifierNetwork, cell: LabelledCell) -> None:
        stored = self._of(cell, "segmenter/harvested" if cell.box_margin else "segmenter/labelled", ".npz")
        if stored.exists() and not (path := self._of(cell, "axis-free", ".npy")).exists():
            examples.save(from_spread(cell, spreads.Spread.load(stored), network), path)

    def _restyle(self, network: ClassifierNetwork, strips: Sequence[Sequence[Path]], number: int) -> None:
        if (path := self._place("axis-free", RESTYLED, f"{number}.npy")).exists():
            return
        rng = np.random.default_rng(number)
        files = strips[rng.choice(len(DONORS), p=list(DONORS.values()))]
        orient(network, rows := np.load(files[int(rng.integers(len(files)))]))
        if can_donate(rows):
            restyled = RestyledExamples(make(rng, rows))
            # The other networks get through fewer cells.
            if number % 2 == 0:
                examples.save(restyled.strips(rng), self._place("classifier/labelled", RESTYLED, path.name))
            if number % 3 == 0:
                restyled.spread().save(self._place("segmenter/labelled", RESTYLED, f"{number}.npz"))
            examples.save(restyled.cut_outs(), path)

    def _restain(self, network: ClassifierNetwork, numbered: tuple[int, LabelledCell]) -> None:
        number, real = numbered
        if not (path := self._place("axis-free", RESTAINED, f"{number}.npy")).exists():
            cell = restain(np.random.default_rng(number), real)
            examples.save(examples.from_masks(cell), self._place("classifier/labelled", RESTAINED, path.name))
            examples.save(from_spread(cell, spreads.from_masks(cell), network), path)

    def _each(self, name: str, work: Callable[[Item], None], items: Sequence[Item]) -> None:
        jobs = self._jobs
        Parallel(jobs)(delayed(_share)(name, work, items[job::jobs], job > 0) for job in range(jobs))

    def _of(self, cell: LabelledCell, folder: str, suffix: str) -> Path:
        return self._place(folder, cell.source, cell.path.stem + suffix)

    def _place(self, folder: str, source: str, name: str) -> Path:
        (self._work / folder / source).mkdir(parents=True, exist_ok=True)
        return self._work / folder / source / name


def _to_restain(cells: Sequence[LabelledCell]) -> list[tuple[int, LabelledCell]]:
    return list(enumerate(cell for cell in cells for _ in range(RESTAININGS.get(cell.source, 0))))


@cache
def _analyzer() -> Analyzer:
    return Analyzer(threads=1)


def _share(name: str, work: Callable[[Item], None], items: Sequence[Item], quiet: bool) -> None:
    cv2.setNumThreads(1)
    for item in tqdm(items, desc=name, unit="cell", mininterval=10, disable=quiet):
        work(item)
