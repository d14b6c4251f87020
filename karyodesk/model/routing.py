"""Who has a case and how soon it is wanted. No report prints this, so no signature rests on it."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, get_args

Priority = Literal["urgent", "routine"]
PRIORITIES: tuple[Priority, ...] = get_args(Priority)


@dataclass(frozen=True)
class Routing:
    assignee: str = ""  # their id in the lab
    assignee_name: str = ""
    priority: Priority = "routine"
    due: date | None = None

    def __str__(self) -> str:
        due = f", due {self.due}" if self.due else ""
        return f"{self.assignee_name or 'Nobody'}, {self.priority}{due}"
