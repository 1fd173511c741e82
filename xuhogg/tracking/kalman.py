"""The tracker without its nets, to show what they add: a Kalman filter for each variable."""

from dataclasses import dataclass, replace

import numpy as np

from xuhogg.model import Model, Step
from xuhogg.state import LAGS, MODES, VARIABLES


@dataclass(frozen=True)
class ConstantMotion:
    """Each of b, dx and dy is constant but for a random drift, and is measured with noise.

    The Kalman gain of such a filter soon settles, so we use the settled gain K throughout:
    x̂ ← x̂ + K (z − x̂). Letting b carry a velocity too would make a hidden walker swell forever.
    """

    K: np.ndarray  # (17,)
    span: int = LAGS

    def empty_memory(self) -> np.ndarray:
        return np.full(VARIABLES, np.nan)

    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        x = np.where(np.isnan(memory), past.mean(axis=1), memory)
        x = x + self.K * (past[:, -1] - x)
        return x, x


def without_nets(model: Model, shape_gain: float = 0.05, motion_gain: float = 0.2) -> Model:
    """The same eigenshapes, with Kalman filters for the forecasts."""
    K = np.array([shape_gain] * MODES + [motion_gain] * 2)
    return replace(model, predictor=ConstantMotion(K))
