"""The recurrent net against its equations written out, and both gradients against numbers."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from labkit import check_gradient
from xuhogg.network import Nets, backward, forward, gradient_through_time, outputs, run


@st.composite
def problems(draw, a=(0.0, 0.5, 0.9), scale=(0.1, 1.0, 3.0)):
    """Nets, patterns (T, 35, L), targets and counted flags. A scale of 3 saturates tanh."""
    N, n, h, T, L = (draw(st.integers(1, most)) for most in (3, 5, 4, 6, 3))
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    W = draw(st.sampled_from(scale)) * rng.normal(size=(N, h, n + h + 1))
    inputs = np.array([rng.choice(35, n, replace=False) for _ in range(N)])
    nets = Nets(W, rng.normal(size=(N, 1, h + 1)), inputs, draw(st.sampled_from(a)))
    counted = rng.random((T, 1, 1, L)) < 0.8
    counted[-1, 0, 0, 0] = True
    return nets, rng.normal(size=(T, 35, L)), rng.normal(size=(T, N, 1, L)), counted


def literal_outputs(W, v, a, walk):
    """One net on one walk, unit by unit."""
    h = len(W)
    M, ys = [0.0] * h, []
    for x in walk:
        H = [np.tanh(sum(w * z for w, z in zip(W[j], [*x, *M, 1]))) for j in range(h)]
        ys.append(sum(w * u for w, u in zip(v, [*H, 1])))
        M = [a * M[j] + (1 - a) * H[j] for j in range(h)]
    return ys


def paper_gradient(nets, X, Y, counted):
    steps = run(nets, X)
    shares = [backward(nets, s, e) for s, e in zip(steps, (outputs(steps) - Y) * counted)]
    return {"W": sum(share[0] for share in shares), "v": sum(share[1] for share in shares)}


def exact_gradient(nets, X, Y, counted):
    steps = run(nets, X)
    return dict(zip("Wv", gradient_through_time(nets, steps, (outputs(steps) - Y) * counted)))


@given(problems())
def test_the_stack_equals_one_net_on_one_walk_at_a_time(problem):
    nets, X, _, _ = problem
    y = outputs(run(nets, X))
    for k, lane in np.ndindex(len(nets.W), X.shape[2]):
        expected = literal_outputs(nets.W[k], nets.v[k, 0], nets.a, X[:, nets.inputs[k], lane])
        np.testing.assert_allclose(y[:, k, 0, lane], expected, atol=1e-9)


@given(problems())
def test_the_papers_gradient_is_that_of_eq_2_with_memory_held_fixed(problem):
    nets, X, Y, counted = problem
    n = nets.inputs.shape[1]
    held = [(step.z[:, :n], step.z[:, n:-1]) for step in run(nets, X)]

    def loss(params):
        y = np.stack([forward(replace(nets, **params), x, M).y for x, M in held])
        return 0.5 * np.sum(counted * (y - Y) ** 2)

    report = check_gradient(
        loss, {"W": nets.W, "v": nets.v}, paper_gradient(*problem), tolerance=1e-7
    )
    assert report.ok, str(report)


@given(problems())
@settings(max_examples=12)
def test_back_propagation_through_time_is_the_gradient_of_eq_2(problem):
    nets, X, Y, counted = problem

    def loss(params):
        return 0.5 * np.sum(counted * (outputs(run(replace(nets, **params), X)) - Y) ** 2)

    report = check_gradient(
        loss, {"W": nets.W, "v": nets.v}, exact_gradient(*problem), tolerance=1e-7
    )
    assert report.ok, str(report)


@given(problems(scale=[0.5]))
def test_the_two_gradients_differ_once_memory_is_read(problem):
    same = np.allclose(paper_gradient(*problem)["W"], exact_gradient(*problem)["W"], 1e-9, 0)
    assert same == (len(problem[1]) == 1)


@given(problems(a=[0.0]))
def test_with_a_zero_the_memory_is_a_copy_of_the_hidden_units(problem):
    nets, X, _, _ = problem
    steps, n = run(nets, np.concatenate([X, X])), nets.inputs.shape[1]
    assert not steps[0].z[:, n:-1].any()
    for before, after in zip(steps, steps[1:]):
        np.testing.assert_array_equal(after.z[:, n:-1], before.H)


@given(problems())
def test_a_net_is_blind_to_inputs_outside_its_subset(problem):
    nets, X, _, _ = problem
    masked = X * np.isin(np.arange(35), nets.inputs[0])[:, None]
    np.testing.assert_array_equal(outputs(run(nets, masked))[:, 0], outputs(run(nets, X))[:, 0])
