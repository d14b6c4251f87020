"""Train a network from the train splits, on a GPU if there is one. Run the same command again to resume."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import nn

from karyodesk.analysis.classification.anomaly_network import AnomalyNetwork
from karyodesk.analysis.classification.axis_free import AxisFreeNetwork
from karyodesk.analysis.classification.network import ClassifierNetwork
from karyodesk.analysis.foreground.surveyor import SurveyorNetwork
from karyodesk.analysis.layers import WEIGHTS, device, restore_weights
from karyodesk.analysis.separation.network import SegmenterNetwork
from karyodesk.resources import MODELS
from karyodesk.training.anomaly import recipe as anomaly
from karyodesk.training.axis_free import recipe as axis_free
from karyodesk.training.classifier import recipe as classifier
from karyodesk.training.command import start
from karyodesk.training.labelled import HELD_OUT, SETS, load_split
from karyodesk.training.loop import finished
from karyodesk.training.material import Material
from karyodesk.training.segmenter import recipe as segmenter
from karyodesk.training.surveyor import recipe as surveyor

RECIPES: dict[str, tuple[Callable[[], nn.Module], Any]] = {
    "surveyor": (SurveyorNetwork, surveyor),
    "segmenter": (SegmenterNetwork, segmenter),
    "classifier": (ClassifierNetwork, classifier),
    "axis-free": (AxisFreeNetwork, axis_free),
    "anomaly": (AnomalyNetwork, anomaly),
}
# The boxed cells that the first segmenter learns from, and those that it then outlines.
FIRST_BOXED, SECOND_BOXED = slice(0, 2400, 3), (slice(0, 800), slice(-700, None))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m karyodesk.training", description=__doc__)
    parser.add_argument("network", choices=RECIPES)
    parser.add_argument(
        "--shipped", action="store_true", help="run only the last stage, from the shipped weights"
    )
    parser.add_argument("--jobs", type=int, default=1, help="processes that make examples; a GPU wants six")
    arguments = start(parser, SETS, "for examples and checkpoints (15 GB)")
    torch.set_float32_matmul_precision("high")
    cells = [cell for source in SETS for cell in load_split(arguments.data, source, "train")]
    boxed, masked = [c for c in cells if c.box_margin], [c for c in cells if not c.box_margin]
    early = [cell for part in SECOND_BOXED for cell in boxed[part]] + masked
    del boxed[HELD_OUT]
    work, name, jobs = arguments.work, arguments.network, arguments.jobs
    material = Material(work, jobs)
    if name == "anomaly":
        material.add_proposed(masked + boxed)
        _fit(name, "final", work, jobs, MODELS / name if arguments.shipped else None)
    elif arguments.shipped:
        material.add_labelled(boxed[FIRST_BOXED] + masked)
        material.harvest(masked + boxed, MODELS / "segmenter")
        material.complete(masked + boxed, MODELS / "classifier")
        _fit(name, "final", work, jobs, MODELS / name)
    else:
        material.add_labelled(boxed[FIRST_BOXED] + masked)
        # Each segmenter outlines more boxes for the next, and shows the classifier its own mistakes.
        material.harvest(early, _train("segmenter", "first", work, jobs))
        oriented = _train("classifier", "second", work, jobs)
        material.harvest(boxed, _train("segmenter", "second", work, jobs))
        material.complete(masked + boxed, oriented)
        _train(name, "final", work, jobs)
    print(f"The weights are in {work / name / 'final' / WEIGHTS}")


def _train(name: str, last: str, work: Path, jobs: int) -> Path:
    """Runs the stages up to `last`, each from the one before, and returns the folder of its weights."""
    stages, weights = list(RECIPES[name][1].STAGES), None
    for stage in stages[: stages.index(last) + 1]:
        _fit(name, stage, work, jobs, weights)
        weights = work / name / stage
    return work / name / last


def _fit(name: str, stage: str, work: Path, jobs: int, weights: Path | None) -> None:
    network, recipe = RECIPES[name]
    if not finished(recipe.STAGES[stage], work / name / stage):
        begun = restore_weights(network(), weights) if weights else network()
        recipe.fit(begun.to(device()), stage, work / name, jobs)


if __name__ == "__main__":
    main()
