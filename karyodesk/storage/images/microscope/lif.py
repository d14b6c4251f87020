"""Leica LIF. Each step of a wavelength sweep is a channel, and each position of a tile scan a scene."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from xml.etree.ElementTree import Element

import liffile

from karyodesk.storage.images.calibration import MICROMETRES, Calibration
from karyodesk.storage.images.microscope.stack import Stack, check_scenes, named, steps
from karyodesk.storage.images.samples import ImageError, Pixels

DYES = ("C", "λ", "Λ")


@contextmanager
def opened(path: Path) -> Iterator[list[Stack]]:
    with liffile.LifFile(path) as file:
        stacks: list[Stack] = []
        for image in (image for image in file.images if isinstance(image, liffile.LifImage)):
            others = {a: size for a, size in image.sizes.items() if a not in (*DYES, *"ZYXS")}
            if set(image.frames.frame_sizes) >= {"X", "Y"}:
                stacks += (_stack(image, at) for at in steps(others))
            else:
                stacks.append(Stack(named(image.name), 1, 1, [""], 1, _no_picture))
            check_scenes(len(stacks))
        yield stacks


def _no_picture(_: int) -> list[Pixels]:
    raise ImageError("it is a vertical section or a line scan, and no view of the slide")


def _stack(image: liffile.LifImage, at: Mapping[str, int]) -> Stack:
    sizes, header = image.sizes, image.xml_element
    dyes = list(steps({axis: sizes[axis] for axis in DYES if axis in sizes}))

    def planes(focus: int) -> list[Pixels]:
        return [image.frame(out=None, **at, **dye, **({"Z": focus} if "Z" in sizes else {})) for dye in dyes]

    stated = _channel_names(header, sizes.get("C", 1))
    names = [
        named(stated[dye.get("C", 0)], *(f"{1e9 * image.coords[a][dye[a]]:.0f} nm" for a in dye if a != "C"))
        for dye in dyes
    ]
    calibration = Calibration((_spacing(header, 1), _spacing(header, 2)), _stage(header, at))
    name = named(image.name, "M" in at and f"position {at['M'] + 1}", "T" in at and f"time {at['T'] + 1}")
    return Stack(name, sizes["X"], sizes["Y"], names, sizes.get("Z", 1), planes, calibration)


def _spacing(header: Element, axis: int) -> float:
    """The stated length runs from the first pixel's centre to the last one's."""
    [stated] = header.iterfind(f"Data/Image/ImageDescription/Dimensions/*[@DimID='{axis}']")
    length = abs(float(stated.attrib["Length"])) * MICROMETRES.get(stated.get("Unit", ""), 0)
    return length / (int(stated.attrib["NumberOfElements"]) - 1)


def _stage(header: Element, at: Mapping[str, int]) -> tuple[float, float]:
    tiles = header.iterfind("Data/Image/Attachment[@Name='TileScanInfo']/Tile")
    for tile in itertools.islice(tiles, at.get("M", 0), None):
        return 1e6 * float(tile.get("PosX", 0)), 1e6 * float(tile.get("PosY", 0))
    for setting in header.iterfind("Data/Image/Attachment/*[@StagePosX]") if "M" not in at else ():
        return 1e6 * float(setting.get("StagePosX", 0)), 1e6 * float(setting.get("StagePosY", 0))
    return 0.0, 0.0


def _channel_names(header: Element, count: int) -> list[str]:
    """From the channels, a camera's filters or a confocal's detectors: whichever names them all."""
    channels = header.iterfind("Data/Image/ImageDescription/Channels/ChannelDescription")
    found = [[named(each.findtext("ChannelProperty[Key='DyeName']/Value")) for each in channels]]
    for settings in "Data/Image/Attachment//LDM_Block_Sequential_List/*", "Data/Image/Attachment/*":
        filters = header.iterfind(f"{settings}/WideFieldChannelConfigurator/WideFieldChannelInfo")
        found.append([named(each.get("UserDefName"), each.get("FluoCubeName")) for each in filters])
        found.append([name for setting in header.iterfind(settings) for name in _detected(setting)])
    return next((names for names in found if len(names) == count and any(names)), [""] * count)


def _detected(setting: Element) -> list[str]:
    dyes = {band.get("Channel"): band.get("DyeName", "") for band in setting.iterfind("Spectro/MultiBand")}
    active = setting.iterfind("DetectorList/Detector[@IsActive='1']")
    return [named(dyes.get(detector.get("Channel"), "").rpartition("/")[2]) for detector in active]
