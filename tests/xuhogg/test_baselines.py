"""The baselines are right, and at their best."""

import numpy as np
import pytest

from xuhogg import baselines
from xuhogg.evaluation import rms
from xuhogg.state import patterns


def test_the_kalman_filter_equals_the_matrix_form():
    z, q, p = np.random.default_rng(0).normal(size=12), 0.3, 2.0
    F, Q = np.array([[1, 1], [0, 1]]), q * np.array([[0.25, 0.5], [0.5, 1]])
    x, P = np.array([z[0], 0]), np.diag([1, p])
    for measured in z[1:]:
        x, P = F @ x, F @ P @ F.T + Q
        K = P[:, 0] / (P[0, 0] + 1)
        x, P = x + K * (measured - x[0]), P - np.outer(K, P[0])
    values, velocities = baselines.kalman_filter(z[:, None], np.array([q]), np.array([p]))
    np.testing.assert_allclose([values[-1, 0], velocities[-1, 0]], x)


def test_a_tuned_kalman_filter_follows_a_ramp_and_averages_noise():
    rng = np.random.default_rng(0)
    *training, test = (np.c_[np.arange(60) * k, rng.normal(size=60)] for k in (1, -2, 3, 2))
    targets = patterns(test, 4)[1]
    error = rms(baselines.kalman(test, 4, *baselines.tune_kalman(training, 4)) - targets)
    repeat = rms(baselines.repeat(test, 4) - targets)
    assert repeat[0] == 8 and error[0] < 0.01
    assert error[1] < 0.8 * repeat[1]


@pytest.mark.parametrize("count", [1, 4])
def test_tuned_ridge_continues_a_wave_and_does_not_fit_noise(count):
    rng = np.random.default_rng(1)
    *training, test = (
        np.c_[5 + np.sin(np.arange(60) / 2 + k), rng.normal(size=(60, 6))] for k in range(count + 1)
    )
    error = rms(baselines.ridge(test, 3, baselines.tune_ridge(training, 3)) - patterns(test, 3)[1])
    assert error[0] < 0.01
    assert error[1:].mean() < 1.1
