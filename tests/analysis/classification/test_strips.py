import numpy as np

from karyodesk.analysis.classification.strips import Strips
from karyodesk.analysis.foreground.survey import Survey
from karyodesk.model.outline import Outline


def test_an_outline_two_pixels_wide_is_measured_like_any_other():
    usual, thin = (
        Outline.from_mask(np.ones((60, 12), bool), 20, 20),
        Outline.from_mask(np.ones((9, 2), bool), 30, 60),
    )
    pixels = 100.0 * Outline.union([usual, thin]).within(0, 0, 100, 100)
    image, measures = Strips(pixels, Survey(True, 12.0, 100.0, (50.0, 50.0)), [usual]).cut_out(thin)
    assert np.isfinite(measures).all()
    assert image[1].any()
