"""A tanh net with a linear path from inputs to output, and its derivatives.

    y = tanh(x Wᵀ) v + x u

Much of a walk is linear, and u takes that part, so a few hidden units are enough for the rest.
x is (P, n): P patterns of n inputs, of which one is always 1. With a leading axis on every
array, the same lines run a stack of nets.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Net:
    W: np.ndarray  # (h, n)
    v: np.ndarray  # (h, 1)
    u: np.ndarray  # (n, 1)


def flatten(net: Net) -> np.ndarray:
    """One net's k = h·n + h + n weights as a vector w."""
    return np.concatenate([net.W.ravel(), net.v.ravel(), net.u.ravel()])


def unflatten(w: np.ndarray, n: int) -> Net:
    h = (len(w) - n) // (n + 1)
    return Net(w[: h * n].reshape(h, n), w[h * n : -n, None], w[-n:, None])


def forward(net: Net, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The hidden units H, (P, h), and the outputs y, (P, 1)."""
    H = np.tanh(x @ net.W.mT)
    return H, H @ net.v + x @ net.u


def slopes(net: Net, H: np.ndarray) -> np.ndarray:
    """∂y/∂a, (P, h), where a = x Wᵀ is what enters each hidden unit."""
    return (1 - H * H) * net.v.mT


def jacobian(net: Net, x: np.ndarray, H: np.ndarray) -> np.ndarray:
    """J = ∂y/∂w for one net, (P, k), a row for each pattern, in the order of `flatten`."""
    dW = np.einsum("ph,pn->phn", slopes(net, H), x)
    return np.hstack([dW.reshape(len(x), -1), H, x])


def backward(net: Net, x: np.ndarray, H: np.ndarray, dy: np.ndarray) -> tuple[Net, np.ndarray]:
    """From ∂E/∂y, (P, 1), to ∂E/∂(each weight) and ∂E/∂x."""
    delta = dy * slopes(net, H)
    return Net(delta.mT @ x, H.mT @ dy, x.mT @ dy), delta @ net.W + dy * net.u.mT


def committee(members: Sequence[Net]) -> Net:
    """The mean of several nets' outputs, which is one net with all their hidden units."""
    W = np.concatenate([net.W for net in members], axis=-2)
    v = np.concatenate([net.v for net in members], axis=-2) / len(members)
    return Net(W, v, np.mean([net.u for net in members], axis=0))


def stack(nets: Sequence[Net]) -> Net:
    return Net(*(np.array(layer) for layer in zip(*((net.W, net.v, net.u) for net in nets))))
