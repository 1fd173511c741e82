"""What we report about a step, once some more seconds have passed.

By then we know which candidates were people, and which hidden walkers came out again.
"""

from dataclasses import dataclass, replace

import numpy as np

from xuhogg.tracking.body import CENTRE, Body

SMOOTHING = 2  # steps either side, for a box's centre
STRIDE = 5  # steps either side, for a box's size: a whole stride


@dataclass(frozen=True)
class Sighting:
    """A walker at one step. If not `seen`, the body is only a forecast."""

    body: Body
    seen: bool
    ahead: np.ndarray  # (K, 2): the moves forecast from here, summed, in body heights
    shape_ahead: np.ndarray  # (40, 2): the shape forecast after them


@dataclass(frozen=True)
class Person:
    """One person in one frame. All arrays are in pixels."""

    identity: int  # from 1
    seen: bool  # false while hidden
    box: np.ndarray  # (4,): x, y, w, h
    controls: np.ndarray  # (40, 2): the outline's spline
    route: np.ndarray  # (K, 2): the forecast path of the centre, from where it is now
    forecast: np.ndarray  # (40, 2): the outline forecast at the end of that path

    def arrays(self) -> list[np.ndarray]:
        return [self.box, self.controls, self.route, self.forecast]

    def scaled(self, factors: np.ndarray) -> "Person":
        """In an image `factors` (2,) times as wide and as high."""
        arrays = [(a.reshape(-1, 2) * factors).reshape(a.shape) for a in self.arrays()]
        return Person(self.identity, self.seen, *arrays)

    def toward(self, later: "Person", share: float) -> "Person":
        """`share` of the way from this frame to a later one."""
        arrays = [a + share * (b - a) for a, b in zip(self.arrays(), later.arrays())]
        return Person(self.identity, self.seen, *arrays)


def bridge(path: dict[int, Sighting], end: int, expected: Body, found: Body) -> None:
    """At step `end` the walker was not where expected: bend the hidden stretch before it.

    If each step strays independently, the best guess shares the final error evenly among them.
    """
    start = end - 1
    while start - 1 in path and not path[start].seen:
        start -= 1
    for step in range(start + 1, end):
        share, body = (step - start) / (end - start), path[step].body
        centre = body.centre + share * (found.centre - expected.centre)
        height = body.height * (found.height / expected.height) ** share
        path[step] = replace(path[step], body=replace(body, centre=centre, height=height))


def steady_box(path: dict[int, Sighting], step: int) -> np.ndarray:
    """x, y, w, h of a box that does not jitter, nor open and close with the legs."""
    reach = max(k for k in range(SMOOTHING + 1) if step - k in path and step + k in path)
    centre = np.mean([path[t].body.centre for t in range(step - reach, step + reach + 1)], axis=0)
    bodies = [path[t].body for t in range(step - STRIDE, step + STRIDE + 1) if t in path]
    size = np.mean([body.size for body in bodies], axis=0)
    return np.concatenate([centre - CENTRE * size, size])


def cut_to_image(box: np.ndarray, shape: tuple[int, ...]) -> np.ndarray | None:
    """The part of a box that lies in an image of this shape; None if that is under a third."""
    corner, far = np.clip([box[:2], box[:2] + box[2:]], 0, shape[::-1])
    size = far - corner
    return np.concatenate([corner, size]) if size.prod() > box[2:].prod() / 3 else None


def look_back(
    identity: int, path: dict[int, Sighting], step: int, shape: tuple[int, ...]
) -> Person | None:
    """The walker at an earlier step; None if not yet there, never seen since, or out of view."""
    if step not in path or not any(path[t].seen for t in range(step, max(path) + 1)):
        return None
    box = cut_to_image(steady_box(path, step), shape)
    if box is None:
        return None
    sighting, body = path[step], path[step].body
    route = body.centre + body.height * sighting.ahead
    forecast = route[-1] + body.height * sighting.shape_ahead
    return Person(identity, sighting.seen, box, body.controls, route, forecast)
