"""Where a batch's cells go, and what is known of a cell from an earlier run."""

import os
import time
from collections import deque
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from karyodesk.analysis import recognition
from karyodesk.cli.analyze_cases import Cases, answered, new_cell, renamed
from karyodesk.cli.analyze_findings import RunFindings
from karyodesk.cli.analyze_karyograms import Karyograms
from karyodesk.cli.analyze_specimens import Specimens
from karyodesk.cli.console import CommandError, complain
from karyodesk.cli.outputs import make_folder, prepare, require_suffix
from karyodesk.editor.user_data import UserData
from karyodesk.engine.batch import Analysis, Options
from karyodesk.model.case import Cell
from karyodesk.model.wording.origin import case_name
from karyodesk.model.worksheet import Spread
from karyodesk.phrases import counted
from karyodesk.resources import is_sample
from karyodesk.storage import images
from karyodesk.storage.atomic import ExportError
from karyodesk.storage.case_file import SUFFIX, CaseFile, CaseFileError
from karyodesk.storage.coco import CocoFile
from karyodesk.storage.images import Pixels
from karyodesk.storage.inputs import Loaded, Source
from karyodesk.storage.journal import Delivery, Journal, Result

REWRITING_SHARE = 0.05  # of the time, at most, for keeping a COCO file current
REMEMBERED = 500  # cells of the run, with which each new one is compared


@dataclass(frozen=True)
class Places:
    case: Path | None
    cases: Path | None
    coco: Path | None
    karyograms: Path | None

    def check(self) -> None:
        if self.case and self.coco and self.case.resolve() == self.coco.resolve():
            raise CommandError("--case and --coco name the same file")
        if self.case and not self.case.exists():  # the editor knows a case by its suffix
            require_suffix(self.case, SUFFIX)
        if self.coco:
            prepare(self.coco)
        for folder in filter(None, [self.karyograms, self.cases, self.case and self.case.parent]):
            make_folder(folder)
            if not os.access(folder, os.W_OK):
                raise CommandError(f"the folder {folder} is read-only")
        if self.case:
            Cases.check(self.case)


