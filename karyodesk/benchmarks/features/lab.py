"""A lab's folder in the window: the worklist, its figures, new orders, and signing among so many cases."""

from PySide6.QtCore import Qt

from karyodesk.benchmarks.features import casework, filing
from karyodesk.benchmarks.features.inputs import ORDERS, Inputs, apart
from karyodesk.benchmarks.features.stopwatch import Stopwatch
from karyodesk.gui.start.case_table import COLUMNS
from karyodesk.gui.start.quality_dialog import QualityDialog

CASES = 500
QUERY = "patient 321"


def run(watch: Stopwatch, inputs: Inputs) -> None:
    window, folder, count = watch.window, watch.window.user_data.folder, CASES * inputs.times
    (share := folder / "cases").mkdir()
    apart(filing.fill, share, count)
    worklist = window.start.cases
    watch.act("Cases Folder…")
    watch.choose("index_cases", share, lambda: len(worklist.table.entries) == count)
    for length in (*range(1, len(QUERY) + 1), 0):
        with watch.time("search_cases"):
            worklist.search.setText(QUERY[:length])
    for column in (*range(len(COLUMNS)), -1):
        with watch.time("sort_cases"):
            worklist.table.horizontalHeader().setSortIndicator(column, Qt.SortOrder.AscendingOrder)
    with watch.time("quality_figures"):
        watch.act("Quality Figures…")
    watch.hand.dialog(QualityDialog).export.click()
    watch.choose("export_quality_figures", figures := folder / "quality.pdf", figures.exists)
    watch.act("Import Orders…")
    count += ORDERS * inputs.times
    watch.choose("import_orders", inputs.orders(), lambda: len(worklist.table.entries) == count)
    usual = Inputs(inputs.data, inputs.folder.with_name("usual"), 1)
    window.cases.open_case(usual.case(share / "case.karyo"))
    analyst, _ = casework.enrol(watch)
    casework.finish(watch)
    casework.sign(watch, "sign_among_cases", "analyst", analyst)
