"""Cases of drawn cells, and a reader who settles every check of one."""

from dataclasses import replace
from functools import partial

from karyodesk.model import checks, clearing
from karyodesk.model.case import ASPECTS, Case, Image
from karyodesk.model.record import Record
from tests.page.drawn import NORMAL, drawn_cell

PROPOSED, _ = drawn_cell()
FEMALE = [label.replace("Y", "X") for label in NORMAL]


def proposed(labels=NORMAL):
    first = PROPOSED.chromosomes[0]
    apart = (
        replace(first, id=i, label=x, outline=replace(first.outline, top=100 * i))
        for i, x in enumerate(labels, 1)
    )
    return replace(PROPOSED, chromosomes=tuple(apart))


def reviewed(labels=NORMAL):
    cell = proposed(labels)
    return replace(cell, chromosomes=tuple(replace(c, decided=ASPECTS) for c in cell.chromosomes))


def case_of(*cells, **record):
    apart = (
        replace(c, id=i, name=f"{i}.png", images=(Image(str(i), c.name),)) for i, c in enumerate(cells, 1)
    )
    return Case(tuple(apart), Record(**record))


def settle_all(editor):
    """Clears every class that can be, and gives a reason for whatever else takes one."""
    for label, progress in clearing.progress(editor.case).items():
        editor.edit_cells(progress.following, "Clear pair", partial(clearing.clear, label=label))
    for _ in editor.other_cases.look(editor.case, editor.path):
        pass
    record = editor.case.record
    for check in editor.checks("Laboratory"):
        if check.is_open and check.reasons:
            record = checks.settle(record, check, "other", "Weighed.")
    editor.set_record("Settle", record)
