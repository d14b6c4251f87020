import os
from functools import partial

import pytest

from karyodesk import progress
from karyodesk.engine.apart import apart


def squares(numbers):
    return os.getpid(), [n * n for n in progress.steps(numbers, "Squaring")]


def test_its_steps_are_counted_here_and_can_be_cancelled():
    seen = []

    def follow(items, doing):
        for item in items:
            seen.append((doing, len(items)))
            if len(seen) > 4:
                raise progress.Cancelled
            yield item

    with progress.watched(follow):
        process, found = apart(partial(squares, [1, 2, 3]))
        assert (found, seen) == ([1, 4, 9], [("Squaring", 3)] * 3)
        assert process != os.getpid()
        with pytest.raises(progress.Cancelled):
            apart(partial(squares, [1, 2, 3]))


def test_its_error_is_raised_here():
    with pytest.raises(TypeError, match="multiply"):
        apart(partial(squares, ["a"]))
