"""Images on their way into the window: each format, a whole slide, a large field, and the analysis."""

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF

from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.features.inputs import CELLS, FIELDS, FORMATS, Inputs
from karyodesk.benchmarks.features.stopwatch import Stopwatch


def run(watch: Stopwatch, inputs: Inputs) -> None:
    _analyse(watch, "analyse", [inputs.scan()])
    _analyse(watch, "analyse_fields", inputs.fields())
    _work_in_fields(watch)
    _analyse(watch, "analyse_sheets", inputs.sheets())
    _merge(watch, "edit_sheet")
    for kind in FORMATS:
        _take(watch, f"import_{kind}", inputs.scan(kind=kind), FIELDS * inputs.times)
    _take(watch, "import_slide", inputs.scan(CELLS), CELLS * inputs.times)


def _analyse(watch: Stopwatch, feature: str, paths: list[Path]) -> None:
    watch.window.cases.close()
    with watch.time(feature):
        watch.window.cases.open(paths)
        watch.until_analysed()


def _work_in_fields(watch: Stopwatch) -> None:
    view = watch.window.workspace.metaphase
    for cell in reversed(watch.session.case.cells):
        with watch.time("turn_to_field"):
            watch.session.refresh(cell.id)
    for _ in range(8):
        with watch.time("zoom_and_pan_field"):
            view.move_view(QRectF(view.rect()).center(), 1.3, QPointF(60, 40))
    with watch.time("invert_field"):
        watch.act("Invert")
    _merge(watch, "edit_field")


def _merge(watch: Stopwatch, feature: str) -> None:
    watch.session.select(c.id for c in watch.hand.cell.chromosomes[:2])
    with watch.time(feature):
        watch.act("Merge")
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
