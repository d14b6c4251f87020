"""karyodesk analyze IMAGE_OR_FOLDER... [--case FILE | --cases DIR] [--coco FILE] [--karyograms DIR]"""

import os
import signal
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Literal

from threadpoolctl import threadpool_limits
from tqdm import tqdm

from karyodesk.analysis.lab_profile import LabProfile
from karyodesk.api.analysis import options_of
from karyodesk.cli.analyze_outputs import Outputs, Places
from karyodesk.cli.console import CommandError, complain, say
from karyodesk.cli.outputs import plain_errors
from karyodesk.editor import review
from karyodesk.editor.user_data import UserData
from karyodesk.engine import batch
from karyodesk.engine.cluster import ClusterEngine
from karyodesk.engine.local import LocalEngine, usual_jobs
from karyodesk.engine.protocols import Engine
from karyodesk.engine.settings import Settings
from karyodesk.model import tally
from karyodesk.model.case import LABELS, Cell
from karyodesk.model.groups import is_unbanded
from karyodesk.model.proposal import Stain
from karyodesk.model.wording.cells import in_words, sheet_disagreements
from karyodesk.phrases import counted
from karyodesk.storage.images import count_scenes
from karyodesk.storage.inputs import Inputs, Loaded, Source, gather, gather_subfolders, in_subfolder
from karyodesk.storage.watch import Watch

IDLE_SECONDS = 0.2


@plain_errors()
def run(
    inputs: list[Path],
    case: Path | None,
    cases: Path | None,
    coco: Path | None,
    karyograms: Path | None,
    stain: Stain | Literal["auto"],
    jobs: int | None,
    scheduler: str | None,
    watch: bool,
    profile: Path | None,
    no_profile: bool,
    foreground: str | None,
    by_size: bool,
    channel: str | None,
) -> int:
    profile = None if no_profile else profile or UserData.of_user().profile
    try:
        options = options_of(None if stain == "auto" else stain, profile, foreground, by_size)
    except ValueError as error:
        raise CommandError(f"--{error}") from error
    if isinstance(taught := options.settings.profile, LabProfile):
        complain(f"Using the lab profile {taught.name} ({profile})")
    _check_folders(inputs, bool(cases), watch)
    found = Inputs() if watch else gather_subfolders(inputs[0]) if cases else gather(inputs)
    _mention(found)
    if not (watch or found.names):
        return 1
    places = Places(case, cases, coco, karyograms)
    places.check()
    total = None if watch else sum(map(count_scenes, found.names))
    unit = "image" if (total or 0) > len(found.names) else "file"
    with _sigterm_as_ctrl_c(), threadpool_limits(1), ExitStack() as stack:
        engine = stack.enter_context(closing(_engine(options.settings, jobs, scheduler, total)))
        progress = _Progress(engine, Outputs(places, options, stack), total, unit)
        if watch:
            whole = progress.follow(
                Watch(list({p.resolve(): p for p in inputs}.values()), bool(cases), complain, channel)
            )
        else:
            sources = (in_subfolder(inputs[0], p) if cases else Source(p, n) for p, n in found.names.items())
            whole = progress.work_through(batch.load(sources, channel))
    return 0 if whole and not found.problems else 1


