"""A case in the window, from its opening to its signed report and each export."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtPrintSupport import QPrintPreviewDialog

from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.features.inputs import Inputs
from karyodesk.benchmarks.features.stopwatch import Stopwatch
from karyodesk.editor import review
from karyodesk.editor.editor import Editor
from karyodesk.gui.report import second_review
from karyodesk.gui.report.sign_form import SignForm
from karyodesk.model import checks, clearing, findings
from karyodesk.model.case import Cell
from karyodesk.model.people import ROLES, Person, Role
from karyodesk.model.report import Letterhead
from karyodesk.model.second_review import left
from karyodesk.model.status import mark_karyotyped
from karyodesk.page.renderer import Renderer
from karyodesk.storage.lab_file import Login

PASSPHRASE, LABORATORY = "words for a benchmark", "Benchmark"
KARYOTYPED = 10  # one cell in so many


def run(watch: Stopwatch, inputs: Inputs) -> None:
    folder = watch.window.user_data.folder
    case = inputs.case(folder / "cases" / "case.karyo")
    with watch.time("open_case"):
        watch.window.cases.open_case(case)
        watch.hand.fit()
    analyst, reviewer = enrol(watch)
    _edit(watch)
    _karyogram(watch, folder)
    _findings(watch)
    _compare(watch)
    finish(watch)
    _report(watch, folder)
    sign(watch, "sign_as_analyst", "analyst", analyst)
    _review(watch, reviewer)
    sign(watch, "sign_as_reviewer", "reviewer", reviewer)
    for feature, action, name in (
        ("export_signed_report", "Export Report…", "signed.pdf"),
        ("export_fhir", "Export FHIR Result…", "result.json"),
        ("export_measurements", "Export Measurements…", "measurements.csv"),
        ("export_anonymous", "Export Anonymous Copy…", "anonymous.karyo"),
        ("save_case_as", "Save Case As…", "copy.karyo"),
    ):
        watch.export(feature, action, folder / name)
    for feature, action in (("history", "History…"), ("close_case", "Close Case")):
        with watch.time(feature):
            watch.act(action)
        watch.dismiss()
    with watch.time("open_signed_case"):
        watch.window.cases.open_case(case)
        watch.hand.fit()


def enrol(watch: Stopwatch) -> tuple[Person, Person]:
    """The lab's analyst, who is signed in, and its reviewer."""
    staff = watch.window.staff
    watch.window.user_data.keep_letterhead(Letterhead(LABORATORY))
    reviewer = staff.lab.add("Reviewer", ROLES, PASSPHRASE, None)
    staff.sign_in(
        analyst := staff.lab.add("Analyst", ("analyst",), PASSPHRASE, Login(reviewer.id, PASSPHRASE))
    )
    return analyst, reviewer


def finish(watch: Stopwatch) -> None:
    """Whatever else the case needs to be signed. It is not timed."""
    editor = watch.session.editor
    assert editor
    accept_all(editor)
    ids = [cell.id for cell in editor.case.cells]
    editor.edit_cells(ids[::KARYOTYPED], "Mark karyotyped", partial(mark_karyotyped, karyotyped=True))
    for label, progress in clearing.progress(editor.case).items():
        editor.edit_cells(progress.following, "Clear pair", partial(clearing.clear, label=label))
    editor.set_record(
        "Conclude", replace(editor.case.record, patient="Benchmark", interpretation="As it says.")
    )
    record = editor.case.record
    for check in (check for check in editor.checks(LABORATORY) if check.is_open):
        if not check.reasons:
            raise BenchmarkError(f"the analyst has no answer to a check: {check.kind}")
        record = checks.settle(record, check, "other", "Weighed.")
    editor.set_record("Settle", record)
    watch.session.refresh()


def accept_all(editor: Editor) -> None:
    def accept(cell: Cell) -> Cell:
        cell = review.accept_rest(cell)
        return findings.dismiss(cell, [c.id for c in cell.chromosomes if c.open_flag])

    editor.edit_cells([cell.id for cell in editor.case.cells], "Accept all", accept)


