"""Long loops count their steps here. Whoever started the work shows the count, and may cancel it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Watcher = Callable[[Collection[Any], str], Iterable[Any]]

_watcher = ContextVar[Watcher | None]("watcher", default=None)


class Cancelled(BaseException):
    """Like Ctrl+C, it passes the handlers that take an exception for a damaged file."""


def steps(items: Collection[T], doing: str) -> Iterable[T]:
    """The items. Before each and after the last it may raise Cancelled, and what is stored by then stays."""
    return watcher(items, doing) if (watcher := _watcher.get()) else items


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """For the steps that this thread takes."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
