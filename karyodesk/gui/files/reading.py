"""Image files on their way into a case: read behind a progress dialog, and what is wrong with each told."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from karyodesk.gui.files.channel_form import ChannelForm
from karyodesk.gui.widgets import dialogs
from karyodesk.gui.widgets.waiting import wait
from karyodesk.model.case import Case, digest_of
from karyodesk.progress import Cancelled, steps
from karyodesk.storage import images, inputs
from karyodesk.storage.spool import Spool

READING = "Reading images…"

Choices = Mapping[tuple[str, ...], int | None]  # by the names of a file's channels; None leaves it out


def new_images(
    window: QWidget,
    paths: Sequence[Path],
    case: Case,
    take: Callable[[Spool], None],
    choices: Choices | None = None,
) -> None:
    """`take` gets the readable scenes that `case` lacks, by name, if there are any. The others are named.

    Where the reader must choose a channel, it begins again once they have.
    """
    present = {image.digest: image.name for cell in case.cells for image in cell.images}
    found, chosen = inputs.gather(list(paths)), dict(choices or {})
    files, faults = Spool(), found.problems

    def again(names: tuple[str, ...], index: int | None) -> None:
        new_images(window, paths, case, take, chosen | {names: index})

    def read() -> tuple[str, images.UnclearChannelError] | None:
        for path, file in steps(found.names.items(), "Reading files"):
            for scene in images.scenes(path):
                name = scene.named(file)
                try:
                    data = _read(scene, chosen)
                    # The same image twice would count one cell as two.
                    if (digest := digest_of(data)) in present:
                        raise images.ImageError(f"already in the case, as {present[digest]}")
                    files[name], present[digest] = data, name
                except images.UnclearChannelError as unclear:
                    return name, unclear
                except images.ImageError as error:
                    faults.append(f"{name}: {error}")
        return None

    try:
        question = wait(READING, read)
    except Cancelled:
        return
    if question:
        name, unclear = question
        ChannelForm(window, name, unclear.channels, partial(again, unclear.names)).open()
        return
    if files:
        take(files)
    name_faults(window, faults)


def _read(scene: images.Scene, choices: Choices) -> bytes:
    try:
        return scene.read()[0]
    except images.UnclearChannelError as unclear:
        if unclear.names not in choices:
            raise
        if (index := choices[unclear.names]) is None:
            raise images.ImageError("no channel was chosen") from unclear
        return scene.read(index + 1)[0]


def name_faults(window: QWidget, faults: list[str]) -> None:
    dialogs.list_faults(window, "Not opened:", faults)
