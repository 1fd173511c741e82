"""Batches of fresh scenes to train on."""

import numpy as np

from xuhogg.detector.outputs import stack_channels, to_input
from xuhogg.detector.targets import Targets, make_targets
from xuhogg.synthetic.scenes import Stock, random_scene

SCENES = 8
VIDEOS = 0.5  # the rest are single pictures, or the net would never learn how a person looks


def make_batch(rng: np.random.Generator, stock: Stock) -> tuple[np.ndarray, Targets]:
    """Inputs (SCENES, H, W, 5) and targets. H and W vary, as a picture's edge falls anywhere."""
    height = int(rng.triangular(44, 128, 156))
    size = int(rng.uniform(14_000, 17_000) / height), height
    channels, targets = [], []
    for _ in range(SCENES):
        scene, kind = random_scene(rng, stock, size, rng.random() < VIDEOS), rng.random()
        background = scene.background if kind < 0.72 else None  # a moving camera has none
        earlier = scene.earlier if kind > 0.1 else None
        channels.append(stack_channels(scene.frame, background, earlier))
        targets.append(make_targets(scene))
    return to_input(np.array(channels)), Targets(*map(np.array, zip(*targets)))
