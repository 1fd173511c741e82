"""Exercises of chapter 1: gradients by hand and by numbers."""

from collections.abc import Callable

import numpy as np

from labkit.course import exercise, question


@question(
    "warm-up",
    choices={"w": [2, 3, 4, 5], "x": [2, 3, 4], "target": [-1, 1], "eta": [0.01, 0.02, 0.03]},
    hints=[
        "Work out the output $y$ and the error $e = y - \\text{target}$ first.",
        "$dE/dw = e\\,x$, and the step goes against it.",
    ],
)
def weight_after_step(w: float, x: float, target: float, eta: float) -> float:
    """The weight after one step of gradient descent on E = ½ (w x − target)²."""
    e = w * x - target
    return w - eta * e * x  # dE/dw = (dE/dy) (dy/dw) = e x


weight_after_step.mistake(
    "That step goes uphill: subtract the slope.",
    lambda w, x, target, eta: w + eta * (w * x - target) * x,
)
weight_after_step.mistake(
    "The chain rule has a second factor, dy/dw = x.",
    lambda w, x, target, eta: w - eta * (w * x - target),
)


@exercise(
    "warm-up",
    inputs=lambda rng, n: (rng.normal(size=n + 2),),
    hints=[
        "The slope is 1 at $u = 0$, and falls towards 0 on both sides.",
        "Compute $H = \\tanh u$ first. The slope is $1 - H^2$.",
    ],
)
def tanh_slope(u: np.ndarray) -> np.ndarray:
    """Return the slope of tanh at each entry of u, in an array of u's shape."""
    return 1 - np.tanh(u) ** 2


tanh_slope.mistake(
    "1 - H**2 needs the unit's output, H = tanh(u). You have used its input.", lambda u: 1 - u**2
)
tanh_slope.mistake(
    "H (1 - H) is the slope of the logistic function, not of tanh.",
    lambda u: np.tanh(u) * (1 - np.tanh(u)),
)
tanh_slope.mistake("The square belongs outside the tanh.", lambda u: 1 - np.tanh(u**2))


def _unit_problem(result: np.ndarray, w: np.ndarray, x: np.ndarray, target: float) -> tuple:
    return lambda p: (np.tanh(p["w"] @ x) - target) ** 2 / 2, {"w": w}, {"w": result}


@exercise(
    "core",
    inputs=lambda rng, n: (
        *rng.uniform(0.3, 0.9, (2, n + 1)) * rng.choice([-1, 1], (2, n + 1)),
        rng.uniform(-1, 1),
    ),
    hints=[
        "Go forwards first, and keep $y$ and $e = y - \\text{target}$.",
        "Three links join $w_i$ to $E$: $\\partial E/\\partial y$, $\\partial y/\\partial u$ and "
        "$\\partial u/\\partial w_i$. Only the last depends on $i$.",
        "The gradient is the number $e\\,(1 - y^2)$ times the vector $x$.",
    ],
    gradient=_unit_problem,
)
def unit_gradient(w: np.ndarray, x: np.ndarray, target: float) -> np.ndarray:
    """Return ∂E/∂w (n,) for E = ½ (y − target)² and y = tanh(w · x). w and x are (n,)."""
    y = np.tanh(w @ x)
    delta = (y - target) * (1 - y**2)  # ∂E/∂u, where u = w · x
    return delta * x


unit_gradient.mistake(
    "The slope of tanh, the chain's middle link, is missing.",
    lambda w, x, target: (np.tanh(w @ x) - target) * x,
)
unit_gradient.mistake(
    "That is the gradient for x. The derivative of w · x with respect to w is x.",
    lambda w, x, target: unit_gradient(x, w, target),
)
unit_gradient.mistake(
    "That is the gradient of y. The chain starts at E, with the error y - target.",
    lambda w, x, target: (1 - np.tanh(w @ x) ** 2) * x,
)


def _net_inputs(rng: np.random.Generator, n: int) -> tuple:
    hidden, inputs, patterns = n + 1, n + 2, 2 * n + 2
    W, v = rng.normal(0, 0.6, (hidden, inputs)), rng.normal(size=hidden)
    return W, v, rng.normal(size=(inputs, patterns)), rng.normal(size=patterns)


def _net_problem(
    result: tuple, W: np.ndarray, v: np.ndarray, X: np.ndarray, targets: np.ndarray
) -> tuple:
    def loss(p: dict) -> float:
        return np.sum((p["v"] @ np.tanh(p["W"] @ X) - targets) ** 2) / 2

    return loss, {"W": W, "v": v}, dict(zip("Wv", result))


