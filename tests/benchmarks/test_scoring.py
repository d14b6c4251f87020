import copy
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pycocotools import mask as rle

from karyodesk.benchmarks import accuracy
from karyodesk.benchmarks.scoring import Truth, figures, observe, queued

SHARED = Path(__file__).parents[2].parent / "shared"
UP, DOWN = [0, 0, 2, 0, 1, 2, 0, 2, 2], [0, 2, 2, 0, 1, 2, 0, 0, 2]


def box(x, category, **fields):
    return {
        "bbox": [x, 0, 10, 40],
        "category_id": category,
        "up": [0, -1],
        "keypoints": UP,
        "score": 0.9,
    } | fields


def test_each_kind_of_mistake_costs_one_correction():
    labels = [box(0, 1), box(20, 1), box(40, 2), box(60, 2, contact="touch"), box(80, 3)]
    proposals = [
        box(0, 1),
        box(20, 5),  # wrong class
        box(40, 2, keypoints=DOWN),
        box(60, 2, bbox=[60, 0, 10, 15]),  # badly outlined, and so no stray as well
        box(200, 3),  # a stray, while the real one is missed
    ]
    assert figures(observe(Truth(labels, "normal", (), 0.6, (0, 0, 0, 0)), proposals)) == {
        "corrections": 5,
        "found": 60,
        "found_touch": 0,
        "class": 66.67,
        "upright": 66.67,
        "right": 20,
        "perfect_cells": 0,
        "count_right": 100,
        "normal_kept": 0,
        "errors_least_confident": 100,
        "corrections_median": 5,
        "false_flags": 0,
    }


def test_an_error_is_queued_by_its_place_in_the_queue_whatever_its_confidence():
    truth = Truth([box(20 * n, 1) for n in range(8)], "other", (), 0.6, (0, 0, 0, 0))
    proposals = [box(20 * n, 2 if n < 4 else 1, score=n / 10) for n in range(8)]
    assert figures(observe(truth, proposals))["errors_least_confident"] == 100
    assert figures(queued(truth, proposals, [[0], [], [5], [6], [7], [1]])) == {
        "errors_queued": 25,
        "errors_queued_anywhere": 50,
        "queue_length": 6,
    }


def test_a_cell_without_proposals_is_all_missed():
    result = figures(observe(Truth([box(0, 1), box(20, 1)], "other", (), 0.6, None), []))
    assert (result["right"], result["corrections"]) == (0, 2)


def spoiled(truth, chance):
    """The labels as proposals, with every kind of mistake in about half of the cells."""
    rate = chance.choice([0, 0.08])
    proposals = []
    for label in truth.labels:
        row = copy.deepcopy(label)
        x, y = np.multiply(label.get("up", [0, 1]), -1 if chance.random() < rate else 1).tolist()
        row |= {
            "keypoints": [x, y, 2, 0, 0, 2, -x, -y, 2],
            "score": chance.random(),
            "anomaly": chance.random(),
        }
        if chance.random() < rate:
            row["category_id"] = chance.randint(1, 25)
        if truth.box_margin:
            left, top, width, height = np.add(label["bbox"], [6, 8, -11, -11]) + chance.randint(0, 9) * (
                rate > 0
            )
            row["segmentation"] = rle.frPyObjects(np.array([[left, top, width, height]], float), 1500, 1500)[
                0
            ]
        if chance.random() < rate:
            other = chance.choice(proposals or [row])["segmentation"]
            row["segmentation"] = rle.merge([row["segmentation"], other])
        if isinstance(counts := row["segmentation"]["counts"], bytes):
            row["segmentation"]["counts"] = counts.decode()
        row["bbox"] = rle.toBbox(row["segmentation"]).tolist()
        proposals += [row | {"id": n} for n in range(chance.choices([0, 1, 2], [rate, 1, rate])[0])]
    return proposals


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the shared data")
@pytest.mark.parametrize("name", ["passau", "taichung", "adir", "clinic", "chroma"])
def test_the_figures_are_those_of_the_reference_scorer(name, tmp_path):
    split, chance = SHARED / "data" / name / "dev.json.gz", random.Random(0)
    observations, images, annotations = [], [], []
    for number, (path, truth) in enumerate(accuracy.load(split).items()):
        proposals = spoiled(truth, chance)
        observations += observe(truth, proposals)
        images.append({"id": number, "file_name": path.name})
        annotations += [row | {"image_id": number} for row in proposals]
    (tmp_path / "out.json").write_text(json.dumps({"images": images, "annotations": annotations}))
    command = [sys.executable, SHARED / "tools" / "score.py", split, tmp_path / "out.json", "--json"]
    reference = {
        figure: result["value"] for figure, result in json.loads(subprocess.check_output(command)).items()
    }
    reference["errors_least_confident"] = reference.pop("errors_queued")
    assert 50 < reference["right"] < 99
    assert figures(observations) == pytest.approx(reference, abs=0.011)
