from dataclasses import replace

import numpy as np
import pytest

from karyodesk.model.outline import Outline
from karyodesk.model.presentation import View
from karyodesk.page import cutout
from karyodesk.page.display import Display
from karyodesk.page.geometry import upright_transform

BANDS = 8  # rows each


@pytest.mark.parametrize("dark_field", [False, True])
@pytest.mark.parametrize("inverted", [False, True])
@pytest.mark.parametrize("slider", [{"contrast": 0.8}, {"contrast": -0.8}, {"brightness": 0.6}])
def test_a_slider_moves_each_band_the_same_way_in_both_views(dark_field, inverted, slider):
    """The stain is heavy, so that even the palest band lies in the image's far half."""
    pixels = np.full((100, 60), 240, np.uint8)
    pixels[20:68, 20:34] = np.repeat([115, 20, 100, 35, 115, 20], BANDS)[:, None]
    pixels = 255 - pixels if dark_field else pixels
    outline = Outline.from_mask(np.ones((48, 14), bool), 20, 20)
    levels = cutout.agree([cutout.measure(pixels, outline, dark_field)], dark_field)
    upright = upright_transform(outline, ((20.0, 27.0), (68.0, 27.0)))

    def shades(view):
        rows = np.arange(BANDS // 2, 48, BANDS)
        karyogram = cutout.cut_out(pixels, outline, upright, levels, view.tone, 14, 1)[rows, 7, 0]
        return np.array([karyogram, Display.of(pixels, view, 14, levels).planes()[20 + rows, 27, 0]], int)

    plain = View(inverted=inverted)
    karyogram, metaphase = shades(replace(plain, **slider)) - shades(plain)
    assert (karyogram * metaphase >= 0).all() and (karyogram * metaphase > 0).sum() >= 4
