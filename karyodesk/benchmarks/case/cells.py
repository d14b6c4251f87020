"""A simulated analyst at one cell. They know its labels, and put right whatever differs from them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.ndimage import distance_transform_edt
from scipy.optimize import linear_sum_assignment

from karyodesk.benchmarks import BenchmarkError, scoring
from karyodesk.benchmarks.case.hand import CountingHand
from karyodesk.benchmarks.gestures import labels
from karyodesk.benchmarks.gestures.reader import Reader
from karyodesk.benchmarks.scoring import Truth
from karyodesk.gui.inspector.abnormality_dialog import AbnormalityDialog
from karyodesk.model import counting
from karyodesk.model.case import LABELS, Cell, Chromosome
from karyodesk.model.outline import Outline, Point
from karyodesk.model.status import is_analysed
from karyodesk.storage import coco

PHILADELPHIA = "t(9;22)(q34;q11.2)"
SAME = 0.25  # the overlap from which an outline stands for a labelled chromosome, even if it is a poor one
FINISH = "Ctrl+Shift+Return"


@dataclass(frozen=True)
class Labelled:
    truth: Truth

    @cached_property
    def outlines(self) -> list[Outline]:
        return list(labels.masks(self.truth).values())

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.truth.labels[0]["segmentation"]["size"])

    def label(self, index: int) -> str:
        return LABELS[int(self.truth.labels[index]["category_id"]) - 1]

    def matches(self, cell: Cell) -> list[scoring.Match]:
        return scoring.matches(replace(self.truth, least_iou=SAME), coco.annotations(cell, self.shape))

    def derivatives(self, cell: Cell) -> list[Chromosome]:
        """The labels do not tell the homologues apart, so these are the larger 9 and the smaller 22."""
        if not self.truth.involved:
            return []
        by_size = sorted(range(len(self.outlines)), key=lambda index: self.outlines[index].area)
        nines, smallest = ([i for i in by_size if self.label(i) == label] for label in ("9", "22"))
        found = {match.label: cell.chromosomes[match.proposal] for match in self.matches(cell)}
        return [found[index] for index in (nines[-1], smallest[0]) if index in found]


def analyse(hand: CountingHand, labelled: Labelled) -> None:
    cell_id = hand.cell.id
    hand.fit()
    hand.stage = "correcting"
    reader = Reader(labelled.truth, dict(enumerate(labelled.outlines)), labelled.shape, seed=0)
    reader.mend(hand.outlines, hand.stroke)
    for _ in range(len(labelled.outlines)):
        if not _correct(hand, labelled):
            break
    hand.stage = "recording"
    if any(c.abnormality != PHILADELPHIA for c in labelled.derivatives(hand.cell)):
        _record(hand, labelled)
    hand.stage = "reviewing"
    hand.press(FINISH)
    if not (cell := hand.session.case.cell(cell_id)) or not is_analysed(cell):
        hand.stage = "flags"
        hand.press(*["Shift+D"] * sum(c.open_flag for c in hand.cell.chromosomes), FINISH)
    if not (cell := hand.session.case.cell(cell_id)) or not is_analysed(cell):
        raise BenchmarkError(f"{hand.cell.name} could not be finished")


def count(hand: CountingHand, labelled: Labelled) -> None:
    """Each chromosome must have a dot of its own."""
    hand.fit()
    dots, true = counting.dots(hand.cell), labelled.outlines
    near = np.array([[_distance(outline, dot.at) < hand.cell.width / 2 for outline in true] for dot in dots])
    pairs = {d: t for d, t in zip(*linear_sum_assignment(near, maximize=True), strict=True) if near[d, t]}
    hand.stage = "correcting"
    for index in sorted(set(range(len(dots))) - pairs.keys()):
        hand.stroke([dots[index].at])
    for index in sorted(set(range(len(true))) - set(pairs.values())):
        hand.stroke([_own_spot(true[index], true)])
    if len(counting.dots(hand.cell)) != len(true):
        raise BenchmarkError(f"{hand.cell.name} could not be counted")
    hand.stage = "counting"
    hand.press("Return")


def _correct(hand: CountingHand, labelled: Labelled) -> bool:
    """One stray, class or orientation. The others may then follow by themselves."""
    cell, matches = hand.cell, labelled.matches(hand.cell)
    if strays := sorted(set(range(len(cell.chromosomes))) - {match.proposal for match in matches}):
        _select(hand, cell.chromosomes[strays[0]])
        hand.press("Del")
    elif wrong := next((match for match in matches if match.faults), None):
        _select(hand, c := cell.chromosomes[wrong.proposal])
        if wrong.same_class:
            hand.press("T")
        else:
            hand.write(label := labelled.label(wrong.label))
            hand.until(lambda: hand.cell.chromosome(c.id).label == label)
    else:
        return False
    hand.settle()
    return True


def _record(hand: CountingHand, labelled: Labelled) -> None:
    """In a cell that the case's finding did not cover."""
    nine, partner = labelled.derivatives(hand.cell)
    _select(hand, nine)
    hand.press("Shift+A")
    dialog = hand.dialog(AbnormalityDialog)
    if dialog.text.text() != PHILADELPHIA:
        hand.press("Ctrl+A")
        hand.write(PHILADELPHIA)
    if (view := dialog.views[1]).abnormal != partner.id:
        [box] = [box for figure, box in view.placed() if figure.chromosome.id == partner.id]
        hand.click(view, view.caption_under(box).center())
    hand.press("Return")


def _select(hand: CountingHand, c: Chromosome) -> None:
    if hand.session.selection != (c.id,):
        hand.stroke([_own_spot(c.outline, hand.outlines())])
    if hand.session.selection != (c.id,):
        raise BenchmarkError(f"a click missed a chromosome {c.label} in {hand.cell.name}")


def _own_spot(outline: Outline, everything: list[Outline]) -> Point:
    """Deep within it, and away from any crossing."""
    box = outline.top - 1, outline.left - 1, outline.height + 2, outline.width + 2
    others = sum((each.within(*box) for each in everything if each != outline), np.zeros(box[2:]))
    depth = distance_transform_edt(outline.within(*box) & (others == 0)) + outline.within(*box)
    row, column = np.unravel_index(depth.argmax(), depth.shape)
    return float(box[0] + row), float(box[1] + column)


def _distance(outline: Outline, point: Point) -> float:
    return float(np.hypot(*(outline.points - point).T).min())
