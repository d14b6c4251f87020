"""A cell is known again in its own case, and in those of the lab's other patients."""

import io
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from PIL import Image

from karyodesk.analysis import recognition
from karyodesk.benchmarks.features.filing import file_case
from karyodesk.editor import review
from karyodesk.editor.editor import Editor
from karyodesk.model import checks, microscope
from karyodesk.model.edits import EditError
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CellProposal, Proposal
from karyodesk.model.record import Record
from karyodesk.model.status import counts, repeats
from karyodesk.storage import anonymous
from tests import standin
from tests.reviewed import drawn


def add(editor, seed, turns=0):
    cell, file = drawn(seed), io.BytesIO()
    Image.fromarray(np.rot90(cell.pixels, turns)).save(file, "PNG")
    masks = (np.rot90(c.outline.within(0, 0, *cell.pixels.shape[:2]), turns) for c in cell.chromosomes)
    found = tuple(Proposal(o, standin.reading(o)) for o in map(Outline.from_mask, masks))
    [added] = editor.add_images([(f"{seed}-{turns}.png", file.getvalue())])
    editor.take_proposal(added, CellProposal("G", False, 9.0, found))


def elsewhere(editor):
    list(editor.other_cases.look(editor.case, editor.path))
    return {check.kind: check for check in editor.checks("Laboratory") if check.elsewhere and check.is_open}


def test_a_turned_image_counts_once_until_the_first_is_removed(tmp_path):
    with Editor.create(tmp_path / "case.karyo") as editor:
        for seed, turns in ((1, 0), (2, 0), (1, 1), (1, 2)):
            add(editor, seed, turns)
        editor.edit_cells([1, 2, 3, 4], "Accept all", review.accept_rest)
        assert ({i: c.id for i, c in repeats(editor.case).items()}, counts(editor.case).counted) == (
            {3: 1, 4: 1},
            2,
        )
        editor.remove_cell(1)
    with Editor.open(tmp_path / "case.karyo") as editor:
        assert ({i: c.id for i, c in repeats(editor.case).items()}, counts(editor.case).counted) == (
            {4: 3},
            2,
        )


def test_cells_of_an_earlier_release_are_recognised_at_the_first_change(tmp_path, monkeypatch):
    with Editor.create(path := tmp_path / "case.karyo") as editor, monkeypatch.context() as earlier:
        earlier.setattr(recognition, "spread_of", lambda _: None)
        for seed, turns in ((1, 0), (2, 0), (1, 1)):
            add(editor, seed, turns)
    with Editor.open(path) as editor:
        assert not repeats(editor.case)
        editor.edit_cells([1, 2, 3], "Accept all", review.accept_rest)
        assert counts(editor.case).analysed == 2
        assert anonymous.write(editor.case, editor.pixels, tmp_path / "copy.karyo").cells == 1
        editor.undo()
        assert list(repeats(editor.case)) == [3]


def test_a_cell_or_a_specimen_number_in_another_patients_case_stops_the_signature(tmp_path):
    (tmp_path / "cases" / "May").mkdir(parents=True)
    (tmp_path / "cases" / "torn.karyo").write_text("no case")
    (tmp_path / "work").mkdir()
    theirs = tmp_path / "cases" / "May" / "Test Other.karyo"
    with Editor.create(theirs, Record(patient="Test Other", specimen_id="BM 24-1")) as other:
        add(other, 1)
    with Editor.create(
        tmp_path / "work" / "ours.karyo", Record("Test Patient", specimen_id="bm24/1")
    ) as editor:
        add(editor, 2)
        add(editor, 1, turns=1)
        editor.other_cases.folder = tmp_path / "cases"
        with pytest.raises(EditError, match=r"Another patient's case also holds 1 cell.*1-1\.png"):
            editor.require_settled("Laboratory")
        found = elsewhere(editor)
        assert (found["image_elsewhere"].cells, found["specimen_elsewhere"].elsewhere) == ((2,), str(theirs))
        editor.set_record(
            "Settle", checks.settle(editor.case.record, found["specimen_elsewhere"], "identity_verified")
        )
        assert list(elsewhere(editor)) == ["image_elsewhere"]
        assert b"Test Other" not in editor.path.read_bytes()
        with Editor.open(theirs) as other:
            other.remove_cell(1)
            other.set_record("Edit", Record(patient="Test Third", specimen_id="BM 24-1"))
        assert list(elsewhere(editor)) == ["specimen_elsewhere"]
        editor.other_cases.folder = tmp_path / "away"
        assert list(elsewhere(editor)) == ["folder_unread"]


def test_one_cell_with_the_loss_of_the_patients_earlier_clone_stops_the_signature(tmp_path):
    ours = Record("Test Patient", "P-1", collected=date(2024, 6, 1))
    for name, record in (
        ("earlier", replace(ours, collected=date(2024, 1, 1), karyotype="45,XY,-7[20]")),
        ("later", replace(ours, collected=date(2024, 9, 1), karyotype="45,XY,-5[20]")),
        ("namesake", replace(ours, patient_id="P-2", karyotype="45,XY,-18[20]")),
    ):
        file_case(tmp_path / f"{name}.karyo", record, date(2024, 10, 1))
    seen = "46,XY", "46,XY", "46,XY", "45,XY,-7", "45,XY,-5", "45,XY,-18"
    entries = tuple(microscope.entered("1", f"K{n}", text, True) for n, text in enumerate(seen))
    with Editor.create(tmp_path / "case.karyo", replace(ours, microscope=entries)) as editor:
        with pytest.raises(EditError, match="-7 of an earlier study is seen again in 1 cell"):
            editor.require_settled("Laboratory")
        assert [check.kind for check in editor.checks("Laboratory")].count("earlier_change") == 1
