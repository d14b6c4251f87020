"""The reader's verbs, the same from the mouse, the keys and the menus."""

from collections.abc import Sequence
from dataclasses import replace

from karyodesk.editor import clusters, outlining
from karyodesk.editor.clusters import Cut
from karyodesk.gui.state.session import Session
from karyodesk.model import edits
from karyodesk.model.case import Chromosome
from karyodesk.model.outline import Point
from karyodesk.model.proposal import Stain
from karyodesk.page.layout import lay_out

FINEST_BRUSH, BROADEST_BRUSH = 0.06, 1.5  # radii, in chromosome widths


def accept(session: Session) -> None:
    """The way to take a cluster apart that is being previewed, or else the selection."""
    if way := session.state.way:
        session.show(way=None)
        session.edit("Take apart", lambda cell: clusters.accept(cell, way))
    else:
        session.edit("Accept", lambda cell: edits.accept(cell, session.selection))


def classify(session: Session, ids: Sequence[int], label: str) -> None:
    session.edit(f"Move to {label}", lambda cell: edits.classify(cell, ids, label))


def swap(session: Session, first: int, second: int) -> None:
    session.edit("Swap", lambda cell: edits.swap(cell, first, second))


def turn(session: Session) -> None:
    session.edit("Turn", lambda cell: edits.turn(cell, session.selection))


def place_centromere(session: Session, chromosome_id: int, point: Point) -> None:
    session.edit("Move centromere", lambda cell: edits.place_centromere(cell, chromosome_id, point))


def next_way(session: Session) -> None:
    """Previews the next way. Where the selection has no other, it goes to the likeliest one in the cell."""
    if not session.cell:
        return
    if len(session.state.ways) < 2:
        if not (others := clusters.worth_offering(session.cell)):
            session.message.emit("The engine proposes no other way to take a cluster apart in this cell.")
            return
        session.select(others[0].replaces[:1])
    # The first is on show already, so the first press goes on to the second.
    shown = session.state.ways.index(session.state.way) if session.state.way else 0
    session.show(way=session.state.ways[(shown + 1) % len(session.state.ways)])


def selected_cuts(session: Session) -> list[Cut]:
    return [cut for cut in session.state.cuts if set(cut.between) & set(session.selection)]


def accept_cuts(session: Session) -> None:
    ids = {each for cut in selected_cuts(session) for each in cut.between}
    session.edit("Accept cuts", lambda cell: edits.keep_outlines(cell, ids))


def accept_cut(session: Session, cut: Cut) -> None:
    session.edit("Accept cut", lambda cell: edits.keep_outlines(cell, cut.between))


def remove_cut(session: Session, cut: Cut) -> None:
    session.edit("Remove cut", lambda cell: outlining.merge(cell, cut.between))


def toggle_snap(session: Session) -> None:
    session.show(snap=not session.state.snap)
    session.message.emit(f"Snap to Edge is {'on' if session.state.snap else 'off'}.")


def resize_brush(session: Session, factor: float) -> None:
    session.show(brush=min(max(session.state.brush * factor, FINEST_BRUSH), BROADEST_BRUSH))


def merge(session: Session) -> None:
    session.edit("Merge", lambda cell: outlining.merge(cell, session.selection))


def remove(session: Session) -> None:
    session.edit("Remove", lambda cell: edits.remove(cell, session.selection))


def bring_back(session: Session, chromosome_id: int) -> None:
    session.edit("Bring back", lambda cell: edits.bring_back(cell, [chromosome_id]))


def bring_back_whole(session: Session, aside: Chromosome) -> None:
    if scene := session.scene():
        session.edit("Bring back", lambda cell: outlining.bring_back(replace(scene, cell=cell), aside))


def pick_up(session: Session, point: Point) -> None:
    if session.editor and session.cell:
        session.editor.exchange.pick_up(session.cell.id, session.image, point)
        session.refresh()


def gather(session: Session, loop: Sequence[Point]) -> None:
    if session.editor and session.cell:
        session.editor.exchange.gather(session.cell.id, session.image, loop)
        session.message.emit("Looking for chromosomes inside the loop…")
        session.refresh()


def next_image(session: Session) -> None:
    if session.cell:
        digests = [image.digest for image in session.cell.images]
        session.show(image=digests[(digests.index(session.image) + 1) % len(digests)])


def remove_image(session: Session) -> None:
    session.edit("Remove image", lambda cell: edits.remove_image(cell, session.image))


def analyse_again(session: Session, stain: Stain | None) -> None:
    session.edit("Analyse again", lambda cell: edits.analyse_again(cell, stain))
    resume(session)


def resume(session: Session) -> None:
    session.engine.resume()
    session.refresh()


def cancel_analysis(session: Session) -> None:
    session.engine.cancel()
    session.refresh()


def remove_cell(session: Session) -> None:
    if session.editor and (cell := session.cell):
        with session.reporting():
            session.editor.remove_cell(cell.id)
            session.refresh()
            session.message.emit(f"Removed {cell.name}. Undo brings it back.")


def undo(session: Session) -> None:
    if session.editor and (title := session.editor.undo_title):
        with session.reporting():
            session.refresh(next(iter(session.work("Undoing…", session.editor.undo).cells), None))
            session.message.emit(f"Undone: {title}")


def redo(session: Session) -> None:
    if session.editor and (title := session.editor.redo_title):
        with session.reporting():
            session.refresh(next(iter(session.work("Redoing…", session.editor.redo).cells), None))
            session.message.emit(f"Redone: {title}")


def select_all(session: Session) -> None:
    session.select(c.id for c in (session.cell.chromosomes if session.cell else ()))


def order_by_size(session: Session) -> None:
    if session.cell:
        title = "Use human classes" if session.cell.by_size else "Order by size"
        session.edit(title, lambda cell: edits.order_by_size(cell, not cell.by_size))


def reconsider(session: Session) -> None:
    if session.editor and session.cell:
        with session.reporting():
            session.editor.exchange.reconsider(session.cell.id, session.image, session.selection)
            session.message.emit(
                "The classical separations' ways will show by the close-up; Space tries each."
            )
            session.refresh()


def join_spreads(session: Session) -> None:
    if session.editor and session.cell:
        with session.reporting():
            session.editor.join_spreads(session.cell.id)
            resume(session)


def step_chromosome(session: Session, step: int) -> None:
    """Selects the next chromosome in the karyogram's reading order, or the previous one."""
    if session.cell and (order := [p.chromosome.id for p in lay_out(session.cell).placements]):
        index = order.index(session.selection[-1]) + step if session.selection else min(step, 0)
        session.select([order[index % len(order)]])


def step_cell(session: Session, step: int) -> None:
    ids = [cell.id for cell in session.state.order]
    if session.cell and 0 <= (index := ids.index(session.cell.id) + step) < len(ids):
        session.refresh(ids[index])
