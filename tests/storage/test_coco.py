import numpy as np
from hypothesis import given
from hypothesis.extra.numpy import array_shapes, arrays
from pycocotools import mask as rle

from karyodesk.model.case import Cell, Chromosome, Image
from karyodesk.model.outline import Outline
from karyodesk.storage import coco


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, max_side=6)).filter(np.any))
def test_a_mask_is_encoded_as_the_reference_does(mask):
    chromosome = Chromosome(1, "digest", Outline.from_mask(mask), ((0, 0), (1, 1)), 0.5)
    [row] = coco.annotations(Cell(1, "a", (Image("digest", "a"),), (chromosome,)), mask.shape)
    assert row["segmentation"]["counts"] == rle.encode(np.asfortranarray(mask, np.uint8))["counts"].decode()
