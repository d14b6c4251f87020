"""CZI, ND2, LIF and DICOM, and the calibration of a TIFF."""

import io
import subprocess
import sys
import tracemalloc
from contextlib import closing
from pathlib import Path

import cv2
import imagecodecs
import numpy as np
import pytest
import tifffile
from pydicom import uid
from pydicom.encaps import encapsulate
from pylibCZIrw import czi

from karyodesk.benchmarks.features import microscopes
from karyodesk.benchmarks.features.microscopes import PATIENT, PIXEL, WRITERS, dataset, item
from karyodesk.editor.editor import Editor
from karyodesk.storage import anonymous, atomic, images, spool
from karyodesk.storage.case_file import CaseFile
from karyodesk.storage.images import ImageError
from karyodesk.storage.images.microscope import stack
from tests import standin

each_format = pytest.mark.parametrize("suffix", WRITERS)
REAL = Path(__file__).parents[3] / "shared" / "data" / "microscope"


def noise(*shape, dtype=np.uint16):
    return np.random.default_rng(0).integers(1, 250, shape).astype(dtype)


def loaded(path):
    return [scene.load() for scene in images.scenes(path)]


def saved(found, folder):
    found.save_as(folder / "IM0001", enforce_file_format=True)
    return folder / "IM0001"


@each_format
def test_scenes_channels_focus_and_calibration_come_through(tmp_path, suffix):
    scenes = noise(3, 4, 2, 20, 30)
    path = WRITERS[suffix](tmp_path / f"Präparat 染{suffix}", scenes, ["FITC <&>", "DAPI"])
    found = loaded(path)
    assert found == loaded(path.rename(tmp_path / "no suffix"))
    for number, (data, scene) in enumerate(zip(found, scenes, strict=True)):
        channels = images.channels(data)
        assert [channel.name for channel in channels] == ["FITC <&>", "DAPI"]
        assert np.array_equal([channel.planes for channel in channels], scene.swapaxes(0, 1))
        assert any(np.array_equal(images.admit(data), plane) for plane in scene[:, 1])
        image, place = images.described("", data)
        assert (image.pixel_size, place) == (PIXEL, f"{12 + 1.5 * number:.3f} / 3.400")


@each_format
@pytest.mark.parametrize("shape", [(20, 32), (20, 32, 3)])
def test_a_single_picture_reads_as_any_image(tmp_path, suffix, shape):
    picture = noise(*shape, dtype=np.uint8)
    path = microscopes.save(tmp_path / f"one{suffix}", [picture])
    assert np.array_equal(images.read(path)[1], picture)
    assert [scene.named("one") for scene in images.scenes(path)] == ["one"]
    with pytest.raises(atomic.ExportError, match="source image"):
        atomic.write(path, b"")


@each_format
def test_a_file_that_is_cut_short_gives_only_its_whole_scenes(tmp_path, suffix):
    pictures = noise(3, 64, 64)
    whole = (path := microscopes.save(tmp_path / f"slide{suffix}", pictures)).read_bytes()
    for size in range(140, len(whole) - 3000, 1500):
        path.write_bytes(whole[:size])
        faults = 0
        for scene in images.scenes(path):
            try:
                assert np.array_equal(scene.read()[1], pictures[scene.number - 1])
            except ImageError as error:
                assert "incomplete" in str(error)
                faults += 1
        assert faults


def test_a_run_that_was_stopped_gives_what_it_finished(tmp_path):
    path = microscopes.nd2(tmp_path / "stopped.nd2", noise(2, 3, 1, 8, 8), ["DAPI"], missing=1)
    with closing(images.scenes(path)) as scenes:
        assert next(scenes).read()[1].shape == (8, 8)
        with pytest.raises(ImageError, match="incomplete"):
            next(scenes).load()


@each_format
def test_a_copy_that_has_only_claimed_its_room_is_refused(tmp_path, suffix):
    whole = (path := microscopes.save(tmp_path / f"slide{suffix}", noise(1, 99, 99))).read_bytes()
    path.write_bytes(whole[:-9000] + bytes(9000))
    with pytest.raises(ImageError, match="incomplete"):
        images.read(path)


