"""Exercises of chapter 5: state vectors and the baselines."""

from collections.abc import Callable

import numpy as np

from labkit.course import exercise, question
from xuhogg import baselines, state


@exercise(
    "warm-up",
    inputs=lambda rng, n: (rng.integers(1, 20, (n + 2, n + 3)).astype(float),),
    hints=[
        "Count from the end: `poses[:, -3:-1]` is the position, and `poses[:, -1:]` the size.",
        "`np.diff(..., axis=0)` gives the $T - 1$ moves. They belong to `poses[1:]`.",
    ],
)
def walk_states(poses: np.ndarray) -> np.ndarray:
    """Return rows of b, dx, dy, (T − 1, m + 2), from poses: rows of b, x, y, size, (T, m + 3).

    Row 0 describes frame 1: its own b, and the move from frame 0 divided by its own size.
    """
    b, size = poses[1:, :-3], poses[1:, -1:]
    moves = np.diff(poses[:, -3:-1], axis=0)
    return np.hstack([b, moves / size])


def _each_walk(answer: Callable, poses: np.ndarray) -> np.ndarray:
    return answer(poses) if poses.ndim == 2 else np.array([_each_walk(answer, p) for p in poses])


walk_states.mistake(
    "You have paired each shape with the move after it, which is not known yet.",
    lambda poses: np.hstack([poses[:-1, :-3], np.diff(poses[:, -3:-1], axis=0) / poses[:-1, -1:]]),
)
walk_states.mistake(
    "Your moves are in pixels. Divide them by the size.",
    lambda poses: np.hstack([poses[1:, :-3], np.diff(poses[:, -3:-1], axis=0)]),
)
walk_states.replaces(state.to_states, _each_walk)


def _walk_and_steps(rng: np.random.Generator, n: int) -> tuple[np.ndarray, int]:
    steps = int(rng.integers(1, n + 3))
    return rng.integers(0, 99, (5 + steps + n, n + 1)).astype(float), steps


