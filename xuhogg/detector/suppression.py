"""From the many boxes that neighbouring cells propose to one for each person."""

from collections.abc import Iterator

import numpy as np

from labkit.boxes import iou


def suppress(boxes: np.ndarray, scores: np.ndarray, overlap: float) -> Iterator[np.ndarray]:
    """Non-maximum suppression: the best box claims all that it overlaps; then the best of the rest.

    Yields each group's indices, with its best first.
    """
    left = np.argsort(-scores, kind="stable")
    while len(left):
        claimed = iou(boxes[left[:1]], boxes[left])[0] > overlap
        claimed[0] = True
        yield left[claimed]
        left = left[~claimed]
