import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.benchmarks.speed_vision import evenly_spaced, scipy_controls
from tests.xuhogg.scenes import SHAPE, figure, iou
from xuhogg.boundary import trace_boundary
from xuhogg.spline import basis, curve, fill_spline, fit_spline, fit_splines

seeds, sizes = st.integers(0, 2**32), st.integers(4, 60)


def blob(seed):
    rng = np.random.default_rng(seed)
    angles = np.sort(rng.uniform(0, 2 * np.pi, rng.integers(3, 400)))
    return rng.uniform(20, 30, (len(angles), 1)) * np.column_stack([np.cos(angles), np.sin(angles)])


@given(seeds, sizes)
def test_the_basis_is_a_partition_of_unity_with_local_support(seed, n):
    B = basis(np.random.default_rng(seed).uniform(-n, 2 * n, 50), n)
    assert np.allclose(B.sum(axis=1), 1) and B.min() >= 0
    assert np.count_nonzero(B, axis=1).max() == 4


@given(seeds, sizes)
def test_the_curve_is_closed_and_has_two_derivatives_at_every_knot(seed, n):
    Q, t = np.random.default_rng(seed).normal(size=(n, 2)), np.linspace(0, 1, 4)
    # Each span is exactly a cubic a + b t + c t² + d t³, which four points determine.
    spans = [np.linalg.solve(np.vander(t, increasing=True), basis(k + t, n) @ Q) for k in range(n)]
    for (a, b, c, d), after in zip(spans, spans[1:] + spans[:1]):
        assert np.allclose([a + b + c + d, b + 2 * c + 3 * d, c + 3 * d], after[:3])


@given(seeds, st.floats(0.01, 100), st.floats(-1000, 1000), st.floats(-1000, 1000))
def test_fitting_commutes_with_shift_and_scale(seed, scale, x, y):
    points = blob(seed)
    assert np.allclose(fit_spline(scale * points + (x, y)), scale * fit_spline(points) + (x, y))


@given(seeds)
def test_repeated_points_change_nothing(seed):
    points = blob(seed)
    repeats = np.random.default_rng(seed).integers(1, 4, len(points))
    assert np.allclose(fit_spline(np.repeat(points, repeats, axis=0)), fit_spline(points))
    assert np.allclose(fit_spline(np.concatenate([points, points[:1]])), fit_spline(points))


def test_many_at_once_equal_one_at_a_time():
    boundaries = [blob(seed) for seed in range(60)]
    assert np.allclose(fit_splines(boundaries), [fit_spline(b) for b in boundaries])
    assert fit_splines([]).shape == (0, 40, 2)


def test_a_single_point_is_refused():
    with pytest.raises(ValueError, match="too small for a spline"):
        fit_spline(np.ones((5, 2)))


def test_the_spline_refills_to_its_silhouette():
    assert iou(fill_spline(fit_spline(trace_boundary(figure(50))), SHAPE), figure(50)) > 0.96


@given(seeds)
def test_the_fit_and_the_curve_agree_with_scipy(seed):
    interpolate = pytest.importorskip("scipy.interpolate")
    Q = fit_spline(blob(seed))
    assert np.allclose(Q, scipy_controls(evenly_spaced(blob(seed))))
    spline = interpolate.BSpline(np.arange(-3.0, 44), Q[np.arange(-1, 42) % 40], 3)
    assert np.allclose(curve(Q, 100), spline(np.arange(100) * 0.4))
