import numpy as np
import pytest
from scipy.spatial.distance import cdist

from karyodesk.analysis.shape.axis import arc_length, fit_axis, walk
from karyodesk.analysis.shape.folds import folded_axes, is_ring
from tests.analysis.shape.test_axis import ARC, drawn


def candidates(line):
    outline = drawn(line)
    return folded_axes(outline, fit_axis(outline, 13), 13)


@pytest.mark.parametrize(
    "line",
    [[(40, 60), (110, 60), (110, 72), (40, 72)], [(20, 60), (130, 60), (130, 72), (90, 72)]],
    ids=["hairpin", "hook"],
)
def test_one_axis_follows_a_fold_whose_sides_touch(line):
    true = np.array(line, float)
    course = walk(true, np.arange(arc_length(true)))
    assert min(cdist(course, axis).min(axis=1).max() for axis in candidates(line)) < 7


@pytest.mark.parametrize("line", [[(30, 40), (150, 120)], ARC])
def test_an_open_chromosome_has_no_folded_axis(line):
    assert not candidates(line)


@pytest.mark.parametrize("radius", [6, 20])
def test_a_closed_loop_is_a_ring_unless_it_has_a_tail(radius):
    loop = [(100 + radius * np.sin(turn), 100 + radius * np.cos(turn)) for turn in np.linspace(0, 6.3, 30)]
    assert is_ring(drawn(loop), 13)
    assert not is_ring(drawn(loop, [loop[0], (140, 100 + radius)]), 13)
