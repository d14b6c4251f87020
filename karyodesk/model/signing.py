"""The analyst signs a report, and then the reviewer. Their signatures hold only for what they saw."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from uuid import uuid4

from karyodesk.model.amendment import changes
from karyodesk.model.edits import EditError
from karyodesk.model.people import Person, Role, is_same_name
from karyodesk.model.report import Amendment, Content, Letterhead, Report, Signature


def revisions(signed: Sequence[Report]) -> list[Report]:
    """Those with both signatures, among the report as each signature left it."""
    return [report for report in signed if report.reviewer]


def submitted(content: Content, signed: Sequence[Report], reason: str) -> Report | None:
    """The draft that awaits its reviewer, for as long as the analyst's signature holds."""
    last = signed[-1] if signed else None
    # An earlier release took any typed name, so its signature on a draft is nobody's.
    awaits_reviewer = last and last.analyst and last.analyst.person and not last.reviewer
    return last if last and awaits_reviewer and (last.content, last.reason) == (content, reason) else None


def draft(content: Content, signed: Sequence[Report], letterhead: Letterhead, reason: str = "") -> Report:
    """The next revision, with no signature."""
    last = next(reversed(revisions(signed)), None)
    if not (last and last.reviewer):
        return Report(content, letterhead)
    amendment = Amendment(
        last.reviewer.time, last.content.karyotype, reason, changes(last, content, letterhead)
    )
    return Report(content, letterhead, last.revision + 1, amendment)


def sign(report: Report, role: Role, person: Person) -> Report:
    """`person` has just given their passphrase."""
    now = datetime.now().astimezone().replace(microsecond=0)
    signature = Signature(person.name, now, person=person.id, reset_by=person.reset_by)
    if report.reviewer:
        raise EditError(f"Revision {report.revision} is signed. Open an amendment to change it.")
    if role == "analyst":
        if role not in person.roles:
            raise EditError(f"{person.name} is not one of the lab's analysts.")
        return replace(report, analyst=signature)
    if not report.analyst:
        raise EditError("The analyst signs first.")
    if why := bar_to_reviewing(person, report.analyst):
        raise EditError(why)
    return replace(report, reviewer=signature, uuid=str(uuid4()))


def bar_to_reviewing(person: Person, analyst: Signature) -> str:
    if "reviewer" not in person.roles:
        return f"{person.name} is not one of the lab's reviewers."
    return "The reviewer must be someone other than the analyst." if is_signer(person, analyst) else ""


def is_signer(person: Person, signature: Signature) -> bool:
    """By name too, since the case may have come from a folder with another list of people."""
    return person.id == signature.person or is_same_name(person.name, signature.name)
