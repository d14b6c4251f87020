import numpy as np
import pytest

from karyodesk.analysis.separation.hypotheses import Hypothesis
from karyodesk.analysis.separation.second_look import second_look
from karyodesk.analysis.shape.axis import fit_axis
from karyodesk.model.outline import Outline
from tests.analysis.shape.test_axis import drawn


@pytest.mark.parametrize(
    "lines",
    [
        ([(20, 60), (150, 60)], [(70, 72), (100, 72)]),
        ([(60, 60), (66, 60)], [(60, 76), (64, 76)]),
        ([(20, 100), (180, 100)], [(100, 30), (100, 170)]),
    ],
    ids=["a small one alongside", "two tiny ones apart", "a crossing"],
)
def test_a_join_s_two_chromosomes_are_among_its_halves(lines):
    parts = [drawn(line) for line in lines]
    join = Hypothesis(frozenset(line[0] for line in lines), Outline.union(parts), 0.0)
    halves = second_look([join], [], [join], lambda outline: fit_axis(outline, 13), 13)
    assert all(a.seeds ^ b.seeds == join.seeds for a, b in zip(halves[::2], halves[1::2], strict=True))
    pairs = [(a.outline, b.outline) for a, b in zip(halves[::2], halves[1::2], strict=True)]
    assert np.max([min(max(map(part.iou, pair)) for part in parts) for pair in pairs]) > 0.75
