import time

from karyodesk.benchmarks import features
from karyodesk.benchmarks.features.stopwatch import Stopwatch
from tests.gui.conftest import launch, themed  # noqa: F401


def test_the_worst_of_either_size_is_given():
    usual = {"a": {"s": 1, "block_ms": 70, "silence_s": 0.1}, "b": {"s": 2, "mb": 5}}
    large = {"a": {"s": 4, "block_ms": 30, "silence_s": 0.3}, "b": {"s": 30, "mb": 6}}
    found = features.figures(usual, large)
    assert (found["longest_block_ms"], found["longest_silence_s"], found["worst_growth"]) == (70, 0.3, 15)
    assert (found["a_s"], found["a_large_s"], found["b_large_mb"]) == (1, 4, 6)


def test_a_feature_that_holds_the_window_in_silence_is_found_out(launch):  # noqa: F811
    watch = Stopwatch(launch().window)
    with watch.time("sleep"):
        time.sleep(0.3)
    assert watch.timings["sleep"]["block_ms"] >= 300 and watch.timings["sleep"]["silence_s"] >= 0.3
