from dataclasses import replace

import numpy as np
import pytest

from karyodesk.analysis.analyzer import Analyzer
from karyodesk.analysis.pairing.anomaly import FLAGGED, anomalies
from karyodesk.analysis.pairing.comparison import LEARNED, SIZE_GAIN, compared
from karyodesk.model.proposal import Features
from karyodesk.training.simulator import simulate

CELL = simulate(seed=2)

LABELS = [c.label for c in CELL.chromosomes]
ONE, OTHER = (index for index, label in enumerate(LABELS) if label == "5")


@pytest.fixture(scope="module")
def readings():
    outlines = [c.outline for c in CELL.chromosomes]
    return Analyzer(1).open(CELL.pixels).read(outlines, outlines)


def shortened(readings, index):
    values = np.array(readings[index].features.values)
    values[LEARNED:] += SIZE_GAIN * np.log(0.72)
    features = replace(readings[index].features, values=tuple(values))
    return [replace(r, features=features) if i == index else r for i, r in enumerate(readings)]


def test_a_chromosome_is_odder_when_its_homologue_is_not_short_too(readings):
    one_short = shortened(readings, ONE)
    usual, alone, both = (
        compared(r, LABELS)[ONE] for r in (readings, one_short, shortened(one_short, OTHER))
    )
    assert alone > usual + 2
    assert alone > both + 0.5


def test_a_third_copy_that_matches_one_homologue_is_no_odder_for_the_other(readings):
    cell = shortened(readings, OTHER)
    assert compared([*cell, cell[ONE]], [*LABELS, "5"])[ONE] <= compared(cell, LABELS)[ONE] + 0.1


@pytest.mark.parametrize("features", [Features(), Features(1, (9.0,) * 5)])
def test_a_cell_that_other_weights_read_is_still_judged_by_its_bands(readings, features):
    old = [replace(r, features=features) for r in readings]
    old[ONE] = replace(old[ONE], rearranged=0.95)
    assert np.isnan(compared(old, LABELS)).all()
    scores = anomalies(old, LABELS)
    assert scores[ONE] > FLAGGED > scores[OTHER]
