"""Scoring a model beside the baselines, on the same frames and the same states."""

from collections.abc import Sequence

import numpy as np

from xuhogg import baselines
from xuhogg.forecast import forecast, frames_needed
from xuhogg.model import Model, unbroken
from xuhogg.state import (
    COMPACT,
    LAGS,
    SIZE,
    fit_scaling,
    in_pixels,
    patterns,
    reported_states,
    to_poses,
    to_states,
)
from xuhogg.walks import Walk


def evaluate(model: Model, walks: Sequence[Walk], steps: int = 1) -> dict[str, np.ndarray]:
    """Each variable's rms error over its training standard deviation, (7,), for each method.

    The methods are "repeat", "Kalman", "ridge" and "nets". Every frame is scored whose forecast
    has five states behind it; the walks and the training walks must hold at least one such.
    """
    training = [reported_states(poses) for poses in model.training]
    q, p = baselines.tune_kalman(training, steps)
    # Ridge gets what the nets get: dx and dy in heights, so that the walker's size drops out.
    weights = baselines.tune_ridge([to_states(walk)[:, COMPACT] for walk in model.training], steps)

    errors: dict[str, list[np.ndarray]] = {}
    for walk in unbroken(walks, shortest=frames_needed(steps)):
        poses = to_poses(model.shapes, walk.controls)
        states = reported_states(poses)
        linear = baselines.ridge(to_states(poses)[:, COMPACT], steps, weights)
        forecasts = {
            "repeat": baselines.repeat(states, steps),
            "Kalman": baselines.kalman(states, steps, q, p),
            "ridge": in_pixels(linear, poses[LAGS:-steps, SIZE]),
            "nets": forecast(model, walk, steps).states,
        }
        for name, guess in forecasts.items():
            errors.setdefault(name, []).append(guess - patterns(states, steps)[1])

    if not errors:
        raise ValueError(f"no walk has the {frames_needed(steps)} frames in a row that this needs")
    deviation = fit_scaling(training).deviation
    return {name: rms(np.concatenate(parts)) / deviation for name, parts in errors.items()}


def rms(errors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.mean(errors**2, axis=0))
