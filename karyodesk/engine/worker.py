"""A process of its own for whatever needs torch, which can then neither stall nor crash its caller."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Generic, TypeVar, cast

import psutil

from karyodesk.engine.protocols import WorkerDiedError
from karyodesk.engine.settings import spare_cores

News = TypeVar("News")
T = TypeVar("T")
Work = Callable[[Callable[[News], None]], T]  # it is given the function to report with

SWOLLEN = 1.1  # times its usual memory


class Worker:
    """Its process starts with the first call, and anew after a death. Several threads may call at once."""

    def __init__(
        self, prepare: Callable[[], object] | None = None, *, behind_window: bool, trial: int | None = None
    ) -> None:
        """`prepare` runs in each new process.

        A new one takes over from one that has come to need more memory than in its first `trial` calls.
        """
        self._prepare, self._behind_window, self._trial = prepare, behind_window, trial
        self._process: _Process | None = None
        self._closed, self._changing = False, threading.Lock()

    def start(self) -> "_Process":
        with self._changing:
            if self._closed:
                raise CancelledError
            if self._process and (not self._process.is_alive() or self._process.has_swollen(self._trial)):
                self._process.kill()
                self._process = None
            self._process = self._process or _Process(self._prepare, self._behind_window)
            return self._process

    def call(self, work: Work[News, T], report: Callable[[News], None] | None = None) -> T:
        """Waits for `work`, and raises what it raises. Raises WorkerDiedError too.

        The work pauses at each `report`, which may raise to cancel it, and other calls are answered in the
        pauses. Only one call at a time may have a `report`.
        """
        process = self.start()
        process.calls += 1
        try:
            if not report:
                return process.ask(work, _ignore)
            step = process.ask(_begin, work)
            while isinstance(step, _Paused):
                try:
                    report(step.news)
                except BaseException:
                    process.ask(_resume, False)  # raises CancelledError, once the work has let go
                    raise
                step = process.ask(_resume, True)
            return cast(T, step)
        except (BrokenExecutor, MemoryError) as error:
            with self._changing:
                process.kill()  # only a new process is sure to have its memory back
            raise WorkerDiedError("the engine's process died, perhaps out of memory") from error

    def close(self) -> None:
        """Calls that are under way raise, and so do later ones."""
        with self._changing:
            self._closed = True
            if self._process:
                self._process.kill()


class _Process(ProcessPoolExecutor):
    """An executor of one process, which may be killed at any moment."""

    def __init__(self, prepare: Callable[[], object] | None, behind_window: bool) -> None:
        super().__init__(1, multiprocessing.get_context("spawn"), _initialize, (behind_window,))
        self.calls = self._usual_memory = 0
        with _ctrl_c_held():
            self.submit(prepare or os.getpid)
        [self._child] = self._processes.values()
        # The executor keeps the child's ends of its pipes open, for further children. If the child died
        # halfway through a large message, the executor would then wait for the other half for ever.
        self._call_queue._reader.close()  # type: ignore[attr-defined]
        self._result_queue._writer.close()  # type: ignore[attr-defined]

    def ask(self, function: Callable[..., T], *arguments: object) -> T:
        try:
            future = self.submit(function, *arguments)
        except RuntimeError as error:  # another thread has killed it
            raise BrokenExecutor from error
        return future.result()

    def is_alive(self) -> bool:
        return self._child.is_alive()

    def has_swollen(self, trial: int | None) -> bool:
        with suppress(psutil.Error):  # it has just died
            if trial:
                memory = psutil.Process(self._child.pid).memory_info().rss
                if self.calls <= trial:
                    self._usual_memory = max(self._usual_memory, memory)
                return bool(memory > SWOLLEN * self._usual_memory)
        return False

    def kill(self) -> None:
        self._child.kill()
        self.shutdown()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process started meanwhile inherits this, so an early Ctrl+C does not catch it in its imports."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


# The rest runs in the worker's process.


@dataclass(frozen=True)
class _Paused(Generic[News]):
    news: News


_steps: SimpleQueue[object] = SimpleQueue()  # each pause of the work, and at last its future
_go_on: SimpleQueue[bool] = SimpleQueue()


def _initialize(behind_window: bool) -> None:
    """Ctrl+C is the parent's to handle, and no process outlives it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    if behind_window:
        os.environ.setdefault("OMP_NUM_THREADS", str(spare_cores()))
        if sys.platform != "win32":  # Windows favours the program in front by itself
            os.nice(8)


def _begin(work: Work[News, T]) -> object:
    """The work gets a thread, so that the executor is free for other calls while it is paused."""

    def pause(news: News) -> None:
        _steps.put(_Paused(news))
        if not _go_on.get():
            raise CancelledError

    def run() -> None:
        outcome: Future[T] = Future()
        try:
            outcome.set_result(work(pause))
        except BaseException as error:
            outcome.set_exception(error)
        _steps.put(outcome)

    threading.Thread(target=run, daemon=True).start()
    return _next_step()


def _resume(go_on: bool) -> object:
    _go_on.put(go_on)
    return _next_step()


def _next_step() -> object:
    step = _steps.get()
    return step.result() if isinstance(step, Future) else step


def _ignore(_: object) -> None:
    pass
