"""Train a network from the train splits. Run the same command again to resume."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path

from safetensors.torch import load_file
from tqdm import tqdm

from karyodesk.analysis.classification.network import ClassifierNetwork
from karyodesk.analysis.layers import WEIGHTS, Network, load_weights
from karyodesk.analysis.separation.network import SegmenterNetwork
from karyodesk.resources import MODELS
from karyodesk.training.classifier import examples
from karyodesk.training.classifier import recipe as classifier
from karyodesk.training.command import start
from karyodesk.training.harvest import harvest
from karyodesk.training.labelled import HELD_OUT, SETS, LabelledCell, load_split
from karyodesk.training.loop import finished
from karyodesk.training.segmenter import recipe as segmenter
from karyodesk.training.segmenter import spreads

# The boxed cells that the first segmenter learns from, and those that it then outlines.
FIRST_BOXED, SECOND_BOXED = slice(0, 2400, 3), (slice(0, 800), slice(-700, None))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m karyodesk.training", description=__doc__)
    parser.add_argument("network", choices=["segmenter", "classifier"])
    parser.add_argument("--shipped", action="store_true", help="train on from the shipped weights")
    arguments = start(parser, SETS, "for examples and checkpoints (5 GB)")
    cells = [cell for source in SETS for cell in load_split(arguments.data, source, "train")]
    boxed, masked = [c for c in cells if c.box_margin], [c for c in cells if not c.box_margin]
    early = [cell for part in SECOND_BOXED for cell in boxed[part]] + masked
    del boxed[HELD_OUT]
    first = boxed[FIRST_BOXED]
    work, both = arguments.work, arguments.network == "classifier"
    for cell, path in _pending(first + masked, work / "segmenter" / "labelled", ".npz"):
        if cell.exact:
            (spreads.from_boxes if cell.box_margin else spreads.from_masks)(cell).save(path)
    if both:
        for cell, path in _pending(masked, work / "classifier" / "labelled", ".npy"):
            examples.save(examples.from_masks(cell), path)
    fit = _classifier if both else _segmenter
    if arguments.shipped:
        _harvest([cell for cell in masked + boxed if cell.exact], MODELS / "segmenter", work)
        fit("final", work, MODELS / arguments.network)
    else:
        # Each segmenter outlines more boxes for the next, and shows the classifier its own mistakes.
        for stage, chosen in (("first", early), ("second", boxed)):
            _segmenter(stage, work)
            _harvest([cell for cell in chosen if cell.exact], work / "segmenter" / stage, work)
            if both and stage == "first":
                _classifier("first", work)
                _classifier("second", work)
        for stage in list((classifier if both else segmenter).STAGES)[2:]:
            fit(stage, work)
    print(f"The weights are in {work / arguments.network / 'final' / WEIGHTS}")


def _pending(cells: Iterable[LabelledCell], folder: Path, suffix: str) -> Iterator[tuple[LabelledCell, Path]]:
    for cell in tqdm(cells, desc=folder.name, unit="cell", mininterval=10):
        path = _place(cell, folder, suffix)
        if not path.exists():
            yield cell, path


def _place(cell: LabelledCell, folder: Path, suffix: str) -> Path:
    (folder / cell.source).mkdir(parents=True, exist_ok=True)
    return folder / cell.source / f"{cell.path.stem}{suffix}"


def _harvest(cells: list[LabelledCell], weights: Path, work: Path) -> None:
    network = load_weights(SegmenterNetwork(), weights)
    for cell, path in _pending(cells, work / "classifier" / "harvested", ".npy"):
        harvest(network, cell, _place(cell, work / "segmenter" / "harvested", ".npz"), path)


def _segmenter(stage: str, work: Path, weights: Path | None = None) -> None:
    folder = work / "segmenter"
    if not finished(segmenter.STAGES[stage], folder / stage):
        network = _loaded(SegmenterNetwork(), weights or _before(stage, segmenter.STAGES, folder))
        segmenter.fit(network, stage, folder)


def _classifier(stage: str, work: Path, weights: Path | None = None) -> None:
    folder = work / "classifier"
    if not finished(classifier.STAGES[stage], folder / stage):
        network = _loaded(ClassifierNetwork(), weights or _before(stage, classifier.STAGES, folder))
        classifier.fit(network, stage, folder)


def _before(stage: str, stages: Iterable[str], folder: Path) -> Path | None:
    return next((folder / earlier for earlier, later in pairwise(stages) if later == stage), None)


def _loaded(network: Network, weights: Path | None) -> Network:
    if weights:
        network.load_state_dict(load_file(weights / WEIGHTS))
    return network


if __name__ == "__main__":
    main()
