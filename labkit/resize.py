"""Resizing by area: each new pixel is the mean of the old ones that it covers."""

from functools import lru_cache

import numpy as np


def resize(image: np.ndarray, height: int, width: int) -> np.ndarray:
    """(H, W) or (H, W, C) → float32 (height, width) or (height, width, C), in the same units."""
    if image.shape[:2] == (height, width):
        return image.astype(np.float32)
    rows = _average_rows(image.reshape(len(image), -1), height)
    k, remainder = divmod(image.shape[1], width)
    if remainder == 0:  # one matrix averages any k pixels that lie side by side
        mean = np.tile(np.eye(image[0, 0].size, dtype=np.float32) / k, (k, 1))
        return (rows.reshape(-1, len(mean)) @ mean).reshape(height, width, *image.shape[2:])
    # Whole rows are quick to add, so the columns are averaged as the rows of the transpose.
    columns = _average_rows(rows.T.copy().reshape(image.shape[1], -1), width)
    return columns.reshape(-1, height).T.copy().reshape(height, width, *image.shape[2:])


def _average_rows(rows: np.ndarray, n: int) -> np.ndarray:
    """(N, m) → float32 (n, m)."""
    k, remainder = divmod(len(rows), n)
    if remainder == 0:
        exact = np.uint16 if rows.dtype == np.uint8 and k <= 257 else np.float32
        return rows.reshape(n, k, -1).sum(axis=1, dtype=exact) * np.float32(1 / k)
    index, weights = _overlaps(len(rows), n)
    return (weights @ rows[index].astype(np.float32, copy=False))[:, 0]


@lru_cache(maxsize=64)
def _overlaps(old: int, new: int) -> tuple[np.ndarray, np.ndarray]:
    """The k old rows that each new row touches, (new, k), and their shares of it, (new, 1, k)."""
    edges = np.arange(new + 1)[:, None] * old / new
    index = edges[:-1].astype(int) + np.arange(old // new + 2)
    shares = (np.minimum(index + 1, edges[1:]) - np.maximum(index, edges[:-1])).clip(0) * new / old
    return index.clip(max=old - 1), shares[:, None].astype(np.float32)
