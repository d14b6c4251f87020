"""Answers jobs, in whatever process it is in: a worker's, a cluster's or a script's. It opens no case."""

from __future__ import annotations

import re
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from skimage.measure import points_in_poly
from threadpoolctl import threadpool_limits

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.blas import blas
from karyodesk.analysis.field.cells import cells_in
from karyodesk.analysis.lab_profile import ProfileError, read_profile
from karyodesk.engine import jobs
from karyodesk.engine.protocols import (
    Analyzer,
    EngineError,
    Images,
    ImageWantedError,
    JobError,
    Metaphase,
    Progress,
)
from karyodesk.engine.settings import Settings, named
from karyodesk.model.assay import held
from karyodesk.model.case import USUAL
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CellProposal, NoMetaphaseError, Stain
from karyodesk.storage import error_log
from karyodesk.storage.images import decode

OPEN_IMAGES = 3
LOOP_MARGIN = 40  # pixels
# Torch and OpenCV raise no MemoryError.
_NO_MEMORY = re.compile(r"DefaultCPUAllocator|out of memory|Insufficient memory|bad_alloc")

PixelsOf = Callable[[str], Array]


class _Open(NamedTuple):
    key: object
    stains: set[Stain | None]
    pixels: Array
    metaphase: Metaphase


class Runner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._open: deque[_Open] = deque(maxlen=OPEN_IMAGES if settings.interactive else 0)
        self._analyzer: Analyzer | None = None
        self._loading = threading.Lock()  # a cluster's worker, or a script, may have several threads

    @staticmethod
    @lru_cache(maxsize=2)
    def shared(settings: Settings) -> Runner:
        """So that a process loads the models once."""
        return Runner(settings)

    def analyzer(self) -> Analyzer:
        with self._loading:
            self._analyzer = self._analyzer or self._load()
            return self._analyzer

    def run(self, job: jobs.Job, images: Images, progress: Progress = lambda _: None) -> jobs.Result:
        """Raises as an engine's future does, and also MemoryError, which is worth another try."""

        def pixels_of(digest: str) -> Array:
            if digest not in images:
                raise ImageWantedError("the job came without its image")
            return decode(image) if isinstance(image := images[digest], bytes) else image

        try:
            with blas().limit(limits=1):
                return self._result(job, pixels_of, progress)
        except (CancelledError, EngineError, ProfileError):
            raise
        except Exception as error:
            raise _failure(JobError, "the analysis failed", error) from error

    def _load(self) -> Analyzer:
        profile, threads = self._settings.profile, self._settings.threads
        try:
            profile = read_profile(profile) if isinstance(profile, Path) else profile
            load: Callable[..., Analyzer] = named(self._settings.analyzer)
            analyzer = load(threads, profile)
        except ProfileError:
            raise
        except Exception as error:
            raise _failure(EngineError, "the engine could not be loaded", error) from error
        threadpool_limits(threads)
        return analyzer

    def _result(self, job: jobs.Job, pixels_of: PixelsOf, progress: Progress) -> jobs.Result:
        if isinstance(job, jobs.AssayJob):
            return jobs.Assayed(job, job.run(pixels_of(job.image)))
        if isinstance(job, jobs.Gather):
            return jobs.Traced(job, self._gather(job, pixels_of))
        _, stains, pixels, plain = self._kept_open(job, pixels_of)
        metaphase = _guided(job, plain, pixels_of)
        if isinstance(job, jobs.Read) and job.elsewhere:
            return jobs.Readings(job, tuple(metaphase.read_beside(job.outlines, job.context, job.elsewhere)))
        if isinstance(job, jobs.Read):
            return jobs.Readings(job, tuple(metaphase.read(job.outlines, job.context)))
        if isinstance(job, jobs.Trace):
            return jobs.Traced(job, tuple(filter(None, [metaphase.trace(job.point)])))
        if isinstance(job, jobs.Reconsider | jobs.Sketch):
            return _classical_result(job, metaphase)
        assert isinstance(job, jobs.Analyse)

        def propose(part: Array) -> CellProposal:
            return _guided(job, self._opened(job, part), pixels_of).propose(progress, partial=False)

        try:
            proposal = metaphase.propose(progress, partial=job.further)
        except NoMetaphaseError as error:
            return jobs.Proposed(job, error.notice)
        if not job.further:
            proposal = cells_in(pixels, proposal, job.method, propose)
        stains.add(proposal.stain)  # later jobs name the stain that was detected
        return jobs.Proposed(job, proposal, metaphase.model)

    def _gather(self, job: jobs.Gather, pixels_of: PixelsOf) -> tuple[Outline, ...]:
        """The loop's part of the field is analysed by itself: the whole may be too large, or misleading."""
        corners = np.array([np.min(job.loop, axis=0) - LOOP_MARGIN, np.max(job.loop, axis=0) + LOOP_MARGIN])
        (top, left), (bottom, right) = corners.clip(0).astype(int).tolist()
        part = pixels_of(job.image)[top:bottom, left:right]
        if min(part.shape[:2]) < LOOP_MARGIN:
            return ()
        try:
            found = self._opened(job, part).propose(lambda _: None, partial=True)
        except NoMetaphaseError:
            return ()
        moved = (
            replace(p.outline, top=p.outline.top + top, left=p.outline.left + left) for p in found.chromosomes
        )
        return tuple(
            o for o in moved if points_in_poly([(o.top + o.height / 2, o.left + o.width / 2)], job.loop)[0]
        )

    def _kept_open(self, job: jobs.Job, pixels_of: PixelsOf) -> _Open:
        key = job.image, job.method, _is_classical(job)
        entry = next((e for e in self._open if e.key == key and job.stain in e.stains), None)
        others = [e for e in self._open if e is not entry]
        if not entry:
            pixels = pixels_of(job.image)
            entry = _Open(key, {job.stain}, pixels, self._opened(job, pixels))
        self._open = deque([*others, entry], self._open.maxlen)
        return entry

    def _opened(self, job: jobs.Job, pixels: Array) -> Metaphase:
        def networks() -> Metaphase:
            return self.analyzer().open(pixels, job.stain)

        if not _is_classical(job):
            return networks()
        from karyodesk.engine.methods import MethodMetaphase  # slow to import, and seldom wanted

        return MethodMetaphase(pixels, job.stain, job.method, networks)


def _guided(job: jobs.Job, metaphase: Metaphase, pixels_of: PixelsOf) -> Metaphase:
    for field, value in held(job):
        if field.guide and not _is_classical(job):
            metaphase = named(field.guide)(value, pixels_of, metaphase)
    return metaphase


def _classical_result(job: jobs.Reconsider | jobs.Sketch, metaphase: Metaphase) -> jobs.Result:
    from karyodesk.engine.methods import MethodMetaphase  # slow to import, and seldom wanted

    assert isinstance(metaphase, MethodMetaphase)
    if isinstance(job, jobs.Sketch):
        return jobs.Sketched(job, metaphase.thumbnail(job.foreground))
    return jobs.Opinions(job, tuple(metaphase.opinions(job.cluster, job.context)))


def _is_classical(job: jobs.Job) -> bool:
    return job.method != USUAL or isinstance(job, jobs.Reconsider | jobs.Sketch)


def _failure(kind: type[EngineError], what: str, error: Exception) -> Exception:
    if any(isinstance(e, MemoryError) or _NO_MEMORY.search(str(e)) for e in (error, error.__cause__)):
        return MemoryError()
    return kind(f"{what} ({type(error).__name__}: {error})", error_log.describe(error))
