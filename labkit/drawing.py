"""Lines and numbers, drawn in place on an (H, W, 3) frame. Points are x, y."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

Colour = tuple[int, int, int]

PALETTE: list[Colour] = [
    (255, 214, 0),
    (0, 200, 255),
    (255, 90, 60),
    (70, 230, 110),
    (240, 110, 255),
    (255, 160, 40),
    (130, 150, 255),
    (255, 255, 255),
]


def draw_path(frame: np.ndarray, points: np.ndarray, colour: Colour, closed: bool = True) -> None:
    """Join (N, 2) points. Whatever falls outside the frame is left out."""
    points = np.floor(np.clip(points, -1e5, 1e5)).astype(int)
    width = 1 + min(frame.shape[:2]) // 400
    left, top = corner = np.maximum(points.min(axis=0) - width, 0)
    patch = frame[top:, left:][
        : np.ptp(points[:, 1]) + 3 * width, : np.ptp(points[:, 0]) + 3 * width
    ]
    mask = Image.new("L", patch.shape[1::-1])  # only the patch: a whole 1080p frame is slow
    line = np.vstack([points, points[:1]] if closed else [points]) - corner
    ImageDraw.Draw(mask).line(line.ravel().tolist(), fill=255, width=width)
    patch[np.unravel_index(np.flatnonzero(np.asarray(mask) > 0), patch.shape[:2])] = colour


def draw_box(frame: np.ndarray, x: float, y: float, w: float, h: float, colour: Colour) -> None:
    draw_path(frame, np.array([(x, y), (x + w, y), (x + w, y + h), (x, y + h)]), colour)


def draw_number(frame: np.ndarray, x: float, y: float, number: int, colour: Colour) -> None:
    """Write a whole number with its top left corner at x, y, or on the frame's top or left edge."""
    mask = _text_mask(str(number), 12 + len(frame) // 70)
    patch = frame[max(int(y), 0) :, max(int(x), 0) :][: len(mask), : mask.shape[1]]
    mask = mask[: len(patch), : patch.shape[1]]
    patch[np.roll(mask, (1, 1), axis=(0, 1))] = 0  # a shadow, to be read on any ground
    patch[mask] = colour


@lru_cache
def _text_mask(text: str, size: int) -> np.ndarray:
    image = Image.new("L", (size * len(text), size + 1))
    ImageDraw.Draw(image).text((1, 0), text, 255, font_size=size, anchor="lt", stroke_width=0.3)
    return np.asarray(image) > 127
