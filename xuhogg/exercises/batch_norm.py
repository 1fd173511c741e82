"""Exercises of chapter 16: batch normalisation, and its gradients."""

from collections.abc import Callable

import numpy as np

from labkit.course import exercise
from xuhogg.detector import layers


def _norm_inputs(rng: np.random.Generator, n: int) -> tuple:
    x = rng.normal(2, 3, (n, n, n + 3, n))
    if n == 3:
        x[..., 0] = 2  # a channel that never varies
        x[..., 1] *= 0.001  # and one so faint that it matters where the 1e-5 goes
    return x, rng.uniform(1.5, 3, n), rng.normal(size=n)


@exercise(
    "warm-up",
    inputs=_norm_inputs,
    hints=[
        "There is one $\\mu$ and one $\\sigma$ for each channel: reduce over `axis=(0, 1, 2)`.",
        "`x.var` divides by $n$, as we want. Add $10^{-5}$ to it before you take the root.",
    ],
)
def batch_normalised(x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """Return y = γ (x − μ) / σ + β, for x (N, H, W, C) and gamma and beta (C,).

    μ is a channel's mean over all pixels of all images, and σ = √(its variance + 1e-5).
    """
    mu, sigma = x.mean(axis=(0, 1, 2)), np.sqrt(x.var(axis=(0, 1, 2)) + 1e-5)
    return gamma * (x - mu) / sigma + beta


batch_normalised.mistake(
    "Each image is normalised on its own. Take the mean and variance over the whole batch.",
    lambda x, gamma, beta: np.concatenate([batch_normalised(one[None], gamma, beta) for one in x]),
)
batch_normalised.mistake(
    "A channel that never varies gives 0/0. Add 1e-5 to the variance.",
    lambda x, gamma, beta: gamma * (x - x.mean(axis=(0, 1, 2))) / x.std(axis=(0, 1, 2)) + beta,
)
batch_normalised.mistake(
    "The channels are pooled. Each has its own mean and variance.",
    lambda x, gamma, beta: gamma * (x - x.mean()) / np.sqrt(x.var() + 1e-5) + beta,
)
batch_normalised.mistake(
    "The 1e-5 goes inside the root: it is added to the variance.",
    lambda x, gamma, beta: gamma * (x - x.mean((0, 1, 2))) / (x.std((0, 1, 2)) + 1e-5) + beta,
)
batch_normalised.replaces(layers.batch_norm)


def _norm_backward_inputs(rng: np.random.Generator, n: int) -> tuple:
    x, gamma, beta = _norm_inputs(rng, n)
    return rng.normal(size=x.shape), x, gamma, beta


def _norm_problem(result: tuple, dy: np.ndarray, *inputs: np.ndarray) -> tuple:
    names = "x", "gamma", "beta"
    params, grads = dict(zip(names, inputs)), dict(zip(names, result))
    return lambda p: np.sum(dy * batch_normalised(**p)), params, grads


@exercise(
    "hard",
    inputs=_norm_backward_inputs,
    hints=[
        "$\\gamma$ and $\\beta$ are shared by all $n$ values: $d\\beta = \\sum_i dy_i$ and "
        "$d\\gamma = \\sum_i dy_i\\,\\hat x_i$.",
        "$\\partial\\mu/\\partial x_i = 1/n$. Differentiate $\\sigma^2$ and use "
        "$\\sum_j (x_j - \\mu) = 0$ to get $\\partial\\sigma/\\partial x_i = \\hat x_i/n$.",
        "$\\partial y_j/\\partial\\mu = -\\gamma/\\sigma$ and $\\partial y_j/\\partial\\sigma = "
        "-\\gamma\\hat x_j/\\sigma$. Multiply by $dy_j$ and sum: you have met both sums already.",
        "$dx_i = \\frac{\\gamma}{\\sigma}\\,(dy_i - d\\beta/n - \\hat x_i\\,d\\gamma/n)$.",
    ],
    gradient=_norm_problem,
)
def batch_norm_gradients(
    dy: np.ndarray, x: np.ndarray, gamma: np.ndarray, beta: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return ∂E/∂x (N, H, W, C), ∂E/∂γ (C,) and ∂E/∂β (C,).

    dy is ∂E/∂y for y = batch_normalised(x, gamma, beta).
    """
    pixels, n = (0, 1, 2), x.size // x.shape[3]
    sigma = np.sqrt(x.var(axis=pixels) + 1e-5)
    x_hat = (x - x.mean(axis=pixels)) / sigma
    dgamma, dbeta = np.sum(dy * x_hat, axis=pixels), dy.sum(axis=pixels)
    # The three paths from x to E: straight to its own y, through μ, and through σ.
    return gamma / sigma * (dy - dbeta / n - x_hat * dgamma / n), dgamma, dbeta


def _with_paths(through_mu: float, through_sigma: float) -> Callable:
    """The backward pass, with each of the indirect paths multiplied by a factor."""

    def backward(dy: np.ndarray, x: np.ndarray, gamma: np.ndarray, beta: np.ndarray) -> tuple:
        _, dgamma, dbeta = batch_norm_gradients(dy, x, gamma, beta)
        indirect = through_mu * dbeta + through_sigma * batch_normalised(x, dgamma, 0)
        sigma = np.sqrt(x.var(axis=(0, 1, 2)) + 1e-5)
        return gamma / sigma * (dy - indirect / x[..., 0].size), dgamma, dbeta

    return backward


batch_norm_gradients.mistake(
    "That treats the mean and the deviation as constants, but every x moves them both.",
    _with_paths(0, 0),
)
batch_norm_gradients.mistake("The path through the deviation is missing.", _with_paths(1, 0))
batch_norm_gradients.mistake("The path through the mean is missing.", _with_paths(0, 1))
batch_norm_gradients.mistake(
    "gamma scales every path from x to y, so it is a factor of dx.",
    lambda dy, x, gamma, beta: batch_norm_gradients(dy, x, np.ones_like(gamma), beta),
)
batch_norm_gradients.replaces(layers.batch_norm_backward)
