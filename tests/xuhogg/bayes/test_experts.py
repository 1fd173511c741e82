"""The mixture of experts."""

from itertools import islice

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.xuhogg import gaits
from xuhogg.bayes import experts, figures
from xuhogg.evaluation import evaluate


def two_regimes(seed):
    rng = np.random.default_rng(seed)
    X = experts.with_bias(rng.normal(size=(200, 2)))
    return X, np.sign(X[:, :1]) * (X[:, 1:2] + 2) + rng.normal(0, 0.1, (200, 1))


@settings(max_examples=10)
@given(st.integers(0, 1000), st.integers(1, 4))
def test_no_round_of_em_lowers_the_posterior(seed, count):
    X, T = two_regimes(seed)
    rounds = islice(experts.em_rounds(X, T, count, seed), 15)
    assert np.diff([experts.log_posterior(mixture, X, T) for mixture in rounds]).min() > -1e-8


def test_the_gate_finds_two_regimes():
    X, T = two_regimes(0)
    *_, mixture = islice(experts.em_rounds(X, T, 2), 50)
    agreement = np.mean((X @ mixture.V).argmax(axis=1) == (X[:, 0] > 0))
    assert max(agreement, 1 - agreement) > 0.95


def test_experts_forecast_walks_and_their_division_is_drawn():
    model, walk = experts.fit_experts(gaits.training_walks(), count=2), gaits.walk(30, seed=9)
    errors = evaluate(model, [walk])
    assert errors["nets"].mean() < 0.5 * errors["repeat"].mean()
    np.testing.assert_allclose(experts.division(model, walk).sum(axis=1), np.ones(24))
    assert len(figures.draw_division(model, {"→": walk}).axes[0].collections) == 2
