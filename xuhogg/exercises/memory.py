"""Exercises of chapter 6: the recurrent net and its memory."""

from collections.abc import Callable
from typing import Any

import numpy as np

from labkit.course import exercise, question
from xuhogg import network


@exercise(
    "warm-up",
    inputs=lambda rng, n: (*rng.uniform(-1, 1, (2, n + 1, n)).round(2), rng.uniform(0.6, 0.95)),
    hints=[
        "The new memory is a weighted mean of two things. Which two?",
        "The old memory has the weight $a$, and the two weights add up to 1.",
    ],
)
def memory_step(M: np.ndarray, H: np.ndarray, a: float) -> np.ndarray:
    """Return the next memory from the last one, M, and the hidden units H, of the same shape."""
    return a * M + (1 - a) * H


memory_step.mistake(
    "The weights are swapped: a is the share that is kept.",
    lambda M, H, a: memory_step(M, H, 1 - a),
)
memory_step.mistake("H needs its weight 1 - a, or M outgrows it.", lambda M, H, a: a * M + H)
memory_step.replaces(network.remember)


def _net_and_inputs(rng: np.random.Generator, n: int) -> tuple[np.ndarray, ...]:
    h, L = n + 1, n + 2
    shapes = [(h, n + h + 1), (h + 1,), (n, L), (h, L)]
    return tuple(rng.uniform(-0.9, 0.9, shape).round(2) for shape in shapes)


