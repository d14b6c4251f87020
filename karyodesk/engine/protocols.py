"""What the rest of the program asks of an engine, and what an engine asks of the networks."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Protocol

from karyodesk.analysis.arrays import Array
from karyodesk.engine.jobs import Job, Result
from karyodesk.model.outline import Outline, Point
from karyodesk.model.proposal import CellProposal, Reading, Stain

Images = Mapping[str, bytes | Array]  # those that a job names: each a file's content, or its pixels
Progress = Callable[[float], None]  # hears the share done, and may raise CancelledError


class EngineError(Exception):
    """No job can be done; the message says why."""

    def __init__(self, message: str, description: str = "") -> None:
        super().__init__(message)
        self.description = description  # for the log, since a traceback stays in its own process


class JobError(EngineError):
    """This job failed, and others may not."""


class ImageWantedError(EngineError):
    """The job needs an image that neither came with it nor is still open."""


class WorkerDiedError(JobError):
    """It was killed, or ran out of memory."""


class Engine(Protocol):
    def submit(self, job: Job, images: Images, progress: Progress | None = None) -> Future[Result]:
        """Never waits for the work. The future may raise EngineError, ProfileError or CancelledError.

        A job whose worker dies is tried again. Not every engine reports `progress`.
        """

    def room(self) -> int:
        """How many analyses under way keep it busy."""

    def close(self) -> None:
        """Abandons what is under way. An engine holds nothing that needs saving."""


class Metaphase(Protocol):
    """One image, kept open so that the questions which follow an edit are quick."""

    @property
    def model(self) -> str:
        """The name of what has answered."""

    def propose(self, progress: Progress, partial: bool = False) -> CellProposal:
        """A `partial` image may hold only a few chromosomes. Raises NoMetaphaseError."""

    def read(self, outlines: Sequence[Outline], cell: Sequence[Outline]) -> list[Reading]: ...

    def read_beside(
        self, outlines: Sequence[Outline], here: Sequence[Outline], elsewhere: Sequence[Outline], /
    ) -> list[Reading]: ...

    def trace(self, point: Point) -> Outline | None: ...


class Analyzer(Protocol):
    def open(self, pixels: Array, stain: Stain | None) -> Metaphase: ...
