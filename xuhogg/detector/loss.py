"""The detector's cost. Each function returns a cost and its gradient by the net's outputs z."""

import numpy as np

from xuhogg.detector.outputs import BOX, HEAT, MATTE, SHAPE, VISIBLE, sigmoid
from xuhogg.detector.targets import Targets

Cost = tuple[np.ndarray, np.ndarray]  # E and ∂E/∂z, entry by entry


def cross_entropy(z: np.ndarray, t: np.ndarray) -> Cost:
    """E = −t log p − (1 − t) log(1 − p), where p = sigmoid(z) and 0 ≤ t ≤ 1."""
    return np.maximum(z, 0) + np.log1p(np.exp(-np.abs(z))) - t * z, sigmoid(z) - t


def focal(z: np.ndarray, t: np.ndarray) -> Cost:
    """Quality focal loss, E = (p − t)² · cross-entropy: easy, empty cells count for little."""
    (E, error), p = cross_entropy(z, t), sigmoid(z)
    return error**2 * E, error**3 + 2 * error * p * (1 - p) * E


def smooth_l1(z: np.ndarray, t: np.ndarray) -> Cost:
    """E = √((z − t)² + 0.1²), which is nearly |z − t|: a wild box cannot outweigh the rest."""
    E = np.sqrt((z - t) ** 2 + 0.01)
    return E, (z - t) / E


def detection_loss(z: np.ndarray, targets: Targets) -> tuple[float, np.ndarray]:
    """The weighted sum of all the errors in outputs z, (N, h, w, OUTPUTS), per scene."""
    wanted, counted, describes = targets
    everywhere, near = (...,), np.nonzero(describes)
    weight = describes[near]
    terms: list[tuple] = [  # the matte and the shape are many numbers, so each weighs little
        (focal, everywhere, HEAT, 2 * counted),
        (cross_entropy, everywhere, MATTE, 0.005),
        (smooth_l1, near, BOX, 0.5 * weight[:, None]),
        (cross_entropy, near, VISIBLE, 0.3 * weight),
        (cross_entropy, near, SHAPE, 0.025 * weight[:, None]),
    ]
    total, dz = 0.0, np.zeros_like(z)
    for cost, cells, channels, share in terms:
        at = (*cells, channels)
        E, slope = cost(z[at], wanted[at])
        total += float(np.sum(share * E))
        dz[at] = share * slope
    return total / len(z), dz / len(z)
