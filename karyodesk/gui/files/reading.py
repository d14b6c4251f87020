"""Image files on their way into a case: read behind a progress dialog, and what is wrong with each told."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressDialog, QWidget

from karyodesk.gui.widgets import dialogs
from karyodesk.model.case import Case, digest_of
from karyodesk.storage import images, inputs
from karyodesk.storage.spool import Spool

STEPS_A_FILE = 1000


def new_images(window: QWidget, paths: Sequence[Path], case: Case) -> tuple[Spool, list[str]]:
    """The readable scenes that `case` lacks, by name, and what is wrong with each of the others."""
    present = {image.digest: image.name for cell in case.cells for image in cell.images}
    found = inputs.gather(list(paths))
    files, faults = Spool(), found.problems
    with progress(window, STEPS_A_FILE * len(found.names)) as dialog:
        for number, (path, file) in enumerate(found.names.items()):
            for done, scene in enumerate(images.scenes(path)):
                dialog.setValue(int(STEPS_A_FILE * (number + done / scene.count)))
                if dialog.wasCanceled():
                    return Spool(), []
                name = scene.named(file)
                try:
                    data, _ = scene.read()
                    # The same image twice would count one cell as two.
                    if (digest := digest_of(data)) in present:
                        raise images.ImageError(f"already in the case, as {present[digest]}")
                    files[name], present[digest] = data, name
                except images.ImageError as error:
                    faults.append(f"{name}: {error}")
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
