"""The whole engine: a raw image in, a proposed cell out."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count
from pathlib import Path

import cv2
import torch

from karyodesk.analysis.arrays import Array
from karyodesk.analysis.classification.ensemble import Ensemble
from karyodesk.analysis.classification.reader import Reader
from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.foreground.survey import Survey, survey
from karyodesk.analysis.foreground.surveyor import SurveyorNetwork, survey_field
from karyodesk.analysis.layers import device, load_weights
from karyodesk.analysis.selection import Selection
from karyodesk.analysis.separation.feature_maps import FeatureMaps
from karyodesk.analysis.separation.further import WholeCellStrips
from karyodesk.analysis.separation.network import SegmenterNetwork
from karyodesk.analysis.separation.search import FEWEST_CHROMOSOMES, Search, search
from karyodesk.analysis.separation.tracing import trace
from karyodesk.analysis.sheets.ink import NoSheetError, SheetError
from karyodesk.analysis.sheets.layout import Sheet, read_sheet
from karyodesk.analysis.sheets.placing import UP, as_placed
from karyodesk.model.notice import Notice
from karyodesk.model.outline import Outline, Point
from karyodesk.model.proposal import (
    CellProposal,
    NoMetaphaseError,
    Proposal,
    Reading,
    Stain,
)
from karyodesk.resources import MODELS

NETWORKS = ("surveyor", "segmenter", "classifier", "axis-free", "anomaly")  # their folders
UNSURE = 0.6  # the sureness under which the reader is warned


class Analyzer:
    def __init__(self, threads: int | None = None, models: Path = MODELS) -> None:
        if threads:
            torch.set_num_threads(threads)
            cv2.setNumThreads(threads)
        self.segmenter = load_weights(SegmenterNetwork(), models / "segmenter").to(device())
        self.surveyor = load_weights(SurveyorNetwork(), models / "surveyor").to(device())
        self.ensemble = Ensemble.load(models)

    def open(self, pixels: Array, stain: Stain | None = None) -> "Metaphase":
        """`pixels` is grey (H, W) or colour (H, W, 3), of any depth. With no `stain` it is detected."""
        return Metaphase(self, pixels, stain)


class Metaphase:
    """One image as the networks see it. Keeping it makes the questions that follow an edit quick."""

    def __init__(self, analyzer: Analyzer, pixels: Array, stain: Stain | None) -> None:
        self._analyzer, self._pixels, self._stain = analyzer, pixels, stain
        self._searched: Search | None = None
        self._detected: Stain | None = None  # kept, so that no edit changes it

    @cached_property
    def _seen(self) -> Survey | None:
        return survey_field(self._analyzer.surveyor, self._pixels)

    @cached_property
    def survey(self) -> Survey:
        """A reader may outline chromosomes where the engine sees none."""
        return self._seen or survey(self._pixels)

    @cached_property
    def _sheet(self) -> Sheet | Notice | None:
        """The layout, if this is a finished karyogram; or else a warning, if it only looks like one."""
        try:
            return read_sheet(self._pixels)
        except NoSheetError:
            return None
        except SheetError as error:
            return error.notice

    def _search(self, pause: Callable[[], None] = lambda: None) -> Search:
        self._searched = self._searched or search(self._analyzer.segmenter, self._pixels, self.survey, pause)
        return self._searched

    @property
    def _feature_maps(self) -> FeatureMaps:
        return self._search().feature_maps

    def _ensemble_for(self, cell: Sequence[Outline]) -> Ensemble:
        return self._analyzer.ensemble

    def propose(self, progress: Callable[[float], None] | None = None, partial: bool = False) -> CellProposal:
        """`progress` hears the share done, and may raise to cancel.

        A `partial` image holds only the few chromosomes that lay outside a cell's first field.
        """
        if isinstance(self._sheet, Sheet):
            return self._as_laid_out(self._sheet)
        steps = count(1)

        def pause() -> None:
            if progress:
                progress(1 - 0.75 ** next(steps))

        fewest = 0.5 if partial else FEWEST_CHROMOSOMES
        if not self._seen:
            raise NoMetaphaseError
        found = self._search(pause)
        if len(found.outlines) < fewest:
            raise NoMetaphaseError
        pause()
        chosen = Selection(self._ensemble_for(found.outlines), self._pixels, found, self._stain, pause)
        if sum(p.reading.whole for p in chosen.chromosomes) < fewest:
            raise NoMetaphaseError
        self._detected = chosen.stain
        unfamiliar = Notice("unfamiliar") if chosen.sureness < UNSURE and not partial else None
        return CellProposal(
            chosen.stain,
            self.survey.dark_field,
            chosen.width,
            chosen.chromosomes,
            chosen.set_aside,
            chosen.alternatives,
            Notice("too_wide") if self.survey.beyond else self._sheet or unfamiliar,
        )

    def _as_laid_out(self, sheet: Sheet) -> CellProposal:
        strips = Strips(self._pixels, self.survey, sheet.outlines)
        reader = Reader(self._ensemble_for(sheet.outlines), strips, sheet.outlines, self._stain, up=UP)
        placed, strays = (self._finished(reader, group) for group in (sheet.outlines, sheet.strays))
        self._detected = reader.stain
        self._detected = reader.stain
        return CellProposal(reader.stain, sheet.dark_field, strips.width, placed, strays)

    def read(self, outlines: Sequence[Outline], cell: Sequence[Outline]) -> list[Reading]:
        """Readings of `outlines`. Their sizes are judged against `cell`, which holds them and the rest."""
        if not outlines:
            return []
        strips = Strips(
            self._pixels, (self._searched.survey if self._searched else self.survey), cell or outlines
        )
        return self._read(strips, outlines, cell or outlines)

    def read_beside(
        self, outlines: Sequence[Outline], here: Sequence[Outline], elsewhere: Sequence[Outline]
    ) -> list[Reading]:
        """As `read`, in a cell that has the outlines `elsewhere` in its other images."""
        strips = WholeCellStrips(self._pixels, self.survey, here, elsewhere)
        return self._read(strips, outlines, here)

    def _read(self, strips: Strips, outlines: Sequence[Outline], cell: Sequence[Outline]) -> list[Reading]:
        reader = Reader(self._ensemble_for(cell), strips, cell, self._stain or self._detected)
        return [p.reading for p in self._finished(reader, outlines)]

    def _finished(self, reader: Reader, outlines: Sequence[Outline]) -> tuple[Proposal, ...]:
        readings = reader.read(outlines)
        if isinstance(self._sheet, Sheet):
            readings = [as_placed(self._sheet, *pair) for pair in zip(outlines, readings, strict=True)]
        return reader.with_features(list(map(Proposal, outlines, readings)))

    def trace(self, point: Point) -> Outline | None:
        """The chromosome under a click; None on bare background."""
        return trace(self._feature_maps, point)