@each_format
def test_limits_are_checked_before_any_pixel_is_read(tmp_path, suffix, monkeypatch):
    with pytest.raises(ImageError, match="301 images are too many"):
        images.read(WRITERS[suffix](tmp_path / f"deep{suffix}", np.zeros((1, 301, 1, 2, 2), np.uint8), ["A"]))
    path = microscopes.save(tmp_path / f"many{suffix}", noise(3, 4, 4))
    with pytest.raises(ImageError, match="holds 3 scenes"):
        images.read(path)
    monkeypatch.setattr(stack, "MOST_SCENES", 2)
    with pytest.raises(ImageError, match="more than 2 scenes"):
        loaded(path)


def test_a_mosaic_is_put_together_unless_it_is_too_large(tmp_path):
    picture = noise(20, 60)
    with czi.create_czi(str(tmp_path / "tiles.czi"), compression_options="zstd1:ExplicitLevel=1") as file:
        for scene, left in (0, 30), (1, 10**7):
            file.write(picture[:, :30, None].copy(), (0, 100 * scene), scene=scene)
            file.write(picture[:, 30:, None].copy(), (left, 100 * scene), scene=scene)
    with closing(images.scenes(tmp_path / "tiles.czi")) as scenes:
        assert np.array_equal(next(scenes).read()[1], picture)
        with pytest.raises(ImageError, match="100 megapixels"):
            next(scenes).load()


def test_a_counterstain_at_one_focus_stands_beside_a_stack(tmp_path):
    planes = noise(4, 8, 8, 1)
    with czi.create_czi(str(tmp_path / "fish.czi")) as file:
        for plane, (c, z) in zip(planes, [(0, 1), (1, 0), (1, 1), (1, 2)], strict=True):
            file.write(plane, plane={"C": c, "Z": z})
        file.write_metadata(channel_names={0: "DAPI", 1: "Cy3"})
    assert np.array_equal(images.read(tmp_path / "fish.czi")[1], planes[0, ..., 0])


def test_plain_frames_are_focus_planes_or_cells_by_their_looks(tmp_path):
    sharp = standin.pixels()
    other, blurred = sharp[::-1, ::-1], cv2.GaussianBlur(sharp, (0, 0), 2)
    path = saved(dataset(np.array([blurred, sharp, other]), PixelSpacing=[0.0001, 0.0001]), tmp_path)
    assert images.is_image(path)
    first, second = loaded(path)
    assert np.array_equal([images.admit(first), images.admit(second)], [sharp, other])
    assert images.described("", first)[0].pixel_size == 0.1


def test_the_tiles_of_a_whole_slide_file_make_one_picture(tmp_path):
    picture = noise(16, 24)
    tiles = picture.reshape(2, 8, 3, 8).swapaxes(1, 2).reshape(6, 8, 8)
    origin = item(XOffsetInSlideCoordinateSystem=20.5, YOffsetInSlideCoordinateSystem=7)
    found = dataset(tiles, TotalPixelMatrixRows=14, TotalPixelMatrixColumns=20)
    found.TotalPixelMatrixOriginSequence = [origin]
    data, pixels = images.read(saved(found, tmp_path))
    assert np.array_equal(pixels, picture[:14, :20])
    assert images.described("", data)[1] == "20.500 / 7.000"


