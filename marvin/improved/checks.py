"""The improved method's derivatives, for `marvin gradcheck`."""

from collections.abc import Iterator, Mapping

import numpy as np

from labkit.gradient.table import Case
from marvin.correlation import K, Level, correlate
from marvin.improved.learning import PENALTY, desired_response, gradient, sample_statistics
from marvin.improved.window import SIDE


def cost(W: np.ndarray, A: np.ndarray, T: np.ndarray) -> float:
    """E for one window A (C, SIDE, SIDE), straight from its map: S and b play no part."""
    wrapped = np.pad(A, ((0, 0), (0, K - 1), (0, K - 1)), mode="wrap")
    X = correlate(Level(wrapped), W).sum(axis=0)
    return float(np.sum((X - T) ** 2) + np.sum(PENALTY * W**2)) / 2


def gradient_cases(
    rng: np.random.Generator, arrays: Mapping[str, np.ndarray] | None = None
) -> Iterator[Case]:
    """A label and `check_gradient`'s arguments, at random kernels or two of a saved model's."""
    W = rng.normal(0, 0.02, (2, K, K))
    if arrays is not None:
        W = rng.choice(arrays["W"], 2, replace=False).astype(float)
    A = rng.normal(0, 0.3, (2, SIDE, SIDE))
    T = desired_response(*rng.uniform(0, SIDE - K, 2))
    statistics = sample_statistics(Level(A), T, np.zeros(0))
    grads = {"W": gradient(W, statistics.S, statistics.b)}
    yield "whole map", lambda params: cost(params["W"], A, T), {"W": W}, grads
