from contextlib import closing
from pathlib import Path

import psutil
import pytest

from karyodesk.editor import review
from karyodesk.editor.editor import Editor
from karyodesk.engine import settings
from karyodesk.model import edits
from karyodesk.storage.case_file import CaseFile
from tests import standin
from tests.cli.blobs import INTERRUPT, save_field
from tests.cli.outputs import cells, listed, names, until


def slide(*moods):
    Path("slide").mkdir()
    for number, mood in enumerate(moods, 1):
        Path(f"slide/{number}.png").write_bytes(standin.png(mood))


def test_a_run_that_is_killed_goes_on_where_it_was(karyodesk, launch, notes, monkeypatch):
    slide(standin.PLAIN, standin.WAITS)
    line = "analyze slide --case case.karyo --coco out.json --karyograms out"
    program = launch(line)
    assert program.stdout.readline().startswith("[1/2]")
    engines = psutil.Process(program.pid).children()
    program.kill()
    until(lambda: not any(map(alive, engines)))
    (notes / "go").touch()
    monkeypatch.setattr(settings, "ANALYZER", standin.ANALYZER)
    result = karyodesk(line)
    assert (result.status, ["already in the case" in line for line in result.lines]) == (0, [True, False])
    assert [cell.name for cell in cells()] == listed() == ["1.png", "2.png"]
    assert names("out") == [f"{n}-karyogram.{suffix}" for n in (1, 2) for suffix in ("pdf", "png")]
    karyodesk("analyze slide --coco unbroken.json")
    assert Path("out.json").read_bytes() == Path("unbroken.json").read_bytes()


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("output", ["--coco out.json", "--karyograms out", "--case case.karyo"])
def test_only_the_same_bytes_under_the_same_options_are_spared(karyodesk, asked, monkeypatch, output):
    def analysed(options=""):
        asked.clear()
        karyodesk(f"analyze 1.png 2.png {output} {options}")
        return len(asked)

    monkeypatch.setattr("karyodesk.page.export.export", lambda renderer, cell, path, _: path.touch())
    Path("ours").write_bytes(standin.profile().to_bytes())
    save_field(Path("1.png"), [0])
    save_field(Path("2.png"), [1], INTERRUPT)
    assert analysed() == 2
    save_field(Path("2.png"), [1])
    assert [analysed(), analysed()] == [1, 0]
    save_field(Path("1.png"), [2])
    assert analysed() == 1
    assert [analysed(each) for each in ("--stain Q", "--stain Q", "", "--profile ours", "")] == [
        2,
        0,
        2,
        2,
        2,
    ]
    monkeypatch.setattr(settings, "edition", lambda: "other weights")
    assert analysed() == 2


def test_a_resumed_coco_file_is_the_same(karyodesk):
    save_field(Path("1.png"))
    save_field(Path("2.png"), [])
    karyodesk("analyze . --coco out.json")
    first = Path("out.json").read_bytes()
    Path("out.json").unlink()
    assert (
        karyodesk("analyze . --coco out.json").lines[1]
        == "[2/2] 2.png: no metaphase found (analysed earlier)"
    )
    assert Path("out.json").read_bytes() == first


def test_a_karyogram_is_drawn_again_only_if_it_is_missing_or_its_cell_has_changed(karyodesk):
    save_field(Path("1.png"), [0, 1])
    line = "analyze 1.png --case case.karyo --karyograms out"
    karyodesk(line)
    Path("out/1-karyogram.png").unlink()  # as a kill between the two files leaves it
    Path("out/1-karyogram.pdf").write_text("kept")
    karyodesk(line)
    assert names("out") == ["1-karyogram.pdf", "1-karyogram.png"]
    with Editor.open(Path("case.karyo")) as editor:
        editor.edit(1, "Accept all", review.accept_rest)
    karyodesk(line)
    assert "had 1 karyogram already" in karyodesk(line).errors
    assert (len(names("out")), Path("out/1-karyogram.pdf").read_text()) == (4, "kept")


