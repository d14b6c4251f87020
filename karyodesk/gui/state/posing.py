"""The reader's verbs for how a karyogram looks. Each is stored and undone like any other gesture."""

from collections.abc import Callable, Collection
from dataclasses import asdict, replace
from typing import Any

from karyodesk.gui.state.session import Session
from karyodesk.model import arrows, edits
from karyodesk.model.case import Cell, Chromosome
from karyodesk.model.presentation import Note, Pose, Tone


def rotate(session: Session, degrees: float) -> None:
    """Past the horizontal, the other end is up, and so becomes the p end."""

    def change(cell: Cell) -> Cell:
        flips = [c.id for c in session.selected if abs((c.pose.tilt + degrees + 180) % 360 - 180) > 90]

        def tilted(pose: Pose) -> Pose:
            tilt = (pose.tilt + degrees + 180) % 360 - 180
            return replace(pose, tilt=round(tilt if abs(tilt) <= 90 else tilt % 360 - 180, 1))

        return edits.turn(_posed(cell, session.selection, tilted), flips)

    session.edit("Rotate", change)


def stand_upright(session: Session) -> None:
    session.edit(
        "Stand upright", lambda cell: _posed(cell, session.selection, lambda p: replace(p, tilt=0.0))
    )


def straighten(session: Session) -> None:
    """Straightens the selection or, if it is straight already, gives it its bends back."""
    if cell := session.cell:
        wanted = not all(cell.view.straightens(c.pose) for c in session.selected)
        own = None if wanted == cell.view.straight else wanted
        session.edit(
            "Straighten" if wanted else "Unstraighten",
            lambda cell: _posed(cell, session.selection, lambda pose: replace(pose, straight=own)),
        )


def straighten_all(session: Session) -> None:
    straight = not (session.cell and session.cell.view.straight)
    session.edit("Straighten all" if straight else "Unstraighten all", lambda cell: _all(cell, straight))


def set_view(session: Session, title: str, **settings: Any) -> None:
    session.edit(title, lambda cell: with_view(cell, **settings))


def with_view(cell: Cell, **settings: Any) -> Cell:
    return replace(cell, view=replace(cell.view, **settings))


def with_own_tone(cell: Cell, ids: Collection[int], **settings: Any) -> Cell:
    return _posed(cell, ids, lambda pose: replace(pose, **settings))


def toggle_view(session: Session, title: str, setting: str) -> None:
    set_view(session, title, **{setting: not (session.cell and getattr(session.cell.view, setting))})


def toggle_colours(session: Session) -> None:
    if session.cell and session.cell.colours:
        toggle_view(session, "Show DAPI" if session.cell.in_colour else "Show colours", "colours")


def toggle_alignment(session: Session) -> None:
    alignment = "baseline" if session.cell and session.cell.view.alignment == "centromeres" else "centromeres"
    set_view(session, f"Align on {alignment}", alignment=alignment)


def show_untouched(session: Session, shown: bool) -> None:
    if shown != session.state.untouched:
        session.show(untouched=shown)
        session.message.emit("Untouched pixels" if shown else "")


def put_note(session: Session, title: str, chromosome_id: int, index: int, note: Note | None) -> None:
    """Puts `note` in place of the one at `index`; past the last, it is added. None removes."""

    def change(cell: Cell) -> Cell:
        def put(c: Chromosome) -> Chromosome:
            shown, kept = arrows.notes_of(cell.view, c), (note,) if note and (note.arrow or note.text) else ()
            return arrows.with_notes(cell.view, c, shown[:index] + kept + shown[index + 1 :])

        return replace(
            cell, chromosomes=tuple(put(c) if c.id == chromosome_id else c for c in cell.chromosomes)
        )

    before = session.cell
    if session.edit(title, change) is not None and not note and session.cell == before:
        session.message.emit("That arrow marks a breakpoint. To hide it, turn off Mark Abnormalities.")


def remove_notes(session: Session) -> None:
    session.edit(
        "Remove arrows and text", lambda cell: _posed(cell, session.selection, lambda p: replace(p, notes=()))
    )


def untouched(cell: Cell) -> Cell:
    """The cell with nothing done to its pixels. It is only ever shown, never stored."""
    view = replace(cell.view, **asdict(Tone()), straight=False, colours=False)
    cell = with_own_tone(cell, [c.id for c in cell.chromosomes], contrast=0.0, brightness=0.0)
    return replace(_all(cell, False), view=view)


def _all(cell: Cell, straight: bool) -> Cell:
    cell = _posed(cell, [c.id for c in cell.chromosomes], lambda pose: replace(pose, straight=None))
    return replace(cell, view=replace(cell.view, straight=straight))


def _posed(cell: Cell, ids: Collection[int], change: Callable[[Pose], Pose]) -> Cell:
    chromosomes = (replace(c, pose=change(c.pose)) if c.id in ids else c for c in cell.chromosomes)
    return replace(cell, chromosomes=tuple(chromosomes))
