"""Exercises of chapter 10: eqs. 4-7, learning from two points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.course import exercise, question
from marvin import learning
from marvin.saliency import Weights


@exercise(
    "warm-up",
    inputs=lambda rng, n: (rng.normal(), rng.normal()),
    hints=[
        "Squash each X with tanh before you compare it with its target.",
        "The wrong winner's target is 0. The true position's is 1.",
    ],
)
def two_point_cost(X_m: float, X_n: float) -> float:
    """Return ½(e_m² + e_n²) (eqs. 4-5), given X at the winner m and at the true position n."""
    e_m = 0 - np.tanh(X_m)
    e_n = 1 - np.tanh(X_n)
    return (e_m**2 + e_n**2) / 2


two_point_cost.mistake(
    "The targets are swapped: the winner is the one that is wrong.",
    lambda X_m, X_n: two_point_cost(X_n, X_m),
)
two_point_cost.mistake(
    "The targets are for g(X), not for X.", lambda X_m, X_n: (X_m**2 + (1 - X_n) ** 2) / 2
)


def _output_error(hidden: np.ndarray, c: np.ndarray, c0: float, target: float) -> float:
    return float((target - np.tanh(c @ hidden + c0)) ** 2 / 2)


def _channel_problem(result: np.ndarray, *arguments: Any) -> tuple:
    A_bar, c, c0, target = arguments
    return lambda p: _output_error(np.tanh(A_bar), p["c"], c0, target), {"c": c}, {"c": -result}


@exercise(
    "core",
    inputs=lambda rng, n: (
        rng.normal(size=4),
        rng.normal(0, 0.6, 4),
        rng.normal(0, 0.3),
        float(rng.integers(2)),
    ),
    hints=[
        "Go forwards first: $g(\\bar A)$, then $X$, then $g(X)$, then $e$.",
        "$g'(X) = 1 - g(X)^2$, and you have $g(X)$ already.",
        "$e\\,g'(X)$ is one number. Multiply the four hidden units by it.",
    ],
    gradient=_channel_problem,
)
def channel_pull(A_bar: np.ndarray, c: np.ndarray, c0: float, target: float) -> np.ndarray:
    """Return one term of eq. 6 without η, −∂(½e²)/∂c: (4,), for a unit with Ā (4,)."""
    hidden = np.tanh(A_bar)
    output = np.tanh(c @ hidden + c0)
    # The minus of gradient descent cancels the minus in ∂e/∂g(X) = −1.
    return (target - output) * (1 - output**2) * hidden


channel_pull.mistake(
    "The slope g′(X) of the output is missing.",
    lambda A_bar, c, c0, t: (t - np.tanh(c @ np.tanh(A_bar) + c0)) * np.tanh(A_bar),
)
channel_pull.mistake(
    "c multiplies g(Ā), so the last factor is g(Ā), not Ā.",
    lambda A_bar, c, c0, t: channel_pull(A_bar, c, c0, t) * A_bar / np.tanh(A_bar),
)
channel_pull.mistake(
    "X includes the bias c0.", lambda A_bar, c, c0, t: channel_pull(A_bar, c, 0, t)
)


def _unit(rng: np.random.Generator, n: int) -> tuple:
    A, W = rng.normal(0, 1 / np.sqrt(n + 1), (2, n + 1, n + 1, n + 1))
    return A, W, rng.normal(0, 0.6, n + 1), rng.normal(0, 0.3), float(rng.integers(2))


def _unit_problem(result: tuple, *arguments: Any) -> tuple:
    A, W, c, c0, target = arguments

    def loss(p: dict) -> float:
        return _output_error(np.tanh(np.sum(p["W"] * A, axis=(1, 2))), p["c"], p["c0"], target)

    params = {"W": W, "c": c, "c0": np.array(c0)}
    return loss, params, {name: -np.asarray(pull) for name, pull in zip(params, result)}


@exercise(
    "hard",
    inputs=_unit,
    hints=[
        "Forwards: $\\bar A$ is the sum of `W * A` over the last two axes, one number a channel.",
        "Let $\\delta = e\\,g'(X)$. It is the pull on $c_0$, and both other pulls start from it.",
        "Each kernel's pull is its patch times one number, $\\delta\\,c_A\\,g'(\\bar A)$. "
        "Give those numbers the shape (C, 1, 1).",
    ],
    gradient=_unit_problem,
)
def unit_pull(
    A: np.ndarray, W: np.ndarray, c: np.ndarray, c0: float, target: float
) -> tuple[np.ndarray, np.ndarray, float]:
    """Return −∂(½e²)/∂W, −∂(½e²)/∂c and −∂(½e²)/∂c0 for the unit over the patches A.

    A and W are (C, k, k), and c is (C,). These are one term of eqs. 7 and 6, without η.
    """
    hidden = np.tanh(np.sum(W * A, axis=(1, 2)))
    output = np.tanh(c @ hidden + c0)
    # Backwards: to X, then through c and the hidden unit's own tanh to Ā.
    delta = (target - output) * (1 - output**2)
    delta_hidden = delta * c * (1 - hidden**2)
    return delta_hidden[:, None, None] * A, delta * hidden, delta


def _kernel_pull_over(factor: np.ndarray, *arguments: Any) -> tuple:
    on_W, on_c, on_c0 = unit_pull(*arguments)
    return on_W / factor[:, None, None], on_c, on_c0


unit_pull.mistake(
    "The pull on W lacks the factor c_A, which lies on the path from Ā to X.",
    lambda A, W, c, c0, t: _kernel_pull_over(c, A, W, c, c0, t),
)
unit_pull.mistake(
    "The pull on W lacks g′(Ā). There are two tanhs between W and the error.",
    lambda A, W, c, c0, t: _kernel_pull_over(np.cosh((W * A).sum((1, 2))) ** -2, A, W, c, c0, t),
)
unit_pull.replaces(
    learning.pull, lambda answer, A, w, target: Weights(*answer(A, w.W, w.c, float(w.c0), target))
)


def _number_line(rng: np.random.Generator, n: int) -> tuple:
    goal, share = int(rng.integers(20, 60)), rng.uniform(0.2, 0.5)

    def miss(weights: float) -> float:
        return abs(weights - goal)

    def improve(weights: float) -> float:
        return weights + share * (goal - weights)

    miss.__doc__ = f"abs(weights - {goal})"
    improve.__doc__ = f"weights + {share:.4f} * ({goal} - weights)"
    start = float(rng.choice([0, 0, goal + 1, goal + 3]))  # the last misses by exactly `close`
    return start, miss, improve, 3.0, int(rng.integers(2, 7))


@exercise(
    "core",
    inputs=_number_line,
    hints=[
        "Look before each step, the first one too: a net that is right must be left alone.",
        "A `while` loop with two conditions: still too far, and still some repeats left.",
    ],
)
def corrected(
    weights: Any, miss: Callable, improve: Callable, close: float, repeats: int
) -> tuple[Any, int]:
    """Return the weights after one correction, and the number of steps that it took.

    `miss(weights)` is the winner's distance from the truth, and `improve(weights)` returns the
    weights after one step. Step while the miss is above `close`, at most `repeats` times.
    """
    steps = 0
    # The miss is measured afresh each time, because a step can bring a new winner.
    while steps < repeats and miss(weights) > close:
        weights = improve(weights)
        steps += 1
    return weights, steps


def _step_first(weights: float, miss: Callable, improve: Callable, close: float, n: int) -> tuple:
    weights, steps = corrected(improve(weights), miss, improve, close, n - 1)
    return weights, steps + 1


corrected.mistake("You step before you look. A winner that is close needs no step.", _step_first)
corrected.mistake(
    "A miss of exactly `close` is close enough.",
    lambda weights, miss, improve, close, n: corrected(weights, miss, improve, close - 1e-9, n),
)
corrected.mistake(
    "That is one step more than `repeats` allows.",
    lambda weights, miss, improve, close, n: corrected(weights, miss, improve, close, n + 1),
)
corrected.mistake(
    "That can go on for ever. Stop after `repeats` steps, even if the winner is still wrong.",
    lambda weights, miss, improve, close, repeats: corrected(weights, miss, improve, close, 999),
)
corrected.mistake(
    "One step may not be enough. Repeat it on the same frame.",
    lambda weights, miss, improve, close, repeats: corrected(weights, miss, improve, close, 1),
)


@question(
    "core",
    choices={"eta": [0.05, 0.1, 0.2], "c": [0.5, 0.8, 1.5], "spread": [0.1, 0.25, 0.5, 2.0]},
    hints=[
        "With zero kernels, $e_m = 0$, $e_n = 1$ and both slopes are 1. What is $\\Delta W$?",
        "The new $\\bar A_n$ is $\\sum \\Delta W \\cdot A_n$, a sum of 256 squares.",
    ],
)
def first_response(eta: float, c: float, spread: float) -> float:
    """Ā at the true position after the first step from zero kernels."""
    return eta * c * 256 * spread**2


first_response.mistake(
    "The patch enters twice: once in ΔW, and once in eq. 1.",
    lambda eta, c, spread: eta * c * 256 * spread,
)
first_response.mistake(
    "All 256 entries of the kernel move, and their effects add up.",
    lambda eta, c, spread: eta * c * spread**2,
)
