"""python -m tests.endurance.kills FOLDER COUNT

Forks a writer, kills it, and compares its case with a twin on which the same acts have run undisturbed.
"""

import io
import itertools
import json
import multiprocessing
import os
import random
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from karyodesk.editor import outlining, review
from karyodesk.editor.editor import Editor
from karyodesk.model import edits
from karyodesk.model.case import LABELS
from karyodesk.model.edits import EditError
from karyodesk.page import export
from karyodesk.page.renderer import Renderer
from karyodesk.storage import anonymous, atomic, images, measurements
from tests import standin

PROPOSAL = standin.Metaphase(standin.pixels()).propose()
MOST_CELLS = 3
SPAN = {"edit": 0.08, "import": 0.08, "export": 0.25}  # seconds, in which a few acts are done
CALLS = {"edit": 60, "import": 60, "export": 25}  # to files and the database, likewise


def edit(editor, chance):
    cell = chance.choice(editor.case.cells)
    if not cell.chromosomes:
        editor.take_proposal(cell.id, PROPOSAL)
        return
    one, other, label = *chance.choices(cell.chromosomes, k=2), chance.choice(LABELS)
    middle = (one.outline.top + one.outline.bottom) / 2
    across = [(middle, one.outline.left - 2), (middle, one.outline.right + 2)]
    changes = [
        lambda c: edits.turn(c, [one.id]),
        lambda c: edits.classify(c, [one.id], label),
        lambda c: edits.swap(c, one.id, other.id),
        lambda c: outlining.cut_as_drawn(editor.scene(c.id, one.image), across).apply(c),
        review.accept_rest,
    ]
    acts = [
        *(lambda change=change: editor.edit(cell.id, "Edit", change) for change in changes),
        lambda: editor.set_record("Details", replace(editor.case.record, specimen_id=label)),
        lambda: editor.undo_title in ("Edit", "Details") and editor.undo(),
        editor.redo,
    ]
    with suppress(EditError):
        chance.choice(acts)()


def bring_in(editor, chance):
    cells = editor.case.cells
    if len(cells) > MOST_CELLS:
        editor.remove_cell(cells[0].id)
    elif waiting := [cell for cell in cells if not cell.analysed]:
        editor.take_proposal(waiting[0].id, PROPOSAL)
    else:  # padded to the size of a camera's file, so that SQLite writes pages before it commits
        editor.add_images([("cell.png", standin.png() + chance.randbytes(1_200_000)) for _ in range(2)])


def send_out(editor, chance):
    """All but the anonymous copy replace an earlier export."""
    folder, suffix = editor.path.parent / "exports", chance.choice([".csv", ".csv", ".karyo", ".pdf", ".svg"])
    if suffix == ".karyo":
        anonymous.write(editor.case, editor.pixels, folder / f"{chance.random()}.karyo")
    elif suffix == ".csv":
        atomic.write(folder / "export.csv", measurements.table(editor.case))
    else:
        export.export(Renderer(editor.pixels), editor.case.cells[0], folder / f"export{suffix}")


ACTS = {"edit": edit, "import": bring_in, "export": send_out}


def work(path, kind, seed, calls, tell):
    """Tells of each act once it is done. With `calls`, it is killed on return from that many."""

    def count(_, event, function):
        nonlocal calls
        if event == "c_return" and (
            isinstance(function.__self__, sqlite3.Connection | io.BufferedWriter)
            or function in (io.open, os.open, os.fsync, os.rename, os.replace, os.unlink)
        ):
            calls -= 1
            if not calls:
                os.kill(os.getpid(), signal.SIGKILL)

    editor, chance = Editor.open(path), random.Random(seed)
    tell.send(0)
    sys.setprofile(count if calls else None)
    for done in itertools.count(1):
        ACTS[kind](editor, chance)
        tell.send(done)


def kill(path, kind, seed):
    """Returns how many acts were shown as done. Only the clock can strike inside a commit."""
    chance, context = random.Random(-seed), multiprocessing.get_context("fork")
    calls = chance.randint(1, CALLS[kind]) * (seed % 2)
    hear, tell = context.Pipe(duplex=False)
    writer = context.Process(target=work, args=(path, kind, seed, calls, tell), daemon=True)
    writer.start()
    tell.close()
    done = hear.recv()
    if not calls:
        time.sleep(chance.uniform(0, SPAN[kind]))
        writer.kill()
    writer.join(120)
    assert writer.exitcode == -signal.SIGKILL, writer.exitcode
    with hear, suppress(EOFError):
        while True:
            done = hear.recv()
    return done


def state(editor):
    steps = [(step.kind, step.title, step.karyotype, subjects) for step, subjects in editor.history()]
    files = [editor.image(image.digest) for cell in editor.case.cells for image in cell.images]
    return editor.case, steps, files, editor.undo_title, editor.redo_title


def check_case(path, twin_path, kind, seed, done):
    """All that was shown is there. The act under way is there whole, or not at all."""
    chance = random.Random(seed)
    with Editor.open(path) as editor, Editor.open(twin_path) as twin:
        found = state(editor)
        if kind != "export":
            for _ in range(done):
                ACTS[kind](twin, chance)
            if len(found[1]) > len(twin.history()):
                ACTS[kind](twin, chance)
        assert found == state(twin), f"kill {seed} has changed the case"
        return editor.case


def check_exports(folder, case):
    """Returns whether one was cut off while its hidden file was being written."""
    for path in folder.glob("[!.]*"):
        if path.suffix == ".karyo":
            with Editor.open(path) as copy:
                shown = [images.decode(copy.image(cell.images[0].digest)) for cell in copy.case.cells]
                assert len(shown) == len(case.cells)
            path.unlink()
        elif (data := path.read_bytes()) != b"earlier":
            ending = {".csv": measurements.table(case), ".pdf": b"%%EOF\n", ".svg": b"</svg>\n"}[path.suffix]
            assert data.rstrip().endswith(ending.rstrip()), f"{path.name} is half written"
    hidden = list(folder.glob(".*"))
    for path in hidden:
        path.unlink()
    return bool(hidden)


def main(folder, count):
    path, twin, exports = folder / "case.karyo", folder / "twin.karyo", folder / "exports"
    exports.mkdir()
    tempfile.tempdir = str(folder)
    export.start_without_display()
    for each in (path, twin):
        with Editor.create(each) as editor:
            editor.add_images([("cell.png", standin.png())])
            editor.take_proposal(1, PROPOSAL)
    tally, journal = Counter(), Path(f"{path}-journal")
    for seed, kind in zip(range(5 * count), itertools.cycle(ACTS)):
        if seed >= count and tally["kills inside a transaction"]:  # the clock may miss every one of a few
            break
        for suffix in (".csv", ".pdf", ".svg"):
            (exports / f"export{suffix}").write_bytes(b"earlier")
        done = kill(path, kind, seed)
        tally.update({f"kills in an {kind}": 1, "acts shown as done": done})
        tally["kills inside a transaction"] += journal.exists()
        case = check_case(path, twin, kind, seed, done)
        journal.unlink(missing_ok=True)  # SQLite leaves one that was only begun, and it would count again
        tally["kills inside the writing of an export"] += check_exports(exports, case)
        assert len(list(exports.iterdir())) == 3
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert tally["acts shown as done"] and tally["kills inside a transaction"]
    print(json.dumps(tally, indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
