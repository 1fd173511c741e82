import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from marvin.correlation import Level
from marvin.pyramid import pyramid
from marvin.saliency import Unit, Weights, centre, nearest, saliency, winner
from tests.marvin.helpers import random_net, seeds


@given(seeds, st.integers(0, 2))
def test_eq_2_at_a_corner_of_each_scale(seed, s):
    levels, weights = random_net(seed)
    expected = weights.c0 + sum(
        c_A * math.tanh(np.sum(W_A * A[-16:, :16]))
        for c_A, W_A, A in zip(weights.c, weights.W, levels[s].A)
    )
    assert saliency(levels, weights)[s][-1, 0] == pytest.approx(expected)


@given(seeds)
def test_eq_3_picks_the_largest_of_all_scales_even_where_tanh_ties(seed):
    rng = np.random.default_rng(seed)
    X = [rng.normal(30, 1, shape) for shape in ((2, 3), (3, 2), (1, 4))]
    s, i, j = winner(X)
    assert X[s][i, j] == max(X_s.max() for X_s in X)


@given(st.integers(0, 2), st.integers(0, 9), st.integers(0, 14))
def test_a_pattern_is_found_at_its_own_centre_and_scale(s, i, j):
    pattern, f = np.random.default_rng(0).normal(size=(4, 16, 16)), 2**s
    A = np.zeros((4, 100, 120))
    A[:, f * i : f * (i + 16), f * j : f * (j + 16)] = pattern.repeat(f, 1).repeat(f, 2)
    weights = Weights(pattern / 256, np.ones(4), np.zeros(()))
    X = saliency([Level(A_s) for A_s in pyramid(A, 3)], weights)
    assert winner(X) == Unit(s, i, j)
    assert centre(winner(X)) == (f * j + 8 * f, f * i + 8 * f)


@given(st.integers(0, 2), st.floats(0, 80), st.floats(0, 80))
def test_no_unit_is_nearer_than_the_nearest(s, x, y):
    least = min(math.dist(centre(Unit(s, i, j)), (x, y)) for i, j in np.ndindex(5, 7))
    assert math.dist(centre(nearest(x, y, s, (5, 7))), (x, y)) == pytest.approx(least)
