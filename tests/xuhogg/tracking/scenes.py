"""Synthetic scenes with their truth, for the tracker's tests and benchmark."""

import numpy as np

from labkit.boxes import iou
from labkit.video import write_video
from xuhogg.spline import fill_spline
from xuhogg.storage import load_model
from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.film import Film, Walker
from xuhogg.tracking import DEFAULT_MODEL, metrics

MODEL = load_model(DEFAULT_MODEL)


def save(path, frames, fps=10):
    with write_video(path, fps) as add:
        for frame in frames:
            add(frame)
    return str(path)


def scores(truth, tracks, shape):
    """`truth` holds {identity: box} for each frame."""
    frames = [(np.array(list(t), int), np.reshape(list(t.values()), (-1, 4))) for t in truth]
    return metrics.score(frames, map(metrics.as_frame, tracks), shape)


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
    return iou(*(np.reshape(list(boxes.values()), (-1, 4)) for boxes in (these, those)))


def hidden_errors(tracks, masks, strip):
    """(Was anybody reported there, outline IoU) for each true mask that is 90% inside `strip`."""
    errors = []
    for people, mask in zip(tracks, masks, strict=True):
        if mask[:, strip].sum() > 0.9 * mask.sum():
            outlines = [fill_spline(person.controls, mask.shape) for person in people]
            best = max([(o & mask).sum() / (o | mask).sum() for o in outlines], default=0)
            errors.append((best > 0, best))
    return errors
