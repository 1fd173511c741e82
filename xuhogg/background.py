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
    """Each pixel's middle value over time: the scene, where it is uncovered half of the time."""
    middle = len(images) // 2
    return np.partition(images, middle, axis=0)[middle].copy()


def difference(frame: np.ndarray, background: np.ndarray) -> np.ndarray:
    """The largest of |R − R′|, |G − G′| and |B − B′| at each pixel: uint8, (H, W)."""
    d = np.maximum(frame, background) - np.minimum(frame, background)  # in uint8, 10 − 20 is 246
    return np.maximum(np.maximum(d[..., 0], d[..., 1]), d[..., 2])
