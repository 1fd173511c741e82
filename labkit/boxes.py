"""Boxes, as rows of x, y, w, h."""

import numpy as np


def intersections(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The area that each of a, (n, 4), shares with each of b, (m, 4): (n, m)."""
    low = np.maximum(a[:, None, :2], b[:, :2])
    high = np.minimum(a[:, None, :2] + a[:, None, 2:], b[:, :2] + b[:, 2:])
    sides = np.maximum(high - low, 0)
    return sides[..., 0] * sides[..., 1]


def areas(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., 2] * boxes[..., 3]


def iou(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Intersection over union, (n, m): 1 for the same box, 0 for boxes that do not meet."""
    shared = intersections(a, b)
    return shared / np.maximum(areas(a)[:, None] + areas(b) - shared, 1e-12)


def centres(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., :2] + boxes[..., 2:] / 2


def cut_to_image(boxes: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """The part of each box, (..., 4), that lies in an image of this shape."""
    size = shape[1], shape[0]
    low, high = boxes[..., :2].clip(0, size), (boxes[..., :2] + boxes[..., 2:]).clip(0, size)
    return np.concatenate([low, high - low], axis=-1)


def around(centre: np.ndarray, size: np.ndarray) -> np.ndarray:
    """The boxes with these centres and sizes, (..., 2) each."""
    return np.concatenate([np.asarray(centre) - np.asarray(size) / 2, size], axis=-1)
