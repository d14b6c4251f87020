"""How far a case has come. A stage is worked out, and never stored."""

from typing import Literal, get_args

from karyodesk.model import second_review
from karyodesk.model.case import Case
from karyodesk.model.report import compose

Stage = Literal["to analyse", "to review", "to sign", "signed", "amended"]
STAGES: tuple[Stage, ...] = get_args(Stage)
FINISHED: tuple[Stage, ...] = ("signed", "amended")


def stage(revisions: int, amending: bool, submitted: Case | None) -> Stage:
    """An open amendment goes through the first three again.

    `submitted` is the case while its analyst's signature holds. A list reads the cells of no other.
    """
    if revisions and not amending:
        return "amended" if revisions > 1 else "signed"
    if not submitted:
        return "to analyse"
    return (
        "to review" if second_review.left(second_review.items(submitted, compose(submitted))) else "to sign"
    )
