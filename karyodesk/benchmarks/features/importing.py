"""Images on their way into the window: each format, a whole slide, a large field, and the analysis."""

from pathlib import Path

from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.features.inputs import CELLS, FIELDS, FORMATS, Inputs
from karyodesk.benchmarks.features.stopwatch import Stopwatch


def run(watch: Stopwatch, inputs: Inputs) -> None:
    _analyse(watch, "analyse", [inputs.scan()])
    _analyse(watch, "analyse_fields", inputs.fields())
    for action in ("Next Cell", "Previous Cell", *["Zoom In"] * 6, "Invert"):
        with watch.time(f"{action.lower().replace(' ', '_')}_field"):
            watch.act(action)
    _analyse(watch, "analyse_sheets", inputs.sheets())
    for _ in range(2):
        watch.session.toggle(watch.hand.cell.chromosomes[len(watch.session.selection)].id)
    with watch.time("edit_sheet"):
        watch.act("Merge")
        watch.until_analysed()
    for kind in FORMATS:
        _take(watch, f"import_{kind}", inputs.scan(kind=kind), FIELDS * inputs.times)
    _take(watch, "import_slide", inputs.scan(CELLS), CELLS * inputs.times)


def _analyse(watch: Stopwatch, feature: str, paths: list[Path]) -> None:
    watch.window.cases.close()
    with watch.time(feature):
        watch.window.cases.open(paths)
        watch.until_analysed()


def _take(watch: Stopwatch, feature: str, folder: Path, count: int) -> None:
    """Until the first cell shows."""
    watch.window.cases.close()
    with watch.time(feature):
        watch.window.cases.open([folder])
        watch.hand.fit()
    if len(watch.session.case.cells) < count:
        raise BenchmarkError(f"not all the images in {folder.name} were opened")
    watch.window.cases.close()
