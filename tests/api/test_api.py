import csv
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image
from pycocotools import mask as rle

import karyodesk
from karyodesk.benchmarks.features import microscopes
from karyodesk.cli import main
from karyodesk.editor import review
from karyodesk.engine import settings
from karyodesk.storage import measurements
from tests import standin

SAMPLE = karyodesk.sample_images()[0]


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(settings, "ANALYZER", standin.ANALYZER)


@pytest.fixture(scope="module")
def sample():
    return karyodesk.analyze(str(SAMPLE))


def test_it_gives_what_the_command_line_does(sample, tmp_path, capsys):
    assert main(["analyze", str(SAMPLE), "--no-profile", "--coco", str(tmp_path / "out.json")]) == 0
    assert f"{sample.karyotype} proposed" in capsys.readouterr().out
    coco = json.loads((tmp_path / "out.json").read_text())
    classes = {category["id"]: category["name"] for category in coco["categories"]}
    theirs = {a["segmentation"]["counts"]: classes[a["category_id"]] for a in coco["annotations"]}
    ours = {rle.encode(np.asfortranarray(c.mask))["counts"].decode(): c.label for c in sample.chromosomes}
    assert ours == theirs and len(ours) > 40


def test_masks_labels_and_table_follow_the_chromosomes(sample):
    masks, labels, table = sample.masks(), sample.label_image(), sample.table()
    assert masks.shape == (len(sample.chromosomes), *sample.image.shape[:2])
    assert list(table["class"]) == [c.label for c in sample.chromosomes]
    assert list(table["area_px"]) == list(masks.sum(axis=(1, 2)))
    assert not table["reviewed"].any() and sample.status == "proposed"
    owners = masks.sum(axis=0)
    for c, mask in zip(sample.chromosomes, masks, strict=True):
        assert (labels[mask & (owners == 1)] == c.id).all()
        assert mask[round(c.centromere[0]), round(c.centromere[1])]
    assert ((labels > 0) == (owners > 0)).all()


@pytest.mark.parametrize(
    "saved",
    [
        lambda grey: grey / 255,
        lambda grey: (grey.astype(np.uint16) * 257).astype(">u2"),
        lambda grey: np.dstack([grey, grey, grey, np.full_like(grey, 255)]),
        lambda grey: np.stack([grey] * 3)[None],
    ],
    ids=["float", "16 bits", "RGBA", "colour first"],
)
def test_an_array_of_any_kind_gives_what_its_file_does(sample, saved):
    assert karyodesk.analyze(saved(sample.image)).karyotype == sample.karyotype


def test_a_palette_is_applied_and_the_callers_array_is_copied(quick):
    pixels = standin.pixels()
    indexed = Image.fromarray(255 - pixels)
    indexed.putpalette([level for level in range(255, -1, -1) for _ in "RGB"])
    assert (karyodesk.analyze(indexed).image == pixels).all()
    assert not np.shares_memory(karyodesk.analyze(pixels).image, pixels)


def test_two_spreads(sample):
    field = np.hstack([sample.image, sample.image[::-1, ::-1]])
    left, right = karyodesk.analyze_all(field)
    assert (left.name, right.name) == ("array (spread 1)", "array (spread 2)")
    assert min(c.box[1].start for c in right.chromosomes) > max(c.box[1].stop for c in left.chromosomes)
    with pytest.warns(UserWarning, match="one of 2 in its image"):
        assert karyodesk.analyze(field).karyotype == left.karyotype


def test_the_scenes_of_a_microscopes_file(quick, tmp_path):
    plain = standin.pixels()
    pictures = [
        standin.pixels(standin.FINDS_NOTHING),
        plain,
        np.zeros_like(plain),
        standin.pixels(standin.WARNS),
    ]
    path = microscopes.save(tmp_path / "a.nd2", pictures)
    with pytest.warns(UserWarning, match=r"a.nd2 \(scene 2\) is one of 4 scenes"):
        cell = karyodesk.analyze(path)
    assert (cell.pixel_size, cell.coordinates) == (0.08, "13.500 / 3.400")
    assert np.allclose(cell.table()["length_um"], 0.08 * cell.table()["length_px"], atol=0.02)
    with pytest.warns(UserWarning, match=r"scene 3\): the picture is blank"):
        first, last = karyodesk.analyze_all(path)
    assert np.array_equal([first.image, last.image], pictures[1::2])
    assert karyodesk.analyze(plain).table()["length_um"].isna().all()


