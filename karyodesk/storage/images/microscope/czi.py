"""Zeiss CZI. A scene's tiles are put together, and its pyramid is passed over."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from pylibCZIrw import czi

from karyodesk.storage.images.calibration import Calibration
from karyodesk.storage.images.microscope.stack import Stack, check_scenes, named
from karyodesk.storage.images.samples import Pixels

Tile = tuple[int, int, Any]  # its channel, its focus and its rectangle


@contextmanager
def opened(path: Path) -> Iterator[list[Stack]]:
    with czi.open_czi(str(path)) as file:
        fields: defaultdict[tuple[tuple[str, int], ...], list[Tile]] = defaultdict(list)

        def note(_: int, block: Any) -> bool:
            at = block.coordinate.to_dict()
            tile = at.pop("C", 0), at.pop("Z", 0), block.logicalRect
            fields[tuple(sorted(at.items()))].append(tile)
            return True

        file.enumerate_subblocks_subset(note, only_layer0=True)
        check_scenes(len(fields))
        header = ElementTree.fromstring(file.raw_metadata)
        yield [_stack(file, header, dict(at), fields[at], len(fields) == 1) for at in sorted(fields)]


def _stack(
    file: Any, header: ElementTree.Element, at: Mapping[str, int], tiles: Sequence[Tile], alone: bool
) -> Stack:
    left, top = min(r.x for *_, r in tiles), min(r.y for *_, r in tiles)
    width, height = max(r.x + r.w for *_, r in tiles) - left, max(r.y + r.h for *_, r in tiles) - top
    levels = {c: sorted({z for own, z, _ in tiles if own == c}) for c in sorted({c for c, _, _ in tiles})}

    def planes(focus: int) -> list[Pixels]:
        """The counterstain is often taken at one focus only. Colour is stored with blue first."""
        places = ({**at, "C": c, "Z": own[min(focus, len(own) - 1)]} for c, own in levels.items())
        return [file.read((left, top, width, height), place, at.get("S"))[..., ::-1] for place in places]

    axes = "Metadata/Information/Image/Dimensions"
    dyes = dict(enumerate(header.iterfind(f"{axes}/Channels/Channel")))
    names = [named(dyes[c].get("Name"), dyes[c].findtext("Fluor")) if c in dyes else "" for c in levels]
    scene = f"{axes}/S/Scenes/Scene[@Index='{at.get('S', 0)}']"
    x, _, y = header.findtext(f"{scene}/CenterPosition", "").partition(",")
    if alone and not x:
        x, y = (header.findtext(f".//ParameterCollection[@Id='MTBStageAxis{a}']/Position", "") for a in "XY")
    across, down = (header.findtext(f"Metadata/Scaling/Items/Distance[@Id='{a}']/Value") for a in "XY")
    calibration = Calibration(
        (1e6 * float(across or 0), 1e6 * float(down or 0)), (float(x or 0), float(y or 0))
    )
    name = named(*(element.get("Name") for element in header.iterfind(scene)))
    return Stack(name, width, height, names, max(map(len, levels.values())), planes, calibration)
