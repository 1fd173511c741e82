"""The paper's updates: batches of 12, the fan-in rate, and the memory between batches."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xuhogg.batches import Patterns, in_whole_walks, make_batches
from xuhogg.descent import descend, exact_epochs, paper_epochs
from xuhogg.network import Nets, backward, gradient_through_time, outputs, random_nets, run
from xuhogg.training import choose_inputs

lengths = st.lists(st.integers(1, 30), min_size=1, max_size=5)


def problem(lengths, seed=0):
    rng = np.random.default_rng(seed)
    counted = [np.arange(T)[:, None] % 5 != 3 for T in lengths]
    X, Y = ([rng.normal(size=(T, width)) for T in lengths] for width in (35, 7))
    return random_nets(choose_inputs(20), 8, 0.9, rng), Patterns(X, Y, counted)


def test_b1s_net_has_the_papers_241_weights_and_fan_ins():
    nets, _ = problem([1])
    before = deepcopy(nets)
    assert nets.weights().shape == (7, 241)
    assert 0.099 < np.abs(nets.weights()).max() <= 0.1
    descend(nets, np.full_like(nets.W, 2), np.full_like(nets.v, 3), rate=0.04)
    np.testing.assert_allclose(before.W - nets.W, 2 * 0.04 / 29, rtol=1e-4)
    np.testing.assert_allclose(before.v - nets.v, 3 * 0.04 / 9, rtol=1e-4)


@given(lengths)
def test_an_epoch_shows_each_training_pattern_once_in_batches_of_12(lengths):
    nets, data = problem(lengths)
    batches = make_batches(data, nets.inputs)
    assert {batch.x.shape for batch in batches} == {(7, 20, 12)}
    shown = np.concatenate([batch.target[0][batch.counted[0] > 0] for batch in batches])
    expected = np.concatenate([Y[c[:, 0], 0] for Y, c in zip(data.targets, data.counted)])
    np.testing.assert_allclose(np.sort(shown), np.sort(expected), rtol=1e-6)


@given(lengths)
def test_memory_runs_through_each_walk_from_zero_across_lanes_and_epochs(lengths):
    """While weights barely move, an epoch sums the paper's gradient over whole walks."""
    nets, data = problem(lengths)
    nets = replace(nets, W=5 * nets.W.astype(float), v=nets.v.astype(float))
    X, Y, counted = in_whole_walks(data)
    steps = run(nets, X)
    dW = sum(backward(nets, s, (s.y - y) * c)[0] for s, y, c in zip(steps, Y, counted))

    epochs = paper_epochs(nets, data, rate=1e-8)
    for _ in range(12):  # by now every reader has passed the start of a walk
        next(epochs)
    before = nets.W.copy()
    next(epochs)
    np.testing.assert_allclose((before - nets.W) * 29e8, dW, atol=1e-4)


@pytest.mark.parametrize("trainer", [paper_epochs, exact_epochs])
def test_stacked_nets_learn_what_each_would_alone(trainer):
    nets, data = problem([20, 9, 14])
    alone = Nets(nets.W[3:4].copy(), nets.v[3:4].copy(), nets.inputs[3:4], nets.a)
    start, own = alone.weights(), replace(data, targets=[Y[:, 3:4] for Y in data.targets])
    for _ in zip(range(5), trainer(nets, data, 0.04), trainer(alone, own, 0.04)):
        pass
    np.testing.assert_allclose(nets.weights()[3], alone.weights()[0], atol=1e-6)
    assert np.abs(alone.weights() - start).max() > 1e-3


def test_the_exact_option_steps_along_the_exact_gradient():
    nets, data = problem([12, 12, 6])  # 24 training patterns: two batches' worth
    X, Y, counted = in_whole_walks(data)
    before, steps = deepcopy(nets), run(nets, X)
    dW, _ = gradient_through_time(nets, steps, (outputs(steps) - Y) * counted)
    next(exact_epochs(nets, data, rate=29.0))
    np.testing.assert_allclose(before.W - nets.W, dW * 12 / counted.sum(), atol=1e-6)
