from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xuhogg.tracking.assignment import assign, hungarian


@given(st.integers(0, 2**32), st.integers(1, 5), st.integers(0, 2), st.sampled_from([2, 1000]))
def test_no_other_pairing_is_cheaper(seed, n, spare, levels):
    cost = np.random.default_rng(seed).integers(-1, levels, (n, n + spare)).astype(float)
    columns = hungarian(cost)
    assert len(set(columns)) == n
    best = min(cost[range(n), each].sum() for each in permutations(range(n + spare), n))
    assert cost[range(n), columns].sum() == best


def test_a_pair_past_the_limit_neither_forms_nor_displaces_a_good_one():
    cost = np.array([[1, 4], [4, 100], [np.inf, np.inf]])
    assert assign(cost, limit=5) == [(0, 0)]
    assert assign(cost, limit=50) == [(0, 1), (1, 0)]
    assert assign(np.zeros((0, 3)), 1) == assign(np.zeros((3, 0)), 1) == []


@pytest.mark.slow
def test_large_problems_agree_with_scipy():
    optimize = pytest.importorskip("scipy.optimize")
    cost = np.random.default_rng(0).normal(size=(80, 100))
    assert hungarian(cost).tolist() == optimize.linear_sum_assignment(cost)[1].tolist()