def sign(watch: Stopwatch, feature: str, role: Role, person: Person) -> None:
    signatures = watch.session.state.access.signatures
    watch.act("Report")
    with watch.time(feature):
        watch.act(f"Sign as {role.capitalize()}…")
        form = watch.hand.dialog(SignForm)
        form.identity.known.who.setCurrentText(person.name)
        form.identity.known.passphrase.setText(PASSPHRASE)
        watch.breathe()
        form.save.click()
    if watch.session.state.access.signatures == signatures:
        raise BenchmarkError(f"the report could not be signed: {form.fault.text()}")


def _edit(watch: Stopwatch) -> None:
    for action in (
        "Next Cell",
        "Next Chromosome",
        "Turn",
        "Undo",
        "Accept All",
        "Straighten All",
        "Ideograms",
    ):
        with watch.time(action.lower().replace(" ", "_")):
            watch.act(action)
    for feature, action in (
        ("record_abnormality", "Record Abnormality…"),
        ("suggest_partner", "Suggest Partner…"),
        ("compare_methods", "Compare Methods…"),
        ("case_details", "Case Details…"),
        ("manual", "Manual"),
    ):
        with watch.time(feature):
            watch.act(action)
        watch.dismiss()
    watch.window.help.close()
    with watch.time("order_by_size"):
        watch.act("Order by Size")
    watch.until_analysed()
    watch.act("Undo")


def _karyogram(watch: Stopwatch, folder: Path) -> None:
    for kind in ("pdf", "png", "tif", "svg"):
        watch.export(f"export_karyogram_{kind}", "Export…", folder / f"karyogram.{kind}")
    with watch.time("copy_karyogram"):
        watch.act("Copy Karyogram")
    _print(watch, "print_karyogram", "Print…")


def _findings(watch: Stopwatch) -> None:
    page = watch.window.case_screen.findings
    with watch.time("findings_page"):
        watch.act("Findings")
        watch.until(lambda: page.copies.is_ready)
    while not all(map(page.copies.was_seen, page.copies.cells)):
        with watch.time("next_cells_of_finding"):
            watch.act("Next Cells")
            watch.until(lambda: page.copies.is_ready)
    for feature, action in (("record", "Record Finding"), ("undo", "Undo"), ("redo", "Redo")):
        before = watch.session.case
        with watch.time(f"{feature}_finding"):
            watch.act(action)
        if watch.session.case is before:
            raise BenchmarkError(f"“{action}” changed nothing")


def _compare(watch: Stopwatch) -> None:
    lineup = watch.window.case_screen.compare.lineup
    for action in ("Compare", "Next Class", "Further Cells", "Clear Class", "Copy Comparison"):
        with watch.time(action.lower().replace(" ", "_")):
            watch.act(action)
            watch.until(lambda: lineup.is_ready)


def _report(watch: Stopwatch, folder: Path) -> None:
    preview = watch.window.case_screen.report.preview
    with watch.time("result_page"):
        watch.act("Result")
    with watch.time("report_page"):
        watch.act("Report")
        watch.until(lambda: preview.sheets.is_ready)
    bar = preview.verticalScrollBar()
    watch.until(bar.maximum)
    for place in range(0, bar.maximum() + bar.pageStep(), bar.pageStep()):
        with watch.time("scroll_report"):
            bar.setValue(place)
            watch.until(lambda: preview.sheets.is_ready)
    _forget_pictures(watch)
    watch.export("export_draft_report", "Export Report…", folder / "draft.pdf")
    _forget_pictures(watch)
    _print(watch, "print_report", "Print Report…")


def _forget_pictures(watch: Stopwatch) -> None:
    """A short report's are all still at hand and a long one's are not, so the two would do unlike work."""
    assert watch.session.editor
    watch.session.renderer = Renderer(watch.session.editor.pixels)


def _print(watch: Stopwatch, feature: str, action: str) -> None:
    with watch.time(feature):
        watch.act(action)
        watch.hand.dialog(QPrintPreviewDialog)
    watch.dismiss()


def _review(watch: Stopwatch, reviewer: Person) -> None:
    watch.window.staff.sign_in(reviewer)
    with watch.time("begin_second_review"):
        watch.act("Begin Second Review…")
    while left(second_review.items(watch.session.state)):
        with watch.time("agree"):
            watch.act("Agree")
