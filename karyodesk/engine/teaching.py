"""Teaching a lab profile, or trying one out, in a process of its own."""

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from karyodesk.analysis.lab_profile import LabProfile, Score
from karyodesk.engine import process
from karyodesk.model.case import Cell
from karyodesk.storage import images
from karyodesk.storage.case_file import CaseFile

TEACHER = "karyodesk.training.teaching.teacher:teach"

Report = Callable[[float], None]
News = float | LabProfile | str  # the share done; and at last the profile, or why there is none


@contextmanager
def reading(paths: Sequence[Path]) -> Iterator[tuple[list[tuple[Cell, ...]], Callable[[str], images.Pixels]]]:
    """Each case's cells, and their pixels by digest. The cases may be open in the editor meanwhile."""
    with ExitStack() as stack:
        files = [stack.enter_context(closing(CaseFile(path, read_only=True))) for path in paths]
        cases = [file.case().cells for file in files]
        holders = {i.digest: f for f, case in zip(files, cases, strict=True) for c in case for i in c.images}
        yield cases, lambda digest: images.decode(holders[digest].image(digest))


def summary(score: Score) -> list[str]:
    taught, held_out = (f"{n} cell{'s' * (n != 1)}" for n in (score.taught_cells, score.held_out_cells))
    return [
        f"Taught from {score.taught_chromosomes} reviewed chromosomes in {taught}.",
        f"Held out {score.held_out_chromosomes} in {held_out}.",
        f"Of those, in the right class and upright: {score.before:.1f}% before, {score.after:.1f}% after.",
    ]


def cautions(score: Score) -> list[str]:
    untaught = ", ".join(score.untaught)
    found = {
        "The held-out cells share a case with the taught ones, so other patients' cells may do worse.": (
            not score.other_cases
        ),
        f"No reviewed example of {untaught}: simulated ones stood in, so check these.": bool(untaught),
        "The profile is no better than Karyodesk as it comes; keep to that.": not score.improved,
    }
    return [sentence for sentence, applies in found.items() if applies]


class Errand:
    """One piece of work. `deliver` is called on another thread."""

    def __init__(self, work: Callable[[Report], LabProfile], deliver: Callable[[News], None]) -> None:
        context = multiprocessing.get_context("spawn")
        pipe, far_end = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(far_end, work), daemon=True)
        self._process.start()
        far_end.close()

        def receive() -> None:
            with pipe:
                try:
                    while isinstance(news := pipe.recv(), float):
                        deliver(news)
                except (EOFError, OSError):
                    news = "The work stopped unasked. The computer may have run out of memory."
            deliver(news)

        self._receiver = threading.Thread(target=receive, daemon=True)
        self._receiver.start()

    @classmethod
    def teach(cls, paths: Sequence[Path], deliver: Callable[[News], None]) -> "Errand":
        return cls(partial(_teach, TEACHER, paths), deliver)

    @classmethod
    def try_out(cls, analyzer: str, profile: LabProfile, deliver: Callable[[News], None]) -> "Errand":
        """Gives the profile back if this version can run it."""
        return cls(partial(_try_out, analyzer, profile), deliver)

    def close(self) -> None:
        """Ends the process, which writes no file. Nothing is delivered after this returns."""
        self._process.kill()
        self._process.join()
        self._receiver.join()


def _run(pipe: Connection, work: Callable[[Report], LabProfile]) -> None:
    process.follow_parent()
    process.give_way()
    os.environ.setdefault("OMP_NUM_THREADS", str(process.spare_cores()))
    try:
        pipe.send(work(lambda done: pipe.send(float(done))))
    except Exception as error:
        pipe.send(str(error) or type(error).__name__)


def _teach(teacher: str, paths: Sequence[Path], report: Report) -> LabProfile:
    with reading(paths) as (cases, pixels):
        profile: LabProfile = process.named(teacher)(cases, pixels, report)
    return profile


def _try_out(analyzer: str, profile: LabProfile, report: Report) -> LabProfile:
    process.named(analyzer)(1, profile)
    return profile
