"""A discriminative correlation filter: ridge regression on every unit, where eqs. 4-7 use two.

The map X = Σ_c W_c ⋆ A_c (eq. 1, summed over channels) should be a Gaussian T on the head:

    E(W) = ½ Σ_frames share · Σ_ij (X − T)² + ½ Σ λ·W²

The sum is over every shift of the kernel, wrapping round the window's edge. At each frequency the
correlation is then one product, x = aᵀw, of the C channels' spectra a and the kernels' w. So

    E(W) = ½ Σ_frequencies (wᴴ·S·w − 2·Re wᴴ·b) + ½ Σ λ·W² + a constant,

with S = Σ share · ā·aᵀ and b = Σ share · ā·t. These are the two sides of the normal
equations, and all that the filter keeps of past frames.
"""

from dataclasses import dataclass

import numpy as np

from marvin.correlation import K, Level, kernel_spectrum
from marvin.improved.settings import SIGMA
from marvin.improved.window import HEAD, SIDE

RADIUS = np.hypot(*np.indices((K, K)) - (K - 1) / 2) / (HEAD / 2)  # 1 on the head's outline
PENALTY = (2 + 30 * RADIUS**4).astype(np.float32)  # λ, a spatial regulariser


@dataclass(frozen=True)
class Statistics:
    """The normal equations S·w = b, and the colour histograms: weighted means over frames."""

    S: np.ndarray  # (C, C, SIDE, SIDE // 2 + 1): how the channels vary together, by frequency
    b: np.ndarray  # (C, SIDE, SIDE // 2 + 1): how they vary with T
    colours: np.ndarray  # (2, BINS): see colours.py

    def blend(self, other: Statistics, share: float) -> Statistics:
        """An exponential moving average, in which `other` has this share of the whole."""
        pairs = zip(vars(self).values(), vars(other).values())
        return Statistics(*(old + share * (new - old) for old, new in pairs))


def desired_response(i: float, j: float) -> np.ndarray:
    """T (SIDE, SIDE): a Gaussian of height 1 on unit (i, j), wrapped round the edges."""
    distance = (np.arange(SIDE) - np.array([[i], [j]]) + SIDE / 2) % SIDE - SIDE / 2
    down, across = np.exp(-((distance / SIGMA) ** 2) / 2)
    return np.outer(down, across)


def sample_statistics(level: Level, T: np.ndarray, colours: np.ndarray) -> Statistics:
    """The statistics of one window (C, SIDE, SIDE) whose map should be T."""
    a = level.spectrum
    t = Level(T[None].astype(level.A.dtype)).spectrum
    a_bar = a.conj()
    return Statistics(a_bar[:, None] * a, a_bar * t, colours)


def gradient(W: np.ndarray, S: np.ndarray, b: np.ndarray | float) -> np.ndarray:
    """∂E/∂W (C, 16, 16). In the spectrum it is S·w − b: the input times the error, as in eq. 7."""
    w = kernel_spectrum(W, (SIDE, SIDE))
    G = (S * w).sum(axis=1) - b
    # w is the conjugate transform of W padded with zeros: conjugate, transform back, and crop.
    return np.fft.irfft2(G.conj(), (SIDE, SIDE), norm="forward")[:, :K, :K] + PENALTY * W


def conjugate_gradients(W: np.ndarray, statistics: Statistics, steps: int) -> np.ndarray:
    """Lower E. It is quadratic, so each step's best length is known, and there is no η."""
    g = gradient(W, statistics.S, statistics.b)
    direction, last_slope = np.zeros_like(W), 1.0
    for _ in range(steps):
        downhill = -g / (PENALTY + 30)  # a diagonal preconditioner: E curves most where λ is large
        slope = -float(np.vdot(g, downhill))
        if slope < 1e-12:
            break
        direction = downhill + slope / last_slope * direction
        H_d = gradient(
            direction, statistics.S, 0.0
        )  # without b, this is the Hessian times direction
        length = slope / float(np.vdot(direction, H_d))
        W, g, last_slope = W + length * direction, g + length * H_d, slope
    return W
