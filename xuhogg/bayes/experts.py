"""Jordan and Jacobs' mixture of experts, trained by expectation-maximisation (EM).

    p(t | x) = Σ_k g_k(x) · N(t; x W_k, σ_k²)        g = softmax(x V)

Each of K experts is a linear forecaster of the compact state. The gate g looks at the same
pattern x, (36,) with a 1 at its end, and says whom to believe. Nobody tells it how to divide
the work. `division` shows what it chose.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from xuhogg.following import Step, Stepwise
from xuhogg.model import Model, describe
from xuhogg.state import COMPACT, patterns, to_poses, to_states
from xuhogg.walks import Walk

PENALTY = 3.0  # on the squares of the experts' weights, and of the gate's
USUAL_VARIANCE = 0.1  # of one imaginary error per expert, so that none can shrink onto a point


@dataclass(frozen=True)
class Experts(Stepwise):
    """Also a `Predictor`, which forecasts the mixture's mean and needs no memory."""

    W: np.ndarray  # (K, 36, 7)
    variances: np.ndarray  # (K, 7)
    V: np.ndarray  # (36, K)

    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        X = with_bias(past[:, :, COMPACT].reshape(len(past), -1))
        states = np.zeros_like(past[:, -1])
        states[:, COMPACT] = np.einsum("pk,kpd->pd", np.exp(log_softmax(X @ self.V)), X @ self.W)
        return states, memory


def with_bias(X: np.ndarray) -> np.ndarray:
    return np.hstack([X, np.ones((len(X), 1))])


def log_softmax(scores: np.ndarray) -> np.ndarray:
    return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)


def log_joint(experts: Experts, X: np.ndarray, T: np.ndarray) -> np.ndarray:
    """log g_k(x) + log N(t; x W_k, σ_k²) for each pattern and expert, (P, K)."""
    variances = experts.variances[:, None]
    misfit = (T - X @ experts.W) ** 2 / variances + np.log(2 * np.pi * variances)
    return log_softmax(X @ experts.V) - misfit.sum(axis=2).T / 2


def responsibilities(experts: Experts, X: np.ndarray, T: np.ndarray) -> np.ndarray:
    """The E-step: h_k = p(expert k | x, t), by Bayes' rule, (P, K)."""
    return np.exp(log_softmax(log_joint(experts, X, T)))


def gate_cost(V: np.ndarray, X: np.ndarray, h: np.ndarray) -> tuple[float, np.ndarray]:
    """−Σ h log g + ½ λ‖V‖², and its gradient Xᵀ(g − h) + λV."""
    log_g = log_softmax(X @ V)
    cost = -np.sum(h * log_g) + PENALTY / 2 * np.sum(V**2)
    return float(cost), X.T @ (np.exp(log_g) - h) + PENALTY * V


def maximise(V: np.ndarray, X: np.ndarray, T: np.ndarray, h: np.ndarray) -> Experts:
    """The M-step: ridge regression for each expert on its share, and a gate that imitates h."""
    penalty = PENALTY * np.eye(X.shape[1])
    weighted = h.T[:, None] * X.T
    W = np.linalg.solve(weighted @ X + penalty, weighted @ T)
    squares = np.einsum("pk,kpd->kd", h, (T - X @ W) ** 2) + PENALTY * np.sum(W**2, axis=1)
    variances = (squares + USUAL_VARIANCE) / (h.sum(axis=0)[:, None] + 1)

    # The gate's curvature never exceeds XᵀX/2 + λI, so Newton steps with that cannot overshoot.
    inverse_bound = np.linalg.inv(X.T @ X / 2 + penalty)
    for _ in range(10):
        V = V - inverse_bound @ gate_cost(V, X, h)[1]
    return Experts(W, variances, V)


def log_posterior(experts: Experts, X: np.ndarray, T: np.ndarray) -> float:
    """What EM climbs: the log likelihood, less the penalties."""
    likelihood = np.logaddexp.reduce(log_joint(experts, X, T), axis=1).sum()
    squares = PENALTY * np.sum(experts.W**2, axis=1) + USUAL_VARIANCE
    penalties = np.sum(squares / experts.variances + np.log(experts.variances))
    return float(likelihood - (penalties + PENALTY * np.sum(experts.V**2)) / 2)


def em_rounds(X: np.ndarray, T: np.ndarray, count: int, seed: int = 0) -> Iterator[Experts]:
    """Ever better mixtures of `count` experts for inputs X, (P, n), and targets T, (P, D)."""
    V = np.random.default_rng(seed).normal(0, 0.3, (X.shape[1], count))
    h = np.exp(log_softmax(X @ V))
    while True:
        experts = maximise(V, X, T, h)
        yield experts
        V, h = experts.V, responsibilities(experts, X, T)


def fit_experts(walks: Sequence[Walk], count: int = 4, seed: int = 0, rounds: int = 50) -> Model:
    shapes, scaling, poses = describe(walks)
    pairs = [patterns(scaling.apply(to_states(walk))[:, COMPACT]) for walk in poses]
    X, T = map(np.concatenate, zip(*pairs))
    *_, experts = islice(em_rounds(with_bias(X), T, count, seed), rounds)
    return Model(shapes, scaling, experts, poses)


def division(model: Model, walk: Walk) -> np.ndarray:
    """The gate's share for each expert at each pattern of a walk, (P, K)."""
    if not isinstance(model.predictor, Experts):
        raise ValueError("only a model from `fit_experts` has a gate")
    states = model.scaling.apply(to_states(to_poses(model.shapes, walk.controls)))
    X = with_bias(patterns(states[:, COMPACT])[0])
    return np.exp(log_softmax(X @ model.predictor.V))
