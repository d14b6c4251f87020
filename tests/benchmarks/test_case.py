from pathlib import Path

import pytest

from karyodesk.benchmarks import case
from karyodesk.benchmarks.case import whole
from tests.gui.conftest import hand, launch, themed  # noqa: F401

DATA = Path(__file__).parents[3] / "shared" / "data"


def test_every_page_that_is_timed_is_shown(hand):  # noqa: F811
    times = case.page_times(hand.window)
    assert list(times) == [f"{page}_page_ms" for page in ("findings", "compare", "result", "report", "assay")]
    assert "Dicentric" in type(hand.window.case_screen.page).__name__


@pytest.mark.skipif(not (DATA / "passau").is_dir(), reason="needs the labelled data")
def test_a_normal_case_of_real_cells_is_signed_within_75_gestures(themed):  # noqa: F811
    counted = whole.gestures(*whole.cases(DATA)["normal"])
    assert counted["comparing"] >= 24 and counted.total() <= 75
