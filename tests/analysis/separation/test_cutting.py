import cv2
import numpy as np
import pytest

from karyodesk.analysis.separation.cutting import snap
from karyodesk.analysis.separation.patch import Patch
from karyodesk.model.outline import Outline
from tests.analysis.shape.test_axis import drawn


@pytest.mark.parametrize("aside", [-3, 0, 3])
def test_a_long_stroke_parts_two_that_lie_side_by_side(aside):
    parts = [drawn([(30, 90), (130, 90)]), drawn([(60, 102), (160, 102)])]
    both = Outline.union(parts)
    pixels = np.where(both.within(0, 0, 200, 200), 90, 230).astype(np.uint8)
    pixels[60:131, 96] = 130  # a faint seam
    pixels = cv2.GaussianBlur(pixels, (0, 0), 1)
    pieces = snap(Patch(pixels, False, 13, [both], [(56, 96 + aside), (134, 96 + aside)])).pieces
    assert min(max(map(part.iou, pieces)) for part in parts) > 0.7
