"""karyodesk export CASE [--anonymous FILE.karyo] [--csv FILE.csv] [--fhir FILE.json [--revision N]]"""

from pathlib import Path

from karyodesk.cli.console import CommandError, say
from karyodesk.cli.outputs import make_folder, plain_errors, prepare, require_suffix
from karyodesk.cli.report import printed
from karyodesk.editor.editor import Editor
from karyodesk.editor.user_data import UserData
from karyodesk.storage import anonymous, atomic, measurements
from karyodesk.storage.case_file import SUFFIX
from karyodesk.storage.fhir import diagnostic_report
from karyodesk.storage.lab_settings import RESULTS_OUT


@plain_errors()
def run(case: Path, copy: Path | None, csv: Path | None, fhir: Path | None, revision: int | None) -> int:
    if not (copy or csv or fhir):
        raise CommandError("say what to export: --anonymous, --csv or --fhir")
    if revision and (copy or csv):
        raise CommandError("--revision goes only with --fhir; the others export the case as it stands")
    with Editor.open(case, read_only=True) as editor:
        for path, suffix in ((copy, SUFFIX), (csv, ".csv"), (fhir, ".json")):
            if path:
                require_suffix(path, suffix)
                make_folder(path.parent) if path is copy else prepare(path)
        if copy:
            left_out = anonymous.write(editor.case, editor.pixels, copy)
            say(f"Wrote {copy}. {left_out}")
        if csv:
            atomic.write(csv, measurements.table(editor.case))
            say(f"Wrote {csv}")
        if fhir:
            report, pdf = printed(editor, revision)
            lab = UserData.of_user().settings.read(RESULTS_OUT)
            atomic.write(fhir, diagnostic_report(report, pdf, editor.signatures.revisions, lab))
            say(f"Wrote {fhir} ({report.title})")
    return 0
