"""Engine processes on this computer, one core each. One that dies is replaced, and takes no other with it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import LifoQueue

import psutil

from karyodesk.engine import process
from karyodesk.engine.order import Answer, EngineError, Order, propose
from karyodesk.storage.images import Pixels

IMAGES_WORTH_A_PROCESS = 8  # each process loads the models anew
MOST_PROCESSES_UNASKED = 8
BYTES_A_PROCESS = 1_500_000_000
CELLS_A_PROCESS = 200  # then a new one takes over, so that nothing which a library hoards can mount up
DIED_TWICE = "an engine process died twice on it, perhaps out of memory"


def usual_jobs(count: int | None) -> int:
    """How many processes suit `count` images on this computer, or an endless stream."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    most = min(cores, MOST_PROCESSES_UNASKED, int(psutil.virtual_memory().available) // BYTES_A_PROCESS)
    return max(most if count is None else min(most, count // IMAGES_WORTH_A_PROCESS), 1)


class LocalPool:
    def __init__(self, order: Order, jobs: int) -> None:
        self._jobs = jobs
        self._engines = [_Engine(order) for _ in range(jobs)]
        self._idle: LifoQueue[_Engine] = LifoQueue()  # so that a trickle of images needs only one
        for engine in self._engines:
            self._idle.put(engine)
        self._threads = ThreadPoolExecutor(jobs)

    def room(self) -> int:
        """With one job, the engine and its caller take turns on one core."""
        return 1 if self._jobs == 1 else 3 * self._jobs

    def start(self, pixels: Pixels) -> Callable[[], Answer]:
        return self._threads.submit(self._ask, pixels).result

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for engine in self._engines:
            engine.close()
        self._threads.shutdown()

    def _ask(self, pixels: Pixels) -> Answer:
        engine = self._idle.get()
        try:
            answer = engine.ask(pixels) or engine.ask(pixels)
        finally:
            self._idle.put(engine)
        return answer or DIED_TWICE + "; try fewer --jobs" * (self._jobs > 1)


class _Engine:
    """It has no process until it has work."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self._running: tuple[BaseProcess, Connection] | None = None
        self._cells, self._closed = 0, False
        self._changing = threading.Lock()

    def ask(self, pixels: Pixels) -> Answer | None:
        """None if the process died."""
        with self._changing:
            if self._closed:
                return None
            if not (self._running and self._running[0].is_alive() and self._cells < CELLS_A_PROCESS):
                self._end()
                self._running, self._cells = _spawn(), 0
            pipe = self._running[1]
        try:
            if not self._cells:
                pipe.send(self._order)
            self._cells += 1
            pipe.send(pixels)
            answer: Answer | EngineError = pipe.recv()
        except (EOFError, OSError):
            with self._changing:
                self._end()
            return None
        if isinstance(answer, EngineError):
            raise answer
        return answer

    def close(self) -> None:
        with self._changing:
            self._closed = True
            self._end()

    def _end(self) -> None:
        if self._running:
            self._running[0].kill()
            self._running[0].join()
            self._running = None


def _spawn() -> tuple[BaseProcess, Connection]:
    context = multiprocessing.get_context("spawn")
    pipe, far_end = context.Pipe()
    child = context.Process(target=_serve, args=(far_end,), daemon=True)
    with far_end, _ctrl_c_held():
        child.start()
    return child, pipe


def _serve(pipe: Connection) -> None:
    process.follow_parent()
    with suppress(EOFError, OSError, MemoryError):  # only a new process is sure to have its memory back
        order = pipe.recv()
        while True:
            try:
                pipe.send(propose(order, pipe.recv()))
            except EngineError as error:
                pipe.send(error)
    os._exit(1)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process started meanwhile inherits this, so an early Ctrl+C does not catch it in its imports."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the hold
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
