from PIL import Image

from karyodesk.engine import worker
from tests import painted, printed


def test_mfish_names_the_kit_and_the_exchange(karyodesk, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "ANALYZER", "tests.gui.painted_engine:Analyzer")
    (tmp_path / "dyes").mkdir()
    painted.painted_cell(("4", "9")).write_files(tmp_path / "dyes")
    done = karyodesk("mfish dyes --case new.karyo")
    assert done.lines == [
        "cell 1: Vysis; 46 chromosomes; 46,XY proposed; perhaps t(4;9), seen in both partners"
    ]
    again = karyodesk("mfish dyes --case new.karyo")
    assert again.status == 1 and "already in the case" in again.errors


def test_another_kit_is_given_once(karyodesk, tmp_path, monkeypatch):
    monkeypatch.setattr(worker, "ANALYZER", "tests.gui.painted_engine:Analyzer")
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
