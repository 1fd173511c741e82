"""The default forecaster: Bayesian nets that know how people walk, and the walker's own rhythm."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from xuhogg.bayes.evidence import Posterior
from xuhogg.bayes.inputs import make_patterns, predict
from xuhogg.bayes.net import Net
from xuhogg.bayes.rhythm import AHEAD, Rhythm
from xuhogg.forecast import slide
from xuhogg.model import Step
from xuhogg.state import LAGS, VARIABLES

BLEND = 0.45  # the rhythm's share in a distant forecast
FARTHEST = 8.0  # standard deviations; the nets' straight path must not run away


@dataclass(frozen=True)
class BayesianNets:
    """A `Predictor`. Its memory is the nets' own last window, (5, 17)."""

    rhythm: Rhythm
    inputs: np.ndarray  # (17, n)
    first: Net  # 17 committees, for the frame after a sighting
    later: Net  # the same, trained through time, for frames after that
    posteriors: Sequence[Posterior]  # of one member per compact variable, for error bars; or none

    @property
    def span(self) -> int:
        return self.rhythm.length + AHEAD - 1

    def empty_memory(self) -> np.ndarray:
        return np.zeros((LAGS, VARIABLES))

    def beat(self, past: np.ndarray, ages: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rhythm at the newest frame and the next, (L, 2, 17), and our trust in it, (L,).

        It is drawn from sightings alone, until they are so old that forecasts must stand in.
        """
        walker, age = np.arange(len(past))[:, None], np.minimum(ages, AHEAD - 1)[:, None]
        sighted = past[walker, np.arange(-self.rhythm.length, 0) - age]
        future, trust = self.rhythm.extend(sighted)
        return future[walker, age + np.arange(2)], trust

    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        fresh = ages == 0
        window = np.where(fresh[:, None, None], past[:, -LAGS:], memory)
        rhythm, trust = self.beat(past, ages)
        patterns = make_patterns(window, rhythm, trust)
        states = np.empty_like(past[:, -1])
        for nets, walkers in (self.first, fresh), (self.later, ~fresh):
            if walkers.any():
                states[walkers] = predict(nets, self.inputs, patterns[walkers])
        states = np.clip(states, -FARTHEST, FARTHEST)

        # Far ahead the two go wrong in different ways, and their mean beats both. The nets do
        # not see the mean, or they would soon be repeating the rhythm's mistakes.
        share = BLEND * trust * np.minimum(ages / 4, 1)
        return states + share[:, None] * (rhythm[:, 1] - states), slide(window, states)