class _Progress:
    """Takes each outcome to the outputs and prints its line. Its runs return whether nothing is missing."""

    def __init__(self, engine: Engine, outputs: Outputs, total: int | None, unit: str) -> None:
        self._engine, self._outputs, self._total, self._unit = engine, outputs, total, unit
        self._done = self._failed = 0

    def work_through(self, arrivals: Iterable[Loaded | batch.Failure]) -> bool:
        try:
            for _ in self._take(arrivals):
                self._outputs.catch_up(coco=False)
        except BaseException:
            self._outputs.finish(complete=False)
            raise
        return self._finish(complete=True)

    def follow(self, watch: Watch) -> bool:
        # Until the images that were there have been gone through, an earlier COCO file is the fuller one.
        level = False
        try:
            complain("Watching for images. Ctrl+C ends it.")
            for idle in self._take(watch):
                level |= self._done >= watch.found_at_first or (idle and self._done > 0)
                self._outputs.catch_up(coco=level)
                if idle:
                    time.sleep(IDLE_SECONDS)
        except KeyboardInterrupt:
            complain(f"Stopped watching, after {counted(self._done, 'image')}.")
        except BaseException:
            self._outputs.finish(complete=False)
            raise
        whole = self._finish(complete=level)
        if left := watch.unfinished():
            complain(f"{counted(len(left), 'file')} not yet whole or not yet reached: {_examples(left)}")
        return whole

    def _take(self, arrivals: Iterable[Loaded | batch.Failure | None]) -> Iterator[bool]:
        """Yields after each outcome, and True when there is none for now."""
        with tqdm(total=self._total, unit="cell", leave=False, disable=None) as bar:
            for outcome in batch.stream(arrivals, self._engine, self._outputs.options, self._outputs.wants):
                if outcome:
                    self._report(outcome)
                    bar.update()
                yield outcome is None

    def _report(self, outcome: batch.Analysis | batch.Failure) -> None:
        place = f"[{self._done + 1}/{self._total}]" if self._total else f"[{self._done + 1}]"
        if isinstance(outcome, batch.Failure):
            self._done, self._failed = self._done + 1, self._failed + 1
            complain(f"{place} {outcome.name}: {outcome.cause}")
            return
        cells, remark = self._outputs.add(outcome)
        self._done += 1
        for cell, same in cells:
            described = f"{_describe(cell)}; the same cell as {same}" if same else _describe(cell)
            line = f"{place} {cell.name_for(outcome.source.name)}: {described}"
            say(f"{line} ({remark})" if remark else line)

    def _finish(self, *, complete: bool) -> bool:
        self._outputs.findings.print()
        whole = self._outputs.finish(complete=complete)
        if self._failed:
            complain(f"{self._failed} of {counted(self._done, self._unit)} could not be analysed.")
        return whole and not self._failed


def _engine(settings: Settings, jobs: int | None, scheduler: str | None, total: int | None) -> Engine:
    if scheduler is not None:
        return ClusterEngine(settings, scheduler, complain)
    jobs = jobs or usual_jobs(total)
    return LocalEngine(settings, min(jobs, total or jobs))


@contextmanager
def _sigterm_as_ctrl_c() -> Iterator[None]:
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _check_folders(inputs: list[Path], cases: bool, watch: bool) -> None:
    if cases and len(inputs) > 1:  # or two patients' "slide-1" would share a case
        raise CommandError("--cases takes one folder, and makes a case of each folder inside it")
    for path in inputs if cases or watch else ():
        if not os.path.isdir(path):  # noqa: PTH112  never raises
            raise CommandError(f"{'--cases' if cases else '--watch'} needs a folder, which {path} is not")


def _describe(cell: Cell) -> str:
    if not cell.chromosomes:
        return in_words(cell.notice) or "no chromosomes"
    karyotype, doubtful = tally.karyotype(cell, brief=True), sum(c.doubtful for c in cell.chromosomes)
    proposed = cell.unreviewed or cell.dmin_unreviewed
    state = f"{karyotype} proposed; {doubtful} doubtful" if proposed else f"{karyotype} as reviewed"
    flagged = ", ".join(sorted({c.label for c in cell.chromosomes if c.open_flag}, key=LABELS.index))
    parts = counted(len(cell.chromosomes), "chromosome"), state, flagged and f"look at the bands of {flagged}"
    return "; ".join(filter(None, [*parts, _layout(cell), _set_aside(cell), in_words(cell.notice)]))


def _layout(cell: Cell) -> str:
    if not cell.from_sheet:
        return ""
    against = sheet_disagreements(review.against_sheet(cell))
    return "classes from the sheet's layout" + (f", but by the bands {against}" if against else "")


def _set_aside(cell: Cell) -> str:
    """What the reader has yet to judge, with the class that each looks like where the engine can tell."""
    if not (aside := [c.reading for c in cell.set_aside if not c.decided]):
        return ""
    legible = (r for r in aside if r and r.legible and not (cell.by_size or is_unbanded(cell)))
    like = ", ".join(sorted((r.likeliest for r in legible), key=LABELS.index))
    return f"{counted(len(aside), 'object')} set aside" + (f" (perhaps {like})" if like else "")


def _mention(found: Inputs) -> None:
    for problem in found.problems:
        complain(problem)
    if others := [path.name for path in found.passed_over]:
        complain(f"Passed over {counted(len(others), 'other file')}: {_examples(others)}")


def _examples(names: list[str]) -> str:
    return ", ".join([*names[:3], "..."] if names[3:] else names)
