import csv
import tracemalloc

import numpy as np
import pytest
import tifffile
from PIL import Image

from karyodesk.benchmarks.features import microscopes
from karyodesk.engine import settings
from karyodesk.storage import images
from tests import painted, printed
from tests.cli.outputs import cells


def test_mfish_names_the_kit_and_the_exchange(karyodesk, tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "ANALYZER", "tests.gui.painted_engine:Analyzer")
    (tmp_path / "dyes").mkdir()
    painted.painted_cell(("4", "9")).write_files(tmp_path / "dyes")
    done = karyodesk("mfish dyes --case new.karyo")
    assert done.lines == [
        "cell 1: Vysis; 46 chromosomes; 46,XY proposed; perhaps t(4;9), seen in both partners"
    ]
    again = karyodesk("mfish dyes --case new.karyo")
    assert again.status == 1 and "already in the case" in again.errors


def test_each_scene_of_a_microscopes_file_is_a_painted_cell(karyodesk, tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "ANALYZER", "tests.gui.painted_engine:Analyzer")
    painted.painted_cell(("4", "9")).write_tiff(tmp_path / "cell.tif")
    channels = images.channels(images.load(tmp_path / "cell.tif"))
    dyes = np.array([channel.pixels for channel in channels])
    scenes = np.array([dyes, np.roll(dyes, 1, axis=2)])[:, None]
    microscopes.czi(tmp_path / "a.czi", scenes, [channel.name for channel in channels])
    lines = karyodesk("mfish a.czi --case case.karyo").lines
    assert [line.partition(": ")[0] for line in lines] == ["a.czi (scene 1)", "a.czi (scene 2)"]
    assert all("t(4;9)" in line for line in lines)
    assert [(c.pixel_size, c.coordinates[:4]) for c in cells()] == [(0.08, "12.0"), (0.08, "13.5")]


def test_another_kit_is_given_once(karyodesk, tmp_path, monkeypatch):
    monkeypatch.setattr(settings, "ANALYZER", "tests.gui.painted_engine:Analyzer")
    for name, shift in (("first", (2, -3)), ("second", (0, 1))):
        painted.painted_cell(("4", "9"), painted.OWN_KIT, shift).write_tiff(tmp_path / f"{name}.tif")
    painted.write_own_table(tmp_path / "Own.csv")
    assert "this is another kit" in karyodesk("mfish first.tif --case mistaken.karyo").lines[0]
    assert "first.tif: this is" in karyodesk("mfish first.tif --case new.karyo --kit first.tif").errors
    assert not (tmp_path / "new.karyo").exists()
    for arguments in ("first.tif --kit Own.csv", "second.tif"):
        [line] = karyodesk(f"mfish {arguments} --case new.karyo").lines
        assert line.endswith("Own; 46 chromosomes; 46,XY proposed; perhaps t(4;9), seen in both partners")


def test_chromatin_tabulates_and_compares_past_a_bad_file(karyodesk, tmp_path):
    (slide := tmp_path / "slide").mkdir()
    (slide / "broken.png").write_text("no image")
    labels = "Trial\n\nImage;Label;Group\n"
    for n in range(10):
        Image.fromarray(painted.pap_cell(20, rim=0.4 * (n % 2), seed=n)[0]).save(slide / f"{n}.png")
        labels += f"{n};{'Rimmed' if n % 2 else 'even'};{n}\n"
    (tmp_path / "labels.csv").write_text(labels)
    assert (
        "different files"
        in karyodesk("chromatin slide --csv labels.csv --labels labels.csv --replace").errors
    )
    done = karyodesk("chromatin slide --csv nuclei.csv --slides slides.csv --labels labels.csv --roc roc.pdf")
    assert done.status == 1 and "broken.png" in done.errors
    assert len((tmp_path / "nuclei.csv").read_text().splitlines()) == 11
    assert (tmp_path / "slides.csv").read_text().splitlines()[1].startswith("slide,10,")
    [page] = printed.pages((tmp_path / "roc.pdf").read_bytes())
    assert "“even” (positive) against “rimmed”" in page and "10 of 10 nuclei" in page


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_chromatin_keeps_namesake_slides_apart_and_reads_an_excel_table(karyodesk, tmp_path):
    labels = "slide;label\r\n"
    for n in range(10):
        (slide := tmp_path / f"donor{'AB'[n % 2]}" / f"Präparat {n // 2}").mkdir(parents=True)
        Image.fromarray(painted.pap_cell(20, rim=0.4 * (n % 2), seed=n)[0]).save(slide / "1.png")
        labels += f"{slide.parent.name}\\{slide.name};{'gefärbt' if n % 2 else 'Kontrolle'}\r\n"
    (tmp_path / "labels.csv").write_bytes(labels.encode("cp1252"))
    line = "chromatin donor*/* --csv nuclei.csv --slides slides.csv --labels labels.csv --replace"
    assert "gefärbt against kontrolle: 10 of 10 slides, in 10 independent groups" in karyodesk(line).lines
    rows = table(tmp_path / "slides.csv")
    assert [(row["slide"], row["nuclei"]) for row in rows[::5]] == [
        (f"donor{d}/Präparat 0", "1") for d in "AB"
    ]
    (tmp_path / "labels.csv").write_text("slide,label\nPräparat 0,a\nPräparat 1,b\n", "utf-8")
    assert "could be donorA/Präparat 0 or donorB/Präparat 0" in karyodesk(line).errors


def test_chromatin_measures_dapi_alone_and_fuses_only_focus_planes(karyodesk, tmp_path):
    dapi, other = (painted.pap_cell(20, seed=seed)[0] for seed in (0, 1))
    Image.fromarray(dapi).save(tmp_path / "plain.png")
    for name, dyes in (("named", ["FITC", "DAPI"]), ("unnamed", ["FITC", "Cy3"])):
        metadata = {"axes": "CYXS", "Labels": dyes}
        tifffile.imwrite(tmp_path / f"{name}.tif", np.array([other, dapi]), imagej=True, metadata=metadata)
    done = karyodesk("chromatin plain.png named.tif unnamed.tif --csv nuclei.csv")
    plain, named = table(tmp_path / "nuclei.csv")
    assert plain | {"image": "named.tif"} == named
    assert done.status == 1 and "unnamed.tif: holds 2 images (FITC, Cy3)" in done.errors


@pytest.mark.parametrize("line", ["chromatin huge.tif --csv out.csv", "mfish huge.tif --case new.karyo"])
def test_an_oversized_file_is_refused_from_its_header(karyodesk, tmp_path, line):
    tifffile.imwrite(tmp_path / "huge.tif", shape=(20_000, 20_000), dtype=np.uint8)
    karyodesk(line)  # for the imports
    tracemalloc.start()
    errors = karyodesk(line).errors
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert "over the limit of 100 megapixels" in errors and peak < 20e6


def test_mfish_makes_no_case_that_the_editor_would_not_know(karyodesk):
    assert "must end in .karyo" in karyodesk("mfish dyes --case x.case").errors
