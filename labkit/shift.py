"""How far the whole scene has moved between two frames, by phase correlation."""

import numpy as np


def image_shift(before: np.ndarray, after: np.ndarray) -> tuple[float, float]:
    """The (dx, dy), in pixels, that carries RGB frame `before` onto `after`.

    A shift multiplies the spectrum by a ramp of phase. With the magnitudes divided out only the
    ramp is left, and its inverse transform is a spike at the shift. Every frequency counts alike,
    so the many fine edges of a room outweigh one large, bright person.
    """
    step = max(1, before.shape[1] // 160)
    grey = np.array([before[::step, ::step, 1], after[::step, ::step, 1]], np.float32)
    _, height, width = grey.shape
    grey -= grey.mean(axis=(1, 2), keepdims=True)
    grey *= np.outer(np.hanning(height), np.hanning(width)) ** 0.5  # the borders do not move
    A, B = np.fft.rfft2(grey, norm="ortho")
    cross = B * A.conj()
    spike = np.fft.irfft2(cross / (np.abs(cross) + 4), (height, width))  # 4: the noise's power
    i, j = divmod(int(spike.argmax()), width)
    # The transform wraps round: a spike in the far half is a shift backwards.
    dx, dy = (j + width // 2) % width - width // 2, (i + height // 2) % height - height // 2
    return float(step * dx), float(step * dy)
