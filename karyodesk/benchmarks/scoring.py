"""Proposed chromosomes against labelled ones, both as COCO annotations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pycocotools import mask as rle
from scipy.optimize import linear_sum_assignment

from karyodesk.analysis.pairing.anomaly import FLAGGED
from karyodesk.model.case import LABELS
from karyodesk.storage.coco import Annotation

FIRST = 5  # of a cell's proposals in some order, which even a hurried reader looks at
SUSPECTS = 3  # the most anomalous chromosomes of a cell, which count as finding its rearrangement
PER_CELL = ("corrections", "false_flags", "queue_length")

Observation = tuple[str, float]  # a figure's name, and one sample of it


@dataclass(frozen=True)
class Truth:
    """A labelled cell, with its set's rule for calling two outlines the same."""

    labels: Sequence[Annotation]
    finding: str
    involved: Sequence[str]  # the classes of a structural finding
    least_iou: float
    box_margin: Sequence[float] | None  # left, top, right, bottom; None where the labels are masks
    case: str = ""


@dataclass(frozen=True)
class Match:
    label: int
    proposal: int
    same_class: bool
    upright: bool | None  # None where the label does not know its p end

    @property
    def faults(self) -> int:
        return (not self.same_class) + (self.upright is False)


def figures(observations: Iterable[Observation]) -> dict[str, float]:
    """Means: those of PER_CELL for a cell, and everything else in per cent."""
    samples = defaultdict(list)
    for name, value in observations:
        samples[name].append(value)
    means = {
        name: round(fmean(values) * (1 if name in PER_CELL else 100), 2) for name, values in samples.items()
    }
    if "corrections" in samples:
        means["corrections_median"] = float(median(samples["corrections"]))
    return dict(sorted(means.items()))


def observe(truth: Truth, proposals: Sequence[Annotation]) -> list[Observation]:
    """Everything that one cell adds to the figures."""
    iou, cover = _overlaps(truth, proposals)
    matches = _match(truth, proposals, iou)
    found = {match.label: proposals[match.proposal] for match in matches}
    right = {match.label: match.proposal for match in matches if not match.faults}
    seen: list[Observation] = [("class", match.same_class) for match in matches]
    seen += [("upright", match.upright) for match in matches if match.upright is not None]
    for index, label in enumerate(truth.labels):
        seen += [("found", index in found), ("right", index in right)]
        if (contact := label.get("contact", "free")) != "free":
            seen.append((f"found_{contact}", index in found))
        if "rearranged" in label:
            name = "rearranged_flagged" if label["rearranged"] else "normal_flagged"
            seen.append((name, index in found and _is_flagged(found[index])))

    # A leftover that lies on a missed chromosome is its bad outline: one correction mends both.
    missed = sorted(set(range(len(truth.labels))) - found.keys())
    leftovers = set(range(len(proposals))) - {match.proposal for match in matches}
    strays = sum(bool(cover[index, missed].sum() < 0.5) for index in leftovers)
    corrections = len(missed) + strays + sum(match.faults for match in matches)
    seen += [("corrections", corrections), ("perfect_cells", not corrections)]
    seen.append(("count_right", len(proposals) == len(truth.labels)))

    by_doubt = sorted(range(len(proposals)), key=lambda index: proposals[index]["score"])
    errors = set(by_doubt) - set(right.values())
    seen += [("errors_least_confident", index in by_doubt[:FIRST]) for index in errors]
    return seen + _finding_kept(truth, proposals, matches)


def calibration(truth: Truth, proposals: Sequence[Annotation]) -> list[Observation]:
    """Proposals in each band of confidence should be right about as often as they claim."""
    right = _right(truth, proposals)
    seen: list[Observation] = []
    for index, proposal in enumerate(proposals):
        band = "sure" if proposal["score"] >= 0.95 else "likely" if proposal["score"] >= 0.7 else "doubtful"
        seen += [(f"{band}_claimed", proposal["score"]), (f"{band}_right", index in right)]
    return seen


