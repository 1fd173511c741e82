"""Masks and tiny videos for the tests of the front end, drawn from rectangles."""

import numpy as np
from hypothesis import strategies as st

SHAPE = 96, 160


@st.composite
def masks(draw):
    """Random masks of any density, from one pixel up."""
    shape = draw(st.integers(1, 24)), draw(st.integers(1, 24))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return rng.random(shape) < draw(st.sampled_from([0.1, 0.3, 0.45, 0.6, 0.85]))


def picture(rows):
    """A mask from text such as "101/111"."""
    return np.array([[cell == "1" for cell in row] for row in rows.split("/")])


def figure(x, shape=SHAPE):
    """Head, trunk and two legs, 60 pixels tall, centred on column x."""
    rows, columns = np.indices(shape)
    aside = np.abs(columns + 0.5 - x)
    head = (rows >= 15) & (rows < 25) & (aside < 4)
    trunk = (rows >= 25) & (rows < 50) & (aside < 9)
    legs = (rows >= 50) & (rows < 75) & (aside < 9) & (aside > 3)
    return head | trunk | legs


def film(path, colour=(160, 40, 40), shadow=1.0, texture=8.0, grey=False, noise=2.0, light=None):
    """Frames of the figure at each x of `path`, with its shadow lying to the right."""
    rng = np.random.default_rng(0)
    scene = (150, 145, 135) + texture * rng.normal(size=(*SHAPE, 1))
    grain = noise * rng.normal(size=(11, *SHAPE, 3))
    rows, columns = np.indices(SHAPE)
    frames = []
    for t, x in enumerate(path):
        frame = scene.copy()
        frame[((columns - x - 14) / 26) ** 2 + ((rows - 75) / 6) ** 2 < 1] *= shadow
        frame[figure(x)] = colour
        frame = frame * (light[t] if light is not None else 1) + grain[t % 11]
        frames.append(frame[..., [1, 1, 1]] if grey else frame)
    return np.clip(frames, 0, 255).astype(np.uint8)


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


def worst_iou(found, path):
    return min(iou(mask, figure(x)) for mask, x in zip(found, path, strict=True))