@exercise(
    "hard",
    inputs=_net_inputs,
    hints=[
        "Write the shape beside every line. `H` is (h, L), and `e = y - targets` is (L,).",
        "$\\partial E/\\partial v$ is `H @ e`. The error that reaches hidden unit $j$ on pattern "
        "$l$ is $v_j e_l$: an outer product.",
        "`delta = np.outer(v, e) * (1 - H**2)` is (h, L). Which product of it with `X` sums "
        "over the patterns and has the shape of `W`?",
    ],
    gradient=_net_problem,
)
def net_gradient(
    W: np.ndarray, v: np.ndarray, X: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return ∂E/∂W (h, n) and ∂E/∂v (h,) for E = ½ Σ (y − targets)² and y = v tanh(W X).

    X is (n, L), with one pattern in each column. y and targets are (L,).
    """
    H = np.tanh(W @ X)  # (h, L)
    e = v @ H - targets  # (L,)
    delta = np.outer(v, e) * (1 - H**2)  # (h, L): back through v, then through tanh
    return delta @ X.T, H @ e  # each product sums over the patterns


def _without_slope(W: np.ndarray, v: np.ndarray, X: np.ndarray, targets: np.ndarray) -> tuple:
    H = np.tanh(W @ X)
    e = v @ H - targets
    return np.outer(v, e) @ X.T, H @ e


def _without_v(W: np.ndarray, v: np.ndarray, X: np.ndarray, targets: np.ndarray) -> tuple:
    dW, dv = net_gradient(W, v, X, targets)
    return dW / v[:, None], dv


net_gradient.mistake("The error must pass back through tanh: 1 - H**2 is missing.", _without_slope)
net_gradient.mistake("The error reaches hidden unit j multiplied by v[j].", _without_v)
net_gradient.mistake(
    "E is a sum over the patterns, not a mean.",
    lambda W, v, X, targets: tuple(g / len(targets) for g in net_gradient(W, v, X, targets)),
)


def _squared_sum(w: np.ndarray) -> float:
    """f(w) = sum(w)**2 + sum(w**3)"""
    return float(np.sum(w) ** 2 + np.sum(w**3))


@exercise(
    "core",
    inputs=lambda rng, n: (
        _squared_sum,
        rng.normal(size=(2,) if n == 1 else (n, n + 1)),
        rng.choice([0.05, 0.1, 0.2]),
    ),
    hints=[
        "Each entry needs two calls of `f`, with that entry alone moved.",
        "`np.ndindex(w.shape)` runs over every index of an array of any shape.",
        "Make an array `step` of zeros, set `step[index] = h`, and use `w + step` and `w - step`.",
    ],
)
def numerical_gradient(f: Callable, w: np.ndarray, h: float) -> np.ndarray:
    """Return the central differences of f at w, with step h, in an array of w's shape.

    f takes an array like w and returns a number. w may have any shape, and must not be changed.
    """
    gradient = np.zeros(w.shape)
    for index in np.ndindex(w.shape):
        step = np.zeros(w.shape)  # a fresh one, so that only this entry moves
        step[index] = h
        gradient[index] = (f(w + step) - f(w - step)) / (2 * h)
    return gradient


def _forward_differences(f: Callable, w: np.ndarray, h: float) -> np.ndarray:
    steps = h * np.eye(w.size).reshape(-1, *w.shape)
    return np.reshape([(f(w + step) - f(w)) / h for step in steps], w.shape)


numerical_gradient.mistake(
    "That is the forward difference. Take a step to each side of w.", _forward_differences
)
numerical_gradient.mistake(
    "The two points are 2 h apart, not h.", lambda f, w, h: 2 * numerical_gradient(f, w, h)
)
numerical_gradient.mistake(
    "w + h moves every entry at once. Move one at a time.",
    lambda f, w, h: np.full(w.shape, (f(w + h) - f(w - h)) / (2 * h)),
)


def _two_gradients(rng: np.random.Generator, n: int) -> tuple:
    a, b = rng.normal(size=(2, n + 1)) * 10.0 ** rng.choice([-12, 0, 6] if n > 1 else [0])
    return (0 * a, 0 * b) if n > 2 and rng.random() < 0.4 else (a, b)


@exercise(
    "warm-up",
    inputs=_two_gradients,
    hints=[
        "`np.linalg.norm` gives the length of a vector.",
        "Test whether the larger length is zero. Adding a small constant to it would spoil the "
        "answer for gradients that are smaller still.",
    ],
)
def relative_error(a: np.ndarray, n: np.ndarray) -> float:
    """Return ‖a − n‖ / max(‖a‖, ‖n‖) for two vectors of one length, or 0 if both are all zero."""
    size = max(np.linalg.norm(a), np.linalg.norm(n))
    return float(np.linalg.norm(a - n) / size) if size > 0 else 0.0


relative_error.mistake(
    "That is the absolute error: divide it by the larger length.",
    lambda a, n: np.linalg.norm(a - n),
)
relative_error.mistake(
    "Take the length of the difference, not the difference of the lengths.",
    lambda a, n: relative_error(np.linalg.norm([a], axis=1), np.linalg.norm([n], axis=1)),
)
