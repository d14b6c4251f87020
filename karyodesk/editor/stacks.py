"""Cells that an assay makes from several images of one field, such as its dyes or its planes of focus."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from karyodesk.model.assay import AssayError
from karyodesk.model.case import Case, Cell, Image, digest_of
from karyodesk.model.proposal import NoMetaphaseError
from karyodesk.progress import steps
from karyodesk.storage.channels import ChannelError, load
from karyodesk.storage.images import ImageError, Pixels, Scene, described, encode, scenes
from karyodesk.storage.inputs import gather
from karyodesk.storage.spool import Spool

Files = Sequence[tuple[str, bytes]]  # by name and content


class Intake:
    """New cells, and the files to embed for them. `faults` names what could not be taken."""

    def __init__(self, case: Case) -> None:
        self._present = {i.digest: cell.name for cell in case.cells for i in cell.sources or cell.images}
        self.cells: list[Cell] = []
        self.files = Spool()
        self.faults: list[str] = []

    def fields(self, names: Mapping[Path, str]) -> list[dict[Path, str]]:
        """The files, with their names, sorted into one group for each cell."""
        raise NotImplementedError

    def cell(self, name: str, paths: Sequence[Path], files: Files) -> tuple[Cell, Files]:
        """The cell of one field, and the files as its `sources` are to name them."""
        raise NotImplementedError

    def take(self, paths: Sequence[Path]) -> None:
        """Files, or folders of them."""
        found = gather(list(paths))
        self.faults += found.problems
        for field in steps(self.fields(found.names), "Reading images"):
            self._take_field(field)

    def _take_field(self, field: Mapping[Path, str]) -> None:
        """A file by itself gives a cell for each of its scenes."""
        paths, names = list(field), list(field.values())
        if paths[1:]:
            name = os.path.commonprefix(names).rstrip(" ._-") or names[0]  # noqa: RUF071  names, not paths
            self._take(name, paths, lambda: [load(path, file) for path, file in field.items()])
            return
        for scene in scenes(paths[0]):
            self._take(scene.named(names[0]), paths, partial(_loaded, scene, names[0]))

    def _take(self, name: str, paths: Sequence[Path], read: Callable[[], Files]) -> None:
        try:
            files = read()
            if twice := next(filter(None, (self._present.get(digest_of(data)) for _, data in files)), None):
                raise ChannelError(f"{name}: already in the case, as {twice}")
            cell, named = self.cell(name, paths, files)
            sources = tuple(Image(self.keep(data), file) for file, data in named)
        except ChannelError as error:
            self.faults.append(str(error))
        except (ImageError, AssayError, NoMetaphaseError) as error:
            self.faults.append(f"{name}: {error}")
        else:
            self._present |= {source.digest: name for source in sources}
            first, place = described(*files[0])
            image = replace(cell.images[0], pixel_size=first.pixel_size)
            self.cells.append(replace(cell, images=(image,), sources=sources, coordinates=place))

    def embed(self, pixels: Pixels) -> str:
        return self.keep(encode(pixels))

    def keep(self, data: bytes) -> str:
        self.files[digest := digest_of(data)] = data
        return digest


def _loaded(scene: Scene, file: str) -> Files:
    return [(scene.named(file), scene.load())]
