import multiprocessing
import os
import sys
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from karyodesk.engine.protocols import WorkerDiedError
from karyodesk.engine.worker import Worker

LARGE = 50_000_000  # bytes; far more than a pipe holds
hoarded = []


@pytest.fixture
def worker():
    worker = Worker(behind_window=False)
    yield worker
    worker.close()
    assert not multiprocessing.active_children()


def pid(_):
    return os.getpid()


def count(report):
    for number in range(3):
        report(number)
    return "done"


def die_in_mid_answer(_):
    def half(connection, message):
        os.write(connection.fileno(), len(message).to_bytes(4) + bytes(message[:100]))
        os._exit(1)

    multiprocessing.connection.Connection._send_bytes = half
    return bytes(1000)


def test_other_calls_are_answered_in_the_pauses_of_work_that_can_be_cancelled(worker):
    heard = []
    assert worker.call(count, lambda number: heard.append((number, worker.call(pid)))) == "done"

    def cancel(_):
        raise CancelledError

    with pytest.raises(CancelledError):
        worker.call(count, cancel)
    assert heard == [(number, worker.call(pid)) for number in range(3)]
    assert worker.call(count, heard.append) == "done"


def test_a_death_halfway_through_a_message_hangs_nothing(worker):
    if sys.platform != "win32":  # whose pipes carry only whole messages
        with pytest.raises(WorkerDiedError):
            worker.call(die_in_mid_answer)
    doomed = Worker(partial(os._exit, 1), behind_window=False)
    with pytest.raises(WorkerDiedError):
        doomed.call(partial(print, bytes(LARGE)))
    doomed.close()
    assert worker.call(count) == "done"


def test_closing_ends_a_call_and_refuses_the_next(worker):
    paused, closed = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as threads:
        call = threads.submit(worker.call, count, lambda _: paused.set() or closed.wait())
        paused.wait()
        worker.close()
        closed.set()
        assert isinstance(call.exception(), WorkerDiedError)
    with pytest.raises(CancelledError):
        worker.call(pid)


def hoard(_):
    hoarded.append(b"x" * 4 * LARGE)


def test_only_a_process_that_has_swollen_hands_over():
    with closing(Worker(behind_window=False, trial=2)) as worker:
        [first] = {worker.call(pid) for _ in range(5)}
        worker.call(hoard)
        assert worker.call(pid) != first
    assert not multiprocessing.active_children()