def queued(
    truth: Truth, proposals: Sequence[Annotation], queue: Sequence[Sequence[int]]
) -> list[Observation]:
    """`queue` has, for each item, the indices of the proposals that it puts to the reader."""
    errors = set(range(len(proposals))) - _right(truth, proposals)
    return [
        ("queue_length", len(queue)),
        *(("errors_queued", any(index in item for item in queue[:FIRST])) for index in errors),
        *(("errors_queued_anywhere", any(index in item for item in queue)) for index in errors),
    ]


def matches(truth: Truth, proposals: Sequence[Annotation]) -> list[Match]:
    return _match(truth, proposals, _overlaps(truth, proposals)[0])


def found(truth: Truth, shapes: Sequence[Annotation]) -> dict[int, int]:
    """For each label that is rightly outlined, its place in `shapes`."""
    return {theirs: ours for ours, theirs in _pairs(truth, _overlaps(truth, shapes)[0])}


def _right(truth: Truth, proposals: Sequence[Annotation]) -> set[int]:
    return {match.proposal for match in matches(truth, proposals) if not match.faults}


def _overlaps(truth: Truth, proposals: Sequence[Annotation]) -> NDArray[np.float64]:
    """[2, proposal, label]: intersection over union, and over the proposal alone."""
    if not proposals or not truth.labels:
        return np.zeros((2, len(proposals), len(truth.labels)))
    ours: Any
    theirs: Any
    if truth.box_margin is None:
        ours, theirs = ([row["segmentation"] for row in rows] for rows in (proposals, truth.labels))
        forms = [ours]
    else:
        ours, theirs = (np.array([row["bbox"] for row in rows], float) for rows in (proposals, truth.labels))
        before, after = np.reshape(truth.box_margin, (2, 2))
        forms = [ours, ours + np.concatenate([-before, before + after])]  # some boxes are tight, some loose
    fits = [[rle.iou(form, theirs, [crowd] * len(truth.labels)) for crowd in (0, 1)] for form in forms]
    return np.asarray(np.max(fits, axis=0))


def _pairs(truth: Truth, iou: NDArray[np.float64]) -> list[tuple[int, int]]:
    """Proposals and labels, one to one: as many pairs as can be had, and of those the closest."""
    worth = np.where(iou >= truth.least_iou, 1 + iou, 0)
    pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
    return [(int(ours), int(theirs)) for ours, theirs in pairs if worth[ours, theirs]]


def _match(truth: Truth, proposals: Sequence[Annotation], iou: NDArray[np.float64]) -> list[Match]:
    matches = []
    for ours, theirs in _pairs(truth, iou):
        proposal, label = proposals[ours], truth.labels[theirs]
        p_end, _, q_end = np.reshape(proposal["keypoints"], (3, 3))[:, :2]
        upright = bool((p_end - q_end) @ label["up"] > 0) if "up" in label else None
        matches.append(Match(theirs, ours, proposal["category_id"] == label["category_id"], upright))
    return matches


def _finding_kept(truth: Truth, proposals: Sequence[Annotation], matches: list[Match]) -> list[Observation]:
    ours, theirs = (Counter(map(_class, rows)) for rows in (proposals, truth.labels))
    match truth.finding:
        case "normal":
            return [("normal_kept", ours == theirs), ("false_flags", sum(map(_is_flagged, proposals)))]
        case "numerical":
            affected = [label for label in LABELS[:22] if theirs[label] != 2] or ["X", "Y"]
            return [("aneuploidy_kept", all(ours[label] == theirs[label] for label in affected))]
        case "structural":
            anomalous = [index for index, proposal in enumerate(proposals) if _is_flagged(proposal)]
            suspects = sorted(anomalous, key=lambda index: -proposals[index]["anomaly"])[:SUSPECTS]
            flagged = {_class(truth.labels[m.label]) for m in matches if m.proposal in suspects}
            return [("structural_flagged", not flagged.isdisjoint(truth.involved))]
    return []


def _is_flagged(row: Annotation) -> bool:
    return bool(row.get("anomaly", 0) >= FLAGGED)


def _class(row: Annotation) -> str:
    return LABELS[int(row["category_id"]) - 1]
