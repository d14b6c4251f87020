import numpy as np
import pytest

from karyodesk.benchmarks.anomaly.splicing import CONTROL, KINDS, Change, spliced, with_change
from karyodesk.model.outline import Outline

GROUND, LENGTH, TOP = 230, 100, 80
RAMP = np.linspace(40, 180, LENGTH)  # so that a grey value tells where its pixel came from


@pytest.fixture(scope="module", params=range(3))
def field(request):
    """Upright pairs of bars: the field before and after, and each change's grey values from p to q."""
    grey, normal = np.full((260, 620), GROUND, np.uint8), []
    for number, label in enumerate(["4", "5", "6", "8", "10", "12"] * 2):
        outline = Outline.from_mask(np.ones((LENGTH, 11), bool), TOP, 30 + 50 * number)
        grey[outline.window] = RAMP[:, None]
        normal.append((label, outline, (TOP, outline.left)))
    after, made = spliced(grey, normal, [o for _, o, _ in normal], np.random.default_rng(request.param))
    assert made.keys() == {CONTROL, *KINDS}
    profiles = {
        kind: [
            np.median(after[row, o.window[1]][o.mask[row - o.top]]) for row in range(o.top + 3, o.bottom - 3)
        ]
        for kind, o in made.items()
    }
    return grey, after, made, profiles


def test_the_control_keeps_its_bands(field):
    _, _, made, profiles = field
    assert made[CONTROL].height == pytest.approx(LENGTH, abs=2)
    assert profiles[CONTROL][:90] == pytest.approx(RAMP[3:93], abs=4)


def test_each_change_is_of_its_kind_and_size(field):
    _, _, made, profiles = field
    assert 58 <= made["deletion"].height <= 82
    assert 118 <= made["duplication"].height <= 142
    assert made["inversion"].height == pytest.approx(LENGTH, abs=2)
    assert 12 <= np.count_nonzero(np.diff(profiles["inversion"]) < 0) <= 42
    assert profiles["translocation"][-1] == pytest.approx(RAMP[-4], abs=5)


def test_the_other_chromosomes_are_untouched(field):
    grey, after, made, _ = field
    same = [(grey == after)[:, left - 10 : left + 21].all() for left in range(30, 620, 50)]
    assert sum(same) >= len(same) - len(made)


def test_one_change_is_the_same_in_cells_of_any_length():
    kept = []
    for length in (80, 160):
        grey, bar = (
            np.full((260, 120), GROUND, np.uint8),
            Outline.from_mask(np.ones((length, 11), bool), 40, 50),
        )
        grey[bar.window] = 60
        after = with_change(grey, [("5", bar, (40, 50))], [bar], Change("deletion", "5", "", seed=3))
        kept.append(np.count_nonzero(after[:, 55] < 140) / length)
        assert with_change(grey, [("5", bar, (40, 50))], [bar], Change("deletion", "7", "", seed=3)) is None
    assert 0.58 < kept[0] < 0.82
    assert kept[0] == pytest.approx(kept[1], abs=0.03)
