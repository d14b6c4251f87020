"""The engine on an existing Dask cluster. It is sent pixels and options, and no file's name or metadata."""

import logging
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any
from uuid import uuid4

from karyodesk.engine.order import Answer, EngineError, Order, edition, propose
from karyodesk.storage.images import Pixels

CONNECT_SECONDS = 10
LOOK_SECONDS = 5  # between looks at whether there is any worker to wait for
ADVICE = "Install the same Karyodesk, with its dask extra, for the scheduler and every worker."


class ClusterPool:
    """`tell` hears what the user should know while nothing happens."""

    def __init__(self, order: Order, address: str, tell: Callable[[str], None]) -> None:
        try:
            import distributed
        except ImportError as error:
            raise EngineError('--scheduler needs Dask: pip install "karyodesk[dask]"') from error
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # its failures get our own messages
        # Pixels go in the task itself, which, unlike scattered data, outlives a worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        self._address, self._tell, self._deserted = address, tell, False
        try:
            self._client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except OSError as error:
            raise EngineError(f"no Dask scheduler answers at {address}") from error
        except Exception as error:
            raise EngineError(f"{address} cannot be used as a Dask scheduler ({error})") from error
        try:
            with self._plain_errors():
                for worker, theirs in self._client.run(edition).items():
                    _compare(order, theirs, worker)
                self._order = self._submit(_keep, order)  # the profile crosses the network once
        except BaseException:
            self.close()
            raise

    def room(self) -> int:
        return 2 * self._threads() + 1

    def start(self, pixels: Pixels) -> Callable[[], Answer]:
        """Dask itself gives a dead worker's images to the others."""
        with self._plain_errors():
            return partial(self._wait, self._submit(_propose, self._order, pixels, retries=1))

    def close(self) -> None:
        self._client.close()

    def _submit(self, work: Callable[..., object], *arguments: object, retries: int = 0) -> Any:
        return self._client.submit(work, *arguments, key=f"karyodesk-{uuid4().hex}", retries=retries)

    def _wait(self, future: Any) -> Answer:
        from distributed import KilledWorker

        with self._plain_errors():
            while True:
                try:
                    answer: Answer = future.result(LOOK_SECONDS)
                except TimeoutError:
                    self._threads()
                except KilledWorker:
                    return "each worker that took it died, perhaps out of memory"
                except MemoryError:
                    return "a worker ran out of memory twice on it"
                else:
                    return answer

    def _threads(self) -> int:
        with self._plain_errors():
            threads = int(sum(self._client.nthreads().values()))
        if not (threads or self._deserted):
            self._tell(f"The cluster at {self._address} has no workers. Waiting for one.")
        self._deserted = not threads
        return threads

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except EngineError:
            raise
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                lost = f"the scheduler at {self._address} no longer answers. The same command resumes."
                raise EngineError(lost) from error
            cause = f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
            raise EngineError(f"the cluster cannot run Karyodesk ({cause}). {ADVICE}") from error


def _keep(order: Order) -> Order:
    return order


def _propose(order: Order, pixels: Pixels) -> Answer:
    from distributed import get_worker

    _compare(order, edition(), get_worker().address)  # it may have joined since the start
    return propose(order, pixels)


def _compare(order: Order, theirs: str, worker: str) -> None:
    if theirs != order.edition:
        raise EngineError(f"the worker {worker} has {theirs}, but this is {order.edition}. {ADVICE}")
