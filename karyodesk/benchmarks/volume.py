"""The real command on thousands of images: whether time and memory stay level, and what a second core gives.

`python -m karyodesk.benchmarks.volume DATA_DIR level` or `jobs` runs one part alone.
"""

import argparse
import filecmp
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import psutil
from PIL import Image
from tqdm import tqdm

from karyodesk.benchmarks import BenchmarkError
from karyodesk.storage import folders, images

COMMAND = (sys.executable, "-m", "karyodesk")
SET = Path("taichung", "dev")
SPREADS = 50  # so that each 200 cells are the same mixture
FEW, MANY = 200, 2000
TIMED_FOR_JOBS = 100


@dataclass(frozen=True)
class Moment:
    """Of the command and its engine processes together, since its start."""

    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run(data: Path) -> dict[str, float]:
    return jobs(data) | level(data)


def level(data: Path, few: int = FEW, many: int = MANY, command: Sequence[str] = COMMAND) -> dict[str, float]:
    """One run, whose first cells are the short run. Times begin at the first line, once all is loaded."""
    with tempfile.TemporaryDirectory() as folder:
        *cells, end = _measure(command, _scan(data, Path(folder), many), 1)
    figures = {}
    for clock in ("seconds", "cpu_seconds"):
        first, short, before_last, last, whole = (
            getattr(moment, clock) for moment in (cells[0], cells[few - 1], cells[-few], cells[-1], end)
        )
        figures[f"few_cell_{clock}"] = usual = (short - first) / (few - 1)
        figures[f"many_cell_{clock}"] = (whole - first) / (many - 1)  # with the writing of the COCO file
        figures[f"{clock}_ratio"] = figures[f"many_cell_{clock}"] / usual
        figures[f"last_{clock}_ratio"] = (last - before_last) / (few - 1) / usual
    figures["few_peak_megabytes"] = cells[few - 1].peak_megabytes
    figures["many_peak_megabytes"] = end.peak_megabytes
    figures["memory_ratio"] = end.peak_megabytes / cells[few - 1].peak_megabytes
    return {name: round(value, 3) for name, value in figures.items()}


def jobs(data: Path, count: int = TIMED_FOR_JOBS, command: Sequence[str] = COMMAND) -> dict[str, float]:
    """Whole runs, from the start of the program to its end."""
    with tempfile.TemporaryDirectory() as folder:
        scan = _scan(data, Path(folder), count)
        one, two = (_measure(command, scan, processes)[-1] for processes in (1, 2))
        same = filecmp.cmp(scan.parent / "1.json", scan.parent / "2.json", shallow=False)
    figures = {
        "one_job_cell_seconds": one.seconds / count,
        "one_job_cores": one.cpu_seconds / one.seconds,
        "two_jobs_cell_seconds": two.seconds / count,
        "two_jobs_cores": two.cpu_seconds / two.seconds,
        "two_jobs_times_faster": one.seconds / two.seconds,
        "same_coco": float(same),
    }
    return {name: round(value, 3) for name, value in figures.items()}


def _scan(data: Path, folder: Path, count: int) -> Path:
    """Each copy of a spread lies elsewhere in its field, so that nothing remembered of one serves another."""
    if not (data / SET).is_dir() or not (found := folders.contents(data / SET)[0]):
        raise BenchmarkError(f"{data} holds no images in {SET}")
    spreads = [images.read(path)[1] for path in found[:: max(len(found) // SPREADS, 1)][:SPREADS]]
    (scan := folder / "scan").mkdir()
    for number in range(count):
        copy, index = divmod(number, len(spreads))
        margin = [(copy % 8, 7 - copy % 8), (copy // 8 % 8, 7 - copy // 8 % 8), (0, 0)]
        pixels = np.pad(spreads[index], margin[: spreads[index].ndim], "edge")
        Image.fromarray(pixels).save(scan / f"{number + 1}.jpg", quality=95)
    return scan


def _measure(command: Sequence[str], scan: Path, processes: int) -> list[Moment]:
    """A moment for each cell, and one for the end."""
    if not Path("/proc/self/status").exists():
        raise BenchmarkError("peak memory is read from /proc, which only Linux has")
    out = scan.parent / str(processes)
    outputs = ["--case", f"{out}.karyo", "--coco", f"{out}.json"]
    line = [*command, "analyze", str(scan), *outputs, "--no-profile", "--jobs", str(processes)]
    start, moments = time.perf_counter(), [Moment(0, 0, 0)]
    with (
        out.with_suffix(".log").open("w") as log,
        psutil.Popen(line, stdout=subprocess.PIPE, stderr=log) as program,
    ):

        def now(earlier: Moment) -> Moment:
            cpu, peak = usage(program)
            return Moment(
                time.perf_counter() - start, max(cpu, earlier.cpu_seconds), max(peak, earlier.peak_megabytes)
            )

        count = len(list(scan.iterdir()))
        lines = islice(program.stdout, count)
        for _ in tqdm(lines, f"--jobs {processes}", count, unit="cell", leave=False, disable=None):
            moments.append(now(moments[-1]))
        end = moments[-1]
        while program.poll() is None:
            end = now(end)
            time.sleep(0.01)
    if program.returncode:
        raise BenchmarkError(f"analyze failed: {out.with_suffix('.log').read_text()[-500:]}")
    return [*moments[1:], end]


def usage(program: psutil.Process) -> tuple[float, float]:
    """Processor seconds, those of ended processes included, and the sum of the living ones' own peaks."""
    cpu = peak = 0.0
    with suppress(psutil.Error, OSError):
        for each in (program, *program.children(recursive=True)):
            cpu += sum(each.cpu_times()[:4])
            status = Path(f"/proc/{each.pid}/status").read_text().splitlines()
            peak += sum(int(line.split()[1]) / 1024 for line in status if line.startswith("VmHWM"))
    return cpu, peak


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_DIR")
    parser.add_argument("part", choices=("level", "jobs"))
    asked = parser.parse_args()
    for key, figure in (level(asked.data) if asked.part == "level" else jobs(asked.data)).items():
        print(f"{key:32}{figure:8.3f}")
