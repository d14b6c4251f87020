"""An open case's exchange with the engine: the jobs that it is owed, and what their results do to it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from karyodesk.analysis.separation.repeats import is_repeat
from karyodesk.editor import clusters, outlining, proposals
from karyodesk.engine import jobs
from karyodesk.model.assay import assay_of
from karyodesk.model.case import Case, Cell
from karyodesk.model.edits import EditError
from karyodesk.model.outline import Outline, Point
from karyodesk.model.proposal import CellProposal

if TYPE_CHECKING:
    from karyodesk.editor.editor import Editor


class Exchange:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._asked: list[jobs.Job] = []  # by the reader, besides what follows from the case
        self._owed: tuple[Case | None, list[jobs.Job]] = (None, [])
        self.thumbnails: dict[str, NDArray[Any]] = {}  # by foreground, while they are being compared

    def pick_up(self, cell_id: int, image: str, point: Point) -> None:
        """Asks the engine for a missed chromosome. The gesture is done when its outline comes back."""
        self._ask(jobs.Trace(cell_id, image, self._editor.cell(cell_id).stain, point))

    def gather(self, cell_id: int, image: str, loop: Sequence[Point]) -> None:
        """As `pick_up`, for all the chromosomes inside the loop."""
        self._ask(jobs.Gather(cell_id, image, self._editor.cell(cell_id).stain, tuple(loop)))

    def reconsider(self, cell_id: int, image: str, chosen: Collection[int]) -> None:
        """Asks the classical separations about the cluster round the chosen chromosomes."""
        cell = self._editor.cell(cell_id)
        if not (cluster := tuple(c.outline for c in clusters.unsettled(cell, chosen) if c.image == image)):
            raise EditError("You have decided these outlines, so no other way is proposed for them.")
        context = tuple(c.outline for c in cell.in_image(image))
        self._ask(jobs.Reconsider(cell_id, image, cell.stain, cluster, context))

    def sketch(self, cell_id: int, image: str, foregrounds: Sequence[str]) -> None:
        """Asks for these `thumbnails`, and no longer for any others."""
        self._asked = [job for job in self._asked if not isinstance(job, jobs.Sketch)]
        self._asked += [jobs.Sketch(cell_id, image, None, foreground) for foreground in foregrounds]
        self.thumbnails = {}

    def withdraw(self) -> None:
        """Whatever the reader has asked for is no longer wanted."""
        self._asked.clear()

    def owed(self) -> list[jobs.Job]:
        """Every job whose result would be taken in now."""
        shown = {(cell.id, image.digest) for cell in self._editor.case.cells for image in cell.images}
        asked = [job for job in self._asked if (job.cell, job.image) in shown]
        if self._editor.read_only or self._editor.file.is_signed:
            return asked
        if self._owed[0] is not self._editor.case:
            assay = assay_of(self._editor.case.record)
            self._owed = (
                self._editor.case,
                [job for cell in self._editor.case.cells for job in jobs.owed(cell, assay)],
            )
        return [*asked, *self._owed[1]]

    def take(self, result: jobs.Result) -> None:
        """Takes in a result, unless it is late or repeated. A fruitless pick-up raises EditError."""
        if result.job not in self.owed():
            return
        cell = self._editor.cell(result.job.cell)
        match result:
            case jobs.Proposed(job, answer, model) if not job.further:
                self._editor.take_proposal(cell.id, answer, model)
            case jobs.Proposed(job, CellProposal() as proposal, model):
                seen = self._repeats(cell, job.image, proposal)
                proposed = proposals.take_proposal(cell, proposal, job.image, seen, model)
                self._editor.writer.write("engine", "Analyse", {cell.id: proposed})
            case jobs.Proposed(job):
                self._editor.writer.write(
                    "engine", "Analyse", {cell.id: proposals.without_awaited(cell, job.image)}
                )
            case jobs.Readings(job, readings):
                read = proposals.take_readings(cell, dict(zip(job.ids, readings, strict=True)))
                self._editor.writer.write("engine", "Read new outlines", {cell.id: read})
            case jobs.Assayed(job, answer):
                self._editor.writer.write("engine", job.title, {cell.id: job.take(cell, answer)})
            case jobs.Sketched(job, thumbnail):
                self._asked.remove(job)
                self.thumbnails[job.foreground] = thumbnail
            case jobs.Opinions(job, ways):
                self._asked.remove(job)
                if job.method == cell.method:
                    self._editor.edit(
                        cell.id, "Another opinion", lambda cell: clusters.offer(cell, job.image, ways)
                    )
            case jobs.Traced(job, outlines):
                self._asked.remove(job)
                if not outlines:
                    raise EditError(
                        "No chromosome lies there. Draw along one, or round it with the Outline tool."
                    )
                added = (
                    outlining.pick_up(self._editor.scene(cell.id, job.image), *outlines)
                    if isinstance(job, jobs.Trace)
                    else outlining.take_in(cell, job.image, outlines)
                )
                self._editor.edit(cell.id, added.title, added.apply)

    def _ask(self, job: jobs.Job) -> None:
        self._asked.append(replace(job, method=self._editor.cell(job.cell).method))

    def _repeats(self, cell: Cell, image: str, proposal: CellProposal) -> list[Outline]:
        others = {
            i.digest: [c.outline for c in cell.in_image(i.digest)] for i in cell.images if i.digest != image
        }
        return [
            p.outline
            for digest, counted in others.items()
            for p in proposal.chromosomes
            if is_repeat(self._editor.pixels(image), p.outline, self._editor.pixels(digest), counted)
        ]