@exercise(
    "core",
    inputs=_net_and_inputs,
    hints=[
        "`np.vstack` puts $x$, $M$ and a row of $L$ ones on top of one another.",
        "The output has a bias too, the last entry of $v$, and it has no tanh.",
    ],
)
def net_step(
    W: np.ndarray, v: np.ndarray, x: np.ndarray, M: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the hidden units H (h, L) and the outputs y (L,) for one step of L walks.

    W is (h, n + h + 1) and v is (h + 1,). The inputs x are (n, L), and the memory M is (h, L).
    """
    z = np.vstack([x, M, np.ones(x.shape[1])])
    H = np.tanh(W @ z)
    return H, v[:-1] @ H + v[-1]


def _each_forward(
    answer: Callable, nets: network.Nets, x: np.ndarray, M: np.ndarray
) -> network.Activity:
    H, y = map(np.array, zip(*map(answer, nets.W, nets.v[:, 0], x, M)))
    one = np.ones_like(H[:, :1])
    return network.Activity(np.hstack([x, M, one]), H, np.hstack([H, one]), y[:, None])


net_step.mistake(
    "The output's bias, v[-1], is missing.",
    lambda W, v, x, M: net_step(W, np.append(v[:-1], 0), x, M),
)
net_step.mistake(
    "The output is linear. With a tanh it could never forecast more than 1.",
    lambda W, v, x, M: (net_step(W, v, x, M)[0], np.tanh(net_step(W, v, x, M)[1])),
)
net_step.mistake("In z, x comes first and M second.", lambda W, v, x, M: net_step(W, v, M, x))
net_step.replaces(network.forward, _each_forward)


def _one_step(rng: np.random.Generator, n: int) -> tuple[np.ndarray, ...]:
    W, v, x, M = _net_and_inputs(rng, n)
    z = np.vstack([x, M, np.ones(x.shape[1])])
    return v, z, np.tanh(W @ z), np.round(rng.normal(size=n + 2), 2)


def _step_problem(
    result: tuple, v: np.ndarray, z: np.ndarray, H: np.ndarray, e: np.ndarray
) -> tuple:
    """W is not among the arguments, so the checker varies a change to it, from zero."""
    targets = v[:-1] @ H + v[-1] - e

    def loss(p: dict) -> float:
        y = p["v"][:-1] @ np.tanh(np.arctanh(H) + p["W"] @ z) + p["v"][-1]
        return np.sum((y - targets) ** 2) / 2

    return loss, {"W": np.zeros((len(H), len(z))), "v": v}, {"W": result[0], "v": result[1]}


@exercise(
    "core",
    inputs=_one_step,
    hints=[
        "Start with $\\delta_{jl} = e_l\\,v_j\\,(1 - H_{jl}^2)$. Leave out the bias `v[-1]`.",
        "Each weight's derivative is the $\\delta$ (or $e$) at its far end times the input at its "
        "near end, summed over the walks. The input of a bias is 1.",
        "`dW = delta @ z.T`, and `dv` is `H @ e` with `e.sum()` appended.",
    ],
    gradient=_step_problem,
)
def step_gradient(
    v: np.ndarray, z: np.ndarray, H: np.ndarray, e: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return ∂E/∂W (h, n + h + 1), ∂E/∂v (h + 1,) and δ (h, L) for one step, with z held fixed.

    v is (h + 1,), with the bias last. z is (n + h + 1, L), H = tanh(W z) is (h, L), and the
    errors e = y − target are (L,). E = ½ Σ e², and δ is its derivative with respect to W z.
    """
    delta = np.outer(v[:-1], e) * (1 - H**2)
    return delta @ z.T, np.append(H @ e, e.sum()), delta


def _no_slope(v: np.ndarray, z: np.ndarray, H: np.ndarray, e: np.ndarray) -> tuple:
    dW, _, delta = step_gradient(v, z, 0 * H, e)
    return dW, step_gradient(v, z, H, e)[1], delta


def _each_backward(
    answer: Callable,
    nets: network.Nets,
    step: network.Activity,
    e: np.ndarray,
    later: np.ndarray | None = None,
    original: Callable = network.backward,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    if later is not None:  # the exercise is the paper's gradient, which has no such term
        return original(nets, step, e, later)
    dW, dv, delta = map(np.array, zip(*map(answer, nets.v[:, 0], step.z, step.H, e[:, 0])))
    return dW, dv[:, None], delta


step_gradient.mistake("The slope of tanh, 1 - H², is missing from δ.", _no_slope)
step_gradient.mistake(
    "E is a sum over the walks, not a mean.", lambda v, z, H, e: step_gradient(v, z, H, e / len(e))
)
step_gradient.replaces(network.backward, _each_backward)


@question(
    "core",
    choices={"a": [0.7, 0.75, 0.8], "w": [-1.5, -1, 2, 2.5], "H": [0.5, 0.6], "steps": [4, 5, 6]},
    hints=[
        "$M_{t-1}$ reaches $M_t$ by two paths: directly, and through $H_t$. Add them.",
        "One step multiplies a small change by $a + (1 - a)(1 - H^2)\\,w$.",
    ],
)
def memory_sensitivity(a: float, w: float, H: float, steps: int) -> float:
    """The derivative of a single unit's memory with respect to its memory some steps before."""
    one_step = a + (1 - a) * (1 - H**2) * w
    return one_step**steps


memory_sensitivity.mistake(
    "That is the direct path alone. The hidden unit reads the memory too.",
    lambda a, w, H, steps: a**steps,
)
memory_sensitivity.mistake(
    "The path through the hidden unit needs the slope of tanh.",
    lambda a, w, H, steps: memory_sensitivity(a, w, 0, steps),
)


def random_walk(rng: np.random.Generator, n: int) -> tuple:
    """W, v, a, X and targets for one net of n inputs on one short walk."""
    W, v, _, _ = _net_and_inputs(rng, n)
    T = 2 * n + 2
    X, targets = rng.normal(size=(T, n)).round(1), rng.normal(size=T).round(1)
    return W, v, round(rng.uniform(0.55, 0.8), 2), X, targets


def _in_package(
    W: np.ndarray, v: np.ndarray, a: float, X: np.ndarray, targets: np.ndarray
) -> tuple:
    """The walk as the package runs it: its stack of one net, the steps, and their errors."""
    nets = network.Nets(W[None], v[None, None], np.arange(X.shape[1])[None], a)
    steps = network.run(nets, X[:, :, None])
    return nets, steps, network.outputs(steps) - targets.reshape(-1, 1, 1, 1)


def _walk_problem(result: tuple, W: np.ndarray, v: np.ndarray, *walk: Any) -> tuple:
    def loss(p: dict) -> float:
        return np.sum(_in_package(p["W"], p["v"], *walk)[2] ** 2) / 2

    return loss, {"W": W, "v": v}, {"W": result[0], "v": result[1]}


@exercise(
    "hard",
    inputs=random_walk,
    hints=[
        "Make two loops. The first runs forwards, and keeps $z_t$, $H_t$ and $e_t$ in a list.",
        "The second runs over that list backwards, and carries $g$, which starts at zero.",
        "At each step find $\\delta$ from the $g$ that you hold, add to `dW` and `dv`, and only "
        "then set `g = W[:, n:-1].T @ delta + a * g`.",
    ],
    gradient=_walk_problem,
)
def walk_gradient(
    W: np.ndarray, v: np.ndarray, a: float, X: np.ndarray, targets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the exact ∂E/∂W (h, n + h + 1) and ∂E/∂v (h + 1,) over one walk.

    X is (T, n), with one step's inputs in each row, and targets is (T,). Memory starts at zero.
    """
    h, n = len(W), X.shape[1]
    M, kept = np.zeros(h), []
    for x, target in zip(X, targets):
        z = np.concatenate([x, M, [1]])
        H = np.tanh(W @ z)
        kept.append((z, H, v[:-1] @ H + v[-1] - target))
        M = a * M + (1 - a) * H

    dW, dv = np.zeros_like(W), np.zeros_like(v)
    g = np.zeros(h)  # ∂E/∂M: nothing reads the last memory
    for z, H, e in reversed(kept):
        delta = (e * v[:-1] + (1 - a) * g) * (1 - H**2)
        dW += np.outer(delta, z)
        dv += e * np.append(H, 1)
        g = W[:, n:-1].T @ delta + a * g
    return dW, dv


def _slipped(back: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]) -> Callable:
    """A `walk_gradient` whose next g is back(W_M, δ, a g)."""

    def wrong(W: np.ndarray, v: np.ndarray, a: float, X: np.ndarray, targets: np.ndarray) -> tuple:
        nets, steps, errors = _in_package(W, v, a, X, targets)
        dW, dv, g = 0 * nets.W, 0 * nets.v, nets.empty_memory(1)
        for step, e in zip(steps[::-1], errors[::-1]):
            step_dW, step_dv, delta = network.backward(nets, step, e, (1 - a) * g)
            dW, dv, g = dW + step_dW, dv + step_dv, back(W[:, X.shape[1] : -1], delta, a * g)
        return dW[0], dv[0, 0]

    return wrong


walk_gradient.mistake(
    "That is the paper's gradient: nothing flows back through the memory.",
    _slipped(lambda W_M, delta, kept: kept),
)
walk_gradient.mistake(
    "The memory also survives into the next memory: g needs the term a * g.",
    _slipped(lambda W_M, delta, kept: W_M.T @ delta),
)
walk_gradient.mistake(
    "Going backwards needs the transpose of W_M. It is square, so no shape warned you.",
    _slipped(lambda W_M, delta, kept: W_M @ delta + kept),
)
