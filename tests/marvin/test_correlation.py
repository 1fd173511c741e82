import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from marvin.correlation import Level, correlate, fast_length
from tests.marvin.helpers import seeds


def double_sum(A, W):
    """Eq. 1, as printed."""
    A_bar = np.zeros((4, A.shape[1] - 15, A.shape[2] - 15))
    for i, j in np.ndindex(A_bar.shape[1:]):
        for di, dj in np.ndindex(16, 16):
            A_bar[:, i, j] += W[:, di, dj] * A[:, i + di, j + dj]
    return A_bar


@given(seeds, st.integers(16, 21), st.integers(16, 23))
def test_the_fast_eq_1_is_the_literal_double_sum(seed, height, width):
    rng = np.random.default_rng(seed)
    A, W = rng.normal(size=(4, height, width)), rng.normal(size=(4, 16, 16))
    expected = double_sum(A, W)
    np.testing.assert_allclose(correlate(Level(A), W), expected, atol=1e-11)
    single = correlate(Level(A.astype(np.float32)), W)
    assert single.dtype == np.float32
    np.testing.assert_allclose(single, expected, atol=1e-4)


def test_fast_lengths():
    assert [fast_length(n) for n in (16, 17, 120, 121, 185)] == [16, 18, 120, 125, 192]


@pytest.mark.slow
@given(seeds, st.integers(16, 130), st.integers(16, 170))
def test_eq_1_agrees_with_scipy_at_full_size(seed, height, width):
    signal = pytest.importorskip("scipy.signal")
    rng = np.random.default_rng(seed)
    A, W = rng.normal(size=(4, height, width)), rng.normal(size=(4, 16, 16))
    expected = [signal.correlate2d(image, kernel, "valid") for image, kernel in zip(A, W)]
    np.testing.assert_allclose(correlate(Level(A), W), expected, atol=1e-10)
