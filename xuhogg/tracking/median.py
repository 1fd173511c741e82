"""A median over time that can leave pixels out, and is six times as quick as sorting."""

from collections.abc import Sequence

import numpy as np


def masked_median(images: Sequence[np.ndarray], covered: np.ndarray | None = None) -> np.ndarray:
    """Each pixel's median over images, uint8 (H, W, 3), in which it is not `covered`, (N, H, W).

    A pixel that is always covered takes them all. The median is the largest value that at least
    half of them reach, and we find it by bisection: bit by bit, from the highest.
    """
    count = np.full(images[0].shape, len(images), np.uint8)
    if covered is not None:
        free = (~covered | covered.all(axis=0)).repeat(3, axis=2).reshape(-1, *count.shape)
        images, count = [image * f for image, f in zip(images, free)], free.sum(0, np.uint8)
    median, half = np.zeros_like(count), (count + 1) // 2
    for bit in np.uint8([128, 64, 32, 16, 8, 4, 2, 1]):
        trial, reached = median + bit, np.zeros_like(count)
        for image in images:
            reached += (image >= trial).view(np.uint8)
        median += bit * (reached >= half)
    return median
