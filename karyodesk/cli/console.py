"""Results go to standard output; problems and the progress bar to standard error."""

import re
import sys
from collections.abc import Collection, Iterable
from typing import Any

from tqdm import tqdm


class CommandError(Exception):
    """The command cannot go on; the message says why."""


def say(line: str) -> None:
    tqdm.write(_printable(line), sys.stdout)


def complain(line: str) -> None:
    tqdm.write(_printable(line), sys.stderr)


def progress_bar(items: Collection[Any], doing: str) -> Iterable[Any]:
    """On a terminal, for steps that take longer than a moment."""
    return tqdm(items, doing, leave=False, disable=None, unit="", delay=0.5) if len(items) > 1 else items


def _printable(line: str) -> str:
    """A file's name must not break the line or steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", line)
