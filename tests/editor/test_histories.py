"""Any sequence of edits, undos, redos, reopenings and engine results, against a plain list of states."""

import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from karyodesk.editor import outlining
from karyodesk.editor.editor import Editor
from karyodesk.editor.scene import Scene
from karyodesk.engine import jobs
from karyodesk.model import edits
from karyodesk.model.case import LABELS
from karyodesk.model.edits import EditError
from tests import standin

METAPHASE = standin.Metaphase(standin.pixels())
PROPOSAL, PNG = METAPHASE.propose(), standin.png()
INDEX = st.integers(0, 30)
POINT = st.tuples(st.integers(0, 299), st.integers(0, 399))


def nth(things, index):
    return things[index % len(things)]


def decisions(case):
    """Everything that a reader has decided, by cell and chromosome."""
    found = {}
    for cell in case.cells:
        for c in cell.chromosomes + cell.set_aside:
            facts = {
                "outline": c.outline,
                "class": c.label,
                "orientation": c.axis,
                "centromere": tuple(round(value, 4) for value in c.centromere_point),
            }
            if c.decided:
                found[cell.id, c.id] = (c in cell.chromosomes, c.outline, {a: facts[a] for a in c.decided})
    return found


def contrary(reading):
    """As unlike what is shown as a reading can be."""
    return replace(reading, axis=reading.axis[::-1], centromeres=(0.1,), likelihood=reading.likelihood[::-1])


class Histories(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.editor = Editor.create(Path(self.folder.name, "case.karyo"))
        self.past, self.future = [], []  # for each gesture, the cells that it changed as they were
        self.results = []
        self.outlines = {}
        self.add_image()
        self.answer()
        self.deliver(0)

    def teardown(self):
        self.editor.close()
        self.folder.cleanup()

    def cells(self):
        return {cell.id: cell for cell in self.editor.case.cells}

    def gesture(self, act):
        before = self.cells()
        with suppress(EditError):
            act()
        after = self.cells()
        if changed := {i: before.get(i) for i in before | after if before.get(i) != after.get(i)}:
            self.past.append(changed)
            self.future.clear()

    def reverse(self, act, source, target):
        before, expected = self.cells(), source.pop() if source else {}
        act()
        assert self.cells() == {i: cell for i, cell in (before | expected).items() if cell}
        if expected:
            target.append({i: before.get(i) for i in expected})

    @precondition(lambda self: len(self.editor.case.cells) < 2)
    @rule()
    def add_image(self):
        self.gesture(lambda: self.editor.add_images([("spread.png", PNG)]))

    @precondition(lambda self: len(self.editor.case.cells) > 1)
    @rule(which=INDEX)
    def remove_cell(self, which):
        self.gesture(lambda: self.editor.remove_cell(nth(self.editor.case.cells, which).id))

    @precondition(lambda self: self.editor.case.cells)
    @rule(which=INDEX, moves=st.lists(st.tuples(INDEX, INDEX, INDEX, POINT), min_size=1, max_size=4))
    def edit(self, which, moves):
        for kind, first, second, (row, column) in moves:
            cell = nth(self.editor.case.cells, which)
            change = nth(self.changes(cell, first, second, row, column), kind)
            self.gesture(lambda cell=cell, change=change: self.editor.edit(cell.id, "Edit", change))
            self.answer()

    @precondition(lambda self: self.editor.case.cells)
    @rule(which=INDEX, kinds=st.lists(st.integers(1, 4), min_size=1, max_size=3), second=INDEX, point=POINT)
    def decide_before_the_reading_arrives(self, which, kinds, second, point):
        """Splits, and then turns, classes or accepts a new piece, or moves its centromere."""
        self.edit(which, [(kind, 0, second, point) for kind in (0, *kinds)])
        self.deliver(0)

    @staticmethod
    def changes(cell, first, second, row, column):
        scene = Scene(replace(cell, width=standin.WIDTH), cell.images[0].digest, standin.pixels())
        loop = [(row, column), (row + 40, column), (row + 40, column + 12), (row, column + 12)]
        anywhere = [
            lambda c: outlining.draw(scene, loop).apply(c),
            lambda c: edits.analyse_again(c, None),
            lambda c: edits.bring_back(c, [x.id for x in c.set_aside[first % 2 :][:1]]),
        ]
        if not cell.chromosomes:
            return anywhere
        # From the end, where the outlines are that still wait for a reading.
        a, b = nth(cell.chromosomes[::-1], first // 4), nth(cell.chromosomes, second)
        middle = (a.outline.top + a.outline.bottom) / 2
        return [
            lambda c: outlining.cut_as_drawn(
                scene, [(middle, a.outline.left - 2), (middle, a.outline.right + 2)]
            ).apply(c),
            lambda c: edits.turn(c, [a.id]),
            lambda c: edits.place_centromere(c, a.id, (row, column)),
            lambda c: edits.classify(c, [a.id], nth(LABELS, second)),
            lambda c: edits.accept(c, [a.id, b.id]),
            lambda c: edits.swap(c, a.id, b.id),
            lambda c: edits.remove(c, [a.id]),
            lambda c: outlining.merge(c, {a.id, b.id}),
            lambda c: outlining.lift(scene, a.axis).apply(c),
            lambda c: outlining.paint(scene, [b.axis[0], (row, column)], 4, False).apply(c),
            *anywhere,
        ]

    @rule(times=st.integers(1, 4))
    def undo(self, times):
        for _ in range(times):
            self.reverse(self.editor.undo, self.past, self.future)

    @rule(times=st.integers(1, 4))
    def redo(self, times):
        for _ in range(times):
            self.reverse(self.editor.redo, self.future, self.past)

    @rule()
    def reopen(self):
        before = self.editor
        before.close()
        self.editor = Editor.open(before.path)
        assert self.editor.case == before.case
        assert (self.editor.undo_title, self.editor.redo_title) == (before.undo_title, before.redo_title)

    def answer(self):
        """The engine answers at once, but its results arrive at any later time, and any number of times."""
        for job in self.editor.exchange.owed():
            if isinstance(job, jobs.Analyse):
                self.results.append(jobs.Proposed(job, PROPOSAL))
            elif all(job != result.job for result in self.results):
                self.results.append(
                    jobs.Readings(job, tuple(contrary(standin.reading(o)) for o in job.outlines))
                )

    @rule(age=st.integers(0, 4))
    def deliver(self, age):
        result, before = nth(self.results[::-1], age), self.editor.case
        owed = result.job in self.editor.exchange.owed()
        self.editor.exchange.take(result)
        assert decisions(self.editor.case) == decisions(before)
        assert (self.editor.case != before) == owed
        taken = self.editor.case
        self.editor.exchange.take(result)
        assert self.editor.case is taken

    @invariant()
    def an_id_is_never_reused(self):
        for cell in self.editor.case.cells:
            everything = cell.chromosomes + cell.set_aside
            assert len({c.id for c in everything}) == len(everything)
            for c in everything:
                assert self.outlines.setdefault((cell.id, c.id), c.outline) == c.outline


TestHistories = Histories.TestCase
TestHistories.settings = settings(max_examples=20, stateful_step_count=25)
