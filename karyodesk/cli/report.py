"""karyodesk report CASE --out FILE.pdf [--revision N]"""

from contextlib import suppress
from functools import partial
from pathlib import Path

from karyodesk.cli.console import CommandError, complain, say
from karyodesk.cli.outputs import plain_errors, prepare, require_suffix
from karyodesk.editor.editor import Editor
from karyodesk.editor.user_data import UserData
from karyodesk.model.report import Report
from karyodesk.model.wording.cells import in_words
from karyodesk.page import export
from karyodesk.page.renderer import Renderer
from karyodesk.page.report import Pages, pdf
from karyodesk.phrases import counted
from karyodesk.storage import atomic
from karyodesk.storage.lab_file import LabFile, LabFileError


@plain_errors()
def run(case: Path, out: Path, revision: int | None) -> int:
    with Editor.open(case, read_only=True) as editor:
        require_suffix(out, ".pdf")
        prepare(out)
        report, data = printed(editor, revision)
        atomic.write(out, data)
    cells = report.content.karyograms
    unreviewed = sum(bool(cell.unreviewed) for cell in cells)
    warning = f", {unreviewed} with unreviewed proposals" if unreviewed else ""
    karyograms = f", {counted(len(cells), 'karyogram')}{warning}" if report.content.karyotyping else ""
    say(f"Wrote {out} ({report.title}{karyograms})")
    return 0


def printed(editor: Editor, revision: int | None) -> tuple[Report, bytes]:
    """That revision or else the report as the case stands, with its PDF."""
    export.start_without_display()
    renderer, revisions = Renderer(editor.pixels), editor.signatures.revisions
    if revision and revision > len(revisions):
        raise CommandError(f"{editor.path.name} has {counted(len(revisions), 'signed revision')}")
    if revision:
        report = revisions[revision - 1]
    else:
        report = editor.signatures.current(UserData.of_user().letterhead(export.usual_paper()))
    if not report.reviewer:
        _explain_draft(editor, report)
        if fault := Pages(report, renderer).font_fault:
            complain(fault)
    elif report.revision < len(revisions):
        complain(f"Revision {report.revision} has been replaced by revision {len(revisions)}.")
    elif editor.signatures.has_unsigned_changes:
        complain("The case has changed since this revision, and those changes are not signed.")
    data = editor.signatures.pdf(report, partial(pdf, renderer))
    _name_faults(editor)
    return report, data


def _name_faults(editor: Editor) -> None:
    known = None
    with suppress(LabFileError):  # the report is of use without the lab's file
        if lab := LabFile.beside(editor.path):
            known = lab.read().certificates
    for fault in filter(None, (each.fault(known) for each in editor.signatures.verified)):
        complain(fault)


def _explain_draft(editor: Editor, report: Report) -> None:
    if report.amendment:
        last = report.revision - 1
        complain(f"An amendment is open; --revision {last} gives the signed report.")
    for cell in editor.case.cells:
        if cell.excluded:
            complain(f"{cell.name}: left out (excluded)")
        elif not cell.chromosomes and report.content.karyotyping and not report.content.record.failure:
            reason = (in_words(cell.notice) or "no chromosomes") if cell.analysed else "not analysed yet"
            complain(f"{cell.name}: left out ({reason})")
    content = report.content
    if not (content.karyograms or content.findings or content.record.failure or content.record.microscope):
        raise CommandError(f"{editor.path.name} holds no karyogram to report")
