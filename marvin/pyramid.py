"""Fig. 2: a frame becomes four channels, Y, U, V and D, at several resolutions."""

import numpy as np

CHANNELS = ("Y", "U", "V", "D")
# The 16x16 kernel covers 16 pixels at one scale and 32 at the next. At 64 it would see mostly
# background, which changes whenever the camera turns.
SCALES = 2

# Analogue television's YUV.
RGB_TO_YUV = np.array(
    [[0.299, 0.587, 0.114], [-0.147, -0.289, 0.436], [0.615, -0.515, -0.100]], dtype=np.float32
)

# A standard deviation. A 16x16 patch then has norm 16 / 8 = 2, and a step of learning at the
# paper's rate does not saturate tanh.
SPREAD = 1 / 8
# A channel that varies by less than this many grey levels is not amplified to the full spread:
# neither the codec noise in grey video's U and V, nor the few edges in a D that is mostly zero.
FLOOR = np.array([32, 16, 16, 32], dtype=np.float32)


def to_yuv(image: np.ndarray) -> np.ndarray:
    """(H, W, 3) RGB → (3, H, W): the luminance Y, and the colour differences U and V."""
    return (RGB_TO_YUV @ image.reshape(-1, 3).T).reshape(3, *image.shape[:2])


def yuvd(image: np.ndarray, previous_Y: np.ndarray | None = None) -> np.ndarray:
    """(H, W, 3) RGB in 0..255 → (4, H, W) float32: Y, U, V and D = |Y − previous_Y|.

    D is zero when there is no earlier frame to compare with.
    """
    Y, U, V = to_yuv(image)
    D = np.zeros_like(Y) if previous_Y is None else np.abs(Y - previous_Y)
    return np.stack([Y, U, V, D], dtype=np.float32)


def normalise(A: np.ndarray, spread: float = SPREAD, floor: np.ndarray = FLOOR) -> np.ndarray:
    """Give each channel of A (4, H, W) mean 0 and a standard deviation of at most `spread`."""
    centred = A - A.mean(axis=(1, 2), keepdims=True)
    variance = np.mean(centred**2, axis=(1, 2), keepdims=True)
    return centred * (spread / np.sqrt(variance + floor[:, None, None] ** 2))


def halve(A: np.ndarray) -> np.ndarray:
    """Average 2x2 blocks: (4, H, W) → (4, H // 2, W // 2). An odd last line is dropped."""
    rows = A[:, :-1:2] + A[:, 1::2]
    return (rows[:, :, :-1:2] + rows[:, :, 1::2]) / 4


def pyramid(A: np.ndarray, scales: int = SCALES) -> list[np.ndarray]:
    """The paper's A^s for s = 0, 1, ...: level s is (4, H // 2^s, W // 2^s)."""
    levels = [A]
    while len(levels) < scales:
        levels.append(halve(levels[-1]))
    return levels
