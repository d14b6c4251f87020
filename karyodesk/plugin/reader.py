"""A case, a microscope's file and the sample, as layers."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from napari.types import FullLayerData

from karyodesk.api import CaseFileError, open_case, sample_images
from karyodesk.api.analysis import readable
from karyodesk.model.case import Image
from karyodesk.plugin.layers import Plane, chromosome_layers, image_layer
from karyodesk.storage import images
from karyodesk.storage.case_file import SUFFIX
from karyodesk.storage.images import Pixels
from karyodesk.storage.spool import Spool

Paths = str | Sequence[str]


def get_reader(path: Paths) -> Callable[[Paths], list[FullLayerData]] | None:
    known = SUFFIX, *images.MICROSCOPE_SUFFIXES
    return read_files if all(each.suffix.lower() in known for each in _listed(path)) else None


def read_files(path: Paths) -> list[FullLayerData]:
    layers = (_case_layers(p) if p.suffix.lower() == SUFFIX else _channel_layers(p) for p in _listed(path))
    return [layer for each in layers for layer in each]


def sample() -> list[FullLayerData]:
    return [image_layer("Simulated metaphases", [partial(_sample_pixels, path) for path in sample_images()])]


def _case_layers(path: Path) -> list[FullLayerData]:
    """A plane for each image of each cell."""
    planes = [Plane([cell], image) for cell in open_case(path).cells for image in range(len(cell.images))]
    if not planes:
        raise CaseFileError(f"{path.name} holds no cells.")
    image = data, look, _ = image_layer(path.stem, [partial(_plane_pixels, plane) for plane in planes])
    shape = data.shape[:-1] if look["rgb"] else data.shape
    return [image, *chromosome_layers(path.stem, planes, shape)]


def _channel_layers(path: Path) -> list[FullLayerData]:
    """A layer for each channel, with the sharpest plane of each scene that has it."""
    spool, stacks = Spool(), defaultdict[str, list[tuple[str, Image, str]]](list)
    for scene, data in readable(path, lambda scene: scene.load()):
        image, place = images.described(scene.named(path.name), data)
        for number, channel in enumerate(found := images.channels(data), 1):
            spool[key := f"{scene.number} {number}"] = images.encode(channel.pixels)
            unique = channel.name and [each.name for each in found].count(channel.name) == 1
            dye = channel.name if unique else f"channel {number}" if found[1:] else ""
            stacks[dye].append((key, image, place))
    layers: list[FullLayerData] = []
    for dye, planes in stacks.items():
        keys, sources, places = zip(*planes, strict=True)
        data, look, kind = image_layer(
            f"{path.stem} {dye}".strip(), [partial(_spooled, spool, k) for k in keys]
        )
        about: dict[str, object] = {"scenes": [each.name for each in sources], "coordinates": list(places)}
        if len(sizes := {each.pixel_size for each in sources}) == 1 and (size := sizes.pop()):
            deep = len(keys) > 1
            look |= {"scale": [1] * deep + [size] * 2, "units": ["pixel"] * deep + ["um"] * 2}
            about["pixel_size"] = size
        blending = "additive" if len(stacks) > 1 else "translucent"
        layers.append((data, look | {"metadata": about, "blending": blending}, kind))
    return layers


def _spooled(spool: Spool, key: str) -> Pixels:
    return images.decode(spool[key])


def _plane_pixels(plane: Plane) -> Pixels:
    return plane.cells[0].images[plane.image]


def _sample_pixels(path: Path) -> Pixels:
    return images.read(path)[1]


def _listed(path: Paths) -> list[Path]:
    return [Path(path)] if isinstance(path, str | Path) else [Path(each) for each in path]
