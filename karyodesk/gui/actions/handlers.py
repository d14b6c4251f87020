"""The actions and conditions that are too long for a row of the table."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from karyodesk.gui.actions.action import Context
from karyodesk.gui.case.case_form import CaseForm
from karyodesk.gui.files import output
from karyodesk.gui.lab.people_forms import SignInForm, ask
from karyodesk.gui.report import second_review
from karyodesk.gui.report.sign_form import SignForm
from karyodesk.gui.start.assign_form import AssignForm
from karyodesk.gui.state import case_gestures
from karyodesk.gui.state.preferences import PANES
from karyodesk.gui.state.view_state import Tool
from karyodesk.gui.widgets import dialogs
from karyodesk.model.people import Role
from karyodesk.model.second_review import left

WITHDRAW = "Withdraw the amendment? The case goes back to what was signed. The history keeps your changes."


def has_case(c: Context) -> object:
    return c.state.editor


def has_cell(c: Context) -> object:
    return c.state.cell


def has_chromosomes(c: Context) -> object:
    return c.state.cell and c.state.cell.chromosomes


def has_selection(c: Context) -> object:
    return c.state.selection


def has_classes(c: Context) -> object:
    return c.state.cell and c.state.cell.chromosomes and not c.state.cell.by_size


def may_accept(c: Context) -> object:
    return c.state.selection or c.state.doubt or c.state.way or (c.state.cell and c.state.tool is Tool.COUNT)


def may_confirm_bands(c: Context) -> object:
    return (cell := c.state.cell) and cell.quality and cell.quality.band_level and not cell.band_level


def is_straight(c: Context) -> object:
    cell, selected = c.state.cell, c.state.selected
    return cell and selected and all(cell.view.straightens(each.pose) for each in selected)


def recent_cases(c: Context) -> list[tuple[str, Callable[[], object] | None]]:
    paths = [path for path, _ in c.user_data.cases()]
    return [(path.stem, partial(c.cases.open_case, path)) for path in paths] or [("No recent cases", None)]


def new_case(c: Context) -> None:
    if c.cases.new():
        c.session.show_page("Result")
        CaseForm(c.window, c.session, c.user_data).open()


def is_printable(c: Context) -> object:
    return has_chromosomes(c) if c.state.page == "Cell" else has_case(c)


def export(c: Context) -> None:
    if c.state.page == "Cell":
        output.export_karyogram(c.window, c.session, c.cases.folder)
    else:
        c.reporter.save_pdf()


def print_(c: Context) -> None:
    if c.state.page == "Cell":
        output.print_karyogram(c.window, c.session)
    else:
        c.reporter.print()


def may_sign(role: Role, c: Context) -> bool:
    """Only with the report in sight."""
    editor = c.state.editor
    if not editor or editor.read_only or c.state.page != "Report":
        return False
    report = c.reporter.shown()
    if report.reviewer or not (role == "analyst" or report.analyst):
        return False
    return not any(check.is_open for check in editor.checks(report.letterhead.name))


def sign(role: Role, c: Context) -> None:
    if not may_sign(role, c):  # what was half typed may have changed the report
        return
    found = second_review.items(c.state) if role == "reviewer" else []
    if left(found):
        second_review.begin(c.window, c.session, c.staff)
    else:
        ask(c.window, lambda parent: SignForm(parent, c.session, c.reporter, c.staff, role))


def agree(c: Context) -> None:
    """To agree with the report is to sign it."""
    if c.state.page == "Report":
        sign("reviewer", c)
    else:
        second_review.agree(c.session)


def comment(c: Context) -> None:
    if c.state.person:
        second_review.CommentForm(c.window, c.session).open()
    else:
        sign_in(c)


def is_reviewing(c: Context) -> bool:
    return second_review.is_reviewing(c.state)


def awaits_reviewer(c: Context) -> object:
    return c.state.editor and not c.state.access.locked and c.state.editor.signatures.submitted


def has_review(c: Context) -> object:
    return c.state.editor and (c.state.case.record.review or c.state.editor.signatures.submitted)


def may_amend(c: Context) -> object:
    return (editor := c.state.editor) and not editor.read_only and editor.signatures.revisions


def withdraw_amendment(c: Context) -> None:
    dialogs.confirm(c.window, WITHDRAW, "Withdraw", partial(case_gestures.withdraw_amendment, c.session))


def sign_in(c: Context, then: Callable[[], None] | None = None) -> None:
    if not any(form.isVisible() for form in c.window.findChildren(SignInForm)):
        ask(c.window, lambda parent: _sign_in_form(c, parent, then))


def _sign_in_form(c: Context, parent: QWidget, then: Callable[[], None] | None) -> QDialog:
    form = SignInForm(parent, c.staff)
    if then:
        form.accepted.connect(then)
    return form


def assign(c: Context) -> None:
    """The open case, or else those that are selected in the worklist."""
    entries = [] if c.state.editor else c.worklist.assignable

    def form(parent: QWidget) -> QDialog:
        if c.staff.lab.read().roster.active and not c.state.person:  # the history names who did it
            return _sign_in_form(c, parent, lambda: assign(c))
        return AssignForm(parent, c.session, c.staff, c.cases.lab, entries)

    if entries or c.state.editor:
        ask(c.window, form)
    else:
        dialogs.message(c.window, "Select one or more unsigned cases in the worklist first.")


def choose_theme(name: str, c: Context) -> None:
    c.preferences.keep("theme", name)
    c.session.show(theme=name)


def hide_panes(c: Context, hidden: frozenset[str]) -> None:
    for pane in PANES:
        c.preferences.keep(pane, "hidden" if pane in hidden else "shown")
    c.session.show(hidden_panes=hidden)


def reset_layout(c: Context) -> None:
    hide_panes(c, frozenset())
    c.session.show(alone="", detached="")
    c.workspace().reset_sizes()
