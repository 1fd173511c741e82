"""Alignment and principal components."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.xuhogg import gaits
from xuhogg.eigenshapes import align, centre_and_size, fit_eigenshapes, place
from xuhogg.spline import fill_spline

seeds = st.integers(0, 2**32 - 1)


def shapes(seed, count):
    return np.random.default_rng(seed).normal(size=(count, 80)) * np.linspace(1, 0.1, 80)


@given(seeds, st.floats(0.05, 50), st.floats(-1e3, 1e3))
def test_alignment_takes_out_shift_and_scale_and_place_puts_them_back(seed, scale, shift):
    controls = gaits.outlines(range(3), seed)
    x, centre, size = align(controls)
    moved = align(scale * controls + [shift, -shift])
    for found, expected in zip(moved, (x, scale * centre + [shift, -shift], scale * size)):
        np.testing.assert_allclose(found, expected, atol=1e-7)
    np.testing.assert_allclose(place(x, centre, size), controls)


def test_centre_and_size_are_those_of_the_filled_outline():
    controls = gaits.outlines([0])[0] * 3
    rows, columns = np.nonzero(fill_spline(controls, (500, 1100)))
    centre, size = centre_and_size(controls)
    np.testing.assert_allclose(centre, [columns.mean() + 0.5, rows.mean() + 0.5], atol=0.2)
    assert size == pytest.approx(np.ptp(rows) + 1, abs=1.5)


@given(seeds, st.integers(17, 120))
def test_modes_are_orthonormal_and_their_parameters_uncorrelated(seed, count):
    x = shapes(seed, count)
    model = fit_eigenshapes(x)
    np.testing.assert_allclose(model.P.T @ model.P, np.eye(15), atol=1e-9)
    b = model.parameters(x)
    np.testing.assert_allclose(b.T @ b / count, np.diag(model.variances), atol=1e-9)
    singular = np.linalg.svd(x - x.mean(axis=0), compute_uv=False)[:15]
    np.testing.assert_allclose(model.variances, singular**2 / count)


@given(seeds, st.integers(1, 16))
def test_a_few_shapes_are_rebuilt_exactly(seed, count):
    x = shapes(seed, count)
    model = fit_eigenshapes(x)
    np.testing.assert_allclose(model.shape(model.parameters(x)), x, atol=1e-9)
    assert np.count_nonzero(model.variances) == count - 1


@given(seeds, st.sampled_from([2, 5, 30, 100]), st.booleans())
def test_the_order_of_the_shapes_changes_no_mode_and_no_sign(seed, count, symmetric):
    x = shapes(seed, count)
    if symmetric:  # every mode then has pairs of entries of equal size
        x[:, 40:] = -x[:, :40]
    np.testing.assert_allclose(fit_eigenshapes(x[::-1]).P, fit_eigenshapes(x).P, atol=1e-7)
