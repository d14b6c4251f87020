"""Walks the reader through the review queue."""

from collections.abc import Callable

from karyodesk.editor import review
from karyodesk.editor.review import Doubt
from karyodesk.gui.state import case_gestures, gestures
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Change, Tool, selection_of
from karyodesk.model import double_minutes
from karyodesk.model.case import Cell
from karyodesk.model.status import is_analysed, mark_karyotyped, owed
from karyodesk.model.wording.cells import in_words, odd_counts


class ReviewNavigator:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._visited: list[int] = []  # on this round through the queue
        session.changed.connect(self._follow)

    def forward(self) -> None:
        """To the most doubtful thing that was not passed over on this round."""
        queue = self._session.state.queue
        if all(doubt.key in self._visited for doubt in queue):
            self._visited.clear()
        self._go(next((doubt for doubt in queue if doubt.key not in self._visited), None))

    def back(self) -> None:
        queue, current = self._session.state.queue, self._session.state.doubt
        self._visited = [doubt.key for doubt in queue[: queue.index(current) if current else None]][:-1]
        self._go(queue[queue.index(current) - 1 if current else -1] if queue else None)

    def accept(self) -> None:
        """Accepts what is in front of the reader and, if Tab led there, goes on."""
        if self._session.state.tool is Tool.COUNT:
            case_gestures.confirm_count(self._session)
        else:
            self._settle()

    def dismiss(self) -> None:
        """The flag in front of the reader, or those of the selection."""
        session, at = self._session, self._session.state.visiting
        session.show(way=None)
        if (current := self._session.state.doubt) and current.flag:
            session.edit("Dismiss flag", lambda cell: review.dismiss(cell, current))
        else:
            case_gestures.dismiss_flags(session)
        self._go_on(at)

    def _settle(self) -> None:
        session, at, current = self._session, self._session.state.visiting, self._session.state.doubt
        if session.state.way or not current:
            gestures.accept(session)
        else:
            title = "Leave aside" if current.kind == "set aside" else "Accept"
            if session.edit(title, lambda cell: review.settle(cell, current)) and current.flag:
                if at:
                    self.forward()
                session.message.emit(
                    "Accepted, and the flag stays open. Shift+A records it, Shift+D dismisses it."
                )
        self._go_on(at)

    def _go_on(self, at: Doubt | None) -> None:
        if at and at is self._session.state.visiting and not self._session.state.doubt:
            self.forward()

    def finish(self) -> None:
        """Accepts the cell, takes it as a karyogram if one is owed, and goes on unless a doubt is left."""
        session = self._session

        def change(cell: Cell) -> Cell:
            cell = review.accept_rest(cell)
            return (
                mark_karyotyped(cell, True) if is_analysed(cell) and owed(session.case).karyotyped else cell
            )

        self.accept_rest(change)
        if session.cell and is_analysed(session.cell):
            case_gestures.go_on(session)

    def accept_rest(self, change: Callable[[Cell], Cell] = review.accept_rest) -> None:
        session = self._session
        if not (session.edit("Accept all", change) and session.cell):
            return
        if any(doubt.flag for doubt in self._session.state.queue):
            self.forward()
            session.message.emit("Accepted, but each flag has to be recorded or dismissed.")
            return
        odd = list(filter(None, [odd_counts(review.odd_counts(session.cell))]))
        if session.cell.dmin:
            odd.append(double_minutes.described(session.cell))
        if odd and not session.cell.unreviewed:
            session.message.emit(f"Accepted with {', '.join(odd)}.")

    def reject_double_minutes(self) -> None:
        if self._session.edit("Reject double minutes", double_minutes.reject):
            self.forward()

    def repair(self) -> None:
        """Carries out the repair that the item in front of the reader has ready."""
        if (doubt := self._session.state.doubt) and doubt.mend:
            self._session.show(way=None)
            self._session.edit(in_words(doubt.repair), doubt.mend)

    def _go(self, doubt: Doubt | None) -> None:
        if doubt:
            self._visited += [doubt.key, *doubt.tangled]
        image = doubt.chromosome.image if doubt and doubt.chromosome else self._session.image
        self._session.show(visiting=doubt, selection=selection_of(doubt), image=image)

    def _follow(self, change: Change) -> None:
        if change.turned:
            self._visited = []
