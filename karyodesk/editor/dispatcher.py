"""Keeps the engine busy with what the open case is owed, and hands the results to the editor."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import CancelledError, Future
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from karyodesk.analysis.lab_profile import ProfileError
from karyodesk.editor.editor import Editor
from karyodesk.engine import jobs
from karyodesk.engine.local import LocalEngine
from karyodesk.engine.protocols import EngineError, WorkerDiedError
from karyodesk.engine.settings import ANALYZER, Settings, spare_cores
from karyodesk.model import assay
from karyodesk.model.edits import EditError
from karyodesk.storage.case_file import CaseFileError

CANCELLED = "Analysis was cancelled."

Event = float | Future[jobs.Result]  # of a job: the share done, and at last its outcome


class _UnreadableError(Exception):
    """Of one job's image, which need not stop the others."""


class _Unread(Mapping[str, bytes]):
    """Images that the engine's thread reads, if it needs them. A large one would hold the window."""

    def __init__(self, digests: tuple[str, ...], read: Callable[[str], bytes]) -> None:
        self._digests, self._read = digests, read

    def __getitem__(self, digest: str) -> bytes:
        return self._read(digest)

    def __iter__(self) -> Iterator[str]:
        return iter(self._digests)

    def __len__(self) -> int:
        return len(self._digests)


class Dispatcher:
    """It is used from the editor's thread. Another calls `wake`, which asks that thread to call `pump`."""

    def __init__(
        self,
        wake: Callable[[], None],
        analyzer: str = ANALYZER,
        profile: Path | None = None,
        log: Callable[[str], None] = lambda description: None,
    ) -> None:
        self._wake, self._log = wake, log
        self.analyzer, self._profile = analyzer, profile
        self._events: SimpleQueue[tuple[jobs.Job, Event]] = SimpleQueue()
        self._engine: LocalEngine | None = None
        self._editor: Editor | None = None
        self._running: dict[jobs.Job, float] = {}  # with the fraction done
        self._held: dict[jobs.Job, str] = {}  # not tried again until the reader asks; with the reason
        self._unwanted: set[jobs.Job] = set()  # running, and to be cancelled at their next pause

    def warm_up(self) -> LocalEngine:
        """Starts the process, so that the models load before they are needed."""
        if not self._engine:
            self._engine = LocalEngine(
                Settings(self._profile, self.analyzer, spare_cores(), interactive=True)
            )
            self._engine.warm_up()
        return self._engine

    def serve(self, editor: Editor | None) -> None:
        self._editor = editor
        self._held.clear()

    def use(self, profile: Path | None) -> None:
        """Starts afresh with that lab profile, or with none. What was under way is still owed."""
        editor = self._editor
        self.close()
        self._profile = profile
        self.serve(editor)
        self.warm_up()

    def close(self) -> None:
        if self._engine:
            self._engine.close()
        self._engine = self._editor = None
        self._events, self._running = SimpleQueue(), {}

    def pump(self, first: int | None = None) -> list[EditError | CaseFileError]:
        """Takes in what has arrived and starts what is next, cell `first` first. Returns what went wrong."""
        errors: list[EditError | CaseFileError] = []
        while not self._events.empty():
            try:
                self._handle(*self._events.get())
            except (EditError, CaseFileError) as error:
                errors.append(error)
        waiting = self.waiting()
        self._unwanted = {job for job in self._running if job not in waiting}
        for job in sorted(waiting, key=lambda job: (isinstance(job, jobs.Analyse), job.cell != first)):
            # One analysis and one quick job at a time, so that the next is chosen as late as possible.
            lanes = {isinstance(running, jobs.Analyse) for running in self._running}
            if self._editor and isinstance(job, jobs.Analyse) not in lanes:
                self._start(job, self._editor)
        return errors

    def waiting(self) -> list[jobs.Job]:
        """The jobs that are running or will run."""
        return [job for job in self._editor.exchange.owed() if job not in self._held] if self._editor else []

    def analyses(self) -> list[jobs.Job]:
        """Those of the waiting jobs that take in a whole image, which the reader sees and may cancel."""
        return [job for job in self.waiting() if isinstance(job, jobs.Analyse | jobs.AssayJob)]

    def progress(self, job: jobs.Job) -> float | None:
        return self._running.get(job)

    def held(self, cell: int) -> str:
        """Why work on a cell has stopped, if it has."""
        owed = self._editor.exchange.owed() if self._editor and self._held else []
        return next((self._held[job] for job in owed if job.cell == cell and job in self._held), "")

    def cancel(self) -> None:
        """Holds back every analysis, from the next `pump`."""
        self._held |= dict.fromkeys(self.analyses(), CANCELLED)

    def resume(self) -> None:
        self.serve(self._editor)

    def _start(self, job: jobs.Job, editor: Editor) -> None:
        images = _Unread((job.image, *assay.layers(job)), partial(self._read, editor))
        future = self.warm_up().submit(job, images, partial(self._report, job))
        self._running[job] = 0.0
        future.add_done_callback(partial(self._deliver, job))

    def _read(self, editor: Editor, digest: str) -> bytes:
        try:
            return editor.image(digest)
        except CaseFileError as error:
            raise _UnreadableError(error) if editor is self._editor else CancelledError from error

    def _report(self, job: jobs.Job, fraction: float) -> None:
        if job in self._unwanted:
            raise CancelledError
        self._deliver(job, fraction)

    def _deliver(self, job: jobs.Job, event: Event) -> None:
        self._events.put((job, event))
        self._wake()

    def _handle(self, job: jobs.Job, event: Event) -> None:
        if not isinstance(event, Future):
            self._running[job] = event
            return
        del self._running[job]
        try:
            result = event.result()
            if self._editor:
                self._editor.exchange.take(result)
        except CancelledError:
            pass
        except _UnreadableError as error:
            self._held[job] = str(error)
        except WorkerDiedError:
            self._held[job] = "The engine stopped twice on this cell. It may have run out of memory."
        except EngineError as error:
            self._held[job] = f"{str(error)[0].upper()}{str(error)[1:]}."
            self._log(error.description)
        except ProfileError as error:
            self._held[job] = f"{error} To go on without it, drop it under Case ▸ Teach My Lab."
        except EditError:
            raise
        except CaseFileError as error:  # the other cells would fare no better
            self._held |= dict.fromkeys([job, *self.waiting()], str(error))
            raise
        except Exception as error:  # held, or the job would run and fail again without end
            self._held[job] = str(error)
            raise
