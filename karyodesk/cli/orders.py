"""karyodesk orders FILE... [--cases DIR] [--dates dmy|mdy]"""

from pathlib import Path

from karyodesk.cli.console import CommandError, complain, say
from karyodesk.cli.outputs import make_folder, plain_errors
from karyodesk.editor import ordering
from karyodesk.editor.user_data import UserData
from karyodesk.storage.orders.dates import AmbiguousDateError, DateOrder
from karyodesk.storage.orders.order import OrderError


@plain_errors()
def run(files: list[Path], cases: Path | None, dates: DateOrder | None) -> int:
    user_data, whole = UserData.of_user(), True
    if cases:
        make_folder(cases)
    if not (folder := cases or user_data.cases_folder):
        raise CommandError(
            "name the folder for the cases with --cases, or choose a Cases Folder in the editor"
        )
    for path in files:
        try:
            done = ordering.import_orders(path, dates, folder, user_data)
        except OrderError as error:
            ambiguous = isinstance(error, AmbiguousDateError)
            complain(f"karyodesk: {error}{'. Add --dates dmy or --dates mdy' if ambiguous else ''}")
            whole = False
            continue
        for each in done.filed:
            (complain if each.verdict == "refused" else say)(str(each))
            whole &= each.verdict != "refused"
        complain(f"{path.name}: {done}")
    return 0 if whole else 1
