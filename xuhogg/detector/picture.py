"""The people in a single picture."""

from functools import cache

import numpy as np

from xuhogg.detector.detection import Detection
from xuhogg.detector.net import Weights
from xuhogg.detector.outputs import stack_channels
from xuhogg.detector.search import look, read_out, shrink
from xuhogg.detector.storage import load_detector

shipped = cache(load_detector)


def detect(
    image: np.ndarray, least: float = 0.5, detector: Weights | None = None
) -> list[Detection]:
    """The people in an RGB image, uint8 (H, W, 3), whose score is at least `least`, surest first.

    Each has a `.box` (x, y, w, h), a `.score` and an `.outline` (N, 2), in the image's pixels.
    """
    image = np.asarray(image)
    if image.dtype != np.uint8 or image.ndim != 3 or image.shape[2] != 3 or not image.size:
        raise ValueError(f"need an RGB image, uint8 (H, W, 3), not {image.dtype} {image.shape}")
    if not 0 <= least <= 1:
        raise ValueError(f"`least` is a score from 0 to 1, not {least}")
    views = look(detector or shipped(), stack_channels(shrink(image)), image.shape)
    return read_out(views, image.shape, least)
