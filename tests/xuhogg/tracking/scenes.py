"""Synthetic scenes with their truth, for the tracker's tests and benchmark."""

import numpy as np

from xuhogg.spline import fill_spline
from xuhogg.storage import load_model
from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.film import Film, Walker
from xuhogg.tracking import DEFAULT_MODEL
from xuhogg.tracking.body import make_body
from xuhogg.tracking.colours import to_symbols

MODEL = load_model(DEFAULT_MODEL)


def body_at(x, y, height=60):
    return make_body(np.array([x, y], float), height, MODEL.shapes.mean.reshape(-1, 2))


def painted(*figures):
    """The symbols of a 120x160 image of (body, colour) pairs, the farthest first."""
    frame = np.zeros((120, 160, 3), np.uint8)
    for body, colour in figures:
        frame[fill_spline(body.controls, (120, 160))] = colour
    return to_symbols(frame, frame.any(axis=2))


def random_crowd(seed, people=7):
    """People of any size, pace and clothes cross a yard with a pillar, under any usual camera."""
    rng = np.random.default_rng(seed)
    walkers = [
        Walker(
            middle=(rng.uniform(-1, 1), rng.uniform(-1.5, 3)),
            heading=rng.uniform(-25, 25) + 180 * rng.integers(2),
            frames=130,
            first=int(rng.integers(70)),
            speed=rng.uniform(1.1, 1.6),
            height=rng.uniform(1.55, 1.9),
            build=rng.uniform(1, 1.4),
            shirt=tuple(rng.uniform(10, 200, 3)),
            trousers=tuple(rng.uniform(10, 90, 3)),
            seed=int(rng.integers(1000)),
        )
        for _ in range(people)
    ]
    camera = Camera(180, 300, tilt=rng.uniform(12, 32), zoom=1.3)
    return Film(walkers, camera, fps=10, pillars=[(rng.uniform(-2, 2), -3.5, 0.25)], seed=seed)


def true_boxes(film):
    return [film.boxes(t) for t in range(len(film))]


def overlaps(these, those):
    """The IoU of each box in one {identity: (x, y, w, h)} with each in another."""
    a = np.reshape(list(these.values()), (-1, 1, 4))
    b = np.reshape(list(those.values()), (1, -1, 4))
    far = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:])
    both = (far - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(axis=-1)
    return both / (a[..., 2:].prod(axis=-1) + b[..., 2:].prod(axis=-1) - both)


def hidden_errors(tracks, masks, strip):
    """(Was anybody reported there, outline IoU) for each true mask that is 90% inside `strip`."""
    errors = []
    for people, mask in zip(tracks, masks, strict=True):
        if mask[:, strip].sum() > 0.9 * mask.sum():
            outlines = [fill_spline(person.controls, mask.shape) for person in people]
            iou = max([(o & mask).sum() / (o | mask).sum() for o in outlines], default=0)
            errors.append((iou > 0, iou))
    return errors
