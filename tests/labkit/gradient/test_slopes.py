import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from labkit.gradient.noise import round_off
from labkit.gradient.slopes import best_slope, slope_at


@given(st.floats(-3, 3), st.floats(-4, 6))
def test_the_step_follows_the_function_and_the_bound_holds(x, power):
    k = 10**power
    slope = best_slope(lambda t: np.exp(x + k * t), 1e-5, 1e3, noise=2e-16 * np.exp(x), enough=0)
    assert abs(slope.value - k * np.exp(x)) <= slope.uncertainty < 1e-8 * slope.value


@given(st.floats(-5, 5))
def test_the_bound_holds_wherever_a_kink_falls_among_the_five_points(kink):
    slope = slope_at(lambda t: max(t - kink, 0), 1.0, noise=0)
    assert abs(slope.value - (kink < 0)) <= slope.uncertainty


@pytest.mark.parametrize(
    ("line", "rounding"),
    [
        (lambda t: np.exp(1 + t), 2e-16),
        (lambda t: np.exp(1 + t) + abs(t), 2e-16),
        (lambda t: float(np.exp(np.float32(1 + t))), 1e-7),
        (lambda t: np.exp(1 + t) + 1e9 - 1e9, 6e-8),
        (lambda t: np.tanh(19.5 + t) - 1, 1e-16),
    ],
)
def test_round_off_is_measured_and_not_read_from_the_value(line, rounding):
    assert rounding / 5 < round_off(line, 1.0) < 5 * rounding
