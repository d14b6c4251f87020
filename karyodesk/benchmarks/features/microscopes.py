"""Files in the microscopes' formats.

Each writer takes `scenes` as (scene, focus, channel, rows, columns), with a last axis of RGB for colour.
Scene n lies at `stage(n)`.
"""

import struct
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from xml.sax.saxutils import quoteattr

import numpy as np
import pydicom
from pydicom import uid
from pylibCZIrw import czi as libczi

from karyodesk.analysis.arrays import Array

PIXEL = 0.08  # micrometres
PATIENT = "Confidential"  # in each header, from which it must not reach a case


def stage(scene: int) -> tuple[float, float]:
    """In micrometres."""
    return 12000.0 + 1500 * scene, 3400.0


def czi(path: Path, scenes: Array, names: Sequence[str], compression: str | None = None) -> Path:
    with libczi.create_czi(str(path), compression_options=compression) as file:
        for s, z, c in np.ndindex(scenes.shape[:3]):
            plane = np.ascontiguousarray(np.atleast_3d(scenes[s, z, c])[..., ::-1])
            file.write(plane, (5000 * s, 0), {"Z": z, "C": c}, scene=s)
        room = {"Room": "x" * 120 * len(scenes)}
        file.write_metadata(PATIENT, dict(enumerate(names)), PIXEL / 1e6, PIXEL / 1e6, custom_attributes=room)
    # The library writes no positions, so they take the place of that padding.
    centres = (",".join(map(str, stage(s))) for s in range(len(scenes)))
    places = (
        f'<Scene Index="{s}"><CenterPosition>{at}</CenterPosition></Scene>' for s, at in enumerate(centres)
    )
    added = f"<S><Scenes>{''.join(places)}</Scenes></S>".encode()
    data = path.read_bytes().replace(b"x" * len(added) + b"</", b"</", 1)
    path.write_bytes(data.replace(b"</Dimensions>", added + b"</Dimensions>", 1))
    return path


