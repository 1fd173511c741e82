"""The films that the demo, the chapters and the tests use."""

from collections.abc import Sequence

import numpy as np

from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.film import Film, Light, Walker

# The paper's eight walks in the paper's order, as headings in degrees.
DIRECTIONS = {"↗": 45, "↖": 135, "→": 0, "←": 180, "↑": 90, "↓": 270, "↘": 315, "↙": 225}
PAUSE = 6  # empty frames between one walk and the next


def training_film(seed: int = 0) -> Film:
    """Eight walks that give the paper's 460 states; a walk's first frame gives none."""
    states = [59, 59, 59, 58, 59, 59, 59, 48]
    return Film(_eight_walks(states, np.random.default_rng([seed, 0])), seed=seed)


def later_film(seed: int = 0) -> Film:
    """The test set, 49 states a walk: evening light, a moved camera and other paths."""
    camera = Camera(tilt=24, pan=3, distance=12.4)
    light = Light(colour=(0.92, 0.84, 0.74), shadow=0.72, slant=(-0.7, -0.2), noise=4)
    walkers = _eight_walks([49] * 8, np.random.default_rng([seed, 1]))
    return Film(walkers, camera, light, seed=seed + 1)


def one_walk(heading: float = 0.0, frames: int = 60, seed: int = 0) -> Film:
    """One person through the middle of the yard."""
    return Film([Walker(heading=heading, frames=frames, seed=seed)], seed=seed)


def crossing(seed: int = 0) -> Film:
    """Three people who enter, pass one another and a pillar, and leave."""
    walkers = [
        Walker((0, -0.4), 0, frames=100, seed=seed),
        Walker((0.5, 0.4), 180, 100, 0, height=1.85, shirt=(30, 110, 150), seed=seed + 1),
        Walker((0, 2.0), 15, 110, 30, height=1.65, shirt=(215, 180, 30), seed=seed + 2),
    ]
    return Film(walkers, pillars=[(-1.8, -2.5, 0.35)], seed=seed)


def _eight_walks(states: Sequence[int], rng: np.random.Generator) -> list[Walker]:
    walkers, first = [], PAUSE
    for heading, count in zip(DIRECTIONS.values(), states):
        middle = rng.uniform(-0.2, 0.2), rng.uniform(0.6, 1.2)
        turn, speed, seed = rng.uniform(-5, 5), rng.uniform(1.2, 1.35), int(rng.integers(2**31))
        walkers.append(Walker(middle, heading + turn, count + 1, first, speed, seed=seed))
        first += count + 1 + PAUSE
    return walkers
