"""A file or an array in, its cells out. The engine runs in the caller's process."""

import math
import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from numpy.typing import ArrayLike

from karyodesk.analysis.lab_profile import read_profile
from karyodesk.api.cell import Cell
from karyodesk.editor import spreads
from karyodesk.editor.partners import PixelsOf
from karyodesk.engine import jobs
from karyodesk.engine.batch import Options
from karyodesk.engine.runner import Runner
from karyodesk.engine.settings import Settings
from karyodesk.model import case as model
from karyodesk.model.proposal import NO_METAPHASE, STAINS, NoMetaphaseError, Stain
from karyodesk.resources import is_sample
from karyodesk.storage import images
from karyodesk.storage.images import ImageError, Scene
from karyodesk.storage.images.array import admit_array
from karyodesk.storage.spool import Spool

File = str | os.PathLike[str]
T = TypeVar("T")


def analyze(
    image: File | ArrayLike,
    *,
    stain: Stain | None = None,
    profile: File | None = None,
    foreground: str | None = None,
    by_size: bool = False,
    name: str | None = None,
    pixel_size: float | None = None,
    channel: str | int | None = None,
) -> Cell:
    """Proposes the outline, class and centromere of each chromosome in a metaphase.

    `image` is a file, or an array of shape (rows, columns) or (rows, columns, 3 or 4) and of any depth.
    `stain` is detected unless it is named. `profile` is a lab profile's file. `foreground`, such as
    "local_otsu", outlines by the classical methods. `by_size` pairs by size, with no human classes.
    `name` stands in the table and on the karyogram, in place of the file's, and so does `pixel_size`,
    which is in micrometres. `channel` is the name, or the number from 1, of the one to analyse in a file.

    Of several spreads or scenes it returns the first, with a warning; `analyze_all` returns each.
    Raises NoMetaphaseError if there is none, and ImageError for what is no image.
    """
    options, empty = options_of(stain, profile, foreground, by_size), None
    for blank, count, pixels_of in _blank_cells(image, name, pixel_size, channel):
        first, *others = _analysed(blank, pixels_of, options)
        if first.chromosomes:
            if others or count > 1:
                among = f"{count} scenes in its file" if count > 1 else f"{1 + len(others)} in its image"
                advice = "karyodesk.analyze_all returns them all."
                warnings.warn(f"{first.name} is one of {among}. {advice}", stacklevel=2)
            return first
        empty = empty or first
    assert empty
    raise NoMetaphaseError(empty._record.notice or NO_METAPHASE, empty.name)


def analyze_all(
    image: File | ArrayLike,
    *,
    stain: Stain | None = None,
    profile: File | None = None,
    foreground: str | None = None,
    by_size: bool = False,
    name: str | None = None,
    pixel_size: float | None = None,
    channel: str | int | None = None,
) -> list[Cell]:
    """As `analyze`, with a cell for each spread of each scene in order, and none for an empty field."""
    options = options_of(stain, profile, foreground, by_size)
    blanks = _blank_cells(image, name, pixel_size, channel)
    cells = (cell for blank, _, pixels_of in blanks for cell in _analysed(blank, pixels_of, options))
    return [cell for cell in cells if cell.chromosomes]


def options_of(stain: Stain | None, profile: File | None, foreground: str | None, by_size: bool) -> Options:
    """The options as the engine takes them. A ValueError begins with the name of the wrong one."""
    if stain not in (None, *STAINS):
        raise ValueError(f"stain {stain} is none of {', '.join(STAINS)}")
    key = (foreground or "").lower().replace("-", "_")
    if foreground is not None:
        from karyodesk.engine.methods import OFFERED  # slow to import, and seldom wanted

        if key not in OFFERED:
            raise ValueError(f"foreground {foreground} is none of {', '.join(OFFERED)}")
    taught = read_profile(Path(profile).expanduser()) if profile else None
    return Options(stain, model.Method(key, by_size), Settings(taught))


def readable(path: Path, read: Callable[[Scene], T]) -> Iterator[tuple[Scene, T]]:
    """Warns of each scene that cannot be read, and raises ImageError if none can."""
    failed = 0
    for scene in images.scenes(path):
        try:
            yield scene, read(scene)
        except ImageError as error:
            failed += 1
            if failed == scene.count:
                raise ImageError(f"{scene.named(str(path))}: {error}") from error
            warnings.warn(f"{scene.named(str(path))}: {error}", stacklevel=4)


def _analysed(cell: model.Cell, pixels_of: PixelsOf, options: Options) -> list[Cell]:
    cell = replace(cell, stain=options.stain, method=options.method)
    job = options.job(pixels_of(cell.images[0].digest))
    result = Runner.shared(replace(options.settings, threads=None)).run(*job)
    assert isinstance(result, jobs.Proposed)
    return [
        Cell(each, pixels_of) for each in spreads.take_answer(cell, result.answer, result.model, pixels_of)
    ]


def _blank_cells(
    image: File | ArrayLike, name: str | None, pixel_size: float | None, channel: str | int | None
) -> Iterator[tuple[model.Cell, int, PixelsOf]]:
    """One for each scene, with how many there are. The pixels of many scenes wait in a temporary file."""
    if pixel_size is not None and not 0 < pixel_size < math.inf:
        raise ValueError(f"pixel_size {pixel_size} is no length")
    if not isinstance(image, str | os.PathLike):
        if channel is not None:
            raise ValueError("channel chooses within a file; of an array, pass that channel alone")
        array = admit_array(image)
        source = model.Image(model.digest_of(array.tobytes()), "array", pixel_size or 0.0)
        yield model.Cell(1, name or "array", (source,)), 1, lambda _: array
        return
    path = Path(os.path.expanduser(image))  # noqa: PTH111  Path's own fails on a file named "~copy.tif"
    spool = Spool()
    spooled = lru_cache(1)(lambda digest: images.decode(spool[digest]))
    for scene, (data, pixels) in readable(path, lambda scene: scene.read(channel)):
        source, place = images.described(scene.named(path.name), data)
        source = replace(source, pixel_size=pixel_size or source.pixel_size)
        title = scene.named(name or path.name)
        cell = model.Cell(1, title, (source,), simulated=is_sample(path), coordinates=place)
        if scene.number:
            spool[source.digest] = data
        yield cell, scene.count, spooled if scene.number else {source.digest: pixels}.__getitem__
