import os
from dataclasses import replace
from datetime import date

import pytest

from karyodesk.benchmarks.features.filing import file_case
from karyodesk.editor import review
from karyodesk.editor.handover import hand_over
from karyodesk.model import edits
from karyodesk.model.record import Record
from karyodesk.storage import catalogue, catalogue_index
from karyodesk.storage.catalogue_index import CatalogueIndex
from tests import signers
from tests.formats.reading import unpack


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "cases" / "May").mkdir(parents=True)
    for name in ("a", "May/b"):
        file_case(path := tmp_path / "cases" / f"{name}.karyo", Record(name), None)
        os.utime(path, (0, 0))
    return tmp_path / "cases"


def patients(index, folder):
    return sorted(entry.details.patient for entry in index.read(folder))


def test_an_entry_has_the_stage_that_the_open_case_has(editor):
    def edit():
        editor.set_record("Edit", replace(editor.case.record, interpretation="Second."))

    stages = []
    for step in (
        *(lambda: signers.ready(editor), lambda: signers.sign(editor, "analyst"), edit, editor.undo),
        *(lambda: signers.issue(editor), lambda: signers.amend(editor), lambda: signers.issue(editor)),
    ):
        step()
        stages.append(catalogue.entry(editor.path).stage)
        assert stages[-1] == editor.signatures.stage
    assert stages == ["to analyse", "to review", "to analyse", "to review", "signed", "to analyse", "amended"]


def test_handing_a_closed_case_over_leaves_the_analysts_signature(editor):
    signers.sign(signers.ready(editor), "analyst")
    editor.close()
    assert hand_over([editor.path], {"priority": "urgent"}, "Reviewer B") == []
    entry = catalogue.entry(editor.path)
    assert (entry.stage, entry.routing.priority, entry.karyotype) == ("to review", "urgent", "46,XX")


def test_a_signed_case_tells_what_the_reader_corrected(editor):
    editor.edit(1, "Accept all", review.accept_rest)
    first, second = editor.case.cells[0].chromosomes[:2]
    editor.edit(1, "Turn", lambda cell: edits.turn(cell, [first.id]))
    editor.edit(1, "Remove", lambda cell: replace(edits.remove(cell, [second.id]), band_level=550))
    signers.issue(signers.ready(editor))
    outcome = catalogue.entry(editor.path).outcome
    assert (outcome.analysed, outcome.corrections, outcome.band_level) == (1, 2, 550)
    assert (outcome.abnormal, outcome.issued) == (False, date.today())


@pytest.mark.parametrize("version", [1, 2])
def test_released_cases_are_listed(version, tmp_path):
    entry = catalogue.entry(unpack(version, tmp_path) / "case.karyo")
    assert (entry.fault, entry.stage, entry.outcome.abnormal) == ("", "amended", True)


def test_the_index_spares_reading_and_is_rebuilt_when_it_is_damaged(folder, tmp_path):
    path = tmp_path / "index"
    assert patients(CatalogueIndex(path), folder) == ["May/b", "a"]
    assert CatalogueIndex(path).stale(catalogue.stamps_in(folder)) == []
    path.write_bytes(b"torn" * 2000)
    for _ in range(2):
        assert patients(CatalogueIndex(path), folder) == ["May/b", "a"]
    assert CatalogueIndex(path).stale(catalogue.stamps_in(folder)) == []


def test_a_change_that_leaves_time_and_size_alone_is_seen(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(catalogue_index, "COARSE_SECONDS", -1)
    index, case = CatalogueIndex(tmp_path / "index"), folder / "a.karyo"
    case.touch()
    stamp = catalogue.stamp(case)
    index.read(folder)
    hand_over([case], {"priority": "urgent"}, "")
    os.utime(case, ns=(0, stamp[0]))
    assert catalogue.stamp(case) == stamp
    assert "urgent" in [entry.routing.priority for entry in index.read(folder)]
