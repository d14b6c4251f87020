import json
import os
import sys
from pathlib import Path

import pytest
from pycocotools.coco import COCO

from karyodesk.editor.editor import Editor
from karyodesk.editor.user_data import UserData
from karyodesk.model import edits
from karyodesk.model.record import NEOPLASTIC, Lab
from karyodesk.storage import atomic
from tests.cli.blobs import DIE, INTERRUPT, RAISE, REARRANGED, save_field
from tests.cli.outputs import cells, names


def test_a_folder_as_a_lab_keeps_it(karyodesk):
    save_field(Path("slide/细胞10.png"))
    save_field(Path("slide/细胞2"), [0, 0])
    save_field(Path("slide/empty.tif"), [])
    save_field(Path("slide/older/1.png"))
    for stray in "Thumbs.db", "notes.txt", "._细胞10.png":
        Path("slide", stray).write_text("no image")
    result = karyodesk("analyze slide slide/细胞2 --case new/case.karyo --karyograms out --stain dapi")
    assert result.status == 0
    assert result.lines[0] == "[1/3] empty.tif: no metaphase found"
    assert result.lines[2].startswith("[3/3] 细胞10.png: 47 chromosomes; 47,XY,+21 proposed")
    assert "2 other files: notes.txt, Thumbs.db" in result.errors
    assert [(c.name, len(c.chromosomes), c.unreviewed, c.analysed) for c in cells("new/case.karyo")] == [
        ("empty.tif", 0, 0, True),
        ("细胞2", 2, 2, True),
        ("细胞10.png", 47, 47, True),
    ]
    assert cells("new/case.karyo")[1].stain == "DAPI"
    assert names("out") == [f"细胞{n}-karyogram.{suffix}" for n in (10, 2) for suffix in ("pdf", "png")]


def test_a_line_does_not_pass_a_flagged_cell_off_as_normal(karyodesk):
    save_field(Path("a.png"), [*range(23), *range(8), *range(9, 21), 23, 21 + REARRANGED, 8 + REARRANGED])
    [line] = karyodesk("analyze a.png").lines
    assert "46,XY proposed" in line
    assert line.endswith("; look at the bands of 9, 22")


def test_the_coco_fields(karyodesk):
    save_field(Path("a.png"), [4, 23])
    assert karyodesk("analyze a.png --coco out.json").status == 0
    coco = COCO("out.json")
    assert list(coco.imgs.values()) == [{"id": 1, "file_name": "a.png", "height": 60, "width": 36}]
    assert [coco.cats[n]["name"] for n in (1, 23, 24, 25)] == ["1", "X", "Y", "mar"]
    first, second = coco.anns.values()
    assert (first["category_id"], second["category_id"]) == (5, 24)
    assert second["bbox"] == [18, 10, 6, 30]
    assert second["keypoints"] == [20.5, 10, 2, 20.5, 17.25, 2, 20.5, 39, 2]
    assert second["score"] == pytest.approx(0.939, abs=0.01)  # by the shipped calibration
    mask = coco.annToMask(second)
    assert mask.sum() == mask[10:40, 18:24].sum() == 180


def test_bad_files_are_named_and_the_others_go_on(karyodesk):
    Path("cut.png").write_bytes(save_field(Path("good.png")).read_bytes()[:80])
    save_field(Path("odd.png"), first_pixel=RAISE)
    Path("bare").mkdir()
    result = karyodesk("analyze cut.png gone.png --coco out.json odd.png bare good.png")
    assert result.status == 1
    for message in (
        "cut.png: the PNG file is damaged",
        "gone.png: cannot be read (No such file",
        "odd.png: the analysis failed",
        "bare: no images",
    ):
        assert message in result.errors
    assert len(result.lines) == 1
    assert [image["file_name"] for image in json.loads(Path("out.json").read_text())["images"]] == [
        "good.png"
    ]


def test_a_run_with_nothing_readable_writes_nothing(karyodesk):
    assert karyodesk("analyze gone.png --case case.karyo --coco out.json").status == 1
    assert not any(Path().iterdir())


def test_two_runs_at_once_into_one_folder_keep_both_sheets(karyodesk, monkeypatch):
    save_field(Path("a/1.png"), [0])
    save_field(Path("b/1.png"), [0, 0])
    write = atomic.write

    def overtaken(path, data):
        monkeypatch.setattr(atomic, "write", write)
        assert karyodesk("analyze b --karyograms out").status == 0
        write(path, data)

    monkeypatch.setattr(atomic, "write", overtaken)
    assert karyodesk("analyze a --karyograms out").status == 0
    assert len({path.read_bytes() for path in Path("out").glob("*.png")}) == 2
    for folder in "ab":
        assert "had 1 karyogram already" in karyodesk(f"analyze {folder} --karyograms out").errors


def test_namesakes_and_earlier_karyograms_are_kept_apart(karyodesk):
    for name in "a/1.png", "a/1.tif", "b/1.png":
        save_field(Path(name), [0])
    result = karyodesk("analyze a b --karyograms a")
    assert [line.split()[1] for line in result.lines] == ["a/1.png:", "1.tif:", "b/1.png:"]
    before = {path: path.read_bytes() for path in Path("a").glob("[!.]*")}
    assert len(before) == 2 + 3 * 2
    assert len(karyodesk("analyze a --karyograms a").lines) == 2  # its own karyograms are no metaphases
    assert len(names("a")) == 2 + 4 * 2  # 1.tif is called what it was, and has its karyogram
    assert all(path.read_bytes() == content for path, content in before.items())