def test_an_empty_field_and_a_failure(quick):
    empty = standin.pixels(standin.FINDS_NOTHING)
    assert karyodesk.analyze_all(empty) == []
    with pytest.raises(karyodesk.NoMetaphaseError, match="no metaphase found"):
        karyodesk.analyze(empty)
    with pytest.raises(karyodesk.EngineError, match="a tensor went astray"):
        karyodesk.analyze_all(standin.pixels(standin.RAISES))


@pytest.mark.parametrize(
    ("image", "options", "error", "words"),
    [
        ("missing.tif", {}, karyodesk.ImageError, "missing.tif: cannot be read"),
        (np.zeros((7, 50, 50)), {}, karyodesk.ImageError, "choose one plane"),
        (np.broadcast_to(0, (10**5, 10**5)), {}, karyodesk.ImageError, "over the limit"),
        (np.full((9, 9), np.nan), {}, karyodesk.ImageError, "only NaN"),
        (np.full((9, 9), "a"), {}, karyodesk.ImageError, "no brightness"),
        (None, {}, TypeError, "a path or an array"),
        (SAMPLE, {"stain": "Giemsa"}, ValueError, "none of G, Q"),
        (SAMPLE, {"profile": SAMPLE}, karyodesk.ProfileError, "not a Karyodesk lab profile"),
    ],
)
def test_bad_input_is_named(image, options, error, words):
    with pytest.raises(error, match=words):
        karyodesk.analyze(image, **options)


def test_a_case_is_read_while_it_is_open(editor):
    editor.edit(1, "Accept all", review.accept_rest)
    editor.add_images([("spread.png", standin.png(standin.CROWDED))])
    case = karyodesk.open_case(str(editor.path))
    reviewed, waiting = case.cells
    assert (reviewed.image == standin.pixels()).all() and all(c.reviewed for c in reviewed.chromosomes)
    assert (waiting.karyotype, waiting.masks().shape, len(waiting.table())) == ("", (0, 300, 400), 0)
    exported = list(csv.DictReader(io.StringIO(measurements.table(editor.case).decode("utf-8-sig"))))
    assert [float(row["length_px"]) for row in exported] == list(case.table()["length_px"])
    assert not case.signed
    with pytest.raises(karyodesk.CaseFileError, match="not a Karyodesk case"):
        karyodesk.open_case(SAMPLE)


def test_a_karyogram_never_replaces_a_source_image(quick, tmp_path):
    (source := tmp_path / "细胞.png").write_bytes(standin.png())
    with pytest.raises(karyodesk.ExportError, match=r"细胞\.png may be a source image"):
        karyodesk.analyze(source).karyogram().save(source)
    assert source.read_bytes() == standin.png()


NOTEBOOK = """
import sys
import karyodesk
assert "numpy" not in sys.modules
from IPython.core.formatters import DisplayFormatter
shown, _ = DisplayFormatter().format(karyodesk.open_case(sys.argv[1]).cells[0])
assert not {"torch", "PySide6", "napari"} & set(sys.modules)
sys.stdout.buffer.write(shown["image/png"])
"""


def test_a_notebook_shows_a_karyogram_with_no_display_and_no_qt_of_its_own(editor):
    bare = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-c", NOTEBOOK, editor.path]
    png = subprocess.check_output(command, env=bare, cwd=Path(__file__).parents[2])
    picture = Image.open(io.BytesIO(png))
    assert picture.width > picture.height > 1000 and 0.5 < (np.asarray(picture) == 255).mean() < 0.99


def test_the_samples_trisomy_is_its_finding():
    cells = [karyodesk.analyze(image) for image in karyodesk.sample_images()[:3]]
    first = karyodesk.findings(cells)[0]
    assert (first.kind, first.term, first.cells) == ("gain", "+21", tuple(cells))
    assert [c.label for c in first.chromosomes[0]] == ["21"] * 3


def test_a_channel_is_chosen_by_name_or_number(quick, tmp_path):
    planes, path = np.array([standin.pixels()[::-1], standin.pixels()]), tmp_path / "dyes.tif"
    tifffile.imwrite(path, planes, ome=True, metadata={"axes": "CYX", "Channel": {"Name": ["Cy3", "Cy5"]}})
    with pytest.raises(karyodesk.ImageError, match="choose one"):
        karyodesk.analyze(path)
    for cell in (karyodesk.analyze(path, channel="Cy5"), *karyodesk.analyze_all(path, channel=2)):
        assert np.array_equal(cell.image, planes[1])
