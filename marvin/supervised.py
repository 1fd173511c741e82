"""The supervised protocol: give the tracker the first box, and correct it whenever it strays."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from labkit.boxes import centres
from marvin.method import Head
from marvin.tracker import Tracker

TOO_FAR = 10.0  # pixels of a 160x120 frame


@dataclass(frozen=True)
class Result:
    """What happened on one frame."""

    frame: np.ndarray
    box: np.ndarray  # the truth
    head: Head  # as estimated before any correction
    error: float  # in pixels of a 160x120 frame; NaN where the frame is not scored
    corrected: bool


@dataclass(frozen=True)
class Score:
    """A summary of the scored frames."""

    frames: int
    median_error: float
    within_4: float  # a share, from 0 to 1
    within_10: float
    corrections_per_100: float


def follow(
    tracker: Tracker, frames: Iterable[np.ndarray], boxes: Iterable[np.ndarray], teach: bool = True
) -> Iterator[Result]:
    """Track through `frames`, given each one's true (x, y, w, h), or NaNs if there is none.

    The first box is taught and not scored. If `teach`, so is the box of any later frame
    with an error above 10 pixels, after that error has been scored.
    """
    started = False
    for frame, box in zip(frames, boxes):
        head = tracker.step(frame)
        height, width = frame.shape[:2]
        (x, y), (w, h) = centres(np.asarray(box)).tolist(), map(float, box[2:])
        error = math.hypot((head.x - x) * 160 / width, (head.y - y) * 120 / height)
        if not (0 <= x <= width and 0 <= y <= height):  # absent, or mostly out of view
            error = math.nan
        elif not started:  # an untaught net's guess means nothing, so report what it is told
            tracker.correct(x, y, size=(w, h))
            head, error, started = Head(x, y, 1.0, w, h), math.nan, True
        corrected = teach and error > TOO_FAR
        if corrected:
            tracker.correct(x, y, size=(w, h))
        yield Result(frame, box, head, error, corrected)


def score(results: Iterable[Result]) -> Score:
    """Summarise a run. With no scored frame, the figures are NaN."""
    scored = [(r.error, r.corrected) for r in results if not math.isnan(r.error)]
    if not scored:
        return Score(0, math.nan, math.nan, math.nan, math.nan)
    errors, corrected = np.array(scored).T
    return Score(
        frames=len(errors),
        median_error=float(np.median(errors)),
        within_4=float(np.mean(errors <= 4)),
        within_10=float(np.mean(errors <= TOO_FAR)),
        corrections_per_100=float(100 * corrected.mean()),
    )
