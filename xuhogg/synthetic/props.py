"""Things that are not people, made of the same cones, colours and light: the hard negatives."""

import numpy as np
from numpy.random import Generator
from PIL import Image

from xuhogg.synthetic.gait import Manner
from xuhogg.synthetic.sprites import Cone, render
from xuhogg.synthetic.textures import log_uniform
from xuhogg.synthetic.wardrobe import AHEAD, GROUND, LEFT, UP, bicycle, random_body, random_palette


def random_prop(rng: Generator) -> Image.Image:
    makers = [jumble, jumble, post, post, stand, tree, bicycle, car, animal]
    parts = makers[rng.integers(len(makers))](rng)
    palette = random_palette(rng)
    return render(rng, parts, palette if rng.random() < 0.4 else rng.permutation(palette))


def jumble(rng: Generator) -> list[Cone]:
    """A person's own parts, out of place."""
    body, spread = random_body(rng, Manner()), (*rng.uniform(0.04, 0.2, 2), 0.22)
    parts = []
    for k in rng.permutation(len(body))[: rng.integers(6, 22)]:
        part, start = body[k], rng.normal(0, spread)
        end = start + part.end - part.start + rng.normal(0, 0.07, 3)
        parts.append(Cone(start, end, part.r0, part.r1, part.material))
    return parts


def post(rng: Generator) -> list[Cone]:
    """A bollard, bin, lamp, sign or bottle: a stack of cones, or several in a row."""
    heights = np.sort(np.append(rng.random(rng.integers(1, 5)), [0, 1]))
    radii = log_uniform(rng, 0.025, 0.14) * np.exp(rng.normal(0, 0.5, (len(heights), 2)))
    materials, gap = rng.integers(3, size=len(heights)), rng.uniform(0.08, 0.4)
    return [
        Cone(foot + low * UP, foot + high * UP, r0, r1, material)
        for foot in GROUND + gap * np.arange(rng.choice([1, 1, 1, 2, 3]))[:, None] * LEFT
        for low, high, (r0, r1), material in zip(heights, heights[1:], radii, materials)
    ]


def stand(rng: Generator) -> list[Cone]:
    """A tripod, stool, table or easel: something on legs."""
    top, r, count = (
        rng.uniform(-0.15, 0.35) * UP,
        log_uniform(rng, 0.005, 0.025),
        rng.integers(2, 5),
    )
    wide, narrow = rng.uniform(0.08, 0.3), rng.choice([0, rng.uniform(0.05, 0.25)])
    parts = [
        Cone(
            top, top + rng.uniform(0, 0.3) * UP, rng.uniform(0.01, 0.08), rng.uniform(0.01, 0.08), 0
        )
    ]
    for angle in 2 * np.pi * np.arange(count) / count:
        out = np.cos(angle) * AHEAD + np.sin(angle) * LEFT
        parts.append(Cone(GROUND + wide * out, top + narrow * out, r, r, 1))
        parts.append(Cone(top, top + narrow * out, 0.04, 0.04, 0))
    return parts


def tree(rng: Generator) -> list[Cone]:
    """A trunk that forks, under a crown of leaves or none."""
    fork, r, wide = rng.uniform(-0.45, 0.1) * UP, rng.uniform(0.01, 0.06), rng.uniform(0.04, 0.2)
    tips = fork + 0.35 * UP + rng.normal(0, (wide, wide, 0.17), (rng.integers(3, 45), 3))
    leaves = [
        Cone(p, p + rng.normal(0, 0.03, 3), rng.uniform(0.01, 0.07), rng.uniform(0.01, 0.07), 0)
        for p in tips
    ]
    boughs = [Cone(fork, tip, 0.7 * r, 0.3 * r, 1) for tip in tips[:4]]
    return [Cone(GROUND, fork, 1.3 * r, r, 1), *boughs, *leaves]


def car(rng: Generator) -> list[Cone]:
    long, high = rng.uniform(0.7, 1.1) * AHEAD, rng.uniform(0.1, 0.3) * UP
    parts = []
    for y in np.linspace(-0.3, 0.3, 5)[:, None] * LEFT:
        cabin, roof = y + high / 2, 0.9 * y + high + 0.05 * UP
        parts.append(Cone(y - long - 0.2 * UP, y + long - 0.22 * UP, 0.2, 0.17, 2))
        parts.append(Cone(cabin - 0.6 * long, cabin + 0.35 * long, 0.17, 0.17, 3))
        parts.append(Cone(roof - 0.5 * long, roof + 0.25 * long, 0.11, 0.11, 2))
    for x in (-1, 1):
        axle = GROUND + 0.15 * UP + 0.65 * x * long
        parts.append(Cone(axle - 0.37 * LEFT, axle + 0.37 * LEFT, 0.16, 0.16, 3))
        for y in (-0.3, 0.3):
            lamp = x * (long + 0.13 * AHEAD) + y * LEFT - 0.15 * UP
            parts.append(Cone(lamp, lamp - 0.2 * y * LEFT, 0.06, 0.06, 1))
    return parts


def animal(rng: Generator) -> list[Cone]:
    """A dog, or with two legs a bird."""
    legs, r, back = rng.choice([2, 4]), rng.uniform(0.08, 0.14), rng.uniform(-0.3, -0.1) * UP
    chest, rump = back + 0.04 * legs * AHEAD, back - 0.05 * legs * AHEAD
    head = chest + rng.uniform(0.08, 0.2) * (AHEAD + rng.uniform(0, 1.5) * UP)
    parts = [Cone(rump, chest, 0.8 * r, r, 0), Cone(chest, head, 0.6 * r, 0.5 * r, 0)]
    parts.append(Cone(head, head + 0.1 * AHEAD, 0.5 * r, 0.02, 1))
    for k in range(legs):
        top = (chest, rump)[k // 2] + (k % 2 - 0.5) * r * LEFT
        foot = top * (1, 1, 0) + GROUND + rng.normal(0, 0.06) * AHEAD
        parts.append(Cone(top, foot, 0.01 * legs, 0.005 * legs, 0))
    return parts
