"""Labelled metaphases in COCO form."""

import gzip
import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from pycocotools import mask as rle

from karyodesk.analysis.arrays import Array
from karyodesk.model.outline import Outline
from karyodesk.model.proposal import Stain
from karyodesk.storage import images

SETS = ("taichung", "passau", "padova", "adir", "xihu")
RESTYLED = "restyled"  # the set that is made from the others
RESTAINED = "restained"  # and the one that is made from passau and xihu
LATE = {"xihu", RESTAINED}  # these join only in a final stage, so that the stage before has an unseen lab
HELD_OUT = slice(2000, 2150)  # taichung train cells on which the engine's constants are fitted


@dataclass(frozen=True)
class LabelledCell:
    source: str
    path: Path
    stain: Stain
    exact: bool  # each label is one whole chromosome
    labels: list[dict[str, Any]]
    box_margin: tuple[int, ...] | None  # left, top, right, bottom; None where the labels are masks
    finding: str = field(default="normal", kw_only=True)
    involved: frozenset[str] = field(default=frozenset(), kw_only=True)  # rearranged in any cell of its case

    def pixels(self) -> Array:
        return images.read(self.path)[1]

    def outlines(self) -> list[Outline]:
        return [Outline.from_mask(rle.decode(label["segmentation"]).astype(bool)) for label in self.labels]

    def boxes(self) -> Array:
        """(n, 2, 2): each chromosome's first and last corner, without the labellers' usual margin."""
        left, top, right, bottom = self.box_margin or (0, 0, 0, 0)
        x, y, width, height = np.array([label["bbox"] for label in self.labels], float).T
        corners = np.stack([y + top, x + left, y + height - bottom, x + width - right], axis=1)
        return np.asarray(corners.reshape(-1, 2, 2) - 0.5)


def shares_in(stage: str, shares: Mapping[str, float], work: Path) -> dict[str, float]:
    """Each set's share of a stage's batches. The first stages run before `work` holds restyled cells."""
    late = LATE if stage != "final" else set()
    used = {s: share for s, share in shares.items() if s not in late and any(work.rglob(f"{s}/*"))}
    return {source: share / sum(used.values()) for source, share in used.items()}


def load_split(data: Path, source: str, split: str) -> list[LabelledCell]:
    coco = json.loads(gzip.decompress((data / source / f"{split}.json.gz").read_bytes()))
    labels = defaultdict(list)
    for label in coco["annotations"]:
        labels[label["image_id"]].append(label)
    info, involved = coco["info"], defaultdict[str, set[str]](set)
    for image in coco["images"]:
        involved[image.get("case", "")].update(image.get("involved", ()))
    return [
        LabelledCell(
            source,
            data / source / image["file_name"],
            info["stain"],
            image.get("instances_exact", True),
            labels[image["id"]],
            tuple(info["box_margin"]) if info["match"] == "box" else None,
            finding=image.get("finding", "normal"),
            involved=frozenset(involved[image.get("case", "")]),
        )
        for image in coco["images"]
    ]
