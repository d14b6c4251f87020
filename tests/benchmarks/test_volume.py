import sys
from pathlib import Path

import pytest

from karyodesk.benchmarks import BenchmarkError, volume
from tests import standin

# Prints a line a cell as `analyze` does, and keeps 20 MB of each.
HOARDER = """
import sys, time, pathlib
kept = []
for image in pathlib.Path(sys.argv[2]).iterdir():
    kept.append(b"x" * 20_000_000)
    print(image, flush=True)
    end = time.process_time() + 0.03
    while time.process_time() < end:
        pass
    time.sleep(0.05)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture
def data(tmp_path):
    (tmp_path / volume.SET).mkdir(parents=True)
    Path(tmp_path, volume.SET, "1.png").write_bytes(standin.png())
    return tmp_path


def test_a_program_that_keeps_its_cells_is_found_out(data):
    assert volume.level(data, 5, 15, [sys.executable, "-c", HOARDER])["memory_ratio"] > 1.15


def test_a_run_that_fails_gives_no_figures(data):
    with pytest.raises(BenchmarkError, match="by request"):
        volume.level(data, 2, 4, [sys.executable, "-c", "exit('by request')"])
