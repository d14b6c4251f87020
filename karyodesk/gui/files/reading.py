"""Image files on their way into a case: read behind a progress dialog, and what is wrong with each told."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog, QWidget

from karyodesk.gui.widgets import dialogs
from karyodesk.model.case import Case
from karyodesk.storage import images, inputs


def new_images(
    window: QWidget, paths: Sequence[Path], case: Case
) -> tuple[list[tuple[str, bytes]], list[str]]:
    """The readable images that `case` lacks, and what is wrong with each of the others."""
    present = {image.digest: image.name for cell in case.cells for image in cell.images}
    found = inputs.gather(list(paths))
    files, faults = [], found.problems
    with progress(window, len(found.names)) as dialog:
        for number, (path, name) in enumerate(found.names.items()):
            dialog.setValue(number)
            if dialog.wasCanceled():
                return [], []
            try:
                data, _ = images.read(path)
            except images.ImageError as error:
                faults.append(f"{name}: {error}")
                continue
            # The same image twice would count one cell as two.
            if (digest := hashlib.sha256(data).hexdigest()) in present:
                faults.append(f"{name}: already in the case, as {present[digest]}")
            else:
                present[digest] = name
                files.append((name, data))
    return files, faults


@contextmanager
def progress(window: QWidget, steps: int) -> Iterator[QProgressDialog]:
    dialog = QProgressDialog("Reading images…", "Cancel", 0, steps, window)
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setMinimumDuration(700)
    try:
        yield dialog
    finally:
        dialog.reset()
        dialog.deleteLater()


def name_faults(window: QWidget, faults: list[str]) -> None:
    dialogs.list_faults(window, "Not opened:", faults)
