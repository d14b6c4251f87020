"""Many images through the engine, in order, holding only a few at a time."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from karyodesk.engine.order import Answer, Order
from karyodesk.engine.pool import LocalPool
from karyodesk.engine.pool import usual_jobs as usual_jobs
from karyodesk.model.proposal import CellProposal, NoMetaphaseError
from karyodesk.storage import images
from karyodesk.storage.images import ImageError, Pixels
from karyodesk.storage.inputs import Loaded, Source


class Pool(Protocol):
    def room(self) -> int:
        """How many images under way keep it busy."""

    def start(self, pixels: Pixels) -> Callable[[], Answer]:
        """Sets one going, and returns the way to wait for it, which may raise EngineError."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Failure:
    path: Path
    name: str
    cause: str


@dataclass(frozen=True)
class Analysis(Loaded):
    answer: CellProposal | NoMetaphaseError | None  # None where the caller did not want one
    model: str = ""  # what proposed it


def analyse(paths: Iterable[Path], jobs: int = 1) -> Generator[Analysis | Failure]:
    """One outcome a path, with no options."""
    with closing(LocalPool(Order(), jobs)) as pool:
        yield from filter(None, stream((load(Source(path, path.name)) for path in paths), pool))


def load(source: Source) -> Loaded | Failure:
    try:
        return Loaded(source, *images.read(source.path))
    except ImageError as error:
        return Failure(source.path, source.name, str(error))


def stream(
    arrivals: Iterable[Loaded | Failure | None], pool: Pool, wanted: Callable[[Loaded], bool] = lambda _: True
) -> Generator[Analysis | Failure | None]:
    """One outcome an arrival. No image, however bad, stops the others.

    None among the arrivals says that there is nothing for now. It is passed on once all before it are done.
    """
    ahead: deque[Callable[[], Analysis | Failure]] = deque()
    for arrival in arrivals:
        if arrival is None:
            yield ahead.popleft()() if ahead else None
            continue
        ahead.append(_start(arrival, pool, wanted))
        while len(ahead) >= pool.room():
            yield ahead.popleft()()
    while ahead:
        yield ahead.popleft()()


def _start(
    image: Loaded | Failure, pool: Pool, wanted: Callable[[Loaded], bool]
) -> Callable[[], Analysis | Failure]:
    if isinstance(image, Failure):
        return lambda: image
    answered = pool.start(image.pixels) if wanted(image) else lambda: (None, "")

    def wait() -> Analysis | Failure:
        answer = answered()
        if isinstance(answer, str):
            return Failure(image.path, image.source.name, answer)
        return Analysis(image.source, image.data, image.pixels, *answer)

    return wait
