import numpy as np
import pytest

from karyodesk.gui.metaphase.number_labels import place_tags
from karyodesk.model.case import Chromosome
from karyodesk.model.outline import Outline

WIDTH = 12


def bar(number, top, left, height, width):
    outline = Outline.from_mask(np.ones((height, width), bool), top, left)
    row, column = top + height / 2, left + width / 2
    ends = ((top, column), (top + height, column)) if height > width else ((row, left), (row, left + width))
    return Chromosome(number, "", outline, tuple(map(tuple, np.linspace(*ends, 24).tolist())), 0.4)


# A row of upright ones, whose p ends all point at one that lies across, and a small one hemmed in.
CROWD = [
    bar(1, 60, 90, WIDTH, 150),
    *(bar(2 + n, 100, 100 + 40 * n, 90, WIDTH) for n in range(4)),
    bar(6, 130, 120, 26, WIDTH),
    bar(7, 196, 90, WIDTH, 150),
]


@pytest.mark.parametrize("zoom", [0.3, 0.5, 1, 3])
def test_a_number_is_nearest_to_its_own_chromosome_or_has_a_line_to_it(zoom):
    tags = place_tags(CROWD, WIDTH, zoom, {})
    for c in CROWD:
        tag = tags[c.id, c.axis[0]]
        place = tag.leads_to or tag.centre
        assert min(CROWD, key=lambda other: np.hypot(*(other.outline.points - place).T).min()) is c
    assert zoom < 3 or not any(tag.leads_to for tag in tags.values())
