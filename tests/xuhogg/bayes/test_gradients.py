"""Every derivative of the Bayesian nets and the experts against numerical ones."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import check_gradient
from xuhogg import gradients
from xuhogg.bayes.evidence import linearise
from xuhogg.bayes.inputs import choose_inputs
from xuhogg.bayes.net import Net, flatten, forward

seeds = st.integers(0, 2**32 - 1).map(np.random.default_rng)
few = settings(max_examples=8)


def holds(case):
    report = check_gradient(*case[1:], tolerance=1e-7)
    assert report.ok, str(report)


def random_net(rng, h, n, scale):
    return Net(scale * rng.normal(size=(h, n)), rng.normal(size=(h, 1)), rng.normal(size=(n, 1)))


@few
@given(seeds, st.integers(1, 4), st.integers(1, 5), st.sampled_from([0.3, 4.0]))
def test_the_jacobian_and_the_bayesian_cost(rng, h, n, scale):
    holds(gradients.log_posterior(random_net(rng, h, n, scale), rng))


@few
@given(seeds, st.integers(1, 4), st.integers(1, 5), st.sampled_from([0.3, 4.0]))
def test_the_gradient_for_the_inputs(rng, h, n, scale):
    holds(gradients.sensitivity(random_net(rng, h, n, scale), rng))


@settings(max_examples=4)
@given(seeds, st.sampled_from([7, 2]), st.integers(0, 16))
def test_the_multi_step_cost(rng, steps, one):
    nets = gradients.random_stack(17, 1, 12, rng)
    holds(gradients.many_steps(nets, choose_inputs(12), rng, steps, one))


@few
@given(seeds, st.integers(1, 5), st.integers(2, 4))
def test_the_gate(rng, n, count):
    holds(gradients.gate(rng, n, count))


@few
@given(seeds, st.integers(1, 3), st.integers(1, 4))
def test_where_the_errors_vanish_the_gauss_newton_curvature_is_exact(rng, h, n):
    net, x = random_net(rng, h, n, 0.5), rng.normal(size=(6, n))
    w, t = flatten(net), forward(net, x)[1][:, 0]
    direction = rng.normal(size=len(w))

    def slope(params):
        return linearise(params["w"], x, t)[1] @ direction

    holds(("JᵀJ", slope, {"w": w}, {"w": linearise(w, x, t)[2] @ direction}))
