"""MacKay's framework on problems whose answer is known."""

import numpy as np
import pytest

from xuhogg.bayes import evidence
from xuhogg.bayes.net import Net, backward, committee, forward


def problem(count, seed=0):
    """The target depends on inputs 0 and 1. Inputs 2-6 are distractions, and 7 is the bias."""
    rng = np.random.default_rng(seed)
    x = np.c_[rng.normal(size=(count, 7)), np.ones(count)]
    return x, np.tanh(2 * x[:, 0] + 1) + 0.5 * x[:, 1] + rng.normal(0, 0.2, count)


@pytest.fixture(scope="module")
def posterior():
    return evidence.fit_posterior(*problem(300), 4, np.random.default_rng(0), steps=30)


def test_the_noise_is_found_and_the_error_bars_hold(posterior):
    assert posterior.beta**-0.5 == pytest.approx(0.2, rel=0.1)
    x, t = problem(2000, seed=1)
    misses = np.abs(forward(posterior.net, x)[1][:, 0] - t)
    assert 0.86 < np.mean(misses < 1.645 * np.sqrt(posterior.variance(x))) < 0.94


def test_error_bars_widen_far_from_the_data(posterior):
    x = problem(50)[0]
    assert posterior.variance(20 * x).mean() > 3 * posterior.variance(x).mean()


def test_distractions_are_switched_off(posterior):
    x = problem(300)[0]
    H, y = forward(posterior.net, x)
    use = backward(posterior.net, x, H, np.ones_like(y))[1].std(axis=0, mean=0)
    assert use[2:7].max() < 0.1 * use[:2].min()


def test_the_estimates_of_alpha_and_beta_maximise_a_linear_models_evidence():
    x, t = problem(400)

    def log_evidence(alpha, beta):
        C = x @ x.T / alpha + np.eye(len(t)) / beta
        return -(np.linalg.slogdet(C)[1] + t @ np.linalg.solve(C, t)) / 2

    alpha, beta, one_group = np.ones(8), 1.0, np.zeros(8, int)
    for _ in range(20):
        covariance = np.linalg.inv(beta * x.T @ x + np.diag(alpha))
        w, gamma = beta * covariance @ x.T @ t, 1 - alpha * covariance.diagonal()
        alpha = evidence.new_alpha(w, gamma, one_group, usual=alpha)  # so the extra weight is moot
        beta = evidence.new_beta(x @ w - t, gamma)
    best = log_evidence(alpha[0], beta)
    for a, b in (1.02, 1), (0.98, 1), (1, 1.005), (1, 0.995):
        assert log_evidence(a * alpha[0], b * beta) < best


def test_a_marquardt_step_never_goes_uphill():
    w, mu = np.array([2.0]), 1e-3
    new_w, new_mu = evidence.marquardt_step(lambda w: w[0] ** 4, w, 4 * w**3, np.zeros((1, 1)), mu)
    assert abs(new_w[0]) < 2 and new_mu > mu


def test_a_committee_is_the_mean_of_its_members():
    rng = np.random.default_rng(0)
    members = [Net(*(rng.normal(size=s) for s in [(3, 8), (3, 1), (8, 1)])) for _ in range(4)]
    x = problem(5)[0]
    mean = np.mean([forward(net, x)[1] for net in members], axis=0)
    np.testing.assert_allclose(forward(committee(members), x)[1], mean)
