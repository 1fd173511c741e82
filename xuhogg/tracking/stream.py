"""From a video's frames to the people in each, at a modest size and a few steps a second."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np

from xuhogg.detector.detection import Detection
from xuhogg.detector.net import Weights
from xuhogg.detector.search import look, read_out, shrink
from xuhogg.detector.storage import shipped_detector
from xuhogg.model import Model
from xuhogg.tracking.cues import Registered, registered, with_cues
from xuhogg.tracking.perspective import in_perspective
from xuhogg.tracking.settings import (
    DELAY,
    FAR,
    FEWEST,
    MARGIN,
    NEUTRAL,
    STEPS,
    STRONG,
    SWEEP,
    UNTHINNED,
    WEAK,
)
from xuhogg.tracking.smoothing import Person
from xuhogg.tracking.tracker import RATE, Tracker
from xuhogg.tracking.walker import HORIZON

Observed = tuple[Registered, list[Detection]]


def stride_for(fps: float, count: int, steps: float = STEPS) -> int:
    """How many frames make one step, in a video of `count` frames."""
    return max(min(round(fps / steps), count // FEWEST), 1) if fps > UNTHINNED else 1


def track(
    frames: Iterable[np.ndarray],
    model: Model,
    rate: float = RATE,
    ticks: float = 1.0,
    detector: Weights | None = None,
    horizon: int = HORIZON,
) -> Iterator[list[Person]]:
    """The people in each RGB frame, in its own pixels. `frames` come at `rate` a second.

    Each frame is one step, and `ticks` frames of the footage that the model was trained on.
    """
    frames = iter(frames)
    if (first := next(frames, None)) is None:
        return
    steps = registered(map(shrink, chain([first], frames)), rate)
    factors = np.divide(first.shape, shrink(first).shape)[1::-1]
    for people in link(observe(steps, rate, detector), model, rate, ticks, horizon):
        yield [person.scaled(factors) for person in people]


def observe(
    steps: Iterable[Registered], rate: float, detector: Weights | None = None
) -> Iterator[Observed]:
    """Detect on each step. Far people keep to a few rows, so we mostly look for them only there."""
    weights = detector or shipped_detector()
    every = max(round(SWEEP * rate), 1)
    recent: deque[list[Detection]] = deque(maxlen=2 * every)
    for t, (step, channels) in enumerate(with_cues(steps, rate)):
        lately = list(chain(*recent))
        far = [d.whole for d in lately if d.score > NEUTRAL and d.whole[3] < FAR]
        _, tops, _, heights = np.reshape(far, (-1, 4)).T
        band = tops.min(initial=np.inf) - MARGIN, (tops + heights).max(initial=0) + MARGIN
        views = look(weights, channels, channels.shape, band if t % every else (0, np.inf))
        found = read_out(views, channels.shape, WEAK, outlined=STRONG)
        recent.append(in_perspective(found, lately + found))
        yield step, recent[-1]


def link(
    observed: Iterable[Observed], model: Model, rate: float, ticks: float, horizon: int = HORIZON
) -> Iterator[list[Person]]:
    """From any detector's boxes to people with numbers."""
    tracker, delay = None, int(DELAY * rate) + 3
    for step, detections in observed:
        h, w, _ = step.frame.shape
        tracker = tracker or Tracker(model, (h, w), rate, ticks, horizon)
        tracker.step(
            step.frame, detections, step.from_last[:2] @ (w / 2, h / 2, 1) - (w / 2, h / 2)
        )
        if tracker.steps > delay:
            yield tracker.report(tracker.steps - 1 - delay)
    if tracker:
        yield from map(tracker.report, list(tracker.shifts))


def in_between(steps: Iterable[list[Person]], stride: int) -> Iterator[list[Person]]:
    """From the people at each step, those in each of the `stride` frames that it begins."""
    for people, later in pairwise(chain(steps, [[]])):
        successors = {person.identity: person for person in later}
        for k in range(stride):
            yield [p.toward(successors.get(p.identity, p), k / stride) for p in people]
