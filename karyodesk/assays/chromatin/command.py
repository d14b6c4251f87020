"""karyodesk chromatin IMAGE... --csv FILE [--slides FILE] [--labels FILE [--roc FILE.pdf]]"""

from pathlib import Path

from tqdm import tqdm

from karyodesk.assays.chromatin.method import groups, tables
from karyodesk.assays.chromatin.method.focus import fuse
from karyodesk.assays.chromatin.method.nucleus import RESEARCH_ONLY
from karyodesk.assays.chromatin.method.specimen import examine
from karyodesk.assays.chromatin.method.study import StudyError
from karyodesk.assays.chromatin.records import Comparison
from karyodesk.cli.console import CommandError, complain, say
from karyodesk.cli.outputs import plain_errors, prepare, require_suffix
from karyodesk.phrases import counted
from karyodesk.storage import atomic, images
from karyodesk.storage.inputs import gather, slides_of


@plain_errors()
def run(inputs: list[Path], csv: Path, slides: Path | None, labels: Path | None, roc: Path | None) -> int:
    if roc and not labels:
        raise CommandError("--roc needs --labels")
    if roc:
        require_suffix(roc, ".pdf")
    named = [path.resolve() for path in (csv, slides, labels) if path]
    if len(set(named)) < len(named):
        raise CommandError("--csv, --slides and --labels must name different files")
    for path in filter(None, (csv, slides, roc)):
        prepare(path)
    try:
        labelled = groups.read_labels(labels) if labels else None
        measured, complete = _measure(inputs)
        if not measured:
            return 1
        atomic.write(csv, tables.nucleus_table(measured))
        if slides:
            atomic.write(slides, tables.slide_table(measured))
        say(f"Wrote {csv}, from proposed outlines. {RESEARCH_ONLY}")
        if labelled:
            _tell(groups.compare(measured, labelled), roc)
    except StudyError as error:
        raise CommandError(error) from error
    return int(not complete)


def _measure(inputs: list[Path]) -> tuple[list[tables.Measured], bool]:
    found, measured = gather(inputs), []
    for problem in found.problems:
        complain(problem)
    slides, whole = slides_of(found.names), not found.problems
    files = tqdm(found.names.items(), unit="image", leave=False, disable=None)
    scenes = ((path, scene.named(file), scene) for path, file in files for scene in images.scenes(path))
    for path, name, scene in scenes:
        try:
            channel = images.counterstain(images.channels(scene.load()))
        except images.ImageError as error:
            complain(f"{name}: {error}")
            whole = False
            continue
        nuclei = examine(fuse(channel.planes)).nuclei
        measured.append(tables.Measured(slides[path], name, [each.stored for each in nuclei]))
        say(f"{name}: {counted(len(nuclei), 'nucleus', 'nuclei')}")
    return measured, whole


def _tell(comparison: Comparison, roc: Path | None) -> None:
    say(f"{' against '.join(comparison.labels)}: {comparison.samples}")
    say(f"Cross-validated AUC {comparison.auc:.3f} (standard error {comparison.standard_error:.3f})")
    say(f"Features most often selected: {', '.join(comparison.features)}")
    if roc:
        # Imported here, so that a server without Qt's system libraries can still measure.
        from karyodesk.assays.chromatin.report import comparison_pdf
        from karyodesk.page import export

        export.start_without_display()
        atomic.write(roc, comparison_pdf(comparison))
