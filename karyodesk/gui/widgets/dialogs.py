"""Dialogs that show text as text, and leave the event loop to the window."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

FAULTS_LISTED = 10
TABLES = "Tables (*.csv *.CSV *.tsv *.txt)"


def message(parent: QWidget | None, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> None:
    _box(parent, text, icon).open()


def list_faults(parent: QWidget, heading: str, faults: Sequence[str]) -> None:
    """Says nothing if there are none."""
    if faults:
        more = [f"and {len(faults) - FAULTS_LISTED} more"] if len(faults) > FAULTS_LISTED else []
        message(parent, "\n".join([heading, *faults[:FAULTS_LISTED], *more]))


def offer(parent: QWidget, text: str, verb: str, taken: Callable[[], None]) -> None:
    """A warning, with a way out."""
    box = _box(parent, text, QMessageBox.Icon.Warning)
    box.addButton(verb, QMessageBox.ButtonRole.ActionRole).clicked.connect(taken)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Ok))
    box.setEscapeButton(QMessageBox.StandardButton.Ok)
    box.open()


def ask(parent: QWidget, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
    """No answer is the default, so that Enter gives none unread."""
    box = _box(parent, text, QMessageBox.Icon.Question)
    for verb, taken in answers.items():
        box.addButton(verb, QMessageBox.ButtonRole.ActionRole).clicked.connect(lambda _=False, t=taken: t())
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def is_telling(parent: QWidget, text: str) -> bool:
    """Whether a message that begins with `text` is on the screen."""
    return any(box.isVisible() and box.text().startswith(text) for box in parent.findChildren(QMessageBox))


def confirm(parent: QWidget, text: str, verb: str, confirmed: Callable[[], None]) -> None:
    box = _box(parent, text, QMessageBox.Icon.Question)
    box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole).clicked.connect(confirmed)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.open()


def choose_files(
    parent: QWidget, title: str, folder: Path, kinds: str, chosen: Callable[[list[Path]], None]
) -> None:
    dialog = _file_dialog(parent, title, folder, [kinds, "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    dialog.accepted.connect(lambda: chosen([Path(name) for name in dialog.selectedFiles()]))
    dialog.open()


def choose_file(
    parent: QWidget, title: str, folder: Path, kinds: str, chosen: Callable[[Path], None]
) -> None:
    dialog = _file_dialog(parent, title, folder, [kinds, "All files (*)"])
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()


def choose_folder(parent: QWidget, title: str, folder: Path, chosen: Callable[[Path], None]) -> None:
    dialog = _file_dialog(parent, title, folder, [])
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()


def choose_target(
    parent: QWidget,
    title: str,
    suggested: Path,
    kinds: Mapping[str, tuple[str, ...]],
    chosen: Callable[[Path], None],
) -> None:
    """A name that ends in none of the `kinds`' suffixes gets the chosen kind's.

    The name may be taken: only the final name tells, so the caller asks before it replaces anything.
    """
    filters = {
        f"{kind} ({' '.join(f'*{s}' for s in suffixes)})": suffixes for kind, suffixes in kinds.items()
    }
    dialog = _file_dialog(parent, title, suggested.parent, list(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectFile(suggested.name)

    def accept() -> None:
        path = Path(dialog.selectedFiles()[0])
        if not any(path.suffix.lower() in suffixes for suffixes in kinds.values()):
            path = path.with_name(path.name + filters[dialog.selectedNameFilter()][0])
        chosen(path)

    dialog.accepted.connect(accept)
    dialog.open()


def _box(parent: QWidget | None, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, "Karyodesk", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def _file_dialog(parent: QWidget, title: str, folder: Path, filters: list[str]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setNameFilters(filters)
    dialog.finished.connect(dialog.deleteLater)
    return dialog