class Outputs:
    """Each finished cell is on disk before the next is taken, so an interruption loses none."""

    def __init__(self, places: Places, options: Options, stack: ExitStack) -> None:
        self._places, self.options = places, options
        file, folder = places.case or places.coco, places.karyograms
        self._karyograms = None
        journal = None
        if folder:
            journal = stack.enter_context(closing(Journal.inside(folder)))
            self._karyograms = Karyograms(folder, journal)
        if places.cases:
            journal = stack.enter_context(closing(Journal.inside(places.cases)))
        elif file:
            journal = stack.enter_context(closing(Journal.beside(file)))
        self._journal = journal
        folder = places.cases or (places.case and places.case.parent)
        self._cases = (
            Cases(folder, journal, UserData.of_user().lab().new_record()) if folder and journal else None
        )
        self._specimens = places.cases and Specimens(places.cases, UserData.of_user().index)
        self._coco = stack.enter_context(closing(CocoFile(places.coco))) if places.coco else None
        self._coco_due = False  # whether it lacks anything
        self._coco_rested, self._coco_ours, self._coco_failing = 0.0, False, False
        self._recalled: deque[list[Cell] | Result] = deque()  # for the images under way that need no engine
        self._seen: deque[tuple[str, str, str, Spread]] = deque(maxlen=REMEMBERED)  # case, image and cell
        self.findings = RunFindings()

    def wants(self, image: Loaded) -> bool:
        """Whether the engine is needed. Images must reach `add` in the order in which they came here."""
        if self._specimens:
            self._specimens.find(image.source.subfolder)
        if known := self._recall(image):
            self._recalled.append(known)
        return not known

    def add(self, analysis: Analysis) -> tuple[list[tuple[Cell, str]], str]:
        """Each spread's cell with the name of any earlier image of it, and a remark if not analysed now."""
        source, options = analysis.source, self.options
        if analysis.answer is None:
            known = self._recalled.popleft()
            remark = "already in the case" if isinstance(known, list) else "analysed earlier"
        else:
            known = Result(
                options.fingerprint, options.method, options.stain, analysis.answer, analysis.model
            )
            remark = ""
            if self._journal and not self._cases:
                self._journal.keep(analysis.digest, known)
        cells = self._filed(analysis, known)
        named = [(cell, self._same_as(source, cell)) for cell in cells]
        self.findings.add(self._case_of(source), source, [cell for cell, same in named if not same])
        if self._coco is not None:
            self._coco.add(
                source.name, cells, analysis.pixels.shape, source.former.name if source.former else ""
            )
            self._coco_due = True
        for cell in cells:
            if self._karyograms and cell.chromosomes:
                self._karyograms.draw(cell, source, self._case_name(source), partial(self._pixels, analysis))
        return named, remark

    def _same_as(self, source: Source, cell: Cell) -> str:
        """The name of an earlier image of this cell, in its case or elsewhere in the run."""
        if not cell.spread:
            return ""
        case, names = self._case_of(source), (source.name, source.former and source.former.name)
        own = str(case or "")
        earlier = [
            (name, spread)
            for its_case, image, name, spread in self._seen
            if not (own and its_case == own) and image not in names
        ]
        self._seen.append((own, source.name, cell.name_for(source.name), cell.spread))
        if self._cases and case and (name := self._cases.same_as(case, cell)):
            return name
        place = recognition.find(cell.spread, [spread for _, spread in earlier])
        return "" if place is None else earlier[place][0]

    def catch_up(self, *, coco: bool) -> None:
        if self._cases:
            self._cases.catch_up()
        start = time.monotonic()
        if coco and self._coco is not None and self._coco_due and start >= self._coco_rested:
            try:
                self._coco.write(self.findings.everywhere())
            except ExportError as error:  # a reader must not end the night's work
                if not self._coco_failing:
                    complain(f"{error}; it will be tried again")
                self._coco_failing = True
            else:
                self._coco_due, self._coco_ours, self._coco_failing = False, True, False
            self._coco_rested = start + (time.monotonic() - start) / REWRITING_SHARE

    def finish(self, *, complete: bool) -> bool:
        """Returns whether every cell is where it belongs."""
        if self._coco is not None and (cells := len(self._coco)):
            if complete or self._coco_ours or not self._coco.path.exists():
                self._coco.write(self.findings.everywhere())
                complain(f"Wrote {self._coco.path} ({counted(cells, 'image')})")
            else:
                complain(f"{self._coco.path} is left as it was, since the run did not finish")
        if self._karyograms:
            self._karyograms.finish()
        if self._cases and complete:
            self._cases.catch_up(now=True)
        return not self._cases or self._cases.finish()

    def _case_of(self, source: Source) -> Path | None:
        return self._specimens.cases[source.subfolder] if self._specimens else self._places.case

    def _recall(self, image: Loaded) -> list[Cell] | Result | None:
        options, case = self.options.fingerprint, self._case_of(image.source)
        if not (self._journal and self._cases and case):
            return self._journal.result(image.digest, options) if self._journal else None
        names = _names(image.source)
        if cells := self._cases.finished(case, image.digest, names, options, self.options.method):
            return cells
        held = (self._journal.held(self._cases.key(case), image.digest, name) for name in names)
        return next((result for result in held if result and result.options == options), None)

    def _filed(self, image: Loaded, known: list[Cell] | Result) -> list[Cell]:
        name, former = _names(image.source)
        if isinstance(known, list) and not former:
            return known
        result = known if isinstance(known, Result) else None
        it = Delivery(image.digest, name, former, is_sample(image.path), result, image.data)
        case = self._case_of(image.source)
        if self._cases and case and (cells := self._cases.deliver(case, it, image.pixels)):
            return cells
        if isinstance(known, list):
            return [renamed(cell, name) for cell in known]
        return answered(new_cell(it), it, image.pixels)

    def _case_name(self, source: Source) -> str:
        if not (case := self._case_of(source)):
            return ""
        with suppress(CaseFileError), closing(CaseFile(case, read_only=True)) as file:
            return case_name(file.record(), case)
        return case.stem

    def _pixels(self, image: Loaded, digest: str) -> Pixels:
        """A reviewer may have given the cell further images."""
        if digest == image.digest or not (case := self._case_of(image.source)):
            return image.pixels
        with closing(CaseFile(case, read_only=True)) as file:
            return images.decode(file.image(digest))


def _names(source: Source) -> tuple[str, str]:
    """In its case: now, and before its file was renamed."""
    return source.cell_name, source.former.cell_name if source.former else ""