@exercise(
    "core",
    inputs=_walk_and_steps,
    hints=[
        "Pattern 0 holds states 0 to 4. Which state is its target?",
        "Pattern `i` is `states[i : i + 5].ravel()`, and its target is `states[i + 4 + steps]`.",
    ],
)
def lagged_patterns(states: np.ndarray, steps: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the inputs (N, 5·D) and targets (N, D) of one walk's states (T, D).

    A row of the inputs is five consecutive states end to end, oldest first. Its target is the
    state `steps` frames after the newest of them. Make every pattern that has a target.
    """
    count = len(states) - 4 - steps
    inputs = [states[i : i + 5].ravel() for i in range(count)]
    return np.array(inputs), states[4 + steps :]


lagged_patterns.mistake(
    "Your targets are one frame early. With steps = 1 the answer is among the inputs.",
    lambda states, steps: (lagged_patterns(states, steps)[0], states[3 + steps : -1]),
)
lagged_patterns.mistake(
    "The last pattern is missing: the walk's last state is a target too.",
    lambda states, steps: lagged_patterns(states[:-1], steps),
)
lagged_patterns.replaces(state.patterns, lambda answer, states, steps=1: answer(states, steps))


@question(
    "warm-up",
    choices={"x": [2, 3, 4], "P": [4, 5, 6, 9], "z": [10, 12, 14], "r": [1.5, 2]},
    hints=[
        "The gain is the prediction's share of the total variance, $K = P / (P + r)$.",
        "Start from the prediction, and move the share $K$ of the way to the measurement.",
    ],
)
def blended_estimate(x: float, P: float, z: float, r: float) -> float:
    """The best blend of a prediction x of variance P and a measurement z of variance r."""
    gain = P / (P + r)
    return x + gain * (z - x)


blended_estimate.mistake(
    "You lean towards the less certain of the two.", lambda x, P, z, r: blended_estimate(x, r, z, P)
)
blended_estimate.mistake("Their variances differ, so weight them.", lambda x, P, z, r: (x + z) / 2)


def _belief(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray, float, float]:
    root = rng.normal(size=(n + 1, n + 1))
    P = root @ root.T + np.eye(n + 1)
    return rng.normal(size=n + 1).round(1), P.round(1), rng.normal(2), rng.uniform(0.2, 0.7)


@exercise(
    "core",
    inputs=_belief,
    hints=[
        "$H$ picks out entry 0. So $Hs$ is `s[0]`, $PH^\\top$ is `P[:, 0]` and $HPH^\\top$ is "
        "`P[0, 0]`.",
        "$KHP$ is a column times a row: `np.outer(K, P[0])`.",
    ],
)
def kalman_correction(
    s: np.ndarray, P: np.ndarray, z: float, r: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return the estimate s (n,) and its covariance P (n, n) after a measurement z of s[0].

    The measurement has variance r. Return new arrays, and leave s and P as they are.
    """
    K = P[:, 0] / (P[0, 0] + r)
    return s + K * (z - s[0]), P - np.outer(K, P[0])


kalman_correction.mistake(
    "The surprise is one number, z - s[0], and it corrects every entry of s.",
    lambda s, P, z, r: (s + P[:, 0] / (P[0, 0] + r) * (z - s), kalman_correction(s, P, z, r)[1]),
)
kalman_correction.mistake(
    "K * P[0] multiplies entry by entry. You need the outer product.",
    lambda s, P, z, r: (kalman_correction(s, P, z, r)[0], P - P[:, 0] / (P[0, 0] + r) * P[0]),
)


@exercise(
    "hard",
    inputs=lambda rng, n: (rng.normal(size=(2 * n + 1, n + 1)).round(1), *rng.uniform(0.2, 3, 2)),
    hints=[
        "$P$ and $K$ never touch a measurement, so all $D$ filters share them. Keep `s` as a "
        "`(2, D)` array: values in row 0, velocities in row 1.",
        "Record the start. Then for each `z[t]` from `t = 1`: predict, correct, record.",
        "The correction is `s = s + np.outer(K, z[t] - s[0])`.",
    ],
)
def kalman_track(z: np.ndarray, q: float, p: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the values (T, D) and velocities (T, D) of D filters after each row of z (T, D).

    Row 0 is the start: the value z[0] and the velocity 0, with covariance diag(1, p).
    The measurements have variance 1, and the accelerations have variance q.
    """
    F = np.array([[1.0, 1.0], [0.0, 1.0]])
    Q = q * np.array([[1 / 4, 1 / 2], [1 / 2, 1]])
    s, P = np.array([z[0], np.zeros_like(z[0])]), np.diag([1.0, p])
    track = [s]
    for measured in z[1:]:
        s, P = F @ s, F @ P @ F.T + Q
        K = P[:, 0] / (P[0, 0] + 1)
        s, P = s + np.outer(K, measured - s[0]), P - np.outer(K, P[0])
        track.append(s)
    values, velocities = np.stack(track, axis=1)
    return values, velocities


def _each_setting(answer: Callable, z: np.ndarray, q: np.ndarray, p: np.ndarray) -> tuple:
    """One call for each pair of q and p, on all the variables that share it."""
    _, q, p = np.broadcast_arrays(z[0], q, p)
    z = np.broadcast_to(z, (len(z), *q.shape))
    values, velocities = np.empty(z.shape), np.empty(z.shape)
    for pair in set(zip(q.flat, p.flat)):
        same = (q == pair[0]) & (p == pair[1])
        values[:, same], velocities[:, same] = answer(z[:, same], *pair)
    return values, velocities


kalman_track.mistake(
    "Q is never added, so your filter believes that the velocity cannot change.",
    lambda z, q, p: kalman_track(z, 0, p),
)
kalman_track.mistake(
    "z[0] is used twice. It is the start, and the loop begins at z[1].",
    lambda z, q, p: tuple(part[1:] for part in kalman_track(np.vstack([z[:1], z]), q, p)),
)
kalman_track.replaces(baselines.kalman_filter, _each_setting)


def _regression(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray, float]:
    X, Y = rng.normal(2, 3, (4 * n, n + 1)), rng.normal(3, 1, (4 * n, n))
    return X.round(1), Y.round(1), rng.uniform(1, 5)


@exercise(
    "core",
    inputs=_regression,
    hints=[
        "Form `Z = (X - X.mean(axis=0)) / X.std(axis=0)`, and use `np.linalg.solve`.",
        "Row $i$ of the solution belongs to input $i$, so divide that row by $\\sigma_i$.",
        "The bias is `Y.mean(axis=0) - X.mean(axis=0) @ slopes`. Stack it underneath.",
    ],
)
def ridge_fit(X: np.ndarray, Y: np.ndarray, penalty: float) -> np.ndarray:
    """Return weights (n + 1, D) such that X @ weights[:-1] + weights[-1] forecasts Y.

    X is (N, n) and Y is (N, D). The penalty applies to the weights of the standardised inputs.
    """
    mean, deviation = X.mean(axis=0), X.std(axis=0)
    Z = (X - mean) / deviation
    w = np.linalg.solve(Z.T @ Z + penalty * np.eye(X.shape[1]), Z.T @ Y)
    slopes = w / deviation[:, None]  # back in the units of X
    return np.vstack([slopes, Y.mean(axis=0) - mean @ slopes])


ridge_fit.mistake(
    "Those weights suit Z. Turn them back into the units of X.",
    lambda X, Y, penalty: ridge_fit((X - X.mean(axis=0)) / X.std(axis=0), Y, penalty),
)
ridge_fit.mistake("The penalty is not used.", lambda X, Y, penalty: ridge_fit(X, Y, 0))
ridge_fit.replaces(
    baselines.ridge_weights,
    lambda answer, X, Y: np.array([answer(X, Y, penalty) for penalty in baselines.PENALTIES]),
)
