"""Backdrops by the dead leaves model: shapes of all sizes, dropped one on another.

They look like no real place, but have a photograph's edges, corners and textures at every scale.
"""

import numpy as np
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from xuhogg.synthetic.textures import log_uniform, noise, pattern, random_colour, to_image

SIDE = 384
LETTERS = list("AEHIKMNRSTXYaeghiklnoprt0123456789: ")

Ink = tuple[int, ...]


def random_texture(rng: Generator) -> Image.Image:
    """A grey image that says where to put a second colour over a first."""
    return to_image(255 * pattern(rng, (SIDE, SIDE), log_uniform(rng, 3, 45)))


def random_backdrop(
    rng: Generator, textures: list[Image.Image], props: list[Image.Image]
) -> Image.Image:
    """An RGB image, SIDE x SIDE, from bare to crowded."""
    inks = [tuple(map(int, random_colour(rng))) for _ in range(rng.integers(8, 40))]
    image = surface(rng, (SIDE, SIDE), inks, textures)
    for k in range(rng.integers(0, 8) if rng.random() < 0.12 else rng.integers(30, 170)):
        reach = SIDE * (k + 2) ** -rng.uniform(0.22, 0.62)  # later leaves are smaller
        w, h = np.clip(reach * np.exp(rng.normal((-0.4, -0.1), 0.6)), 4, SIDE).astype(int).tolist()
        corner = (
            int(rng.integers(-w // 2, SIDE - w // 2)),
            int(rng.integers(-h // 2, SIDE - h // 2)),
        )
        kind = rng.random()
        if kind < 0.5:
            image.paste(surface(rng, (w, h), inks, textures), corner, leaf(rng, w, h))
        elif kind < 0.58:
            prop = props[rng.integers(len(props))].resize((w // 2 + 3, h))
            image.paste(prop, corner, prop)
        else:
            scribble(rng, ImageDraw.Draw(image), np.array(corner), np.array([w, h]), inks)
    light = 1 + rng.uniform(0, 0.25) * noise(rng, image.size, 70)
    light *= 1 + rng.uniform(0, 0.2) * noise(rng, image.size, log_uniform(rng, 3, 20))
    return to_image(np.asarray(image) * light[..., None])


def surface(
    rng: Generator, size: tuple[int, int], inks: list[Ink], textures: list[Image.Image]
) -> Image.Image:
    """One ink, plain or under a texture in another, which may be seen at a slant."""
    first, second = (inks[k] for k in rng.integers(len(inks), size=2))
    image = Image.new("RGB", size, first)
    if rng.random() < 0.8:
        w, h = size
        x, y = rng.uniform(0, SIDE - w + 1), rng.uniform(0, SIDE - h + 1)
        corners = np.array([(x, y), (x, y + h), (x + w, y + h), (x + w, y)])
        if rng.random() < 0.4:
            corners = (corners + rng.normal(0, 0.2, (4, 2)) * size).clip(0, SIDE)
        texture = textures[rng.integers(len(textures))]
        mask = texture.transform(size, Image.Transform.QUAD, corners.ravel().tolist())
        strength = rng.uniform(0.2, 1)
        image.paste(tuple(int(a + strength * (b - a)) for a, b in zip(first, second)), mask=mask)
    return image


def leaf(rng: Generator, w: int, h: int) -> Image.Image:
    """A grey mask, w x h: a panel, a disc, a shard or a ragged bush."""
    mask, kind = Image.new("L", (w, h)), rng.random()
    pen, opacity = ImageDraw.Draw(mask), 255 if rng.random() < 0.8 else int(rng.uniform(80, 220))
    if kind < 0.5:
        a, b = rng.uniform(0, 0.3, 2) * h * (rng.random() < 0.4)
        pen.polygon([(0, a), (w, b), (w, h - b), (0, h - a)], opacity)
    elif kind < 0.62:
        pen.rounded_rectangle((0, 0, w, h), rng.uniform(0.1, 0.5) * min(w, h), opacity)
    elif kind < 0.75:
        pen.polygon((rng.random((rng.integers(3, 7), 2)) * (w, h)).ravel().tolist(), opacity)
    else:
        y, x = np.ogrid[-1 : 1 : h * 1j, -1 : 1 : w * 1j]
        ragged = 0.3 * noise(rng, (w, h), log_uniform(rng, 2, 20))
        return to_image(800 * (0.55 - x * x - y * y + ragged))
    return mask


def scribble(
    rng: Generator, pen: ImageDraw.ImageDraw, at: np.ndarray, size: np.ndarray, inks: list[Ink]
) -> None:
    """Fine detail: a pole or a wire, a row of them, lettering, or a heap of small things."""
    kind, ink, width = rng.random(), inks[rng.integers(len(inks))], int(log_uniform(rng, 1, 10))
    if kind < 0.55:
        way = rng.normal(0, (0.04, 1.5) if rng.random() < 0.55 else (1.5, 0.4)) * size.max()
        gap = (2 * width + rng.uniform(2, 25)) * way[::-1] / np.abs(way).max()
        for k in range(rng.choice([1, 1, 2, 5, 10])):
            pen.line([*(at + k * gap), *(at + k * gap + way)], ink, width)
    elif kind < 0.65:
        font = ImageFont.load_default(int(log_uniform(rng, 10, 60)))
        pen.text(tuple(at), "".join(rng.choice(LETTERS, 6)), ink, font, stroke_width=width // 5)
    else:
        count, extent = rng.integers(5, 70), np.exp(rng.normal(2, 0.6, 2))
        corners = at + rng.random((count, 2)) * size
        boxes = np.hstack([corners, corners + extent * np.exp(rng.normal(0, 0.4, (count, 2)))])
        few = rng.integers(len(inks), size=rng.integers(1, 7))
        for box, k in zip(boxes.tolist(), rng.choice(few, count)):
            if kind < 0.78:
                pen.rectangle(box, inks[k])
            else:
                pen.ellipse(box, inks[k] if kind < 0.93 else None, ink, 1 + width // 4)
