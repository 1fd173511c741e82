import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import check_gradient
from marvin.correlation import Level
from marvin.improved import gradient_cases
from marvin.improved.checks import cost
from marvin.improved.learning import (
    PENALTY,
    conjugate_gradients,
    desired_response,
    gradient,
    sample_statistics,
)
from tests.marvin.helpers import seeds

units = st.floats(0, 16)


def problem(seed, channels=2, i=8.0, j=8.0):
    rng = np.random.default_rng(seed)
    A, T = rng.normal(0, 0.3, (channels, 32, 32)), desired_response(i, j)
    return (
        rng.normal(0, 0.05, (channels, 16, 16)),
        A,
        T,
        sample_statistics(Level(A), T, np.zeros(1)),
    )


@settings(max_examples=4)
@given(seeds, units, units)
def test_every_entry_of_the_gradient_matches_numbers(seed, i, j):
    W, A, T, statistics = problem(seed, 1, i, j)
    grads = {"W": gradient(W, statistics.S, statistics.b)}
    report = check_gradient(lambda p: cost(p["W"], A, T), {"W": W}, grads, tolerance=1e-7)
    assert report.ok, report


@given(seeds, st.integers(1, 11), units, units, st.floats(0, 1))
def test_blended_statistics_have_the_gradient_of_the_blended_costs(seed, channels, i, j, share):
    W, A, T, statistics = problem(seed, channels, i, j)
    step, B, U, other = problem(seed + 1, channels, j, i)
    statistics = statistics.blend(other, share)
    above, below = (
        (1 - share) * cost(V, A, T) + share * cost(V, B, U) for V in (W + step, W - step)
    )
    slope = np.vdot(gradient(W, statistics.S, statistics.b), step)
    assert slope == pytest.approx((above - below) / 2, rel=1e-7)  # exact, as E is quadratic


@pytest.mark.slow
@given(seeds, st.integers(1, 11), units, units)
def test_the_gradient_matches_pytorch(seed, channels, i, j):
    torch = pytest.importorskip("torch")
    W, A, T, statistics = problem(seed, channels, i, j)
    kernels = torch.tensor(W, requires_grad=True)
    wrapped = torch.nn.functional.pad(torch.tensor(A)[None], (0, 15, 0, 15), mode="circular")
    X = torch.nn.functional.conv2d(wrapped, kernels[None])[0, 0]
    E = ((X - torch.tensor(T)) ** 2).sum() + (torch.tensor(PENALTY) * kernels**2).sum()
    (E / 2).backward()
    np.testing.assert_allclose(gradient(W, statistics.S, statistics.b), kernels.grad, atol=1e-9)


def test_gradcheck_takes_a_saved_models_kernels():
    saved = np.full((11, 16, 16), 0.01, dtype=np.float32)
    ((_, loss, params, grads),) = gradient_cases(np.random.default_rng(0), {"W": saved})
    assert np.allclose(params["W"], 0.01)
    assert check_gradient(loss, params, grads, tolerance=1e-7).ok


@given(seeds)
def test_each_step_lowers_the_cost_until_the_gradient_vanishes(seed):
    W, A, T, statistics = problem(seed)
    costs = [cost(conjugate_gradients(W, statistics, steps), A, T) for steps in range(4)]
    assert np.all(np.diff(costs) < 0)
    assert (
        np.abs(gradient(conjugate_gradients(W, statistics, 30), statistics.S, statistics.b)).max()
        < 1e-4
    )


def test_the_desired_response_is_a_bump_that_wraps():
    T = desired_response(0, 5)
    assert T[0, 5] == T.max() == 1
    assert T[-1, 5] == pytest.approx(T[1, 5])
