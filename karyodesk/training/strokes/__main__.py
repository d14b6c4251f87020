"""Train the network that reads a stroke, from the train splits and the simulator."""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from tqdm import tqdm

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.analysis.layers import WEIGHTS
from karyodesk.training.command import start
from karyodesk.training.labelled import load_split
from karyodesk.training.simulator import simulate
from karyodesk.training.strokes import recipe
from karyodesk.training.strokes.crowding import crowded
from karyodesk.training.strokes.examples import Example, from_cell, from_mistakes

SETS = ("passau", "adir")  # those whose labels are masks of chromosomes that touch
HELD_OUT = slice(None, None, 4)
SIMULATED = 20  # cells, for G bands on a background that has not been blanked
CROWDINGS = 2  # of each bright cell


def examples(data: Path) -> Iterator[Example]:
    random, engine = np.random.default_rng(0), Analyzer()
    for source in SETS:
        cells = load_split(data, source, "train")
        del cells[HELD_OUT]
        for cell in tqdm([cell for cell in cells if cell.exact], source, unit="cell", mininterval=30):
            yield from from_cell(cell.pixels(), cell.stain != "G", cell.outlines(), random)
            for _ in range(CROWDINGS * (cell.stain == "G")):
                pixels, truth = crowded(cell.pixels(), cell.outlines(), random)
                proposed = [c.outline for c in engine.open(pixels).propose().chromosomes]
                yield from from_mistakes(pixels, truth, proposed, random)
    for seed in range(SIMULATED):
        spread = simulate(seed=100 + seed, touches=12, crossings=6)
        yield from from_cell(spread.pixels, False, [c.outline for c in spread.chromosomes], random)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m karyodesk.training.strokes", description=__doc__)
    arguments = start(parser, SETS, "for the checkpoint and the weights")
    recipe.fit(list(examples(arguments.data)), recipe.SCHEDULE, arguments.work / "strokes")
    print(f"The weights are in {arguments.work / 'strokes' / WEIGHTS}")


if __name__ == "__main__":
    main()
