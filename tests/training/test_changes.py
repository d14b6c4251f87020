import numpy as np
import pytest

from karyodesk.analysis.classification.network import COLUMNS, ROWS
from karyodesk.iscn import bands
from karyodesk.iscn.segments import Segment, whole
from karyodesk.model.proposal import CLASSES
from karyodesk.training.anomaly import changes
from karyodesk.training.classifier.centromeres import ALONG
from karyodesk.training.other_labs.preparation import Donor


def donor(name, stain):
    """Its stain is level, and so tells whose a row is."""
    length = bands.length(name, changes.LEVEL)
    strip = np.dstack([np.full((ROWS, COLUMNS), stain), np.ones((ROWS, COLUMNS))]).astype(np.float32)
    return Donor(strip, CLASSES.index(name), length / 8000, bands.centromere(name, changes.LEVEL) / length)


@pytest.mark.parametrize("name", CLASSES)
def test_a_change_keeps_the_centromere_and_is_never_the_normal_chromosome(name):
    rng = np.random.default_rng(0)
    for strand in (changes.changed(rng, name) for _ in range(40)):
        assert any(s.chromosome == name and s.centric for s in strand)
        assert strand != (whole(name, changes.LEVEL),)


def test_a_normal_variant_differs_only_in_its_heterochromatin():
    rng, (start, stop) = np.random.default_rng(0), bands.span("16", "q11.2", changes.LEVEL)
    variants = [strand for _ in range(60) if len(strand := changes.usual(rng, "16")) > 1]
    assert variants
    assert all(start < top.stop < stop and start < bottom.start < stop for top, bottom in variants)
    assert all(changes.usual(rng, "5") == (whole("5", changes.LEVEL),) for _ in range(20))


def test_a_translocation_is_spliced_at_its_bands_and_marked_there():
    cell = {"9": donor("9", 1.0), "22": donor("22", 2.0)}
    strand = Segment("9", 0, 7450, changes.LEVEL), Segment("22", 1600, 3400, changes.LEVEL)
    made = changes.spliced(np.random.default_rng(0), cell["9"], strand, cell.__getitem__, 5.0)
    assert made.length == pytest.approx(9250 / 8000, rel=0.06)
    assert ALONG[(made.strip[:, COLUMNS // 2, 0] > 1.5).argmax()] == pytest.approx(7450 / 9250, abs=0.04)
    assert made.odd[0] == pytest.approx(0.75, abs=0.05)
    assert made.odd[1] >= 1
