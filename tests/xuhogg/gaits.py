"""Cheap synthetic walks, as outlines that swing like legs, and models trained on them."""

from functools import cache

import numpy as np

from xuhogg.bayes.fit import fit_bayes
from xuhogg.model import fit_paper
from xuhogg.training import Settings
from xuhogg.walks import Walk


def outlines(times, seed=0, direction=1, period=12.0, noise=0.1):
    """Control points at any times: a clockwise oval from its crown, 60 pixels tall."""
    rng = np.random.default_rng(seed)
    phase = 2 * np.pi * np.asarray(times, float)[:, None] / period + rng.uniform(0, 2 * np.pi)
    angle = np.arange(40) / 40 * 2 * np.pi
    legs = (1 - np.cos(angle)) ** 2
    x = np.sin(angle) * (8 + legs * (1 + np.sin(phase))) + direction * legs * np.cos(phase)
    x = (
        x
        + np.sin(3 * angle) * np.sin(2 * phase)
        + direction * np.cos(2 * angle) * np.cos(2 * phase)
    )
    y = -30 * np.cos(angle) + np.cos(3 * angle) * np.sin(phase) ** 3 + 0.8 * np.sin(phase)
    x = x + direction * (2 * np.asarray(times)[:, None] + 0.5 * np.sin(phase))
    return np.stack([x + 300, y + 100], axis=-1) + rng.normal(0, noise, (len(x), 40, 2))


def walk(frames=50, seed=0, **options):
    return Walk(np.arange(frames), outlines(np.arange(frames), seed, **options))


def training_walks():
    return [walk(40, seed, direction=(-1) ** seed) for seed in range(4)]


@cache
def trained(method):
    if method == "paper":
        return fit_paper(training_walks(), Settings(epochs=200, starts=2))[0]
    return fit_bayes(training_walks())