def test_a_new_case_takes_the_labs_settings(karyodesk):
    UserData.of_user().keep_lab(lab := Lab((NEOPLASTIC,), "never", 2020))
    save_field(Path("1.png"), [0])
    karyodesk("analyze 1.png --case case.karyo")
    with Editor.open(Path("case.karyo")) as editor:
        assert editor.case.record == lab.new_record()


def test_an_existing_case_keeps_its_corrections_and_gains_only_new_cells(karyodesk):
    save_field(Path("slide/1.png"), [0, 1])
    karyodesk("analyze slide --case case.karyo")
    with Editor.open(Path("case.karyo")) as editor:
        editor.edit(1, "Classify", lambda cell: edits.classify(cell, [1], "9"))
        editor.add_images([("2.png", save_field(Path("slide/2.png"), [2]).read_bytes())])
    save_field(Path("slide/3.png"), [3])
    result = karyodesk("analyze slide --case case.karyo")
    assert ["already in the case" in line for line in result.lines] == [True, False, False]
    assert [[c.label for c in cell.chromosomes] for cell in cells()] == [["9", "2"], ["3"], ["4"]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--coco 1.png", "source image"),
        ("--case 1.png", "not a Karyodesk case"),
        ("--coco other.karyo", "a case"),
        ("--case same --coco same", "the same file"),
        ("--case 26-0412", "must end in .karyo"),
        ("--karyograms 1.png", "not a folder"),
    ],
)
def test_a_bad_output_is_refused_before_any_work(karyodesk, options, cause):
    image = save_field(Path("1.png")).read_bytes()
    result = karyodesk(f"analyze 1.png {options}")
    assert (result.status, result.lines) == (1, [])
    assert cause in result.errors
    assert Path("1.png").read_bytes() == image


def test_ctrl_c_keeps_the_finished_cells_and_an_earlier_result(karyodesk):
    save_field(Path("1.png"))
    save_field(Path("2.png"), first_pixel=INTERRUPT)
    assert karyodesk("analyze 1.png 2.png --case case.karyo --coco out.json").status == 130
    assert [len(cell.chromosomes) for cell in cells()] == [47]
    assert len(json.loads(Path("out.json").read_text())["annotations"]) == 47
    Path("out.json").write_text("complete")
    assert karyodesk("analyze 1.png 2.png --coco out.json --replace").status == 130
    assert Path("out.json").read_text() == "complete"


def test_several_processes_give_the_same_result_in_the_same_order(karyodesk, processes):
    for number in range(7):
        save_field(Path(f"slide/{number}.png"), range(number))
    assert (
        karyodesk("analyze slide --coco 1.json --jobs 1").lines
        == karyodesk("analyze slide --coco 2.json --jobs 2").lines
    )
    assert Path("1.json").read_bytes() == Path("2.json").read_bytes()


def test_a_dead_process_costs_only_the_image_that_kills_it_twice(karyodesk, processes):
    for number in range(7):
        save_field(Path(f"slide/{number}.png"), first_pixel=255 if number else DIE)
    result = karyodesk("analyze slide --jobs 2")
    assert result.status == 1
    assert "0.png: an engine process died twice" in result.errors
    assert len([line for line in result.lines if "47 chromosomes" in line]) == 6


def test_wildcards_that_the_shell_left_alone(karyodesk):
    for name in "a1.png", "a2.png", "b.png":
        save_field(Path(name), [0])
    assert [line.split()[1] for line in karyodesk("analyze a*.png").lines] == ["a1.png:", "a2.png:"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_that_is_not_utf_8(karyodesk):
    save_field(Path("slide", os.fsdecode(b"M\xfcller.png")), [0])
    for _ in range(2):
        assert karyodesk("analyze slide --case case.karyo --coco out.json --karyograms out").status == 0
    assert [cell.name for cell in cells()] == ["M\ufffdller.png"]


def test_findings_follow_the_cells_and_reach_the_coco_file(karyodesk, monkeypatch):
    monkeypatch.setattr("karyodesk.analysis.recognition.find", lambda *_: None)  # rows of bars lie alike
    odd_nine = [*range(23), *range(8), *range(9, 22), 23, 8 + REARRANGED]
    save_field(Path("in/1.png"), [*range(22), *range(22), 22, 23])
    for name, classes in zip("2345", [[*odd_nine, 20]] * 2 + [odd_nine] * 2, strict=True):
        save_field(Path(f"in/{name}.png"), classes, first_pixel=200 + int(name))
    lines = karyodesk("analyze in --coco out.json").lines
    assert lines[5] == "Findings proposed in these cells:"
    assert lines[7].startswith("  +21: a third 21 in 2 of 5 cells; score 0.")
    found = json.loads(Path("out.json").read_text())["findings"]
    assert [(f["category_id"], f["kind"], f["image_ids"]) for f in found] == [
        (9, "structural", [2, 3, 4, 5]),
        (21, "gain", [2, 3]),
    ]
    assert found[0]["score"] > found[1]["score"] > 0.5
