"""Exercises of chapter 7: fan-in, overfitting and early stopping."""

from collections.abc import Callable

import numpy as np

from labkit.course import exercise, question
from xuhogg import descent, network, training
from xuhogg.batches import Patterns, in_whole_walks
from xuhogg.exercises.memory import random_walk


@question(
    "warm-up",
    choices={"n": [9, 15, 21, 29, 44], "L": [6, 8, 12, 16, 20], "size": [0.5, 1.5, 2.0]},
    hints=[
        "The gradient is the sum of $L$ equal terms $e\\,z$. How much does a step change $y$?",
        "A step multiplies $e$ by $1 - \\eta L \\lVert z \\rVert^2$. When is that $-1$?",
    ],
)
def largest_rate(n: int, L: int, size: float) -> float:
    """The rate above which a linear unit's error grows, for L copies of n inputs of ±size."""
    # A step multiplies the error by 1 − η L ‖z‖², which must not pass −1.
    return 2 / (L * n * size**2)


largest_rate.mistake(
    "That rate removes the error in one step. A larger one overshoots, but still converges.",
    lambda n, L, size: largest_rate(n, L, size) / 2,
)
largest_rate.mistake(
    "The gradients of the L patterns are summed.", lambda n, L, size: largest_rate(n, 1, size)
)


def _weights_and_gradients(rng: np.random.Generator, n: int) -> tuple:
    shapes = 2 * [(n + 1, 2 * n + 2), (n + 2,)]
    return *(rng.normal(size=shape).round(1) for shape in shapes), round(rng.uniform(0.2, 0.9), 1)


