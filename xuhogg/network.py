"""The paper's recurrent net (its Fig. 6), and its two gradients.

    H_t = tanh(W [x_t; M_(t−1); 1])        hidden units
    y_t = v [H_t; 1]                       linear output
    M_t = a M_(t−1) + (1 − a) H_t          eq. 1: memory, zero at the start of a walk
    E = ½ Σ (y_t − target_t)²              eq. 2

Every array holds N nets along its first axis and L walks along its last, so one NumPy call
serves them all. Each net has n inputs and h hidden units.
"""

from dataclasses import dataclass

import numpy as np

Gradient = tuple[np.ndarray, np.ndarray]  # ∂E/∂W and ∂E/∂v


@dataclass(frozen=True)
class Nets:
    W: np.ndarray  # (N, h, n + h + 1): from inputs, memory and a bias to the hidden units
    v: np.ndarray  # (N, 1, h + 1): from the hidden units and a bias to the output
    inputs: np.ndarray  # (N, n): which entries of a pattern each net sees
    a: float  # how much of the memory survives a step; 0 is Elman's net

    def weights(self) -> np.ndarray:
        """Each net's weights in one row, (N, 241) for the paper's sizes."""
        return np.hstack([self.W.reshape(len(self.W), -1), self.v[:, 0]])

    def empty_memory(self, walks: int) -> np.ndarray:
        """M at the start of a walk, (N, h, L)."""
        return np.zeros((*self.W.shape[:2], walks), self.W.dtype)


def random_nets(inputs: np.ndarray, hidden: int, a: float, rng: np.random.Generator) -> Nets:
    """Weights uniform in [−0.1, 0.1], in float32, which is ample for training and quicker."""
    N, n = inputs.shape
    W = rng.uniform(-0.1, 0.1, (N, hidden, n + hidden + 1)).astype(np.float32)
    v = rng.uniform(-0.1, 0.1, (N, 1, hidden + 1)).astype(np.float32)
    return Nets(W, v, inputs, a)


@dataclass(slots=True)
class Activity:
    """What one forward step computed. The backward step needs it again."""

    z: np.ndarray  # (N, n + h + 1, L): [x; M; 1], what the hidden units read
    H: np.ndarray  # (N, h, L)
    u: np.ndarray  # (N, h + 1, L): [H; 1], what the output reads
    y: np.ndarray  # (N, 1, L)


def forward(nets: Nets, x: np.ndarray, M: np.ndarray) -> Activity:
    """One step, from each net's own inputs x, (N, n, L), and its memory M, (N, h, L)."""
    one = np.ones((len(M), 1, M.shape[2]), M.dtype)  # the bias
    z = np.concatenate((x, M, one), axis=1)
    H = np.tanh(nets.W @ z)
    u = np.concatenate((H, one), axis=1)
    return Activity(z, H, u, nets.v @ u)


def remember(M: np.ndarray, H: np.ndarray, a: float) -> np.ndarray:
    """Eq. 1."""
    return a * M + (1 - a) * H


def backward(
    nets: Nets, step: Activity, e: np.ndarray, later: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One step's share of ∂E/∂W and ∂E/∂v, summed over the L walks, and δ = ∂E/∂(W z).

    e = ∂E/∂y is (N, 1, L). `later`, (N, h, L), is the part of ∂E/∂H that passes through the
    memory to later steps. The paper leaves it out: it treats M as a constant input.
    """
    dv = e @ step.u.mT
    dH = nets.v[:, :, :-1].mT * e
    if later is not None:
        dH += later
    delta = dH * (1 - step.H * step.H)
    dW = delta @ step.z.mT
    return dW, dv, delta


def run(nets: Nets, X: np.ndarray) -> list[Activity]:
    """Every step of L walks from their start. X, (T, 35, L), holds whole patterns."""
    M = nets.empty_memory(X.shape[2])
    steps = []
    for pattern in X:
        steps.append(forward(nets, pattern[nets.inputs], M))
        M = remember(M, steps[-1].H, nets.a)
    return steps


def outputs(steps: list[Activity]) -> np.ndarray:
    """y at every step, (T, N, 1, L)."""
    return np.stack([step.y for step in steps])


def gradient_through_time(nets: Nets, steps: list[Activity], errors: np.ndarray) -> Gradient:
    """The exact gradient of eq. 2, given `errors` = ∂E/∂y at every step, (T, N, 1, L).

    M_(t−1) reaches E by two roads: through H_t, and by surviving into M_t.
    """
    n = nets.inputs.shape[1]
    from_memory = nets.W[:, :, n:-1]
    dW, dv = np.zeros_like(nets.W), np.zeros_like(nets.v)
    dM = np.zeros_like(steps[-1].H)  # nothing reads the last memory
    for step, e in zip(steps[::-1], errors[::-1]):
        step_dW, step_dv, delta = backward(nets, step, e, later=(1 - nets.a) * dM)
        dW += step_dW
        dv += step_dv
        dM = from_memory.mT @ delta + nets.a * dM
    return dW, dv
