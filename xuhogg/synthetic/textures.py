"""Random colours and patterns, for clothes and scenery alike.

If people had a look of their own, a net would learn that look and not their shape.
"""

import numpy as np
from numpy.random import Generator
from PIL import Image

Size = tuple[int, int]  # width and height, in Pillow's order


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def random_colour(rng: Generator, dark: float = 0.25, vivid: float = 0.11) -> np.ndarray:
    """RGB from 0 to 255: nearly black or vivid with these chances, and otherwise dull."""
    kind = rng.random()
    if kind < dark:
        return rng.uniform(6, 55) * np.exp(rng.normal(0, 0.13, 3))
    if kind > 1 - vivid:
        hue = rng.random(3) ** 2
        return rng.uniform(60, 240) * (0.15 + 0.85 * hue / hue.max())
    warmth = rng.normal(0.06, 0.15) * np.array([1, 0.1, -1])  # daylight runs from blue to brown
    return np.minimum(rng.uniform(45, 240) * np.exp(warmth + rng.normal(0, 0.04, 3)), 255)


def noise(rng: Generator, size: Size, across: float, down: float | None = None) -> np.ndarray:
    """Smooth noise of about unit variance, (H, W), in blobs so many pixels across and down."""
    cells = int(size[1] / (down or across)) + 2, int(size[0] / across) + 2
    coarse = Image.fromarray(rng.standard_normal(cells, np.float32))
    return np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))


def pattern(rng: Generator, size: Size, scale: float) -> np.ndarray:
    """A share from 0 to 1 at each pixel, (H, W), with details about `scale` pixels apart."""
    kind, stretch = rng.integers(6), log_uniform(rng, 0.4, 2.5)
    x = np.arange(size[0], dtype=np.float32) / (scale * stretch) + rng.random()
    y = np.arange(size[1], dtype=np.float32)[:, None] / scale + rng.random()
    if kind == 0:  # stripes, planks or railings
        slant = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)]) + rng.normal(0, 0.04)
        wave = x * float(np.sin(slant)) + y * float(np.cos(slant))
        return (wave - np.floor(wave) < rng.uniform(0.15, 0.6)).astype(np.float32)
    if kind == 1:  # checks, bricks or windows
        x = x + np.floor(y) * float(rng.choice([0, 0.5]))
        panes = (x - np.floor(x) > rng.uniform(0.1, 0.5)) & (y % 1 > rng.uniform(0.1, 0.5))
        tones = 1 - rng.random() * rng.random((16, 16), np.float32)
        return panes * tones[y.astype(int) % 16, x.astype(int) % 16]
    if kind == 2:  # grain or streaks
        return (0.5 + 0.25 * noise(rng, size, scale * stretch**2 / 2, scale / 2)).clip(0, 1)
    roughness = rng.uniform(0.2, 1)  # blotches, foliage or stone
    fractal = noise(rng, size, 2 * scale) + roughness * noise(rng, size, max(scale / 2, 1.5))
    return (log_uniform(rng, 0.2, 3) * fractal + rng.uniform(-0.5, 0.6)).clip(0, 1)


def to_image(pixels: np.ndarray) -> Image.Image:
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))
