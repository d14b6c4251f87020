import pytest

from karyodesk.editor import outlining, proposals
from karyodesk.engine import jobs
from karyodesk.model import edits
from tests import standin
from tests.standin import DEBRIS, JOINED, LOWER_PIECE, MISSED, ONE, OTHER_TWO, THREE, TWO, UPPER_PIECE, at

ACROSS_THE_JOINT = [(130, 270), (130, 304)]


def cell_of(editor):
    return editor.case.cells[0]


def split(editor):
    editor.edit(
        1, "Split", outlining.cut(editor.scene(1, cell_of(editor).images[0].digest), ACROSS_THE_JOINT).apply
    )
    [job] = editor.exchange.owed()
    return jobs.Readings(job, tuple(map(standin.reading, job.outlines)))


def test_only_the_new_outlines_are_read_again(editor):
    before = cell_of(editor)
    result = split(editor)
    assert [c.id for c in cell_of(editor).chromosomes if c.parents] == list(result.job.ids)
    assert (len(result.job.ids), len(result.job.context)) == (2, len(before.chromosomes) + 1)
    editor.exchange.take(result)
    assert not editor.exchange.owed()
    assert at(cell_of(editor), JOINED).label == "3"
    assert at(cell_of(editor), ONE).reading is at(before, ONE).reading


def test_undecided_classes_give_way_to_a_decision(editor):
    three = at(cell_of(editor), THREE)
    editor.edit(1, "Move", lambda cell: edits.classify(cell, [at(cell, p).id for p in (TWO, OTHER_TWO)], "3"))
    assert (three.label, at(cell_of(editor), THREE).label) in {("3", "2"), ("3", "4")}


def test_a_reading_keeps_what_was_decided_while_it_was_on_its_way(editor):
    result = split(editor)
    first, second = result.job.ids
    editor.edit(1, "Turn", lambda cell: edits.classify(edits.turn(cell, [first]), [first], "X"))
    editor.edit(1, "Centromere", lambda cell: edits.place_centromere(cell, second, (200, 287)))
    axis = cell_of(editor).chromosome(first).axis
    editor.exchange.take(result)
    cell = cell_of(editor)
    assert cell.chromosome(first).reading is not None
    assert (cell.chromosome(first).label, cell.chromosome(first).axis) == ("X", axis)
    assert cell.chromosome(second).centromere_point[0] == pytest.approx(200, abs=0.5)


def test_a_result_whose_inputs_have_changed_is_dropped(editor):
    result = split(editor)
    editor.edit(1, "Remove", lambda cell: edits.remove(cell, [at(cell, DEBRIS).id]))
    before = editor.case
    editor.exchange.take(result)
    assert editor.case is before
    assert [job.ids for job in editor.exchange.owed()] == [result.job.ids]


def test_undo_and_redo_run_no_algorithm_and_keep_the_engines_work(editor, monkeypatch):
    before = editor.case
    editor.exchange.take(split(editor))
    after = editor.case
    monkeypatch.delattr(proposals, "assign")
    editor.undo()
    assert editor.case == before
    editor.redo()
    assert (editor.case, editor.exchange.owed()) == (after, [])


def test_a_fresh_analysis_keeps_decisions_and_brings_no_debris_back(editor):
    editor.edit(1, "Remove", lambda cell: edits.remove(cell, [at(cell, DEBRIS).id]))
    editor.edit(1, "Merge", lambda c: outlining.merge(c, [at(c, UPPER_PIECE).id, at(c, LOWER_PIECE).id]))
    editor.edit(1, "Move", lambda cell: edits.classify(cell, [at(cell, ONE).id], "Y"))
    before = cell_of(editor)
    editor.edit(1, "Again", lambda cell: edits.analyse_again(cell, "Q"))
    editor.take_proposal(1, standin.Metaphase(standin.pixels(), "Q").propose())
    after = cell_of(editor)
    assert {c.outline for c in after.chromosomes} == {c.outline for c in before.chromosomes}
    assert (at(after, ONE).id, at(after, ONE).label, after.stain) == (at(before, ONE).id, "Y", "Q")
    assert at(after, TWO).id != at(before, TWO).id


def test_a_pick_up_counts_once_and_not_at_all_after_an_undo(editor):
    def ask():
        editor.exchange.pick_up(1, cell_of(editor).images[0].digest, MISSED)
        return jobs.Traced(editor.exchange.owed()[0], (standin.Metaphase(standin.pixels()).trace(MISSED),))

    count, result = len(cell_of(editor).chromosomes), ask()
    editor.exchange.take(result)
    editor.exchange.take(result)
    assert len(cell_of(editor).chromosomes) == count + 1
    late = ask()
    editor.undo()
    editor.exchange.take(late)
    assert (len(cell_of(editor).chromosomes), editor.redo_title) == (count, "Pick up")


def test_a_gesture_that_changes_nothing_leaves_no_step(editor):
    editor.edit(1, "Accept", lambda cell: edits.accept(cell, []))
    assert editor.undo_title == "Add image"
