"""From a video's frames to the people in each, at a small size and about ten steps a second.

Nobody's gait needs more, and it makes the tracker's settings hold for any size and rate.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise

import numpy as np

from labkit.resize import resize
from xuhogg.background import sample_frames
from xuhogg.model import Model
from xuhogg.tracking.foreground import Foreground
from xuhogg.tracking.hindsight import Person
from xuhogg.tracking.steadiness import require_fixed
from xuhogg.tracking.tracker import RATE, Tracker

PIXELS = 140_000  # in the image that the tracker sees, at most
OPENING = 200  # steps that are read ahead, to learn the empty scene
DELAY = 80  # steps between seeing a frame and reporting it


def stride_for(fps: float) -> int:
    """How many of the video's frames make one step."""
    return max(int(fps / RATE + 0.2), 1)


def shrink(frame: np.ndarray) -> np.ndarray:
    """Reduce by the least whole factor that leaves no more than PIXELS."""
    height, width, _ = frame.shape
    factor = int(np.ceil(np.sqrt(height * width / PIXELS)))
    if factor == 1:
        return frame
    return resize(frame, max(height // factor, 1), max(width // factor, 1)).round().astype(np.uint8)


def track(
    frames: Iterable[np.ndarray], model: Model, rate: float = RATE, ticks: float = 1.0
) -> Iterator[list[Person]]:
    """The people in each RGB frame, in its own pixels. `frames` come at `rate` a second.

    Each frame is one step, and `ticks` frames of the footage that the model was trained on.
    """
    frames = iter(frames)
    first = next(frames, None)
    if first is None:
        return
    small = map(shrink, chain([first], frames))
    opening = list(islice(small, OPENING))
    sample, shape = sample_frames(opening, 32), opening[0].shape[:2]
    require_fixed(sample)
    factors = np.divide(first.shape[:2], shape)[::-1]

    tracker, foreground = Tracker(model, shape, rate, ticks), Foreground(sample, rate)
    tracker.survey(map(Foreground(sample, rate).step, sample))

    def report(step: int) -> list[Person]:
        return [person.scaled(factors) for person in tracker.report(step)]

    for frame in chain(opening, small):
        tracker.step(frame, foreground.step(frame))
        if tracker.steps > DELAY:
            yield report(tracker.steps - 1 - DELAY)
    yield from map(report, range(max(tracker.steps - DELAY, 0), tracker.steps))


def in_between(steps: Iterable[list[Person]], stride: int) -> Iterator[list[Person]]:
    """From the people at each step, those in each of the `stride` frames that it begins."""
    for people, later in pairwise(chain(steps, [[]])):
        successors = {person.identity: person for person in later}
        for k in range(stride):
            yield [p.toward(successors.get(p.identity, p), k / stride) for p in people]
