"""Mini-batches for a recurrent net, which must see each walk's patterns in order.

So we set several sequences of patterns side by side, and a batch takes the next from each.
A lane is one such sequence. It has a memory of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

BATCH = 12  # patterns between two updates


def side_by_side(walks: Sequence[np.ndarray]) -> np.ndarray:
    """One lane per walk: L arrays (T_l, D) become (T, D, L), with zeros after a walk's end."""
    lanes = np.zeros((max(map(len, walks)), walks[0].shape[1], len(walks)), np.float32)
    for lane, walk in enumerate(walks):
        lanes[: len(walk), :, lane] = walk
    return lanes


def in_a_ring(walks: Sequence[np.ndarray], lanes: int = BATCH) -> np.ndarray:
    """The walks end to end, cut into equal lanes: (B, D, lanes), with zeros after the last.

    A batch is one row: the next pattern of each lane. After B batches every pattern has been
    used once. Each lane's memory then passes to the following lane, the last's to the first.
    """
    ring = np.concatenate(walks, dtype=np.float32)
    ring = np.pad(ring, [(0, -len(ring) % lanes), (0, 0)])
    return ring.reshape(lanes, -1, ring.shape[1]).transpose(1, 2, 0).copy()


@dataclass(frozen=True)
class Patterns:
    """Per walk: inputs (P, 35), targets (P, N), and which patterns count, (P, 1) of 0 or 1."""

    inputs: Sequence[np.ndarray]
    targets: Sequence[np.ndarray]
    counted: Sequence[np.ndarray]


@dataclass(frozen=True, slots=True)
class Batch:
    x: np.ndarray  # (N, n, 12): each net's own inputs
    target: np.ndarray  # (N, 1, 12)
    counted: np.ndarray  # (N, 1, 12): 0 where a pattern gives no gradient
    starting: list[int]  # the lanes in which a new walk starts


def make_batches(data: Patterns, inputs: np.ndarray) -> list[Batch]:
    """One epoch, with each net's `inputs`, (N, n), picked out once and for all."""
    first = [np.arange(len(walk))[:, None] == 0 for walk in data.inputs]
    lanes = map(in_a_ring, (data.inputs, data.targets, data.counted, first))
    return [
        Batch(X[inputs], Y[:, None], np.tile(c, (len(Y), 1, 1)), np.flatnonzero(new).tolist())
        for X, Y, c, new in zip(*lanes)
    ]


def in_whole_walks(data: Patterns) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Inputs (T, 35, L), targets (T, N, 1, L) and `counted` (T, 1, 1, L), for `network.run`."""
    X, Y, counted = map(side_by_side, (data.inputs, data.targets, data.counted))
    return X, Y[:, :, None], counted[:, :, None]
