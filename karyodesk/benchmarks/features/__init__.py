"""Every feature through the window, the command line and Python, on a usual input and one ten times as large.

`python -m karyodesk.benchmarks.features DATA_DIR PART...` runs some parts alone.
"""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from tqdm import tqdm

from karyodesk.benchmarks import gestures_launch
from karyodesk.benchmarks.features import assays, casework, importing, lab, programs, teaching
from karyodesk.benchmarks.features.inputs import Inputs, apart
from karyodesk.benchmarks.features.stopwatch import Stopwatch, Timings, timed_window
from karyodesk.benchmarks.memory import peak_bytes

SIZES = {"usual": 1, "large": 10}
IN_WINDOW: dict[str, Callable[[Stopwatch, Inputs], None]] = {
    "case": casework.run,
    "importing": importing.run,
    "assays": assays.run,
    "lab": lab.run,
    "teaching": teaching.run,
}
OUTSIDE: dict[str, Callable[[Inputs], Timings]] = {"commands": programs.commands, "python": programs.python}
LONGEST = ("block_ms", "block_cpu_ms", "silence_s")  # of which the worse size counts
PARTS = (*IN_WINDOW, *OUTSIDE)


def run(data: Path, parts: Sequence[str] = PARTS) -> dict[str, float]:
    data = data.absolute()
    timings: dict[str, Timings] = {size: {} for size in SIZES}
    with tempfile.TemporaryDirectory() as folder:
        for part in tqdm(parts, unit="part", leave=False, disable=None):
            for size, times in SIZES.items():
                timings[size] |= apart(measure, part, Inputs(data, Path(folder, size), times))
        starts = programs.starts(Inputs(data, Path(folder, "usual"), 1)) if "commands" in parts else {}
    return {key: round(value, 3) for key, value in (figures(**timings) | starts).items()}


def figures(usual: Timings, large: Timings) -> dict[str, float]:
    """Each feature's, and then the worst of them."""
    found: dict[str, float] = {}
    for name, small in usual.items():
        for key, value in large[name].items():
            if key in LONGEST:
                found[f"{name}_{key}"] = max(small[key], value)
            else:
                found |= {f"{name}_{key}": small[key], f"{name}_large_{key}": value}
        if "s" in small:
            found[f"{name}_growth"] = large[name]["s"] / small["s"]
    worst = {f"longest_{key}": f"_{key}" for key in LONGEST} | {"worst_growth": "_growth"}
    return found | {key: max(among) for key, end in worst.items() if (among := _ending(found, end))}


def measure(part: str, inputs: Inputs) -> Timings:
    if part in OUTSIDE:
        return OUTSIDE[part](inputs)
    with gestures_launch.display(), timed_window(inputs.folder / part) as watch:
        IN_WINDOW[part](watch, inputs)
    peak = peak_bytes() / 2**20
    return {f"window_{name}": each for name, each in (watch.timings | {part: {"mb": peak}}).items()}


def _ending(found: Mapping[str, float], end: str) -> list[float]:
    return [value for key, value in found.items() if key.endswith(end)]
