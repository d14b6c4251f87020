"""The second review's gestures. It takes place on the case's own pages, and is about what is on show."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from karyodesk.editor import reviewing
from karyodesk.editor.editor import Editor, NotSignedInError
from karyodesk.gui.lab.identity import Identity
from karyodesk.gui.lab.people_forms import StaffForm, ask
from karyodesk.gui.lab.staff import Staff
from karyodesk.gui.state.session import Session
from karyodesk.gui.state.view_state import Page, ViewState
from karyodesk.gui.widgets import theme
from karyodesk.gui.widgets.forms import Form
from karyodesk.model import second_review
from karyodesk.model.edits import EditError
from karyodesk.model.people import Person
from karyodesk.model.review_entry import Subject
from karyodesk.model.second_review import RESULT, Item
from karyodesk.model.wording import second_review as review_words
from karyodesk.storage.case_file import CaseFileError

AGREED_ON: tuple[Page, ...] = ("Cell", "Compare", "Result", "Report", "Assay")  # each shows one subject
BEGIN = "You will go through the findings and the cells, and agree with each or comment on it."
SEND_BACK = (
    "The analyst has the case again, and must sign it again. Your agreements hold for what stays as it is."
)


def on_show(state: ViewState) -> Subject:
    if state.page == "Compare":
        return Subject(label=state.bench.label)
    return Subject(state.cell.id) if state.cell and state.page in ("Cell", "Assay") else RESULT


def is_reviewing(state: ViewState) -> bool:
    """The report awaits its reviewer, and one who may be that is signed in."""
    editor, person = state.editor, state.person
    return bool(editor and person and not state.read_only and not reviewing.refusal(editor, person))


def items(state: ViewState) -> list[Item]:
    """The reviewer's pass or, while the analyst has the case, the comments."""
    if state.editor and state.editor.signatures.submitted:
        return reviewing.items(state.editor, state.person)
    return second_review.commented(state.case)


def begin(window: QWidget, session: Session, staff: Staff) -> None:
    if is_reviewing(session.state):
        _turn_to(session, _following(session.state))
    else:
        ask(window, lambda parent: BeginForm(parent, session, staff))


def step(session: Session, by: int) -> None:
    if found := items(session.state):
        subjects, shown = [item.subject for item in found], on_show(session.state)
        place = subjects.index(shown) + by if shown in subjects else min(by, 0)
        _turn_to(session, found[place % len(found)])


def agree(session: Session) -> None:
    def store(editor: Editor, person: Person) -> Item | None:
        reviewing.agree(editor, on_show(state), person)
        following = _following(state, on_show(state))
        session.prepare(following.subject.cell if following else 0)
        return following

    state = session.state
    if state.editor and state.person:
        with session.reporting():
            _turn_to(session, session.work("Agreeing…", partial(store, state.editor, state.person)))


def _following(state: ViewState, after: Subject | None = None) -> Item | None:
    """The next that is neither agreed nor commented on since."""
    found = items(state)
    start = next((n for n, item in enumerate(found, 1) if item.subject == after), 0)
    own = state.person and state.person.id
    waiting = [
        item
        for item in found[start:] + found[:start]
        if not item.agreement and not (after and item.comments and item.comments[-1].person == own)
    ]
    return min(waiting, key=lambda item: not item.required, default=None)


def _turn_to(session: Session, item: Item | None) -> None:
    """At the end, to the report."""
    if not item:
        session.show_page("Report")
    elif (subject := item.subject).label:
        session.show_page("Compare")
        session.show(bench=replace(session.state.bench, label=subject.label))
    elif cell := session.case.cell(subject.cell):
        meant = {each for comment in item.comments for each in comment.chromosomes}
        session.open_cell(cell.id, [c.id for c in cell.chromosomes if c.id in meant])
    else:
        session.show_page("Result")


class BeginForm(StaffForm):
    MANUAL_PAGE = "tasks/second-review.md"

    def __init__(self, parent: QWidget, session: Session, staff: Staff) -> None:
        super().__init__(parent, staff, "Second Review", "Begin")
        report = session.editor and session.editor.signatures.submitted
        assert report and report.analyst
        self._session = session
        self.identity = Identity(self.rows, self.lab, None, "reviewer", report.analyst.person)
        self.body.addWidget(theme.paragraph("quiet", BEGIN))

    def store(self) -> bool:
        person, editor = self.identity.identify(), self._session.editor
        if why := editor and reviewing.refusal(editor, person):
            raise EditError(why)
        self.staff.sign_in(person, guest=bool(self.staff.person))
        _turn_to(self._session, _following(self._session.state))
        return True


class CommentForm(Form):
    MANUAL_PAGE = "tasks/second-review.md#comments"

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Comment")
        self._session, self._subject = session, on_show(session.state)
        self._chosen = session.selection if self._subject.cell else ()
        self.text = QLineEdit()
        about = review_words.about(session.case, self._subject, self._chosen)
        self.rows.addRow("On", theme.paragraph("strong", about))
        self.rows.addRow("Comment", self.text)

    def store(self) -> bool:
        text, chosen = self.text.text(), self._chosen
        _say(
            self._session,
            lambda editor, person: reviewing.comment(editor, self._subject, person, text, chosen),
        )
        return True


class SendBackForm(Form):
    MANUAL_PAGE = CommentForm.MANUAL_PAGE

    def __init__(self, parent: QWidget, session: Session, staff: Staff) -> None:
        super().__init__(parent, "Send the Case Back", "Send Back")
        self._session, self._staff = session, staff
        self.reason = QLineEdit("See the comments." if second_review.commented(session.case) else "")
        self.reason.selectAll()
        self.rows.addRow("Reason", self.reason)
        self.body.addWidget(theme.paragraph("quiet", SEND_BACK))

    def store(self) -> bool:
        _say(self._session, lambda editor, person: reviewing.send_back(editor, person, self.reason.text()))
        if self._staff.is_guest:
            self._staff.sign_in(None)
        return True


def _say(session: Session, store: Callable[[Editor, Person], None]) -> None:
    """Raises EditError, so that the form keeps what was typed."""
    if not (session.editor and session.state.person):
        raise NotSignedInError
    try:
        store(session.editor, session.state.person)
    except CaseFileError as error:
        raise EditError(error) from error
    session.show()
