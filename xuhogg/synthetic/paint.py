"""Turning shapes into pixels: round-ended cones for bodies, and paving for the ground."""

import numpy as np

Window = tuple[slice, slice]
type Real = float | np.ndarray


def cones(ends: np.ndarray, radii: np.ndarray, shape: tuple[int, int]) -> tuple[Window, np.ndarray]:
    """How far inside each of n cones every nearby pixel lies; negative outside.

    ends (n, 2, 2) and radii (n, 2) are in pixels. Returns the part of an image of this
    `shape` that the cones can touch, and the depths there, (n, h, w).
    """
    margin = radii.max() + 1
    left, top = (ends.min(axis=(0, 1)) - margin).clip(0, shape[::-1]).astype(int)
    right, bottom = (ends.max(axis=(0, 1)) + margin + 1).clip(0, shape[::-1]).astype(int)
    window = slice(top, bottom), slice(left, right)
    (x0, x1), (y0, y1) = ends.T.astype(np.float32)[..., None, None]
    r0, r1 = radii.T.astype(np.float32)[..., None, None]
    along, distance = from_axis(window, x0, y0, x1, y1)
    return window, r0 + along * (r1 - r0) - distance


def from_axis(
    window: Window, x0: Real, y0: Real, x1: Real, y1: Real
) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, how far along a segment its nearest point is (0 to 1), and how far off."""
    rows, columns = window
    x = np.arange(columns.start, columns.stop, dtype=np.float32) + 0.5 - x0
    y = np.arange(rows.start, rows.stop, dtype=np.float32)[:, None] + 0.5 - y0
    dx, dy = x1 - x0, y1 - y0
    length2 = dx * dx + dy * dy + 1e-6
    along = np.minimum(np.maximum(x * (dx / length2) + y * (dy / length2), 0), 1)
    return along, np.sqrt((x - along * dx) ** 2 + (y - along * dy) ** 2)


def coverage(depth: np.ndarray) -> np.ndarray:
    """The share of each pixel that any cone covers: (n, h, w) → (h, w, 1)."""
    return (depth.max(axis=0) + 0.5).clip(0, 1)[..., None]


def paving(ground: np.ndarray) -> np.ndarray:
    """Colour the ground points (H, W, 2) as worn slabs with a lawn behind: (H, W, 3)."""
    rng = np.random.default_rng(0)  # the same yard from every camera
    slab, within = np.divmod(ground / 0.9, 1)
    i, j = np.moveaxis(slab.astype(int) % 64, -1, 0)
    stone = 0.04 * rng.standard_normal((64, 64))[i, j]
    joints = 0.14 * np.exp(-(np.minimum(within, 1 - within) ** 2) / 0.002).max(axis=-1)
    wear = sum(0.012 * np.sin(ground @ wave + wave[0]) for wave in rng.normal(0, 6, (12, 2)))
    lawn = ground[..., 1] > 5.4
    tone = 1 + wear + np.where(lawn, 0, stone - joints)
    colour = np.where(lawn[..., None], (112, 146, 88), (168, 160, 146))
    return (tone[..., None] * colour).astype(np.float32)
