"""One piece of work in a process of its own, for what would starve the window even from another thread."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import CancelledError
from contextlib import closing
from functools import partial
from typing import TypeVar

from karyodesk import progress
from karyodesk.engine.worker import Worker

T = TypeVar("T")
Step = tuple[str, int, int]  # what is being done, how many are done, and of how many


def apart(work: Callable[[], T]) -> T:
    """Returns or raises as `work` does, whose steps count as this thread's. Raises WorkerDiedError too."""
    loops: dict[str, Iterator[int]] = {}

    def count(step: Step) -> None:
        doing, done, total = step
        if not done:
            loops[doing] = iter(progress.steps(range(total), doing))
        next(loops[doing], None)

    with closing(Worker(behind_window=True)) as worker:
        try:
            return worker.call(partial(_counted, work), count)
        except CancelledError:
            raise progress.Cancelled from None


def _counted(work: Callable[[], T], report: Callable[[Step], None]) -> T:
    def follow(items: Collection[object], doing: str) -> Iterator[object]:
        for done, item in enumerate(items):
            report((doing, done, len(items)))
            yield item
        report((doing, len(items), len(items)))

    with progress.watched(follow):
        return work()
