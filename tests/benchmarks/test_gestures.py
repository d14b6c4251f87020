from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pycocotools import mask as rle

from karyodesk.benchmarks import gestures, scoring
from karyodesk.benchmarks.gestures import errors, labels, queue
from karyodesk.benchmarks.gestures.reader import Reader, blobs
from karyodesk.benchmarks.gestures_hand import TimedHand
from karyodesk.editor import outlining, proposals
from karyodesk.editor.scene import OutlineEdit, Scene
from karyodesk.model.case import LABELS
from karyodesk.model.edits import EditError
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import CellProposal
from karyodesk.storage import coco
from karyodesk.training.simulator.metaphase import simulate
from tests import simulated, standin
from tests.editor.test_review import cell_of, reading
from tests.gui.conftest import launch, themed  # noqa: F401
from tests.page.drawn import NORMAL


def truth_of(outlines, shape, classes=None):
    rows = [
        coco.shape_of(outline, shape) | {"category_id": LABELS.index(label) + 1}
        for outline, label in zip(outlines, classes or "1" * len(outlines), strict=True)
    ]
    return scoring.Truth(rows, "other", (), 0.7, None)


def reader_of(outlines, shape):
    return Reader(truth_of(outlines, shape), dict(enumerate(outlines)), shape, 0)


def test_most_blobs_of_a_crowded_simulated_cell_take_one_stroke():
    spread = simulate(seed=4, touches=10, crossings=5, nuclei=0, debris=0)
    cell = proposals.proposed_cell("simulated.png", b"", CellProposal("G", False, 13.0, ()))
    image, truth = cell.images[0].digest, [c.outline for c in spread.chromosomes]
    cells = [OutlineEdit("", image, (), (), tuple(blobs(spread.pixels))).apply(cell)]

    def stroke(points):
        try:
            cells.append(
                outlining.cut_or_lift(Scene(cells[-1], image, spread.pixels), points).apply(cells[-1])
            )
        except EditError:
            return

    mendings = reader_of(truth, spread.pixels.shape).mend(
        lambda: [c.outline for c in cells[-1].chromosomes], stroke
    )
    assert len(mendings) >= 8
    assert np.mean([m.right and m.gestures == 1 for m in mendings]) >= 0.75


def test_a_gesture_that_does_harm_and_no_good_counts_as_such():
    left, right = (Outline.from_mask(np.ones((60, 12), bool), 0, column) for column in (0, 50))
    shown = [left]
    mendings = reader_of([left, right], (99, 99)).mend(lambda: shown, lambda _: shown.clear())
    assert (mendings[0].right, mendings[0].spoiled) == (False, 1)


def test_a_gesture_that_mends_and_leaves_a_sliver_counts_as_such():
    true, sliver = (Outline.from_mask(np.ones((length, 12), bool)) for length in (60, 9))
    shown = []
    [mending] = reader_of([true], (99, 99)).mend(lambda: list(shown), lambda _: shown.extend([true, sliver]))
    assert (mending.right, mending.slivers) == (True, 1)


def test_a_chromosome_is_traced_from_its_box():
    spread = simulate(seed=4, touches=4, crossings=3, nuclei=0, debris=0)
    truth, shape = [c.outline for c in spread.chromosomes], spread.pixels.shape
    boxed = replace(truth_of(truth, shape, [c.label for c in spread.chromosomes]), box_margin=(0, 0, 0, 0))
    shown = tuple(map(simulated.proposal, spread.chromosomes[8:]))
    cell = proposals.proposed_cell("", b"", CellProposal("G", False, 13.0, shown))
    traced = labels.outlines(boxed, cell, spread.pixels)
    assert sum(index in traced and traced[index].iou(truth[index]) > 0.6 for index in range(8)) >= 7


def test_the_queue_reaches_what_it_shows_or_puts_right_and_no_more():
    cell = cell_of(id4=reading({"4": 0.45, "5": 0.55}), id5=reading({"4": 0.55, "5": 0.45}))
    classes = [{1: "2", 2: "1"}.get(c.id, label) for c, label in zip(cell.chromosomes, NORMAL, strict=True)]
    truth = truth_of([c.outline for c in cell.chromosomes], shape := (300, 400), classes)
    assert queue.walk(truth, labels.masks(truth), cell, shape) == queue.Walk(errors=4, reached=2)


def test_the_benchmark_counts_gestures_in_the_real_window(launch, tmp_path):  # noqa: F811
    pixels, rows = standin.pixels(standin.CROWDED), []
    bars = [(30, 80, 120, 14, 1), (83, 35, 14, 105, 2), (30, 240, 100, 14, 3), (30, 255, 100, 14, 3)]
    for top, left, height, width, label in bars:
        mask = np.zeros(pixels.shape, np.uint8, order="F")
        mask[top : top + height, left : left + width] = 1
        rows.append({"segmentation": rle.encode(mask), "category_id": label})
    Image.fromarray(pixels).save(path := tmp_path / "cell.png")
    hand, cells = TimedHand(launch().window), {path: scoring.Truth(rows, "other", (), 0.7, None)}
    figures = gestures.measure(hand, cells)
    assert (figures["engine_wrong_count"], figures["engine_one_gesture"], figures["cells_put_right"]) == (
        2,
        100,
        100,
    )
    # Two strokes, two strays, the class of the one that lies across, and accepting the cell.
    assert figures["gestures_per_cell"] == pytest.approx(6, abs=1)
    assert 0 < figures["frame_ms"] <= figures["proposal_ms"]
    figures = errors.measure({"drawn": cells}, standin.Analyzer())
    assert figures["real_wrong_count"] == figures["drawn_wrong_count"] >= 2 * errors.HANDS
    assert figures["real_two_gestures"] == 100
