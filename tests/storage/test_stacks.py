"""TIFF files of several planes: which are channels, which are focus planes, and whether all are there."""

import io
import re
import struct
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile

from karyodesk.storage import images
from karyodesk.storage.channels import ChannelError, decode_channels, read_channels
from karyodesk.storage.images import ImageError

HARD = Path(__file__).parents[3] / "shared" / "data" / "hard"


def field(seed):
    grain = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(96, 128)), (0, 0), 3)
    return np.where(grain > 0.05, 200, 30).astype(np.uint8)


def focus(sharp):
    return np.array(
        [cv2.GaussianBlur(sharp, (0, 0), sigma) if sigma else sharp for sigma in (3, 1.5, 0, 2, 4)]
    )


DAPI, FITC = field(0), field(1)
BOTH = np.array([focus(FITC), focus(DAPI)])
NAMED = {"Channel": {"Name": ["FITC", "DAPI"]}}


def written(pixels, **options):
    file = io.BytesIO()
    tifffile.imwrite(file, pixels, **{"photometric": "minisblack"} | options)
    return file.getvalue()


def stk(planes, distance):
    """MetaMorph's: one directory, with a record of six numbers for each plane in its UIC2 tag."""
    records = [number for _ in planes for number in (distance, 1, 2460000, 1000, 2460000, 1000)]
    tags = [(33628, 4, 2, (0, 0), True), (33629, 5, 3 * len(planes), records, True)]
    data = bytearray(written(planes, truncate=True, extratags=tags))
    with tifffile.TiffFile(io.BytesIO(data), is_stk=False) as tiff:
        found = tiff.pages.first.tags
        struct.pack_into("<I", data, found[33628].offset + 4, 1)
        struct.pack_into("<I", data, found[33629].offset + 4, len(planes))
        data[found[270].valueoffset] = ord(" ")
        return bytes(data).replace(b'"shape"', b'"other"')


def ome(planes, places):
    """Of FITC and DAPI, with these TiffData elements."""
    usual = written(np.array([FITC, DAPI]), ome=True, metadata={"axes": "CYX"} | NAMED)
    xml = re.sub("<TiffData[^>]*>", places, tifffile.tiffcomment(io.BytesIO(usual)))
    return written(np.array(planes), description=xml, metadata=None)


def page_by_page(planes):
    file = io.BytesIO()
    with tifffile.TiffWriter(file) as writer:
        for plane in planes:
            writer.write(plane)
    return file.getvalue()


FOCUS = {
    "one directory": written(focus(DAPI), truncate=True),
    "plain pages": written(focus(DAPI), metadata=None),
    "a series each": page_by_page(focus(DAPI)),
    "ImageJ": written(focus(DAPI), imagej=True, metadata={"axes": "ZYX"}),
    "ImageJ in one directory": written(focus(DAPI), imagej=True, truncate=True, metadata={"axes": "ZYX"}),
    "volume": written(focus(DAPI), volumetric=True, tile=(16, 16)),
    "STK": stk(focus(DAPI), 1),
    "STK without distances": stk(focus(DAPI), 0),
}
CHANNELS = {
    "OME": written(np.array([FITC, DAPI]), ome=True, metadata={"axes": "CYX"} | NAMED),
    "OME fluorophores": written(
        np.array([FITC, DAPI]), ome=True, metadata={"axes": "CYX", "Channel": {"Fluor": ["FITC", "DAPI"]}}
    ),
    "OME, focus first": written(BOTH, ome=True, metadata={"axes": "CZYX"} | NAMED),
    "OME, channels first": written(BOTH.swapaxes(0, 1), ome=True, metadata={"axes": "ZCYX"} | NAMED),
    "OME, pages in another order": ome(
        [DAPI, FITC], '<TiffData IFD="1" FirstC="0"/><TiffData IFD="0" FirstC="1"/>'
    ),
    "ImageJ": written(
        BOTH.swapaxes(0, 1), imagej=True, metadata={"axes": "ZCYX", "Labels": ["FITC", "DAPI"] * 5}
    ),
    "ImageJ slices": written(
        np.array([FITC, DAPI]), imagej=True, metadata={"axes": "ZYX", "Labels": ["FITC", "DAPI"]}
    ),
}


