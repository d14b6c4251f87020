"""An open case's second review. Undo passes its entries by, so nobody takes back a colleague's word."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from karyodesk.model import second_review, signing
from karyodesk.model.edits import EditError
from karyodesk.model.people import Person
from karyodesk.model.review_entry import ReviewEntry, Subject
from karyodesk.model.second_review import Item
from karyodesk.model.wording import second_review as review_words

if TYPE_CHECKING:
    from karyodesk.editor.editor import Editor


def items(editor: Editor, person: Person | None) -> list[Item]:
    """A reviewer sees how far they have come themselves, and anybody else how far any reviewer has."""
    own = person.id if person and not refusal(editor, person) else None
    return second_review.items(editor.case, editor.content, own)


def refusal(editor: Editor, person: Person) -> str:
    """Why they may not agree with anything, or send the case back."""
    report = editor.signatures.submitted
    if not (report and report.analyst):
        return "The analyst signs first."
    return signing.bar_to_reviewing(person, report.analyst)


def agree(editor: Editor, subject: Subject, person: Person) -> None:
    if why := refusal(editor, person):
        raise EditError(why)
    _add(editor, second_review.agreement(editor.case, subject, person))


def comment(editor: Editor, subject: Subject, person: Person, text: str, chosen: Sequence[int] = ()) -> None:
    """Anybody may, so that the analyst can answer."""
    _add(editor, second_review.comment(editor.case, subject, person, text, chosen))


def send_back(editor: Editor, person: Person, reason: str) -> None:
    """The analyst has the case again, and must sign it again."""
    if why := refusal(editor, person):
        raise EditError(why)
    report = editor.signatures.submitted
    assert report and report.analyst
    entry = second_review.comment(editor.case, second_review.RESULT, person, reason)
    record = editor.case.record
    routing = replace(record.routing, assignee=report.analyst.person, assignee_name=report.analyst.name)
    editor.signatures.void(replace(report, analyst=None, sent_back=entry), replace(record, routing=routing))


def _add(editor: Editor, entry: ReviewEntry) -> None:
    record = replace(editor.case.record, review=(*editor.case.record.review, entry))
    editor.writer.write(
        "review", review_words.entry(editor.case, entry), {}, record=record, person=entry.name
    )
