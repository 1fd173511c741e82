"""Validation, early stopping and the best of five."""

from dataclasses import replace

import numpy as np
import pytest

from xuhogg.training import (
    Settings,
    TrainingError,
    all_patterns,
    choose_inputs,
    error_meter,
    split,
    train,
)

QUICK = Settings(epochs=60, starts=2, check_every=10)


def noisy_waves(count=3, frames=30, noise=0.2, seed=0):
    rng = np.random.default_rng(seed)
    t = np.arange(frames)[:, None] / 2 + np.arange(7)
    return [np.sin(t + start) + rng.normal(0, noise, t.shape) for start in range(count)]


def test_the_papers_counts():
    walks = [np.zeros((states, 7)) for states in [59] * 6 + [58, 48]]
    sets = split(all_patterns(walks, 1), 6, np.random.default_rng(0))
    assert [sum(c.sum() for c in part.counted) for part in sets] == [372, 48]
    assert all((a ^ b).all() for a, b in zip(sets[0].counted, sets[1].counted))


def test_the_nets_kept_are_those_with_the_least_validation_error():
    walks = noisy_waves(noise=1.0)
    nets, history = train(walks, replace(QUICK, rate=0.3), seed=4)
    validation = split(all_patterns(walks, 1), None, np.random.default_rng(4))[1]
    (error,) = error_meter(validation)(nets)
    np.testing.assert_allclose(error, history.validation.min(axis=(0, 2)), rtol=1e-4)
    assert (error < history.validation[-1].min(axis=1) - 0.01).any()  # it did overfit


@pytest.mark.parametrize("through_time", [False, True])
def test_training_learns_and_test_walks_are_only_watched(through_time):
    settings = replace(QUICK, through_time=through_time)
    nets, history = train(noisy_waves(), settings, test=noisy_waves(seed=1))
    assert history.epochs.tolist() == [0, 10, 20, 30, 40, 50, 60]
    assert history.test[-1].mean() < 0.6 * history.test[0].mean()
    np.testing.assert_array_equal(nets.W, train(noisy_waves(), settings)[0].W)


def test_training_stops_when_patience_runs_out():
    history = train(noisy_waves(), replace(QUICK, rate=1e-9, patience=20))[1]
    assert history.epochs[-1] == 20


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rate", [10, 1e6, 1e300])
def test_divergence_is_refused(rate):
    with pytest.raises(TrainingError, match="diverged"):
        train(noisy_waves(), replace(QUICK, rate=rate))


def test_a_net_sees_its_own_past_newest_first_and_then_the_newest_of_the_rest():
    assert choose_inputs(2)[1].tolist() == [22, 29]
    assert choose_inputs(11)[1].tolist() == [1, 8, 15, 22, *range(28, 35)]
