"""The pinhole camera: from pixels to degrees and back.

Positive is to the right and downwards, for angles as for pixels. Each axis is treated on its
own, which is exact along the middle row and column of the image.
"""

import numpy as np
from numpy.typing import ArrayLike

FIELD_OF_VIEW = 65.0  # degrees from the left edge of the image to the right


def focal_length(width: float) -> float:
    """f, in pixels, such that half the image's width subtends half the field of view."""
    return width / 2 / np.tan(np.radians(FIELD_OF_VIEW / 2))


def to_degrees(offset: ArrayLike, width: float) -> np.ndarray:
    """θ = arctan(u / f): the angle of a point `offset` pixels from the image's centre."""
    return np.degrees(np.arctan(np.asarray(offset) / focal_length(width)))


def to_pixels(angle: ArrayLike, width: float) -> np.ndarray:
    """u = f tan θ: how far from the image's centre a point at `angle` degrees appears."""
    in_front = np.clip(angle, -89, 89)  # tan would bring what is behind the camera into view
    return focal_length(width) * np.tan(np.radians(in_front))
