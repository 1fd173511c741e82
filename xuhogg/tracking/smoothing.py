"""Fixed-lag smoothing: what we report about a step, once some more seconds have passed.

By then we know which candidates were people, and which hidden walkers came out again.
"""

from dataclasses import dataclass, replace

import numpy as np

from labkit.boxes import areas, around, centres, cut_to_image
from xuhogg.tracking.settings import SIZE_SMOOTHING, SMOOTHING, TRAIL


@dataclass(frozen=True)
class Sighting:
    """A walker at one step. With a score of 0 they were not seen, and this is a forecast."""

    box: np.ndarray  # (4,): the whole body
    controls: np.ndarray  # (40, 2)
    score: float
    sure: bool
    visible: float
    route: np.ndarray  # (K, 2): the forecast path of the centre
    forecast: np.ndarray  # (40, 2): the outline forecast at the end of that path

    def moved(self, old: np.ndarray, new: np.ndarray) -> Sighting:
        """Shifted and scaled, in the way that takes the box `old` to the box `new`."""

        def carry(points: np.ndarray) -> np.ndarray:
            return centres(new) + (points - centres(old)) * new[3] / old[3]

        box = np.concatenate([carry(self.box[:2]), self.box[2:] * new[3] / old[3]])
        controls, route, forecast = map(carry, (self.controls, self.route, self.forecast))
        return replace(self, box=box, controls=controls, route=route, forecast=forecast)


@dataclass(frozen=True)
class Person:
    """One person in one frame. All arrays are in pixels."""

    identity: int  # from 1
    seen: bool  # false while hidden
    box: np.ndarray  # (4,): x, y, w, h
    controls: np.ndarray  # (40, 2): the outline's spline
    route: np.ndarray  # (K, 2): the forecast path of the centre, from where it is now
    forecast: np.ndarray  # (40, 2): the outline forecast at the end of that path
    visible: float = 1.0  # the share of the body that the detector thinks it sees

    def __repr__(self) -> str:
        return f"Person(identity={self.identity}, seen={self.seen}, box={self.box.round(1)})"

    def arrays(self) -> list[np.ndarray]:
        return [self.box, self.controls, self.route, self.forecast]

    def with_arrays(self, arrays: list[np.ndarray]) -> Person:
        box, controls, route, forecast = arrays
        return replace(self, box=box, controls=controls, route=route, forecast=forecast)

    def scaled(self, factors: np.ndarray) -> Person:
        """In an image `factors` (2,) times as wide and as high."""
        arrays = [(a.reshape(-1, 2) * factors).reshape(a.shape) for a in self.arrays()]
        return self.with_arrays(arrays)

    def toward(self, later: Person, share: float) -> Person:
        """`share` of the way from this frame to a later one."""
        arrays = [a + share * (b - a) for a, b in zip(self.arrays(), later.arrays())]
        return self.with_arrays(arrays)


def interpolate_gap(
    path: dict[int, Sighting], end: int, expected: np.ndarray, found: np.ndarray
) -> None:
    """At step `end` the box was not the one expected: correct the hidden steps before it.

    If each step strays independently, the best guess shares the final error evenly among them.
    """
    start = end - 1
    while start - 1 in path and not path[start].score:
        start -= 1
    for step in range(start + 1, end):
        box, share = path[step].box, (step - start) / (end - start)
        size = box[2:] * (found[3] / expected[3]) ** share
        centre = centres(box) + share * (centres(found) - centres(expected))
        path[step] = path[step].moved(box, around(centre, size))


def steady_box(path: dict[int, Sighting], step: int, rate: float) -> np.ndarray:
    """A box that does not jitter, nor open and close with the legs: local linear regression."""
    reach = int(2 * SIZE_SMOOTHING * rate)
    near = [t for t in range(step - reach, step + reach + 1) if t in path]
    near = [t for t in near if path[t].score or abs(t - step) <= 1]
    boxes, seconds = np.array([path[t].box for t in near]), (np.array(near) - step) / rate
    trust = np.array([path[t].score ** 2 + 0.02 for t in near])
    X = np.column_stack([np.ones(len(near)), seconds])

    def value_now(values: np.ndarray, width: float) -> np.ndarray:
        weighted = X.T * trust * np.exp(-0.5 * (seconds / width) ** 2)
        return np.linalg.solve(weighted @ X + np.diag([0, 1e-3]), weighted @ values)[0]

    size = np.exp(value_now(np.log(boxes[:, 2:]), SIZE_SMOOTHING))
    return around(value_now(centres(boxes), SMOOTHING), size)


def is_supported(path: dict[int, Sighting], step: int, rate: float) -> bool:
    """Whether the walker was seen then or since, with sure sightings on both sides, or nearly."""
    sure = [t for t, sighting in path.items() if sighting.sure]
    seen_since = any(sighting.score for t, sighting in path.items() if t >= step)
    return (
        seen_since and bool(sure) and min(sure) - TRAIL * rate <= step <= max(sure) + TRAIL * rate
    )


def smoothed(
    identity: int,
    path: dict[int, Sighting],
    step: int,
    rate: float,
    shift: np.ndarray,
    shape: tuple[int, ...],
) -> Person | None:
    """The walker at an earlier step, in its image of this `shape`, which had moved by `shift`."""
    if step not in path or not is_supported(path, step, rate):
        return None
    then, whole = path[step], steady_box(path, step, rate) + (*shift, 0, 0)
    box = cut_to_image(whole, shape)
    if areas(box) <= (0 if then.score else areas(whole) / 3):
        return None
    controls, route, forecast = (a + shift for a in (then.controls, then.route, then.forecast))
    return Person(identity, then.score > 0, box, controls, route, forecast, then.visible)
