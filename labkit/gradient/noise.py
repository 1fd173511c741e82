"""Measure how much round-off a loss carries.

It cannot be read from the loss's value: the loss may work in float32 inside, or be a small
difference of large numbers. So we look at how it scatters about a smooth curve.
"""

from collections.abc import Callable

import numpy as np

Line = Callable[[float], float]  # t -> loss(x + t * direction)

EPSILON = float(np.finfo(np.float64).eps)
# Uneven, so that rounding errors cannot fall into a pattern which a curve would fit.
OFFSETS = np.array([-1, -0.83, -0.59, -0.47, -0.26, -0.11, 0.07, 0.31, 0.43, 0.67, 0.79, 0.97])
CUBICS = np.vander(OFFSETS, 4)
RESIDUAL = np.eye(len(OFFSETS)) - CUBICS @ np.linalg.pinv(CUBICS)  # values -> what no cubic fits


def round_off(line: Line, scale: float) -> float:
    """The typical error in one value of the loss, for a parameter of about the size `scale`.

    As a window narrows, the scatter due to curvature or a kink falls. Round-off stays.
    """
    width = np.sqrt(2) * 3e-3 * scale
    noise = np.inf
    # Fine detail that is as tall as the loss's large features is no round-off, though it stays.
    far = np.array([line(scale * t) for t in (-0.3, -0.03, 0.0, 0.03, 0.3)])
    relief = np.ptp(far[np.isfinite(far)]) if np.isfinite(far).any() else 0.0
    for _ in range(20):
        values = np.array([line(width * offset) for offset in OFFSETS])
        if np.isfinite(values).all():
            if len(set(values)) <= len(values) // 2:  # too narrow for the loss to notice
                return noise if noise < np.inf else smallest_change(line, scale)
            scatter = float(np.abs(RESIDUAL @ (values - values[0])).max()) / 2
            if scatter > noise / 4 and noise < 1e-4 * relief:
                return max(noise, scatter)
            noise = scatter
        width /= 16
    return noise if noise < np.inf else 0.0


def smallest_change(line: Line, scale: float) -> float:
    """The height of the first stair of a loss that is flat nearby, found by bisection."""
    centre = line(0.0)
    distances = (sign * scale * 4.0**power for power in range(-7, 2) for sign in (1, -1))
    far = next((t for t in distances if abs(line(t) - centre) > 0), None)
    if far is None:  # no stair in sight: all we know is how many digits the value has
        single = float(np.float32(centre)) == centre
        return abs(centre) * (float(np.finfo(np.float32).eps) if single else EPSILON)
    near = 0.0
    for _ in range(50):
        middle = (near + far) / 2
        if abs(line(middle) - centre) > 0:
            far = middle
        else:
            near = middle
    return abs(line(far) - centre)
