"""From round-ended cones in space to a sprite: a lit cut-out, ready to paste into any scene."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageFilter

from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.paint import from_axis
from xuhogg.synthetic.textures import log_uniform, noise, pattern, random_colour, to_image

SIDE = 132  # a sprite's longer side, in pixels


@dataclass(frozen=True)
class Cone:
    """One part of a body or a thing. Points are forward, left, up, in heights of a person."""

    start: np.ndarray
    end: np.ndarray
    r0: float
    r1: float
    material: int  # a row of the palette


def render(rng: Generator, parts: list[Cone], palette: np.ndarray, side: int = SIDE) -> Image.Image:
    """An RGBA sprite from a random side and height. Material 0 may carry a pattern."""
    surface, material = depth_buffer(*project(rng, parts, side), [part.material for part in parts])
    inside, size = material >= 0, material.shape[::-1]
    colour = palette.astype(np.float32)[material]
    if rng.random() < 0.35:
        ink = pattern(rng, size, log_uniform(rng, 3, 16)) * (material == 0)
        if rng.random() < 0.5:
            ink *= noise(rng, size, 18) > 0.3  # a badge or a panel
        colour += rng.uniform(0.3, 1) * ink[..., None] * (random_colour(rng).astype("f") - colour)
    if rng.random() < 0.95:
        light = shading(rng, surface, inside)[..., None]
        colour = colour * light + rng.uniform(0, 25) * np.maximum(
            light - 0.8, 0
        )  # even black shines
    sprite = to_image(np.dstack([colour, np.float32(255) * inside]))
    return sprite.crop(sprite.getbbox())


def project(rng: Generator, parts: list[Cone], side: int) -> tuple[np.ndarray, np.ndarray]:
    """The cones' ends as x, y and nearness, (n, 2, 3), and their radii, (n, 2), in pixels."""
    tilt = rng.uniform(-4, 14) if rng.random() < 0.62 else rng.triangular(10, 15, 55)
    pan = rng.uniform(0, 360) if rng.random() < 0.6 else 90 * rng.integers(4) + rng.normal(0, 12)
    camera = Camera(tilt=tilt, pan=pan, distance=log_uniform(rng, 2.6, 14))
    ends = 1.75 * (np.array([(part.start, part.end) for part in parts]) + (0, 0, 0.52))
    points, scale = camera.project(ends)
    roll = rng.normal(0, 0.035 + abs(tilt) / 400)  # off its axis, a tilted camera makes people lean
    points = points @ np.array([[1, roll], [-roll, 1]])
    radii = 1.75 * scale * [(part.r0, part.r1) for part in parts]
    nearness = -ends @ camera.axes()[0][2] * scale.mean()
    low, high = (points - radii[..., None]).min((0, 1)), (points + radii[..., None]).max((0, 1))
    zoom = side / (high - low).max()
    return np.dstack([zoom * (points - low) + 2, zoom * nearness]), zoom * radii


def depth_buffer(
    ends: np.ndarray, radii: np.ndarray, materials: list[int]
) -> tuple[np.ndarray, np.ndarray]:
    """At each pixel, the nearness of the nearest surface and its material, −1 for none: (H, W)."""
    lows = (ends[..., :2] - radii[..., None]).min(axis=1).astype(int)
    highs = (ends[..., :2] + radii[..., None]).max(axis=1).astype(int) + 1
    shape = tuple(highs.max(axis=0)[::-1] + 2)
    surface, material = np.full(shape, -np.inf, np.float32), np.full(shape, -1)
    for k, ((x0, y0, z0), (x1, y1, z1)) in enumerate(ends.tolist()):
        r0, r1 = radii[k].tolist()
        window = slice(lows[k, 1], highs[k, 1]), slice(lows[k, 0], highs[k, 0])
        along, distance = from_axis(window, x0, y0, x1, y1)
        bulge = (r0 + along * (r1 - r0)) ** 2 - distance**2
        z = z0 + along * (z1 - z0) + np.sqrt(np.abs(bulge))
        nearest = (bulge > 0) & (z > surface[window])
        np.copyto(surface[window], z, where=nearest)
        np.copyto(material[window], materials[k], where=nearest)
    return surface, material


def shading(rng: Generator, surface: np.ndarray, inside: np.ndarray) -> np.ndarray:
    """The light on each pixel, (H, W): Lambert's law on creased cloth, and gloom in hollows."""
    size = surface.shape[::-1]
    z = np.where(inside, surface - surface[inside].min(), 0)
    smooth, around = (
        np.asarray(to_image(2 * z).filter(ImageFilter.BoxBlur(reach)), np.float32) / 2
        for reach in (1, 4)
    )
    folds = np.abs(noise(rng, size, log_uniform(rng, 3.5, 9), log_uniform(rng, 6, 24)))
    creases = folds * rng.uniform(0.2, 1.8) + noise(rng, size, 8, 4) * rng.uniform(0, 0.6)
    down, across = np.gradient(smooth + creases)
    lamp = np.array([rng.normal(0, 1), rng.uniform(-1.3, -0.1), rng.uniform(-0.3, 1)])
    x, y, toward = (lamp / np.linalg.norm(lamp)).tolist()
    facing = (toward - x * across - y * down) / np.sqrt(1 + across**2 + down**2)
    sun = rng.uniform(0.2, 0.7) if rng.random() < 0.65 else rng.uniform(0.7, 1.5)
    gloom = rng.uniform(0.05, 0.22) * (around - smooth).clip(0, 3)
    rim = rng.uniform(-0.03, 0.1) * (smooth - around).clip(0, 4)  # limbs darken as they turn away
    uneven = np.exp(rng.uniform(0, 0.2) * noise(rng, size, 14, 22))
    return (1 - 0.42 * sun + sun * np.maximum(facing, 0)) * (1 - gloom - rim) * uneven
