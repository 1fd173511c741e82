"""The default forecaster: an ensemble of Bayesian nets, a periodic Gaussian process and a trend.

The nets know how people walk. The other two are fitted to this walker's own last steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from xuhogg.baselines import kalman_filter
from xuhogg.bayes import settings
from xuhogg.bayes.evidence import Posterior
from xuhogg.bayes.inputs import make_patterns, predict
from xuhogg.bayes.net import Net
from xuhogg.bayes.periodic import AHEAD, PeriodicGP
from xuhogg.following import Step, Stepwise
from xuhogg.model import slide
from xuhogg.state import LAGS, MOTION, VARIABLES

DX = MOTION.start


@cache
def kalman_weights(n: int) -> np.ndarray:
    """The filter is linear: its last value and velocity are these, (2, n), times its input."""
    return np.array(kalman_filter(np.eye(n), *np.array(settings.TREND_NOISES)))[:, -1]


@dataclass(frozen=True)
class BayesianNets(Stepwise):
    """Its memory is the nets' own last window, (5, 17)."""

    gp: PeriodicGP
    inputs: np.ndarray  # (17, n)
    first: Net  # 17 committees, for the frame after a sighting
    later: Net  # the same, trained through time, for frames after that
    posteriors: Sequence[Posterior]  # of one member per compact variable, for error bars; or none

    @property
    def span(self) -> int:
        return self.gp.length + AHEAD - 1

    def empty_memory(self) -> np.ndarray:
        return np.zeros((LAGS, VARIABLES))

    def sightings(self, past: np.ndarray, ages: np.ndarray) -> np.ndarray:
        """Each past without its forecasts, (L, length, 17), until those have to stand in."""
        walker, age = np.arange(len(past))[:, None], np.minimum(ages, AHEAD - 1)[:, None]
        return past[walker, np.arange(-self.gp.length, 0) - age]

    def periodic_forecast(self, seen: np.ndarray, ages: np.ndarray) -> tuple[np.ndarray, ...]:
        """The process's mean at the newest frame and the next, (L, 2, 17), and its trust, (L,)."""
        future, trust = self.gp.extend(seen)
        walker, age = np.arange(len(seen))[:, None], np.minimum(ages, AHEAD - 1)[:, None]
        return future[walker, age + np.arange(2)], trust

    def pace(self, seen: np.ndarray, ages: np.ndarray) -> np.ndarray:
        """The next dx, (L,), from this walker alone: a Kalman filter's line, and the GP about it.

        With perspective dx grows in proportion to the walker's size. A forecast keeps the size as
        it was, so it doubles the line's slope to make up for that.
        """
        dx, about = seen[:, :, DX], seen.copy()
        padded = np.where(np.isnan(dx), np.nanmean(dx, axis=1, keepdims=True), dx)
        value, slope = kalman_weights(self.gp.length) @ padded.T
        about[:, :, DX] -= value[:, None] + slope[:, None] * np.arange(1 - self.gp.length, 1)
        periodic, trust = self.periodic_forecast(about, ages)
        swing = trust * periodic[:, 1, DX]
        return value + 2 * slope * np.minimum(ages + 1, AHEAD) + swing

    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        fresh, seen = ages == 0, self.sightings(past, ages)
        window = np.where(fresh[:, None, None], past[:, -LAGS:], memory)
        periodic, trust = self.periodic_forecast(seen, ages)
        patterns = make_patterns(window, periodic, trust)
        states = np.empty_like(past[:, -1])
        for nets, walkers in (self.first, fresh), (self.later, ~fresh):
            if walkers.any():
                states[walkers] = predict(nets, self.inputs, patterns[walkers])
        states = np.clip(states, -settings.FARTHEST, settings.FARTHEST)

        # Far ahead the three go wrong in different ways, and their mean beats each. The nets do
        # not see the mean, or they would soon be repeating the others' mistakes.
        far = np.minimum(ages / 4, 1)
        mean = states + (settings.PERIODIC_SHARE * trust * far)[:, None] * (periodic[:, 1] - states)
        share = np.interp(far, (0, 1), settings.TREND_SHARE)
        mean[:, DX] = states[:, DX] + share * (self.pace(seen, ages) - states[:, DX])
        return mean, slide(window, states)
