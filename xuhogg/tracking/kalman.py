"""The tracker without its nets, to show what they add: a constant-velocity Kalman filter."""

from dataclasses import replace

import numpy as np

from xuhogg.baselines import kalman_filter
from xuhogg.following import Step, Stepwise
from xuhogg.model import Model
from xuhogg.state import MOTION

NOISES = 0.01, 100.0  # its q and p


class ConstantVelocity(Stepwise):
    """It filters the position. The shape keeps its recent mean: with a velocity it would swell."""

    span = 15

    def step(self, past: np.ndarray, ages: np.ndarray, memory: np.ndarray) -> Step:
        states = np.nanmean(past, axis=1)
        moves = np.where(np.isnan(past), states[:, None], past)[:, :, MOTION]
        positions = moves.cumsum(axis=1).swapaxes(0, 1)
        _, velocities = kalman_filter(positions, *np.array(NOISES))
        states[:, MOTION] = velocities[-1]
        return states, memory


def without_nets(model: Model) -> Model:
    return replace(model, predictor=ConstantVelocity())
