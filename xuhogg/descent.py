"""Gradient descent on eq. 2. Each trainer changes the nets in place and yields after an epoch."""

from collections.abc import Iterator

import numpy as np

from xuhogg.batches import BATCH, Patterns, in_whole_walks, make_batches
from xuhogg.network import (
    Nets,
    backward,
    forward,
    gradient_through_time,
    outputs,
    remember,
    run,
)


def descend(nets: Nets, dW: np.ndarray, dv: np.ndarray, rate: float) -> None:
    """Step downhill at the paper's r / n, where n is the fan-in of the receiving unit."""
    W, v = nets.W, nets.v
    W -= rate / W.shape[2] * dW
    v -= rate / v.shape[2] * dv


def paper_epochs(nets: Nets, data: Patterns, rate: float) -> Iterator[None]:
    """The paper's training: an update after every 12 patterns, with memory as a fixed input."""
    batches = make_batches(data, nets.inputs)
    M = nets.empty_memory(BATCH)
    while True:
        for batch in batches:
            for lane in batch.starting:
                M[:, :, lane] = 0
            step = forward(nets, batch.x, M)
            dW, dv, _ = backward(nets, step, (step.y - batch.target) * batch.counted)
            descend(nets, dW, dv, rate)
            M = remember(M, step.H, nets.a)
        M = np.roll(M, 1, axis=2)  # each lane ends where the next one starts
        yield


def exact_epochs(nets: Nets, data: Patterns, rate: float) -> Iterator[None]:
    """Back-propagation through time over whole walks, which allows one update per epoch.

    This is gradient descent with momentum. An epoch's gradient is scaled down to that of a batch
    of 12, and momentum then carries it on for about as many steps as an epoch has batches.
    """
    X, Y, counted = in_whole_walks(data)
    share = min(BATCH / float(counted.sum()), 1)
    momentum = min(1 - share, 0.97)  # with more, the weights would oscillate
    mean_dW, mean_dv = np.zeros_like(nets.W), np.zeros_like(nets.v)
    while True:
        steps = run(nets, X)
        dW, dv = gradient_through_time(nets, steps, (outputs(steps) - Y) * counted)
        mean_dW = momentum * mean_dW + share * dW
        mean_dv = momentum * mean_dv + share * dv
        descend(nets, mean_dW, mean_dv, rate)
        yield
