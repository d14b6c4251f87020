"""Many images through an engine, in order, holding only a few at a time."""

import hashlib
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from karyodesk.engine import jobs, settings
from karyodesk.engine.local import LocalEngine
from karyodesk.engine.local import usual_jobs as usual_jobs
from karyodesk.engine.protocols import Engine, Images, JobError
from karyodesk.engine.settings import Settings
from karyodesk.model.case import USUAL, Method
from karyodesk.model.notice import Notice
from karyodesk.model.proposal import CellProposal, Stain
from karyodesk.storage import images
from karyodesk.storage.images import ImageError, Pixels
from karyodesk.storage.inputs import Loaded, Source


@dataclass(frozen=True)
class Options:
    """All that decides an answer, besides the pixels."""

    stain: Stain | None = None
    method: Method = USUAL
    settings: Settings = field(default_factory=Settings)

    @property
    def fingerprint(self) -> str:
        """Changes with anything that could change an answer."""
        parts = self.stain, self.method, self.settings.profile_key, self.settings.analyzer, settings.edition()
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]

    def job(self, pixels: Pixels) -> tuple[jobs.Analyse, Images]:
        """It tells nothing of the file, since it may go to a cluster."""
        return jobs.Analyse(0, "", self.stain, method=self.method), {"": pixels}


@dataclass(frozen=True)
class Failure:
    path: Path
    name: str
    cause: str


@dataclass(frozen=True)
class Analysis(Loaded):
    answer: CellProposal | Notice | None  # or why nothing was found; None where the caller wanted no answer
    model: str = ""  # what proposed it


def analyse(paths: Iterable[Path], jobs: int = 1) -> Generator[Analysis | Failure]:
    """One outcome a scene, with no options."""
    options = Options()
    with closing(LocalEngine(options.settings, jobs)) as engine:
        yield from filter(None, stream(load(Source(path, path.name) for path in paths), engine, options))


def load(files: Iterable[Source], channel: str | None = None) -> Generator[Loaded | Failure]:
    """Each scene of each file, read only when it is asked for."""
    for file in files:
        for scene in images.scenes(file.path):
            source = file.of(scene)
            try:
                yield Loaded(source, *scene.read(channel))
            except ImageError as error:
                yield Failure(source.path, source.name, str(error))


def stream(
    arrivals: Iterable[Loaded | Failure | None],
    engine: Engine,
    options: Options,
    wanted: Callable[[Loaded], bool] = lambda _: True,
) -> Generator[Analysis | Failure | None]:
    """One outcome an arrival. No image, however bad, stops the others.

    None among the arrivals says that there is nothing for now. It is passed on once all before it are done.
    """
    ahead: deque[tuple[Loaded | Failure, Future[jobs.Result] | None]] = deque()
    for image in arrivals:
        if image is None:
            yield _outcome(*ahead.popleft()) if ahead else None
            continue
        future = (
            engine.submit(*options.job(image.pixels)) if isinstance(image, Loaded) and wanted(image) else None
        )
        ahead.append((image, future))
        while len(ahead) >= engine.room():
            yield _outcome(*ahead.popleft())
    while ahead:
        yield _outcome(*ahead.popleft())


def _outcome(image: Loaded | Failure, future: Future[jobs.Result] | None) -> Analysis | Failure:
    if isinstance(image, Failure):
        return image
    try:
        result = future.result() if future else None
    except JobError as error:
        return Failure(image.path, image.source.name, str(error))
    answer = (result.answer, result.model) if isinstance(result, jobs.Proposed) else (None, "")
    return Analysis(image.source, image.data, image.pixels, *answer)
