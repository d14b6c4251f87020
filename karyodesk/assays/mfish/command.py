"""karyodesk mfish IMAGE... --case FILE [--kit FILE.csv]"""

import threading
from contextlib import closing
from pathlib import Path

from karyodesk.assays.mfish import layers
from karyodesk.assays.mfish.assay import MFISH
from karyodesk.assays.mfish.intake import DyeIntake
from karyodesk.assays.mfish.method.kit_table import read_kit
from karyodesk.assays.mfish.method.kits import KitError
from karyodesk.assays.mfish.records import PAINT
from karyodesk.cli.console import CommandError, complain, say
from karyodesk.cli.outputs import make_folder, plain_errors, require_suffix
from karyodesk.editor.dispatcher import Dispatcher
from karyodesk.editor.editor import Editor
from karyodesk.editor.user_data import UserData
from karyodesk.engine import settings
from karyodesk.model import tally
from karyodesk.model.case import Case, Cell
from karyodesk.model.wording.cells import in_words
from karyodesk.phrases import counted
from karyodesk.progress import steps
from karyodesk.storage.case_file import SUFFIX, SignedError


@plain_errors()
def run(inputs: list[Path], case: Path, kit: Path | None) -> int:
    known = Case()
    if case.exists():
        with Editor.open(case) as editor:
            if editor.file.is_signed:
                raise SignedError(case)
            known = editor.case
    else:
        require_suffix(case, SUFFIX)  # the editor knows a case by its suffix
    if known.record.assay not in ("", MFISH.name):
        raise CommandError(f"{case} is a case of another assay")
    try:
        intake = DyeIntake(known, read_kit(kit) if kit else None)
    except KitError as error:
        raise CommandError(error) from error
    intake.take(inputs)
    faults = intake.faults
    if intake.cells:
        make_folder(case.parent)
        record = UserData.of_user().lab().new_record()
        with Editor.open(case) if case.exists() else Editor.create(case, record) as editor:
            added = editor.add_cells(intake.cells, intake.files, MFISH)
            faults += _analyse(editor)
            for cell in editor.case.cells:
                if cell.id in added and cell.analysed:
                    say(f"{cell.name}: {_describe(editor, cell)}")
    for fault in faults:
        complain(fault)
    return int(bool(faults))


def _analyse(editor: Editor) -> list[str]:
    """Returns what failed."""
    woken = threading.Event()
    with closing(Dispatcher(woken.set, settings.ANALYZER)) as engine:
        engine.serve(editor)
        faults = list(map(str, engine.pump()))
        for left in steps(range(len(engine.waiting()))[::-1], "Analysing cells"):
            while len(engine.waiting()) > left:
                woken.wait()
                woken.clear()
                faults += map(str, engine.pump())
        return faults + [f"{cell.name}: {why}" for cell in editor.case.cells if (why := engine.held(cell.id))]


def _describe(editor: Editor, cell: Cell) -> str:
    if not (cell.chromosomes and (paint := PAINT.of(cell))):
        return in_words(cell.notice)
    found = layers.exchanges_in(cell, layers.painting_of(paint, editor.pixels))
    facts = (
        paint.kit,
        counted(len(cell.chromosomes), "chromosome"),
        f"{tally.karyotype(cell, brief=True)} proposed",
    )
    exchanges = (f"perhaps {layers.described(exchange)}" for exchange in found)
    return "; ".join(filter(None, [*facts, *exchanges, in_words(cell.notice)]))
