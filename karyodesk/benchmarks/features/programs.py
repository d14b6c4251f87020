"""The commands, each from the start of its process to the end, and the calls of the Python API."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import psutil

import karyodesk
from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.features.inputs import Inputs
from karyodesk.benchmarks.features.stopwatch import Timings
from karyodesk.benchmarks.memory import peak_bytes
from karyodesk.benchmarks.volume import COMMAND, usage

STARTS, LOOK_SECONDS = 3, 0.1
CLONE = "48,XX,+8,t(9;22)(q34;q11.2),+{0}[{1}]"


def commands(inputs: Inputs) -> Timings:
    """`mb` is the sum of the peaks of the command's processes."""
    out, times = inputs.folder / "commands", inputs.times
    case, (nuclei, labels) = inputs.case(out / "case.karyo"), inputs.nuclei()
    outputs = ["--case", "new.karyo", "--coco", "coco.json", "--karyograms", "sheets"]
    (out / "orders").mkdir()
    lines: dict[str, list[object]] = {
        "analyze": ["analyze", inputs.scan(), *outputs, "--jobs", 1],
        "report": ["report", case, "--out", "report.pdf"],
        "export_csv": ["export", case, "--csv", "measurements.csv"],
        "export_fhir": ["export", case, "--fhir", "result.json"],
        "export_anonymous": ["export", case, "--anonymous", "anonymous.karyo"],
        "orders": ["orders", inputs.orders(), "--cases", "orders"],
        "iscn": ["iscn", "/".join(CLONE.format(10 + n, 20 - n) for n in range(times))],
        "mfish": ["mfish", inputs.dyes(), "--case", "mfish.karyo"],
        "dose": [
            "dose",
            "--cells",
            f"{400 * times},{90 * times},{10 * times}",
            "--calibration",
            inputs.curve(),
        ],
        "chromatin": ["chromatin", nuclei, "--csv", "nuclei.csv", "--labels", labels, "--roc", "roc.pdf"],
        "train": ["train", case],
    }
    timings = {}
    for name, line in lines.items():
        start, peak, said = time.perf_counter(), 0.0, ""
        with _started(line, out) as program:
            while program.returncode is None:
                peak = max(peak, usage(psutil.Process(program.pid))[1])
                with suppress(subprocess.TimeoutExpired):
                    said, _ = program.communicate(timeout=LOOK_SECONDS)
        if program.returncode:
            raise BenchmarkError(f"{name} failed: {said[-500:]}")
        timings[f"command_{name}"] = {"s": time.perf_counter() - start, "mb": peak}
    return timings


def starts(inputs: Inputs) -> dict[str, float]:
    """From the start of the process to its first line, as the median of three."""

    def first_line(line: list[object], expected: str) -> float:
        start = time.perf_counter()
        with _started(line, inputs.folder) as program:
            said, seconds = program.stdout and program.stdout.readline(), time.perf_counter() - start
            program.communicate()
        if not (said and expected in said):
            raise BenchmarkError(f"karyodesk {line[0]} began with: {said}")
        return seconds

    lines: dict[str, tuple[list[object], str]] = {
        "help_s": (["--help"], "usage"),
        "iscn_s": (["iscn", "47,XY,+21"], "47,XY,+21"),
        "first_cell_s": (["analyze", inputs.scan()], "chromosomes"),
    }
    return {key: median(first_line(*each) for _ in range(STARTS)) for key, each in lines.items()}


def python(inputs: Inputs) -> Timings:
    timings: Timings = {}

    @contextmanager
    def timed(name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        timings[f"python_{name}"] = {"s": time.perf_counter() - start}

    out = inputs.folder / "python"
    path, field, slide = (
        inputs.case(out / "case.karyo"),
        inputs.fields()[0],
        inputs.scan(kind="czi") / "slide.czi",
    )
    with timed("open_case"):
        case = karyodesk.open_case(path)
    with timed("analyze_all"):
        karyodesk.analyze_all(slide)
    with timed("analyze"):
        cell = karyodesk.analyze(field)
    for call in (cell.masks, cell.label_image, case.table, case.findings):
        with timed(call.__name__):
            call()
    with timed("karyogram"):
        cell.karyogram().save(out / "karyogram.pdf")
    return timings | {"python": {"mb": peak_bytes() / 2**20}}


def _started(line: list[object], folder: Path) -> subprocess.Popen[str]:
    """As a user who has no settings."""
    return subprocess.Popen(
        [*COMMAND, *map(str, line)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        cwd=folder,
        env=os.environ | {"XDG_DATA_HOME": str(folder / "home")},
    )
