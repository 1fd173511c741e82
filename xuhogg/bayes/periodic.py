"""A periodic Gaussian process: what one walker's own last few steps say about the next.

Nets know how people walk in general. A new person's own arm swing and pace are in their past. We
take each variable for a Gaussian process in time that nearly repeats with some period, weigh a
range of periods by their evidence, and average what they forecast. With K the covariance among
the n states z seen so far, and K* the covariance between the coming states and those,

    forecast = K* K⁻¹ z        log evidence = −½ (n log zᵀK⁻¹z + log |K|) + constant

where z's unknown amplitude has been set to its likeliest value.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from xuhogg.bayes.settings import NOISE, VARIABLES_WORTH
from xuhogg.state import LAGS, MOTION, Scaling

AHEAD = 10  # frames
LONGEST = 80  # the most states that we look back on
PACES = np.geomspace(0.6, 1 / 0.6, 31)  # a walker's period over the usual one
# Most people keep within 5% of the usual pace. The tails are heavy for those who do not.
LOG_PRIOR = -2 * np.log1p((np.log(PACES) / 0.07) ** 2)


def covariance(apart: np.ndarray, period: np.ndarray) -> np.ndarray:
    """The kernel: between two states `apart` frames apart, at `period` frames a step."""
    cycles = np.abs(apart) / period
    step = np.exp(-3 * np.sin(np.pi * cycles) ** 2)
    stride = np.exp(-12 * np.sin(np.pi * cycles / 2) ** 2)  # left and right are not quite alike
    fading = np.exp(-((cycles / 9) ** 2))
    constant, transient = 4, 0.15 * np.exp(-5 * cycles)
    return constant + (0.85 * step + 0.15 * stride) * fading + transient


@lru_cache(maxsize=2 * LONGEST)
def tables(periods: tuple[float, ...], n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each of R periods, K⁻¹ (R, n, n), log |K| (R,) and K* K⁻¹ (R, AHEAD + 1, n)."""
    frames = np.arange(n + AHEAD)
    joint = covariance(frames, np.array(periods)[:, None])[:, np.abs(frames[:, None] - frames[:n])]
    K = joint[:, :n] + NOISE * np.eye(n)
    inverse = np.linalg.inv(K)
    return inverse, np.linalg.slogdet(K)[1], joint[:, n - 1 :] @ inverse


def log_evidence(z: np.ndarray, periods: np.ndarray) -> np.ndarray:
    """How well each of R periods explains each of L pasts z, (L, n, D): (L, R)."""
    L, n, _ = z.shape
    inverse, log_determinant, _ = tables(tuple(periods), n)
    misfit = (z @ z.mT).reshape(L, -1) @ inverse.reshape(len(periods), -1).T  # Σ_d z_dᵀ K⁻¹ z_d
    return -VARIABLES_WORTH / 2 * (n * np.log(misfit + 1e-12) + log_determinant)


@dataclass(frozen=True)
class PeriodicGP:
    period: float  # frames per step, for the usual training walker
    emphasis: np.ndarray  # (17,): how much each scaled variable counts in finding the period

    @property
    def length(self) -> int:
        """How many states we look back on: a stride and a bit."""
        return max(min(round(2.6 * self.period), LONGEST), LAGS)

    def extend(self, past: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Carry on L pasts, (L, length, 17), which are NaN before the walker was first seen.

        Returns the newest state, smoothed, and the AHEAD after it, (L, AHEAD + 1, 17); and our
        trust in them, (L,), which rises from 0 to 1 as the first whole step comes in.
        """
        periods = self.period * PACES
        known = np.isfinite(past[:, :, 0]).sum(axis=1)
        future = np.empty((len(past), AHEAD + 1, past.shape[2]))
        for n in np.unique(known).tolist():
            z = past[known == n, -n:]
            score = log_evidence(z * self.emphasis, periods) + LOG_PRIOR
            belief = np.exp(score - score.max(axis=1, keepdims=True))
            belief /= belief.sum(axis=1, keepdims=True)
            future[known == n] = np.tensordot(belief, tables(tuple(periods), n)[2], 1) @ z
        return future, np.clip((known / self.period - 0.6) / 0.6, 0, 1)


def fit_gp(walks: Sequence[np.ndarray], scaling: Scaling) -> PeriodicGP:
    """From the scaled states, (T, 17), of the training walks."""
    emphasis = np.sqrt(scaling.deviation / scaling.deviation[0])
    emphasis[MOTION] = 0.5
    periods = np.geomspace(3, 40, 100)
    longest = sorted(walks, key=len)[-9:]
    n = min(len(longest[len(longest) // 2]), 64)
    z = np.array([walk[:n] for walk in longest if len(walk) >= n])
    likeliest = periods[log_evidence(z * emphasis, periods).argmax(axis=1)]
    return PeriodicGP(float(np.median(likeliest)), emphasis)
