"""The empty scene, estimated from a video in which it may never be empty.

Frames are RGB, uint8, (H, W, 3), from a camera that does not move.
"""

from collections.abc import Iterable, Sequence

import numpy as np

SAMPLE_BYTES = 200_000_000  # so a sample of large frames holds fewer of them


def sample_frames(frames: Iterable[np.ndarray], most: int = 48) -> list[np.ndarray]:
    """Up to `most` frames, spread evenly over a video whose length we do not know in advance."""
    sample, stride = [], 1
    for t, frame in enumerate(frames):
        if t % stride == 0:
            sample.append(frame)
        if len(sample) > min(most, max(SAMPLE_BYTES // frame.nbytes, 8)):
            sample, stride = sample[::2], 2 * stride
    return sample


def median_image(images: Sequence[np.ndarray]) -> np.ndarray:
    """Each pixel's middle value over time: the scene, where it is uncovered half of the time.

    The median is the largest value that at least half of the images reach. We find its eight
    bits one by one, from the highest, which needs no sorting and no copy of the images.
    """
    median = np.zeros_like(images[0])
    for bit in (128, 64, 32, 16, 8, 4, 2, 1):
        trial = median + np.uint8(bit)
        reached = np.zeros(median.shape, dtype=np.min_scalar_type(len(images)))
        for image in images:
            reached += image >= trial
        median += np.uint8(bit) * (reached >= (len(images) + 1) // 2)
    return median


def difference(frame: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The largest of |R − R′|, |G − G′| and |B − B′| at each pixel: uint8, (H, W)."""
    # Larger minus smaller, because in uint8 10 − 20 is 246.
    d = np.maximum(frame, background).ravel()
    d -= np.minimum(frame, background).ravel()
    # NumPy is slow along an axis of length 3, so we compare every byte with the next two.
    largest = np.maximum(d[:-2], d[1:-1])
    np.maximum(largest, d[2:], out=largest)
    return largest[::3].copy().reshape(frame.shape[:2])
