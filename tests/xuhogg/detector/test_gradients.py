"""Each backward pass against numerical derivatives, on shapes of every kind."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xuhogg.detector import layers, loss
from xuhogg.detector.gradients import cost_case, layer_case, net_case

seeds = st.integers(0, 2**32).map(np.random.default_rng)
shapes = st.tuples(st.integers(1, 3), st.integers(1, 7), st.integers(1, 7), st.integers(1, 3))
kernels = st.tuples(st.sampled_from([1, 3, 5]), st.integers(1, 3), st.integers(1, 3))


def assert_right(case, rng, step=1e-6):
    """Along a random line through each parameter."""
    _, cost, params, grads = case
    for name, value in params.items():
        assert grads[name].shape == value.shape
        line = rng.normal(size=value.shape)
        up, down = (cost({**params, name: value + s * line}) for s in (step, -step))
        slope = np.sum(grads[name] * line)
        assert (up - down) / (2 * step) == pytest.approx(slope, rel=1e-5, abs=1e-6)


@given(seeds, shapes, kernels)
def test_convolution(rng, shape, kernel):
    k, D, stride = kernel
    x, K = rng.normal(size=shape), rng.normal(size=(k, k, shape[3], D))
    pair = (partial(f, stride=stride) for f in (layers.conv, layers.conv_backward))
    assert_right(layer_case("", *pair, rng, x=x, K=K), rng)


@given(seeds, shapes)
def test_batch_norm(rng, shape):
    x, (gamma, beta) = rng.normal(2, 3, shape), rng.normal(size=(2, shape[3]))
    pair = layers.batch_norm, layers.batch_norm_backward
    assert_right(layer_case("", *pair, rng, x=x, gamma=gamma, beta=beta), rng)


@given(seeds, shapes)
def test_relu(rng, shape):
    x = rng.normal(size=shape)
    assert_right(layer_case("", layers.relu, layers.relu_backward, rng, x=x), rng)


@given(seeds, shapes)
def test_skip_connection(rng, shape):
    fine = rng.normal(size=shape)
    coarse = rng.normal(size=fine[:, ::2, ::2].shape)
    pair = layers.merge, layers.merge_backward
    assert_right(layer_case("", *pair, rng, fine=fine, coarse=coarse), rng)


@pytest.mark.parametrize("cost", [loss.cross_entropy, loss.focal, loss.smooth_l1])
@given(rng=seeds)
def test_each_term_of_the_cost(cost, rng):
    z, t = rng.normal(0, 3, 9), rng.random(9)
    assert_right(("", lambda p: cost(p["z"], t)[0].sum(), {"z": z}, {"z": cost(z, t)[1]}), rng)


def test_the_smooth_cost_has_a_slope_where_the_error_is_zero():
    assert loss.smooth_l1(np.ones(1), np.ones(1)) == pytest.approx((0.1, 0))


@given(seeds)
def test_the_whole_cost(rng):
    assert_right(cost_case(rng), rng)


@settings(max_examples=3)
@given(seeds)
def test_the_whole_net(rng):
    assert_right(net_case(rng), rng, step=1e-7)
