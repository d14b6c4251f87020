"""Orders on their way into the lab's cases."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMessageBox, QWidget

from karyodesk.editor import ordering
from karyodesk.editor.user_data import UserData
from karyodesk.gui.files.lab_cases import LabCases
from karyodesk.gui.widgets import dialogs
from karyodesk.gui.widgets.waiting import wait
from karyodesk.progress import Cancelled
from karyodesk.storage import orders
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.orders.dates import AmbiguousDateError, DateOrder
from karyodesk.storage.orders.order import OrderError

KINDS = f"Orders ({' '.join(f'*{suffix} *{suffix.upper()}' for suffix in orders.SUFFIXES)})"
CANCELLED = "Any cases that were made so far are kept. Import the file again to make the rest."
NO_FOLDER = "Choose the lab's Cases Folder first. The orders' cases are made there."


def import_orders(
    window: QWidget,
    lab: LabCases,
    user_data: UserData,
    folder: Path,
    person: str,
    path: Path,
    dates: DateOrder | None = None,
) -> None:
    try:
        done = wait(
            "Importing orders…", partial(ordering.import_orders, path, dates, folder, user_data, person)
        )
    except AmbiguousDateError as error:
        again = partial(import_orders, window, lab, user_data, folder, person, path)
        answers = {"Day First": partial(again, "dmy"), "Month First": partial(again, "mdy")}
        dialogs.ask(window, f"{error}. Which comes first in this file?", answers)
    except (OrderError, CaseFileError) as error:
        dialogs.message(window, f"No order was imported. {str(error).rstrip('.')}.")
    except Cancelled:
        dialogs.message(window, CANCELLED, QMessageBox.Icon.Information)
    else:
        refused = [str(each) for each in done.filed if each.verdict == "refused"]
        if notable := refused + [str(each) for each in done.filed if each.remark]:
            dialogs.list_faults(window, f"{done}\n", notable)
        else:
            dialogs.message(window, str(done), QMessageBox.Icon.Information)
    lab.look()
