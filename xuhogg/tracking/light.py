"""A cloud, or the camera's exposure, changes the brightness of the whole view at once."""

import numpy as np


def light_gain(frame: np.ndarray, background: np.ndarray) -> np.ndarray:
    """How much brighter the frame is in R, G and B, (3,): the median over a sparse grid."""
    grid = np.s_[:: len(frame) // 24 + 1, :: frame.shape[1] // 24 + 1]
    seen, expected = frame[grid].reshape(-1, 3), background[grid].reshape(-1, 3)
    # Black and burnt-out pixels say nothing about the light.
    usable = ((np.minimum(seen, expected) > 10) & (np.maximum(seen, expected) < 250)).all(axis=1)
    if usable.mean() < 0.1:
        return np.ones(3, dtype=np.float32)
    ratios = np.sort(seen[usable] / expected[usable].astype(np.float32), axis=0)
    return ratios[len(ratios) // 2]


def relit(image: np.ndarray, gain: np.ndarray) -> np.ndarray:
    """An RGB image, uint8 (H, W, 3), times a gain for each colour."""
    if np.abs(gain - 1).max() <= 0.02:
        return image
    return np.minimum(image * np.tile(gain, (image.shape[1], 1)) + 0.5, 255).astype(np.uint8)
