"""Learning from the whole saliency map, where eqs. 4-7 use two of its points.

The map X = Σ_c W_c ⋆ A_c (eq. 1, summed over channels) should be a bump T on the head:

    E(W) = ½ Σ_frames share · Σ_ij (X − T)² + ½ Σ λ·W²

The sum is over every shift of the kernel, wrapping round the window's edge. At each frequency the
correlation is then one product, x = aᵀw, of the C channels' spectra a and the kernels' w. So

    E(W) = ½ Σ_frequencies (wᴴ·S·w − 2·Re wᴴ·b) + ½ Σ λ·W² + a constant,

with S = Σ share · ā·aᵀ and b = Σ share · ā·t. These two sums are all we keep of past frames.
"""

from dataclasses import dataclass

import numpy as np

from marvin.correlation import K, Level, kernel_spectrum, waves
from marvin.improved.window import HEAD, SIDE

BUMP = 0.9  # the standard deviation of T, in cells
RADIUS = np.hypot(*np.indices((K, K)) - (K - 1) / 2) / (HEAD / 2)  # 1 on the head's outline
PENALTY = (2 + 30 * RADIUS**4).astype(np.float32)  # λ: weights on the background are dear
# A spectrum's inner columns stand also for their mirror images, which rfft2 leaves out.
COPIES = np.array([1] + (SIDE // 2 - 1) * [2] + [1], np.float32)[:, None]


@dataclass
class Memory:
    """A weighted mean over frames. The frequencies are (SIDE, SIDE // 2 + 1), as from rfft2."""

    S: np.ndarray  # (C, C, frequencies): how the channels vary together
    b: np.ndarray  # (C, frequencies): how they vary with the target
    colours: np.ndarray  # (2, BINS): see colours.py

    def blend(self, other: Memory, share: float) -> None:
        """Fade what is here, to give `other` this share of the whole."""
        for mine, theirs in (self.S, other.S), (self.b, other.b), (self.colours, other.colours):
            mine -= theirs  # in three steps, so that no large array is made
            mine *= 1 - share
            mine += theirs


def target(i: float, j: float) -> np.ndarray:
    """T (SIDE, SIDE): a Gaussian bump of height 1 on unit (i, j), wrapped round the edges."""
    distance = (np.arange(SIDE) - np.array([[i], [j]]) + SIDE / 2) % SIDE - SIDE / 2
    down, across = np.exp(-((distance / BUMP) ** 2) / 2)
    return np.outer(down, across)


def lesson(level: Level, T: np.ndarray, colours: np.ndarray) -> Memory:
    """The memory of one window (C, SIDE, SIDE) whose map should be T."""
    a = level.spectrum
    t = Level(T[None].astype(level.A.dtype)).spectrum
    a_bar = a.conj()
    return Memory(a_bar[:, None] * a, a_bar * t, colours)


def gradient(W: np.ndarray, S: np.ndarray, b: np.ndarray | float) -> np.ndarray:
    """∂E/∂W (C, 16, 16). In the spectrum it is S·w − b: the input times the error, as in eq. 7."""
    w = kernel_spectrum(W.tobytes(), W.dtype, (SIDE, SIDE))
    G = (S * w).sum(axis=1) - b
    back = waves(SIDE, W.dtype).conj()  # w = waves·W·wavesᵀ, so the chain rule runs it backwards
    return (back.T @ G @ (COPIES * back[: len(COPIES)])).real + PENALTY * W


def descend(W: np.ndarray, memory: Memory, steps: int) -> np.ndarray:
    """Lower E by conjugate gradients. E is quadratic, so each step's best length is known: no η."""
    g = gradient(W, memory.S, memory.b)
    direction, last_slope = np.zeros_like(W), 1.0
    for _ in range(steps):
        downhill = -g / (PENALTY + 30)  # E curves most where λ is large: tread lightly there
        slope = -float(np.vdot(g, downhill))
        if slope < 1e-12:
            break
        direction = downhill + slope / last_slope * direction
        bend = gradient(direction, memory.S, 0.0)  # without b, this is the Hessian times direction
        length = slope / float(np.vdot(direction, bend))
        W, g, last_slope = W + length * direction, g + length * bend, slope
    return W
