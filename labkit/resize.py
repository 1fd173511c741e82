"""Resizing by area: each new pixel is the mean of the old ones that it covers."""

from functools import lru_cache

import numpy as np


def resize(image: np.ndarray, height: int, width: int) -> np.ndarray:
    """(H, W) or (H, W, C) → float32 (height, width) or (height, width, C), in the same units."""
    if image.shape[:2] == (height, width):
        return image.astype(np.float32)
    # Whole rows are quick to add, so the columns are averaged as the rows of the transpose.
    columns = np.ascontiguousarray(_average_rows(image, height).swapaxes(0, 1))
    return np.ascontiguousarray(_average_rows(columns, width).swapaxes(0, 1))


def _average_rows(image: np.ndarray, n: int) -> np.ndarray:
    """(N, ...) → float32 (n, ...)."""
    rows = image.reshape(len(image), -1)
    k, remainder = divmod(len(rows), n)
    if remainder == 0:
        exact = np.uint16 if image.dtype == np.uint8 and k <= 257 else np.float32
        means = rows.reshape(n, k, -1).sum(axis=1, dtype=exact) * np.float32(1 / k)
    else:
        index, weights = _overlaps(len(rows), n)
        means = weights @ rows[index].astype(np.float32, copy=False)
    return means.reshape(n, *image.shape[1:])


@lru_cache(maxsize=64)
def _overlaps(old: int, new: int) -> tuple[np.ndarray, np.ndarray]:
    """The k old rows that each new row touches, (new, k), and their shares of it, (new, 1, k)."""
    edges = np.arange(new + 1)[:, None] * old / new
    index = edges[:-1].astype(int) + np.arange(old // new + 2)
    shares = (np.minimum(index + 1, edges[1:]) - np.maximum(index, edges[:-1])).clip(0) * new / old
    return index.clip(max=old - 1), shares[:, None].astype(np.float32)
