"""A trained detector's file."""

from functools import cache
from pathlib import Path

import numpy as np

from labkit import archive
from xuhogg.detector import DEFAULT_DETECTOR
from xuhogg.detector.net import JOINT, LAYERS, Weights
from xuhogg.detector.outputs import OUTPUTS

SYSTEM = "xuhogg detector"


def save_detector(path: Path | str, folded: Weights) -> None:
    """Half precision halves the file, and moves a score by about a thousandth."""
    archive.save_model(path, SYSTEM, {name: a.astype(np.float16) for name, a in folded.items()})


def load_detector(path: Path | str = DEFAULT_DETECTOR) -> Weights:
    shapes = {"head.K": (1, 1, JOINT[-1].outputs, OUTPUTS), "head.b": (OUTPUTS,)}
    for name, k, C, D, _ in LAYERS:
        shapes |= {f"{name}.K": (k, k, C, D), f"{name}.b": (D,)}
    arrays = archive.load_model(path, SYSTEM)
    archive.require(path, arrays, shapes)
    return {name: arrays[name].astype(np.float32) for name in shapes}


@cache
def shipped_detector() -> Weights:
    """The default weights, read once."""
    return load_detector()
