"""The rest of a faint chromosome, of which the engine has outlined only a scrap."""

import cv2
import numpy as np

from karyodesk.analysis.separation.patch import WIDTH, Patch
from karyodesk.analysis.shape.size import edge_distance
from karyodesk.model.outline import Outline

MOSTLY = 0.7  # an outline that holds this share of its stain is left as it is
DEEPEST = 0.9  # widths from the edge; a thicker object is no chromosome


def completed(patch: Patch, outline: Outline) -> Outline:
    """With the stain that it lies in and nothing owns, if that has a chromosome's girth and ends nearby."""
    _, parts = cv2.connectedComponents(patch.unclaimed.view(np.uint8))
    stain = patch.unclaimed & np.isin(parts, parts[patch.mask_of(outline)])
    if stain[1:-1, 1:-1].sum() < stain.sum() or edge_distance(stain).max() > DEEPEST * WIDTH:
        return outline
    evidence = cv2.GaussianBlur(stain.astype(np.float32), (3, 3), 0.6) - 0.5
    whole = patch.field.outline_in_source(evidence, np.zeros(2))
    return (
        Outline.union([outline, whole]) if whole and outline.shared(whole) < MOSTLY * whole.area else outline
    )
