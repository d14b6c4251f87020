"""Karyograms and reports on their way to a file, a printer or its preview."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPagedPaintDevice, QPageLayout
from PySide6.QtPrintSupport import QPrinter, QPrintPreviewDialog
from PySide6.QtWidgets import QWidget

from karyodesk.gui.state.session import Session
from karyodesk.gui.widgets import dialogs
from karyodesk.gui.widgets.waiting import wait
from karyodesk.page import export
from karyodesk.page.sheet import draw_sheet
from karyodesk.progress import Cancelled
from karyodesk.storage.atomic import ExportError, check_target
from karyodesk.storage.case_file import CaseFileError
from karyodesk.storage.images import ImageError

FAULTS = ExportError, CaseFileError, ImageError


def export_karyogram(window: QWidget, session: Session, folder: Path) -> None:
    if session.renderer and session.cell:
        suggested = folder / f"{Path(session.cell.name).stem} karyogram"
        write = partial(export.export, session.renderer, session.cell, origin=session.origin)
        save(window, session, "Export Karyogram", suggested, export.FORMATS, write)


def print_karyogram(window: QWidget, session: Session) -> None:
    if session.renderer and session.cell:
        draw = partial(draw_sheet, renderer=session.renderer, cell=session.cell, origin=session.origin)
        preview(window, "Karyogram", export.page_layout(), partial(export.print_sheet, draw))


def save(
    window: QWidget,
    session: Session,
    title: str,
    suggested: Path,
    kinds: Mapping[str, tuple[str, ...]],
    write: Callable[[Path], None],
) -> None:
    """Asks where, and again before it replaces a file. `write` is called in another thread."""

    def attempt(path: Path) -> None:
        if succeeds(window, partial(wait, "Exporting…", partial(write, path))):
            session.message.emit(f"Exported {path}")

    def check(path: Path) -> None:
        if not succeeds(window, partial(check_target, path)):
            return
        if path.exists():
            dialogs.confirm(
                window, f"{path.name} already exists. Replace it?", "Replace", partial(attempt, path)
            )
        else:
            attempt(path)

    dialogs.choose_target(window, title, suggested, kinds, check)


def succeeds(window: QWidget, work: Callable[[], object]) -> bool:
    try:
        work()
    except FAULTS as error:
        dialogs.message(window, str(error))
    except Cancelled:
        pass
    else:
        return True
    return False


def preview(
    window: QWidget, name: str, layout: QPageLayout, print_on: Callable[[QPagedPaintDevice], None]
) -> None:
    """What is printed is what the preview showed, whatever the engine does meanwhile."""
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setPageLayout(layout)
    printer.setDocName(name)

    def paint() -> None:
        dialog.setUpdatesEnabled(False)  # its old pages are gone as soon as the new ones are begun
        try:
            wait("Drawing the pages…", partial(print_on, printer))
        except FAULTS as error:
            dialogs.message(window, f"Nothing was printed: {error}.")
        except Cancelled:
            QTimer.singleShot(0, dialog, dialog.reject)
        finally:
            dialog.setUpdatesEnabled(True)

    dialog = QPrintPreviewDialog(printer, window)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.paintRequested.connect(paint)
    dialog.resize(window.size() * 0.85)
    dialog.open()
