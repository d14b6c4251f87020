"""Images on their way into the window: each format, a whole slide, a large field, and the analysis."""

from pathlib import Path

from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.features.inputs import CELLS, FIELDS, FORMATS, Inputs
from karyodesk.benchmarks.features.stopwatch import Stopwatch


def run(watch: Stopwatch, inputs: Inputs) -> None:
    scan, field, sheets = inputs.scan(), inputs.field(), inputs.sheets()
    for feature, paths in (("analyse", [scan]), ("analyse_field", [field]), ("analyse_sheets", sheets)):
        watch.window.cases.close()
        with watch.time(feature):
            watch.window.cases.open(paths)
            watch.until_analysed()
    for _ in range(2):
        watch.session.toggle(watch.hand.cell.chromosomes[len(watch.session.selection)].id)
    with watch.time("edit_sheet"):
        watch.act("Merge")
        watch.until_analysed()
    for kind in FORMATS:
        _take(watch, f"import_{kind}", inputs.scan(kind=kind), FIELDS * inputs.times)
    _take(watch, "import_slide", inputs.scan(CELLS), CELLS * inputs.times)


def _take(watch: Stopwatch, feature: str, folder: Path, count: int) -> None:
    """Until the first cell shows."""
    watch.window.cases.close()
    with watch.time(feature):
        watch.window.cases.open([folder])
        watch.hand.fit()
    if len(watch.session.case.cells) < count:
        raise BenchmarkError(f"not all the images in {folder.name} were opened")
    watch.window.cases.close()
