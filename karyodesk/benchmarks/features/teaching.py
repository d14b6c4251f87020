"""Teach My Lab in the window. The command does the same work, so here it is cancelled early."""

from karyodesk.benchmarks import BenchmarkError
from karyodesk.benchmarks.features.inputs import Inputs
from karyodesk.benchmarks.features.stopwatch import Stopwatch

SHARE = 0.02  # of the work


def run(watch: Stopwatch, inputs: Inputs) -> None:
    window, teaching = watch.window, watch.window.teaching
    window.cases.open_case(inputs.case(window.user_data.folder / "case.karyo"))
    watch.hand.fit()  # the case's first frame counts under `open_case`
    with watch.time("begin_teaching"):
        watch.act("Teach My Lab…")
        window.teach_dialog.teach.click()
        watch.until(lambda: teaching.done is None or teaching.done > SHARE)
    if teaching.fault:
        raise BenchmarkError(teaching.fault)
    with watch.time("cancel_teaching"):
        window.teach_dialog.discard.click()
