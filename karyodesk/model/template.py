"""One of the lab's ready-made interpretations."""

from dataclasses import dataclass
from typing import Literal

Outcome = Literal["normal", "abnormal", "failed"]


@dataclass(frozen=True)
class Template:
    name: str
    outcome: Outcome
    text: str  # with fields such as {karyotype}
    specimen: str = ""  # words between commas, one of which the specimen's kind must hold
    change: str = ""  # how a term of the karyotype must begin, as in "+21"


@dataclass(frozen=True)
class Taken:
    """The one that a case's interpretation began as. The case keeps it, since the lab's may change."""

    template: Template
    text: str  # as it was filled in
