from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from karyodesk.analysis.separation.hypotheses import Hypothesis, best_covers


@given(
    st.dictionaries(st.frozensets(st.integers(0, 4), min_size=1), st.floats(-5, 0), min_size=1, max_size=7)
)
def test_the_best_covers_are_those_that_trying_everything_finds(merits):
    merit = {
        Hypothesis(frozenset((0, s) for s in key), None, 0, False): value for key, value in merits.items()
    }
    segments = len(frozenset().union(*merits))
    scores = []
    for count in range(len(merit) + 1):
        for chosen in combinations(merit, count):
            used = [segment for h in chosen for segment in h.seeds]
            if len(used) == len(set(used)):
                scores.append(sum(merit[h] for h in chosen) - 3 * (segments - len(used)))
    assert [score for score, _ in best_covers(merit, 3, -3)] == pytest.approx(
        sorted(scores, reverse=True)[:3]
    )
