"""These can fail only inside the frozen application, where installers/freeze.py runs them."""

import importlib
import io
import sys
from functools import cmp_to_key
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PySide6.QtCore import QCollator, QLocale

from karyodesk.storage import images
from tests import standin

pytestmark = pytest.mark.skipif(not getattr(sys, "frozen", False), reason="nothing has been left out")


def test_every_module_can_be_imported():
    root = Path(__file__).parents[2]
    files = [file.relative_to(root).with_suffix("") for file in root.glob("karyodesk/**/[!_]*.py")]
    names = [".".join(file.parts) for file in files if "plugin" not in file.parts]
    assert "karyodesk.gui.shell.app" in names
    for name in names:
        importlib.import_module(name)


@pytest.mark.parametrize(
    "compression",
    [
        "lzw",
        "packbits",
        "zlib",
        "lzma",
        "zstd",
        "png",
        "jpeg",
        "jpeg2000",
        "jpegxl",
        "jpegxr",
        "webp",
        "lerc",
    ],
)
def test_each_tiff_compression_is_read(compression):
    grey, file = standin.pixels(), io.BytesIO()
    tifffile.imwrite(file, np.dstack([grey] * 3), compression=compression)
    assert np.abs(np.atleast_3d(images.admit(file.getvalue())).mean(2) - grey).mean() < 2


def test_opencv_does_linear_algebra_on_a_large_matrix():
    matrix = np.random.default_rng(0).normal(size=(150, 150))
    assert np.allclose(cv2.gemm(matrix, cv2.invert(matrix)[1], 1, None, 0), np.eye(150))
    assert np.allclose(cv2.SVDecomp(matrix)[0].ravel(), np.linalg.svd(matrix)[1])


def test_opencv_reads_a_jpeg_after_asking_whether_it_is_avif():
    assert cv2.imdecode(cv2.imencode(".jpg", standin.pixels())[1], 0).shape == standin.pixels().shape


def test_qt_sorts_and_converts_text():
    names = ["Zoe", "Öberg", "Olsen"]
    for locale, last in ("de", "Zoe"), ("sv", "Öberg"):
        assert max(names, key=cmp_to_key(QCollator(QLocale(locale)).compare)) == last
    assert QLocale("tr").toUpper("i") == "İ"