@exercise(
    "warm-up",
    inputs=_weights_and_gradients,
    hints=[
        "A unit's fan-in is the number of weights that lead to it, its bias among them.",
        "Each row of `W` leads to one hidden unit, and all of `v` leads to the output.",
    ],
)
def descent_step(
    W: np.ndarray, v: np.ndarray, dW: np.ndarray, dv: np.ndarray, rate: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return new weights W (h, n + h + 1) and v (h + 1,), one step down the gradient dW, dv.

    Each weight's learning rate is `rate` over the fan-in of the unit that it leads to.
    """
    return W - rate / W.shape[1] * dW, v - rate / len(v) * dv


def _each_descent(
    answer: Callable, nets: network.Nets, dW: np.ndarray, dv: np.ndarray, rate: float
) -> None:
    for n, (W, v) in enumerate(zip(nets.W, nets.v[:, 0])):
        W[:], v[:] = answer(W, v, dW[n], dv[n, 0], rate)


descent_step.mistake(
    "The fan-in of a hidden unit is the number of columns of W, not of rows.",
    lambda W, v, dW, dv, rate: (W - rate / len(W) * dW, v - rate / len(v) * dv),
)
descent_step.mistake(
    "That step goes uphill.", lambda W, v, dW, dv, rate: descent_step(W, v, dW, dv, -rate)
)
descent_step.replaces(descent.descend, _each_descent)


def _forecasts(rng: np.random.Generator, n: int) -> tuple[np.ndarray, ...]:
    y, targets = rng.normal(size=(2, n + 2, n + 1)).round(1)
    return y, targets, (rng.permutation(y.size).reshape(y.shape) <= n).astype(float)


@exercise(
    "warm-up",
    inputs=_forecasts,
    hints=[
        "Multiply the squared errors by `counted` before you add them up.",
        "Divide by the number of patterns that count, and take the root last.",
    ],
)
def counted_rms(y: np.ndarray, targets: np.ndarray, counted: np.ndarray) -> float:
    """Return the root mean square of y − targets where `counted` is 1 and not 0. All are (T, L)."""
    return np.sqrt(np.sum(counted * (y - targets) ** 2) / np.sum(counted))


def _meter(answer: Callable, *sets: Patterns) -> Callable:
    X, Y, _ = in_whole_walks(sets[0])
    masks = [in_whole_walks(data)[2][:, 0, 0] for data in sets]

    def measure(nets: network.Nets) -> list[list[float]]:
        y = network.outputs(network.run(nets, X))
        return [[answer(y[:, n, 0], Y[:, n, 0], c) for n in range(len(nets.W))] for c in masks]

    return measure


counted_rms.mistake(
    "You divide by all the patterns, so those left out count as perfect forecasts.",
    lambda y, targets, counted: np.sqrt(np.mean(counted * (y - targets) ** 2)),
)
counted_rms.mistake("The root is missing.", lambda *arguments: counted_rms(*arguments) ** 2)
counted_rms.replaces(training.error_meter, _meter)


def _one_epoch(rng: np.random.Generator, n: int) -> tuple:
    W, v, a, X, targets = random_walk(rng, n + 1)
    counted = (np.arange(len(X)) != rng.integers(1, 4)).astype(float)
    return W, v, a, X, targets, counted, 0.5, int(rng.choice([2, 3]))


@exercise(
    "hard",
    inputs=_one_epoch,
    hints=[
        "Use two loops: over `range(0, T, batch)`, and inside it over that batch's patterns.",
        "Set `dW` and `dv` to zero before each batch. Set the memory to zero only once.",
        "Multiply the error by `counted[t]`. Then a held-out pattern adds nothing to the "
        "gradient, and needs no `if`.",
    ],
)
def trained_on_walk(
    W: np.ndarray,
    v: np.ndarray,
    a: float,
    X: np.ndarray,
    targets: np.ndarray,
    counted: np.ndarray,
    rate: float,
    batch: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return new weights W (h, n + h + 1) and v (h + 1,) after one pass over a walk.

    X is (T, n); targets and `counted`, 0 or 1, are (T,). Update after every `batch` patterns,
    counted or not, and after any that are left over. Leave the arguments unchanged.
    """
    M = np.zeros(len(W))
    for first in range(0, len(X), batch):
        dW, dv = np.zeros_like(W), np.zeros_like(v)
        for t in range(first, min(first + batch, len(X))):
            z = np.concatenate([X[t], M, [1]])
            H = np.tanh(W @ z)
            e = (v[:-1] @ H + v[-1] - targets[t]) * counted[t]
            dW += np.outer(e * v[:-1] * (1 - H**2), z)
            dv += e * np.append(H, 1)
            M = a * M + (1 - a) * H  # a held-out pattern still passes through the memory
        W, v = W - rate / W.shape[1] * dW, v - rate / len(v) * dv
    return W, v


def _forgetful(W: np.ndarray, v: np.ndarray, a: float, *rest: np.ndarray) -> tuple:
    X, targets, counted, rate, batch = rest
    for first in range(0, len(X), batch):
        part = slice(first, first + batch)
        W, v = trained_on_walk(W, v, a, X[part], targets[part], counted[part], rate, batch)
    return W, v


trained_on_walk.mistake("The memory must carry on from one batch to the next.", _forgetful)
trained_on_walk.mistake(
    "The held-out patterns have taught the net: `counted` is not used.",
    lambda W, v, a, X, targets, c, *rest: trained_on_walk(W, v, a, X, targets, c**0, *rest),
)
trained_on_walk.mistake(
    "You update after every pattern. Sum a batch's gradients first.",
    lambda *arguments: trained_on_walk(*arguments[:-1], 1),
)


def _curves(rng: np.random.Generator, n: int) -> tuple[np.ndarray]:
    shape = (n + 3, n + 1, n + 2)
    return (rng.permutation(np.prod(shape)).reshape(shape) / 100 + 0.3,)


@exercise(
    "core",
    inputs=_curves,
    hints=[
        "Take one variable at a time. `validation[:, d]` is a table of measurements by starts.",
        "`np.unravel_index(table.argmin(), table.shape)` gives the row and column of its least.",
    ],
)
def best_choices(validation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each variable's measurement (D,) and start (D,) with the least validation error.

    validation[k, d, s] is the error at measurement k of variable d's net from start s.
    """
    tables = [validation[:, d] for d in range(validation.shape[1])]
    when, start = np.array([np.unravel_index(table.argmin(), table.shape) for table in tables]).T
    return when, start


def _judged_at_the_end(validation: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    start = validation[-1].argmin(axis=1)
    return validation[:, np.arange(len(start)), start].argmin(axis=0), start


best_choices.mistake("Compare the starts at their best, not at their end.", _judged_at_the_end)
best_choices.mistake(
    "The measurement comes first and the start second.", lambda errors: best_choices(errors)[::-1]
)
best_choices.replaces(training.History.best, lambda answer, history: answer(history.validation))
