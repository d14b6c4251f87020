"""Cells from the channels of FISH and the dyes of M-FISH."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from karyodesk.assays.mfish.layers import layers
from karyodesk.assays.mfish.method import pictures, probes
from karyodesk.assays.mfish.method.kits import Kit
from karyodesk.assays.mfish.method.painting import paint
from karyodesk.assays.mfish.records import PAINT, Paint
from karyodesk.editor.stacks import Files, Intake
from karyodesk.model.case import Case, Cell, Image
from karyodesk.model.presentation import View
from karyodesk.progress import steps
from karyodesk.storage.channels import ChannelError, decode_channels, read_channels
from karyodesk.storage.images import Pixels, count_scenes


class _ChannelIntake(Intake):
    def fields(self, names: Mapping[Path, str]) -> list[dict[Path, str]]:
        """A file with several channels or scenes stands alone, and the other files together are a field."""
        stacks, singles = [], {}
        for path, name in steps(names.items(), "Sorting images"):
            try:
                if count_scenes(path) > 1 or len(read_channels([path])) > 1:
                    stacks.append({path: name})
                else:
                    singles[path] = name
            except ChannelError as error:
                self.faults.append(str(error))
        return [*stacks, singles] if singles else stacks

    def _coloured(self, name: str, dapi: Pixels, colours: Pixels) -> Cell:
        image, view = Image(self.embed(dapi), name), View(colours=True)
        return Cell(0, name, (image,), stain="DAPI", view=view, colours=self.embed(colours))


class ProbeIntake(_ChannelIntake):
    def cell(self, name: str, paths: Sequence[Path], files: Files) -> tuple[Cell, Files]:
        dapi, signals = probes.told_apart(decode_channels(files))
        return self._coloured(name, dapi, pictures.overlay(dapi, signals)), files


class DyeIntake(_ChannelIntake):
    def __init__(self, case: Case, kit: Kit | None = None) -> None:
        super().__init__(case)
        own = next((each for each in map(PAINT.of, case.cells) if each and each.own_kit), None)
        self._kit = kit or (Kit(own.kit, own.dyes, own.table) if own else None)

    def cell(self, name: str, paths: Sequence[Path], files: Files) -> tuple[Cell, Files]:
        channels = decode_channels(files)
        painting = paint([c.plane for c in channels], [c.name for c in channels], self._kit)
        kit, planes = painting.kit, tuple(map(self.embed, layers(painting)))
        cell = self._coloured(name, channels[painting.dapi_plane].plane, pictures.false_colour(painting))
        return PAINT.put(
            cell, Paint(kit.name, kit.dyes, kit.table, painting.width, planes, bool(self._kit))
        ), files
