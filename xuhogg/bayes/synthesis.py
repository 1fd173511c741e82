"""Walks that nobody walked: the nets run free, on nothing but their own output."""

import numpy as np

from xuhogg.following import advance, follow
from xuhogg.model import Model
from xuhogg.state import LAGS, POSITION, to_controls
from xuhogg.walks import Walk


def synthesise(model: Model, heading: float, frames: int) -> Walk:
    """A walk towards `heading`, in degrees on the picture: 0 is right and 90 is up.

    The first six frames come from the training walk that heads most nearly that way. The nets
    make up the rest.
    """
    moves = np.array([poses[-1, POSITION] - poses[0, POSITION] for poses in model.training])
    headings = np.degrees(np.arctan2(-moves[:, 1], moves[:, 0]))
    away = np.abs((headings - heading + 180) % 360 - 180)
    if away.min() > 45:
        raise ValueError(f"the model has seen no walk within 45° of the heading {heading}°")

    opening = model.training[away.argmin()][: LAGS + 1]
    follower, poses = follow(model, opening[0]), [opening[0]]
    for frame in range(1, frames):
        advance(model, [follower])
        if frame < len(opening):
            follower.observe(opening[frame])
        poses.append(follower.pose())
    return Walk(np.arange(frames), to_controls(model.shapes, np.array(poses)))
