"""Tries numbered inputs in a forked process, under a cap on time and memory."""

import multiprocessing
import resource
import signal
import time
import traceback
from collections import Counter

SECONDS = 10  # of processor time an input, so that a busy computer does not fail the test
GIGABYTES = 2  # beyond what the process starts with


def try_all(attempt, count):
    """`attempt(number)` returns a word for what happened. Returns the faults: all that it did otherwise."""
    context, outcomes, faults, longest, most = multiprocessing.get_context("fork"), Counter(), {}, 0, 0
    number = 0
    while number < count:
        hear, tell = context.Pipe(duplex=False)
        child = context.Process(target=_run, args=(attempt, range(number, count), tell), daemon=True)
        child.start()
        tell.close()
        while number < count:
            try:
                outcome, fault, seconds, gigabytes = hear.recv()
            except EOFError:
                child.join()
                outcome, fault = "died", f"it died of {signal.Signals(-child.exitcode).name}"
                seconds = gigabytes = 0
            outcomes[outcome] += 1
            longest, most = max(longest, seconds), max(most, gigabytes)
            if fault:
                faults.setdefault(fault.rpartition("\n")[0] or fault, f"input {number}: {fault}")
            number += 1
            if outcome in ("died", "blew up"):
                break
        child.join()
    print(f"\n{attempt.__name__}: {dict(outcomes)}; at most {longest:.2f} s and {most:.2f} GB")
    return list(faults.values())


def _run(attempt, numbers, tell):
    with open("/proc/self/statm") as file:  # noqa: PTH123
        mapped = int(file.read().split()[0]) * resource.getpagesize()
    # Above the cap, so that a blow-up is seen as one, and not refused for want of memory.
    resource.setrlimit(resource.RLIMIT_AS, (mapped + 2 * GIGABYTES * 10**9,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    start = _peak()
    for number in numbers:
        signal.setitimer(signal.ITIMER_PROF, SECONDS)  # its signal ends even a loop in compiled code
        began, fault = time.process_time(), ""
        try:
            outcome = attempt(number)
        except Exception as error:
            places = "".join(traceback.format_tb(error.__traceback__)[-3:])
            outcome, fault = "raised", f"\n{places}{error!r:.300}"
        if (grown := _peak() - start) > GIGABYTES:
            outcome, fault = "blew up", f"it took {grown:.1f} GB"
        tell.send((outcome, fault, time.process_time() - began, grown))
        if outcome == "blew up":
            return


def _peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 10**9
