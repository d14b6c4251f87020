"""The three assays in the window, from their images to their reports."""

from pathlib import Path

from karyodesk.benchmarks.features.inputs import Inputs
from karyodesk.benchmarks.features.stopwatch import Stopwatch
from karyodesk.model.assay import assays


def run(watch: Stopwatch, inputs: Inputs) -> None:
    session, folder = watch.session, watch.window.user_data.folder
    _begin(watch, "mfish", inputs.dyes())
    with watch.time("mfish_channels"):
        watch.act("Assay")
        session.select([watch.hand.cell.chromosomes[0].id])
    _report(watch, "mfish", folder)

    _begin(watch, "dicentrics", inputs.irradiated())
    page = watch.window.case_screen.assay
    for _ in session.case.cells:
        while not page.finish.isEnabled():
            with watch.time("dicentrics_confirm"):
                page.confirm.click()
        with watch.time("dicentrics_finish_cell"):
            page.finish.click()
    before = session.case
    page.calibrate.click()
    watch.choose("dicentrics_dose", inputs.curve(), lambda: session.case is not before)
    _report(watch, "dicentrics", folder)

    nuclei, labels = inputs.nuclei()
    _begin(watch, "chromatin", nuclei)
    page = watch.window.case_screen.assay
    with watch.time("chromatin_confirm"):
        page.rest.click()
    page.by_nucleus.click()
    watch.choose("chromatin_table", table := folder / "nuclei.csv", table.exists)
    before = session.case
    page.compare.click()
    watch.choose("chromatin_groups", labels, lambda: session.case is not before)
    _report(watch, "chromatin", folder)


def _begin(watch: Stopwatch, name: str, images: Path) -> None:
    watch.window.cases.close()
    with watch.time(f"{name}_analyse"):
        watch.window.cases.open_for(next(assay for assay in assays() if assay.name == name), [images], None)
        watch.until(lambda: watch.session.case.cells)
        watch.until_analysed()
    watch.dismiss()


def _report(watch: Stopwatch, name: str, folder: Path) -> None:
    with watch.time(f"{name}_report_page"):
        watch.act("Report")
        watch.until(lambda: watch.window.case_screen.report.preview.sheets.is_ready)
    watch.export(f"{name}_export_report", "Export Report…", folder / f"{name}.pdf")