@pytest.mark.parametrize("name", FOCUS)
def test_a_focus_stack_gives_its_sharpest_plane(name):
    [channel] = images.channels(FOCUS[name])
    assert np.array_equal(channel.planes, focus(DAPI))
    assert np.array_equal(images.admit(FOCUS[name]), DAPI) and np.array_equal(
        images.decode(FOCUS[name]), DAPI
    )


@pytest.mark.parametrize("name", CHANNELS)
def test_channels_are_named_as_the_file_says_and_dapi_is_analysed(name):
    found = decode_channels([("cell.tif", CHANNELS[name])])
    assert [channel.name for channel in found] == ["FITC", "DAPI"]
    assert np.array_equal([channel.pixels for channel in found], [FITC, DAPI])
    assert np.array_equal(images.admit(CHANNELS[name]), DAPI)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (written(np.array([FITC, DAPI]), truncate=True), "holds 2 images"),
        (written(np.array([FITC, DAPI]), imagej=True, metadata={"axes": "ZYX"}), "holds 2 images"),
        (CHANNELS["OME"].replace(b"DAPI", b"Cy35"), r"\(FITC, Cy35\), and none of them named DAPI"),
        (
            written(
                np.array([[FITC, DAPI], [field(2), field(3)]]), ome=True, metadata={"axes": "TCYX"} | NAMED
            ),
            "2 different fields",
        ),
        (written(np.ones((301, 2, 2), np.uint8)), "301 images are too many"),
    ],
    ids=range(5),
)
def test_what_is_unclear_is_refused(data, cause):
    with pytest.raises(ImageError, match=cause):
        images.admit(data)


def test_one_file_of_an_ome_set_is_read_by_itself():
    other = '<TiffData FirstC="1"><UUID FileName="other.ome.tif">urn:uuid:1</UUID></TiffData>'
    assert np.array_equal(images.admit(ome([FITC], f'<TiffData IFD="0"/>{other}')), FITC)


def test_single_files_are_named_by_their_metadata_where_only_that_tells_dapi():
    files = [
        (f"w{n}.ome.tif", written(plane, ome=True, metadata={"Channel": {"Name": [name]}}))
        for n, (name, plane) in enumerate([("FITC", FITC), ("DAPI", DAPI)])
    ]
    assert [channel.name for channel in decode_channels(files)] == ["FITC", "DAPI"]


@pytest.mark.parametrize("bits", [8, 16])
def test_a_16_bit_palette_keeps_its_depth(bits):
    ramp = (np.arange(2**bits) * (15 if bits == 8 else 1)).astype(np.uint16)
    indices = DAPI if bits == 8 else DAPI.astype(np.uint16) * 13
    data = written(indices, photometric="palette", colormap=np.tile(ramp, (3, 1)))
    np.testing.assert_array_equal(images.admit(data), ramp[indices], strict=True)


