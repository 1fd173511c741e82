"""The model that `xuhogg track` uses unless it is given one. It knows only synthetic walkers.

To make it again:    python -m xuhogg.tracking.default_model
"""

from dataclasses import replace

import numpy as np

from xuhogg.bayes.fit import fit_bayes
from xuhogg.bayes.predictor import BayesianNets
from xuhogg.model import Model
from xuhogg.storage import save_model
from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.film import Film, Walker
from xuhogg.tracking import DEFAULT_MODEL
from xuhogg.walks import Walk, find_walks

JITTER = 0.01  # in body heights: about the error with which the tracker places a walker


def random_walk(rng: np.random.Generator) -> list[Walk]:
    """Somebody of any build, heading and pace, from any usual camera, at about 10 frames/s."""
    speed = rng.uniform(0.8, 1.8) if rng.random() < 0.8 else rng.uniform(0, 0.5)
    walker = Walker(
        heading=rng.uniform(0, 360),
        frames=30,
        speed=speed,
        build=rng.uniform(1.1, 1.6),
        seed=int(rng.integers(2**31)),
    )
    camera = Camera(160, 320, tilt=rng.uniform(0, 35), distance=20, zoom=2.2)
    walks = find_walks(Film([walker], camera, fps=rng.uniform(7, 15)).masks())
    return [jittered(walk, rng) for walk in walks]


def jittered(walk: Walk, rng: np.random.Generator) -> Walk:
    """Nets that had only seen exact positions would trust a single step's dx, dy too much."""
    height = np.ptp(walk.controls[0, :, 1])
    errors = rng.normal(0, JITTER * height, (len(walk.frames), 1, 2))
    return Walk(walk.frames, walk.controls + errors)


def make_model(walks: int = 60, seed: int = 0) -> Model:
    rng = np.random.default_rng(seed)
    model = fit_bayes([walk for _ in range(walks) for walk in random_walk(rng)], seed)
    # The tracker reads neither error bars nor training walks, which would be most of the file.
    assert isinstance(model.predictor, BayesianNets)
    predictor = replace(model.predictor, posteriors=[])
    return replace(model, predictor=predictor, training=model.training[:4])


if __name__ == "__main__":
    save_model(DEFAULT_MODEL, make_model())