def test_other_options_leave_a_cell_that_a_person_has_worked_on(karyodesk):
    save_field(Path("1.png"), [0, 1])
    save_field(Path("2.png"), [2, 3])
    karyodesk("analyze . --case case.karyo")
    with Editor.open(Path("case.karyo")) as editor:
        editor.edit(1, "Classify", lambda cell: edits.classify(cell, [1], "9"))
    corrected = cells()[0]
    karyodesk("analyze . --case case.karyo --stain Q")
    assert cells()[0] == corrected
    assert (cells()[1].stain, [c.id for c in cells()[1].chromosomes]) == ("Q", [3, 4])


def test_new_cells_keep_the_karyotype_of_the_case_and_can_be_undone(karyodesk):
    save_field(Path("1.png"))
    karyodesk("analyze . --case case.karyo")
    with Editor.open(Path("case.karyo")) as editor:
        editor.edit(1, "Accept all", review.accept_rest)
        karyotype = editor.history()[-1][0].karyotype
    save_field(Path("2.png"), [0])
    karyodesk("analyze . --case case.karyo")
    with closing(CaseFile(Path("case.karyo"))) as file:
        assert file.karyotype() == karyotype != ""
    with Editor.open(Path("case.karyo")) as editor:
        assert list(editor.undo().cells) == [2]
        assert len(editor.case.cells) == 1


def test_cells_wait_for_a_case_that_is_open_even_if_their_files_go(karyodesk, asked):
    save_field(Path("slide/1.png"), [0])
    save_field(Path("slide/2.png"), [1, 2])
    line = "analyze slide --case case.karyo --coco out.json"
    with Editor.create(Path("case.karyo")):
        for _ in range(2):
            result = karyodesk(line)
            assert (result.status, len(result.lines), len(listed())) == (1, 2, 2)
            assert "still lacks 2 cells" in result.errors
            assert "already open" in result.errors
    Path("slide/1.png").unlink()
    assert karyodesk(line).status == 0
    assert [(cell.name, len(cell.chromosomes)) for cell in cells()] == [("1.png", 1), ("2.png", 2)]
    assert len(asked) == 2


def test_a_cell_is_known_however_many_folders_its_name_has(karyodesk):
    for name in "a/1.png", "b/1.png":
        save_field(Path(name), [0])
    for inputs in "a b", "b", "a b":
        karyodesk(f"analyze {inputs} --case case.karyo")
        assert [cell.name for cell in cells()] == ["a/1.png", "b/1.png"]


def test_a_damaged_journal_is_named(karyodesk):
    save_field(Path("1.png"), [0])
    Path(".out.json.progress").write_text("no database" * 100)
    result = karyodesk("analyze 1.png --coco out.json")
    assert (result.status, ".out.json.progress is damaged. Delete it" in result.errors) == (1, True)


def test_a_case_for_each_subfolder(karyodesk):
    for number, name in enumerate(["A/1.png", "B.2/1.png", "B.2/slide 2/1.png", "C/1.png", "loose.png"]):
        save_field(Path("scan", name), [number])
    Path("scan/cases").mkdir()
    Path("scan/cases/C.karyo").write_text("no case")
    result = karyodesk("analyze scan --cases scan/cases --coco out.json")
    assert result.status == 1
    assert "loose.png: lies in no subfolder" in result.errors
    assert "C.karyo is not a Karyodesk case" in result.errors
    assert [cell.name for cell in cells("scan/cases/A.karyo")] == ["1.png"]
    assert [cell.name for cell in cells("scan/cases/B.2.karyo")] == ["1.png", "slide 2/1.png"]
    assert listed() == ["A/1.png", "B.2/1.png", "B.2/slide 2/1.png", "C/1.png"]
    assert "takes one folder" in karyodesk("analyze scan/A scan/C --cases cases").errors


def test_a_lone_engine_that_dies_or_starves_gets_its_cell_once_more(karyodesk, processes, notes, monkeypatch):
    monkeypatch.setattr(settings, "ANALYZER", standin.ANALYZER)
    slide(standin.DIES_ONCE, standin.STARVES_ONCE)
    result = karyodesk("analyze slide")
    assert (result.status, len(result.lines), names(notes)) == (0, 2, ["died", "starved"])