def without_strips(data):
    data = bytearray(data)
    tags = tifffile.TiffFile(io.BytesIO(data)).pages.first.tags
    for name in ("StripOffsets", "StripByteCounts"):
        size = tags[name].valuebytecount
        data[tags[name].valueoffset + size // 2 : tags[name].valueoffset + size] = bytes(size // 2)
    return bytes(data)


def unfilled(data, count):
    return data[:-count] + bytes(count)


UNFINISHED = {
    "first page of several": FOCUS["a series each"][: DAPI.size + 270],
    "directories to come": FOCUS["plain pages"][: 5 * DAPI.size + 256],
    "first plane of one directory": FOCUS["one directory"][: -3 * DAPI.size],
    "ImageJ": FOCUS["ImageJ in one directory"][: -3 * DAPI.size],
    "STK": FOCUS["STK"][: -3 * DAPI.size],
    "OME": ome([DAPI], '<TiffData IFD="0" PlaneCount="2"/>'),
    "strips to come": without_strips(written(DAPI, rowsperstrip=8, compression="zlib")),
    "room claimed, nothing filled": written(DAPI * 0),
    "room claimed, half filled": unfilled(written(DAPI), DAPI.size // 2),
    "room claimed, nearly filled": unfilled(written(DAPI), 1100),
    "room claimed, last plane missing": unfilled(FOCUS["one directory"], DAPI.size),
}


@pytest.mark.parametrize("name", UNFINISHED)
def test_a_file_that_is_still_being_written_is_refused(name):
    with pytest.raises(ImageError, match="incomplete"):
        images.admit(UNFINISHED[name])


def test_a_black_background_or_a_narrow_margin_is_no_unfinished_file():
    cut_out, aligned = np.pad(DAPI * (DAPI > 99), ((0, 60), (0, 0))), np.pad(DAPI, ((0, 9), (0, 4)))
    for pixels in (
        cut_out * (np.arange(128) % 2).astype(np.uint8),
        aligned,
        np.pad(DAPI, ((30, 30), (0, 0))),
    ):
        assert np.array_equal(images.admit(written(pixels)), pixels)


def test_what_an_earlier_version_embedded_still_shows():
    assert np.array_equal(images.decode(written(np.array([FITC, DAPI]), truncate=True)), FITC)
    assert np.array_equal(images.decode(UNFINISHED["first plane of one directory"]), focus(DAPI)[0])


def test_a_huge_file_is_refused_unread(tmp_path):
    path = tmp_path / "huge.tif"
    path.write_bytes(written(DAPI))
    with path.open("r+b") as file:
        file.truncate(images.MOST_BYTES + 1)
    with pytest.raises(ChannelError, match="over the limit of 1 GB"):
        read_channels([path])


@pytest.mark.skipif(not HARD.is_dir(), reason="needs the shared data")
def test_a_real_cell_in_a_stack_and_in_a_channel():
    cell = images.read(HARD / "cell.png")[1]
    assert np.array_equal(images.read(HARD / "focus-one-directory.tif")[1], cell)
    assert np.array_equal(images.read(HARD / "fitc-dapi.ome.tif")[1], 255 - cell)


def two_channels(*names):
    metadata = {"axes": "CZYX", "Channel": {"Name": names}, "PhysicalSizeX": 0.1, "PhysicalSizeY": 0.1}
    return written(BOTH, ome=True, metadata=metadata)


@pytest.mark.parametrize(
    "names",
    [
        *(
            ("FITC", name)
            for name in ("Hoechst 33342", "405", "UV", "Ch2_405nm", "Brightfield", "T-PMT", "TL BF")
        ),
        ("Bright field", "405 nm"),
        ("Aqua 405", "DAPI"),
    ],
)
def test_the_counterstain_or_else_transmitted_light_is_taken_by_itself(names):
    assert np.array_equal(images.admit(two_channels(*names)), DAPI)


@pytest.mark.parametrize("names", [("Ch1", "Ch2"), ("BF", "DIC"), ("1405", "FAM pH 9"), ("DAPI 1", "DAPI 2")])
def test_names_that_do_not_tell_leave_the_choice_to_the_user(names):
    with pytest.raises(images.UnclearChannelError, match="--channel"):
        images.admit(two_channels(*names))


@pytest.mark.parametrize("choice", ["Ch2 Cy5", "cy5", "2", 2])
def test_a_chosen_channel_is_kept_alone_with_its_planes_and_pixel_size(choice):
    data, pixels = images.Scene(lambda: two_channels("DAPI", "Ch2 Cy5")).read(choice)
    [kept] = images.channels(data)
    assert np.array_equal(kept.planes, BOTH[1]) and images.described("", data)[0].pixel_size == 0.1
    assert np.array_equal(pixels, DAPI) and np.array_equal(images.decode(data), DAPI)


@pytest.mark.parametrize("choice", ["Cy", "Cy7", "", 0, -1, 3])
def test_a_choice_that_fits_no_single_channel_is_refused_unless_there_is_only_one(choice):
    with pytest.raises(ImageError, match=r"\(Cy3, Cy5\), and .* is not the name or number"):
        images.Scene(lambda: two_channels("Cy3", "Cy5")).read(choice)
    assert images.Scene(lambda: written(DAPI)).read(choice)[0] == written(DAPI)
