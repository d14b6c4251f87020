"""The engine on this computer. A process that dies is replaced, and takes no other with it."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import LifoQueue

import psutil

from karyodesk.engine import jobs
from karyodesk.engine.protocols import Images, ImageWantedError, Progress, WorkerDiedError
from karyodesk.engine.runner import Runner
from karyodesk.engine.settings import Settings
from karyodesk.engine.worker import Worker

IMAGES_WORTH_A_PROCESS = 8  # each process loads the models anew
MOST_PROCESSES_UNASKED = 8
BYTES_A_PROCESS = 1_500_000_000
TRIAL_CELLS = (
    200  # of a batch. A process that later outgrows them is replaced, lest a library's hoard mount up
)

_runner: Runner  # in a worker's process


def usual_jobs(count: int | None) -> int:
    """How many processes suit `count` images on this computer, or an endless stream."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    most = min(cores, MOST_PROCESSES_UNASKED, int(psutil.virtual_memory().available) // BYTES_A_PROCESS)
    return max(most if count is None else min(most, count // IMAGES_WORTH_A_PROCESS), 1)


class LocalEngine:
    """Each process takes one analysis at a time. The first also answers other jobs, in its pauses."""

    def __init__(self, settings: Settings, processes: int = 1) -> None:
        trial = None if settings.interactive else TRIAL_CELLS
        self._workers = [
            Worker(partial(_prepare, settings), behind_window=settings.interactive, trial=trial)
            for _ in range(processes)
        ]
        self._idle: LifoQueue[Worker] = LifoQueue()  # so that a trickle of images needs only one
        for worker in reversed(self._workers):
            self._idle.put(worker)
        self._analyses, self._others = ThreadPoolExecutor(processes), ThreadPoolExecutor(1)

    def warm_up(self) -> None:
        """Starts a process, so that the models load before they are needed."""
        self._workers[0].start()

    def submit(self, job: jobs.Job, images: Images, progress: Progress | None = None) -> Future[jobs.Result]:
        if isinstance(job, jobs.Analyse):
            return self._analyses.submit(self._analyse, job, images, progress)
        return self._others.submit(self._answer, job, images)

    def room(self) -> int:
        """With one process, the engine and its caller take turns on one core."""
        return 1 if len(self._workers) == 1 else 3 * len(self._workers)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()
        for threads in self._analyses, self._others:
            threads.shutdown(cancel_futures=True)

    def _analyse(self, job: jobs.Job, images: Images, progress: Progress | None) -> jobs.Result:
        worker = self._idle.get()
        try:
            return self._ask(worker, job, images, progress)
        finally:
            self._idle.put(worker)

    def _answer(self, job: jobs.Job, images: Images) -> jobs.Result:
        """The worker most often has the image open, and sending a large one takes longer than the job."""
        with suppress(ImageWantedError):
            return self._ask(self._workers[0], job, {}, None)
        return self._ask(self._workers[0], job, images, None)

    def _ask(self, worker: Worker, job: jobs.Job, images: Images, progress: Progress | None) -> jobs.Result:
        work = partial(_run, job, dict(images))
        with suppress(WorkerDiedError):
            return worker.call(work, progress)
        try:
            return worker.call(work, progress)
        except WorkerDiedError as error:
            advice = "; try fewer --jobs" if len(self._workers) > 1 else ""
            raise WorkerDiedError(
                f"an engine process died twice on it, perhaps out of memory{advice}"
            ) from error


def _prepare(settings: Settings) -> None:
    global _runner
    _runner = Runner(settings)
    _runner.analyzer()  # if this fails, the first job that needs it says why


def _run(job: jobs.Job, images: Images, progress: Progress) -> jobs.Result:
    return _runner.run(job, images, progress)
