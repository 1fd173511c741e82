"""What the Bayesian nets read: the paper's five states, in full, and a periodic forecast.

A pattern has 137 entries: five states of 17; how far the Gaussian process's newest and next
means are from the newest state, times our trust in them; its next mean itself; and a 1.
"""

import numpy as np

from xuhogg.bayes.net import Net, forward
from xuhogg.state import COMPACT, LAGS, VARIABLES

ROWS = LAGS + 3  # of 17 entries each
WIDTH = ROWS * VARIABLES + 1


def make_patterns(window: np.ndarray, periodic: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """(L, 137), from `window` (L, 5, 17), `trust` (L,) and `periodic` (L, 2, 17).

    Its two rows are the process's mean at the newest frame and at the one to be forecast.
    """
    changes = trust[:, None, None] * (periodic - window[:, -1:])
    rows = np.concatenate([window, changes, periodic[:, 1:]], axis=1)
    return np.hstack([rows.reshape(len(rows), -1), np.ones_like(rows[:, 0, :1])])


def window_gradient(d_patterns: np.ndarray, trust: np.ndarray) -> np.ndarray:
    """The backward pass of `make_patterns`: from (L, 137) to ∂E/∂window, (L, 5, 17)."""
    d_rows = d_patterns[:, :-1].reshape(-1, ROWS, VARIABLES)
    d_window = d_rows[:, :LAGS].copy()
    d_window[:, -1] -= trust[:, None] * d_rows[:, LAGS : LAGS + 2].sum(axis=1)
    return d_window


def choose_inputs(count: int) -> np.ndarray:
    """The entries offered to each variable's net, (17, count). Relevance decides among them.

    First come the 1 and all about its own variable, then the newest of the other states.
    """
    row, variable = np.divmod(np.arange(WIDTH - 1), VARIABLES)
    age = np.where(row < LAGS, LAGS - row, np.inf)
    rank = np.where(np.isin(variable, COMPACT), age, 2.5 * age)
    ranks = [np.append(np.where(variable == own, 0, rank), 0) for own in range(VARIABLES)]
    return np.sort(np.argsort(ranks, axis=1, kind="stable")[:, :count], axis=1)


def pick(patterns: np.ndarray, inputs: np.ndarray) -> np.ndarray:
    """Each net's own inputs, (17, L, n), out of the patterns, (L, 137)."""
    return patterns.T[inputs].mT


def predict(nets: Net, inputs: np.ndarray, patterns: np.ndarray) -> np.ndarray:
    """The next states, (L, 17), by a stack of 17 nets."""
    return forward(nets, pick(patterns, inputs))[1][:, :, 0].T
