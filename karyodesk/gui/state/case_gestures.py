"""The reader's verbs on the case as a whole: a cell's status, its count, its band level, its findings."""

from collections.abc import Callable
from dataclasses import replace

from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Tool
from karyodesk.model import counting, findings
from karyodesk.model.case import Cell
from karyodesk.model.status import mark_karyotyped, owed, repeats, status
from karyodesk.phrases import counted


def toggle_karyotyped(session: Session) -> None:
    wanted = bool(session.cell and status(session.cell) != "karyotyped")
    session.edit("Mark karyotyped" if wanted else "Unmark karyotyped", lambda c: mark_karyotyped(c, wanted))


def toggle_excluded(session: Session) -> None:
    wanted = bool(session.cell and not session.cell.excluded)
    session.edit("Exclude cell" if wanted else "Include cell", lambda cell: replace(cell, excluded=wanted))


def confirm_band_level(session: Session) -> None:
    if session.cell and (quality := session.cell.quality):
        session.edit("Confirm band level", lambda cell: replace(cell, band_level=quality.band_level))


def confirm_count(session: Session) -> None:
    """And goes on to the best cell that has no status yet."""
    if not (session.edit("Confirm count", counting.confirm) and (cell := session.cell)):
        return
    following = _next_cell(session, lambda each: not status(each))
    session.refresh(following)
    said = f"{cell.name}: {counted(len(counting.dots(cell)), 'chromosome')}."
    session.message.emit(said if following else f"{said} No cell is left to count.")


def go_on(session: Session) -> None:
    """To what the study needs next: a cell to analyse, a cell to count, or the bench."""
    left, further = owed(session.case), repeats(session.case)
    unanalysed = _next_cell(session, lambda c: status(c) in (None, "counted") and c.id not in further)
    uncounted = _next_cell(session, lambda c: not status(c) and c.id not in further)
    if unanalysed and (left.analysed or left.karyotyped):
        session.refresh(unanalysed)
    elif uncounted and left.counted:
        session.refresh(uncounted)
        session.show(tool=Tool.COUNT)
    else:
        session.show(page="Compare")


def _next_cell(session: Session, is_due: Callable[[Cell], bool]) -> int | None:
    """In the order of the list, from the visible cell round to the one before it."""
    order = session.state.order
    place = next(number for number, cell in enumerate(order) if cell is session.cell)
    return next((cell.id for cell in order[place + 1 :] + order[:place] if is_due(cell)), None)


def dismiss_flags(session: Session) -> None:
    ids = [c.id for c in session.selected if c.open_flag]
    session.edit("Dismiss flag", lambda cell: findings.dismiss(cell, ids))


def withdraw_finding(session: Session) -> None:
    session.edit("Withdraw finding", lambda cell: findings.withdraw(cell, session.selection))


def withdraw_amendment(session: Session) -> None:
    if session.editor:
        with session.reporting():
            session.work("Withdrawing the amendment…", session.editor.signatures.withdraw)
        session.refresh()