def _variant(name: str, value: Any) -> bytes:
    """Nikon's encoding of a named value."""
    label = f"{name}\0".encode("utf-16-le")
    kind = {bool: 1, int: 3, float: 6, str: 8, dict: 11}[type(value)]
    head = struct.pack("<BB", kind, len(label) // 2) + label
    if isinstance(value, dict):
        body = b"".join(_variant(*item) for item in value.items())
        return (
            head + struct.pack("<IQ", len(value), len(head) + 12 + len(body)) + body + bytes(8 * len(value))
        )
    if isinstance(value, str):
        return head + f"{value}\0".encode("utf-16-le")
    return head + struct.pack({1: "<?", 3: "<I", 6: "<d"}[kind], value)


def nd2(path: Path, scenes: Array, names: Sequence[str], missing: int = 0) -> Path:
    count, depth, dyes, rows, columns, *colour = scenes.shape
    taken = count * depth - missing
    samples, bits = dyes * (3 if colour else 1), 8 * scenes.itemsize
    attributes = {"uiWidth": columns, "uiHeight": rows, "uiWidthBytes": columns * samples * scenes.itemsize}
    attributes |= {"uiComp": samples, "uiBpcInMemory": bits, "uiBpcSignificant": bits}
    points = {f"i{s:010}": dict(zip(("dPosX", "dPosY"), stage(s), strict=True)) for s in range(count)}
    focus = {"i0000000000": {"eType": 4, "uLoopPars": {"uiCount": depth, "dZStep": 0.5}}}
    plane = {"uiCompCount": samples // dyes, "pFluorescentProbe": {"m_sName": ""}}
    planes = {f"a{c}": plane | {"sDescription": name} for c, name in enumerate(names)}
    picture = {
        "bCalibrated": True,
        "dCalibration": PIXEL,
        "sPicturePlanes": {"uiCount": dyes, "sPlaneNew": planes},
    }
    picture |= dict.fromkeys(("dXPos", "dYPos", "dZPos", "dTimeAbsolute", "dTimeMSec"), 0.0)
    picture |= {f"dStgLgCT{at}": 0.0 for at in (11, 12, 21, 22)}
    chunks = {
        "ImageAttributesLV!": _variant("SLxImageAttributes", attributes | {"uiSequenceCount": taken}),
        "ImageMetadataLV!": _variant(
            "SLxExperiment", {"eType": 2, "uLoopPars": {"Points": points}, "ppNextLevelEx": focus}
        ),
        "ImageMetadataSeqLV|0!": _variant("SLxPictureMetadata", picture),
        "CustomData|AcqTimesCache!": bytes(8 * taken),
        "ImageTextInfoLV!": _variant("SLxImageTextInfo", {"TextInfoItem_3": PATIENT}),
    }
    for number, frame in enumerate(scenes.reshape(-1, *scenes.shape[2:])):
        if number < taken:
            stored = np.moveaxis(frame[..., ::-1] if colour else frame, 0, 2)
            chunks[f"ImageDataSeq|{number}!"] = bytes(8) + stored.tobytes()

    def chunk(name: str, data: bytes, room: int) -> bytes:
        return struct.pack("<IIQ", 0x0ABECEDA, room, len(data)) + name.encode().ljust(room, b"\0") + data

    data, index = chunk("ND2 FILE SIGNATURE CHUNK NAME01!", b"Ver3.0".ljust(64, b"\0"), 32), b""
    for name, content in chunks.items():
        index += name.encode() + struct.pack("<QQ", len(data), len(content))
        data += chunk(name, content, 4072)
    index += b"ND2 CHUNK MAP SIGNATURE 0000001!" + struct.pack("<Q", len(data))
    path.write_bytes(data + chunk("ND2 FILEMAP SIGNATURE NAME 0001!", index, 32))
    return path


def lif(path: Path, scenes: Array, names: Sequence[str]) -> Path:
    _, depth, dyes, rows, columns, *colour = scenes.shape
    step = scenes.itemsize * (3 if colour else 1)
    plane = rows * columns * step
    channels = "".join(
        f'<ChannelDescription DataType="0" ChannelTag="{tag}" Resolution="{8 * scenes.itemsize}" '
        f'Min="0" Max="1" NameOfMeasuredQuantity="" Unit="" LUTName="" IsLUTInverted="0" '
        f'BytesInc="{offset}" BitInc="0"/>'
        for tag, offset in (
            [(3 - n, n * scenes.itemsize) for n in range(3)]
            if colour
            else [(0, c * plane) for c in range(dyes)]
        )
    )
    axes = "".join(
        f'<DimensionDescription DimID="{axis}" NumberOfElements="{size}" Origin="0" Unit="m" BitInc="0" '
        f'Length="{(size - 1) * PIXEL / 1e6}" BytesInc="{stride}"/>'
        for axis, size, stride in ((1, columns, step), (2, rows, columns * step), (3, depth, dyes * plane))
    )
    filters = "".join(f"<WideFieldChannelInfo UserDefName={quoteattr(name)}/>" for name in names)
    elements, blocks = "", b""
    for s, scene in enumerate(scenes):
        x, y = np.divide(stage(s), 1e6)
        elements += (
            f'<Element Name="Series{s + 1}"><Data><Image><ImageDescription><Channels>{channels}</Channels>'
            f'<Dimensions>{axes}</Dimensions></ImageDescription><Attachment Name="HardwareSetting">'
            f'<ATLCameraSettingDefinition StagePosX="{x}" StagePosY="{y}">'
            f"<WideFieldChannelConfigurator>{filters}"
            "</WideFieldChannelConfigurator></ATLCameraSettingDefinition></Attachment></Image></Data>"
            f'<Memory Size="{scene.nbytes}" MemoryBlockID="M{s}"/></Element>'
        )
        blocks += struct.pack("<IIBQBI", 0x70, 0, 0x2A, scene.nbytes, 0x2A, len(f"M{s}"))
        blocks += f"M{s}".encode("utf-16-le") + (scene[..., ::-1] if colour else scene).tobytes()
    project = f'<Element Name="{PATIENT}"><Children>{elements}</Children></Element>'
    header = f'<LMSDataContainerHeader Version="2">{project}</LMSDataContainerHeader>'.encode("utf-16-le")
    path.write_bytes(struct.pack("<IIBI", 0x70, len(header) + 5, 0x2A, len(header) // 2) + header + blocks)
    return path


def item(**values: Any) -> pydicom.Dataset:
    found = pydicom.Dataset()
    for name, value in values.items():
        setattr(found, name, value)
    return found


def dataset(frames: Array, photometric: str = "MONOCHROME2", **values: Any) -> pydicom.Dataset:
    """With nothing that says what its frames are."""
    found = item(PatientName=PATIENT, SOPClassUID=uid.VLMicroscopicImageStorage, **values)
    found.set_pixel_data(frames, photometric, 8 * frames.itemsize)
    return found


def dicom(path: Path, scenes: Array, names: Sequence[str]) -> Path:
    frames = scenes.reshape(-1, *scenes.shape[3:])
    found = dataset(frames if len(frames) > 1 else frames[0], "RGB" if frames.ndim == 4 else "MONOCHROME2")
    found.OpticalPathSequence = [item(OpticalPathIdentifier=name) for name in names]
    found.SharedFunctionalGroupsSequence = [
        item(PixelMeasuresSequence=[item(PixelSpacing=[PIXEL / 1000] * 2)])
    ]
    found.PerFrameFunctionalGroupsSequence = []
    for s, z, c in np.ndindex(scenes.shape[:3]):
        offsets = zip("XYZ", (stage(s)[0] / 1000, stage(s)[1] / 1000, z), strict=True)
        place = item(**{f"{axis}OffsetInSlideCoordinateSystem": at for axis, at in offsets})
        dye = item(OpticalPathIdentifier=names[c])
        found.PerFrameFunctionalGroupsSequence.append(
            item(PlanePositionSlideSequence=[place], OpticalPathIdentificationSequence=[dye])
        )
    found.save_as(path, enforce_file_format=True)
    return path


WRITERS: dict[str, Callable[..., Path]] = {".czi": czi, ".nd2": nd2, ".lif": lif, ".dcm": dicom}


def save(path: Path, pictures: Sequence[Array]) -> Path:
    """Each picture as a scene of one plane."""
    return WRITERS[path.suffix](path, np.array(pictures)[:, None, None], ["Bright"])