@pytest.mark.parametrize(
    ("syntax", "encode"),
    [
        (uid.JPEGLosslessSV1, lambda p: imagecodecs.jpeg8_encode(p, lossless=True, bitspersample=16)),
        (uid.JPEGLSLossless, imagecodecs.jpegls_encode),
        (uid.JPEG2000Lossless, lambda p: imagecodecs.jpeg2k_encode(p, codecformat="j2k", reversible=True)),
    ],
)
def test_compressed_dicom_with_white_as_zero(tmp_path, syntax, encode):
    found = dataset(picture := noise(40, 50), "MONOCHROME1")
    found.PixelData, found.file_meta.TransferSyntaxUID = encapsulate([bytes(encode(picture))]), syntax
    found["PixelData"].VR = "OB"
    assert np.array_equal(images.read(saved(found, tmp_path))[1], 65535 - picture)
    found.file_meta.TransferSyntaxUID = uid.MPEG2MPML
    with pytest.raises(ImageError, match=r"MPEG2.* is not supported"):
        images.read(saved(found, tmp_path))


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"resolution": (72, 72)}, 0),
        ({"resolution": (300, 300)}, 0),
        ({"resolution": (9600, 9600)}, 0),
        ({"resolution": (10, 10), "resolutionunit": "NONE"}, 0),
        ({"resolution": (1e5, 1e5), "resolutionunit": "CENTIMETER"}, 0.1),
        ({"resolution": (1e5, 2e5), "resolutionunit": "CENTIMETER"}, 0),
        ({"resolution": (10, 10), "imagej": True, "metadata": {"unit": "micron"}}, 0.1),
        ({"resolution": (10, 10), "imagej": True, "metadata": {"unit": "\\u00B5m"}}, 0.1),
        ({"resolution": (10, 10), "imagej": True, "metadata": {"unit": "pixel"}}, 0),
        ({"ome": True, "metadata": {"PhysicalSizeX": 0.1, "PhysicalSizeY": 0.1}}, 0.1),
        ({"ome": True, "metadata": {"PhysicalSizeX": 1.0, "PhysicalSizeY": 1.0}}, 0),
        ({"ome": True, "metadata": {"PhysicalSizeX": "wide", "PhysicalSizeY": 0.1}}, 0),
    ],
)
def test_only_a_microscopes_resolution_is_a_pixel_size(options, size):
    tifffile.imwrite(file := io.BytesIO(), noise(8, 8), **options)
    assert images.described("", file.getvalue())[0].pixel_size == size


@each_format
def test_no_header_reaches_a_case_or_its_anonymous_copy(tmp_path, suffix):
    path = microscopes.save(tmp_path / f"slide{suffix}", [standin.pixels()])
    marks = PATIENT.encode(), PATIENT.encode("utf-16-le")
    assert any(mark in path.read_bytes() for mark in marks)
    with Editor.create(tmp_path / "case.karyo") as editor:
        [cell] = editor.add_images([(path.name, data := images.load(path))])
        editor.take_proposal(cell, standin.Metaphase(standin.pixels()).propose())
        anonymous.write(editor.case, editor.pixels, tmp_path / "copy.karyo")
    assert not any(mark in held for mark in marks for held in (data, (tmp_path / "copy.karyo").read_bytes()))
    with closing(CaseFile(tmp_path / "copy.karyo")) as file:
        assert [(c.pixel_size, c.coordinates) for c in file.case().cells] == [(PIXEL, "")]


@each_format
def test_many_scenes_are_stored_once_and_never_all_in_memory(tmp_path, suffix, monkeypatch):
    path = microscopes.save(tmp_path / f"slide{suffix}", noise(40, 300, 300, dtype=np.uint8))
    monkeypatch.setattr(spool, "IN_MEMORY", 1)
    loaded(path)  # which imports the library
    with Editor.create(tmp_path / "case.karyo") as editor:
        tracemalloc.start()
        added = editor.add_images((scene.named(""), scene.load()) for scene in images.scenes(path))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert len(added) == 40
    assert peak < 0.5 * path.stat().st_size
    assert (tmp_path / "case.karyo").stat().st_size < 1.2 * path.stat().st_size


def test_the_libraries_wait_until_they_are_needed():
    libraries = {"nd2", "liffile", "pydicom", "pylibCZIrw"}
    script = f"import sys, karyodesk.storage.images; print({libraries} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.skipif(not REAL.exists(), reason="needs the shared data")
def test_real_files():
    times = loaded(REAL / "cluster.nd2")
    assert [(c.name, len(c.planes)) for c in images.channels(times[2])] == [
        ("5-FAM pH 9.0", 10),
        ("FM 4-64 2% CHAPS", 10),
    ]
    assert images.described("", times[0])[0].pixel_size == pytest.approx(0.168, abs=1e-3)
    sweeps = loaded(REAL / "wavelength-sweep.lif")
    assert [len(images.channels(data)) for data in sweeps] == [20, 15, 10, 10]
    assert images.described("", sweeps[-1])[1] == "35.343 / 10.085"
    for scene in images.scenes(REAL / "xz.lif"):
        with pytest.raises(ImageError, match="vertical section"):
            scene.load()
