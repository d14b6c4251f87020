from dataclasses import replace

import pytest

from karyodesk.model import tally

HAPLOID = [str(number) for number in range(1, 23)]


@pytest.mark.parametrize(
    ("labels", "text"),
    [
        ([*HAPLOID * 2, "X"], "45,X"),
        ([*HAPLOID * 2, "Y", "X", "X"], "47,XXY"),
        ([*(HAPLOID * 2)[1:], "X", "X", "21", "8", "mar", "mar"], "49,XX,-1,+8,+21,+2mar"),
        ([*HAPLOID * 3, "X", "X", "Y"], "69,XXY"),
        (HAPLOID[:11] * 2, "many gains or losses"),
        (["mar"], "many gains or losses"),
    ],
)
def test_gains_and_losses(editor, labels, text):
    [cell] = editor.case.cells
    chromosomes = tuple(replace(cell.chromosomes[0], label=label) for label in labels)
    assert tally.karyotype(replace(cell, chromosomes=chromosomes), brief=True) == text
