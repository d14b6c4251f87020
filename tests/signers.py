"""Signs and amends cases as the window does, once it has checked a passphrase."""

import io
from dataclasses import replace
from functools import cache

from pyhanko.pdf_utils.writer import PageObject, PdfFileWriter

from karyodesk.editor import review, reviewing
from karyodesk.model import second_review, signing
from karyodesk.model.people import ROLES, Person
from karyodesk.model.report import Letterhead
from karyodesk.storage import certificate
from tests.cases import settle_all

ANALYST, REVIEWER = Person("1", "Analyst A", ("analyst",)), Person("2", "Reviewer B", ROLES)
LETTERHEAD = Letterhead("Laboratory A")


@cache
def lab_certificate():
    return certificate.make(LETTERHEAD.name)


def ready(editor):
    """Does what a reader must do before the case can be signed."""
    editor.edit(1, "Accept all", review.accept_rest)
    details = {"patient": "Test Patient", "karyotype": "46,XX", "interpretation": "First."}
    editor.set_record("Edit", replace(editor.case.record, **details))
    return editor


def blank_page(report):
    file, writer = io.BytesIO(), PdfFileWriter(stream_xrefs=False)
    writer.insert_page(PageObject([], (0, 0, 888, 888)))
    writer.write(file)
    return file.getvalue()


def agree_with_all(editor, person=REVIEWER):
    """As far as the signature needs."""
    for item in second_review.left(reviewing.items(editor, person)):
        reviewing.agree(editor, item.subject, person)


def sign(editor, role, person=None, letterhead=LETTERHEAD, render=blank_page, key=None, password=""):
    signatures = editor.signatures
    if role == "analyst" and not editor.file.is_signed:
        settle_all(editor)
    report = signatures.draft(letterhead) if role == "analyst" else signatures.current(letterhead)
    person = person or (ANALYST if role == "analyst" else REVIEWER)
    if role == "reviewer" and not reviewing.refusal(editor, person):
        agree_with_all(editor, person)
    signed = signing.sign(report, role, person)
    signatures.keep(signed, render, key or lab_certificate().key, password)


def issue(editor, **options):
    for role in ROLES:
        sign(editor, role, **options)
    return editor.signatures.revisions[-1]


def amend(editor, reason="A detail was wrong."):
    editor.signatures.amend(ANALYST, reason)
