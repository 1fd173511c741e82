"""Track a whole video file: choose the steps, and fill in the frames between them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from labkit.command import progress
from labkit.video import Video
from xuhogg.detector.detection import Detection
from xuhogg.detector.net import Weights
from xuhogg.detector.search import working_size
from xuhogg.model import Model
from xuhogg.storage import load_model
from xuhogg.tracking import DEFAULT_MODEL
from xuhogg.tracking.cues import registered
from xuhogg.tracking.kalman import without_nets
from xuhogg.tracking.smoothing import Person
from xuhogg.tracking.stream import Observed, in_between, link, observe, stride_for
from xuhogg.tracking.tracker import RATE
from xuhogg.tracking.walker import HORIZON


def frame_rate(video: Video) -> float:
    """A folder's is unknown, and skipping frames of a slow one would lose everybody."""
    return RATE if video.files else video.fps


def track(
    video: Path | str | Video,
    model: Model | None = None,
    *,
    fps: float | None = None,
    model_fps: float | None = None,
    kalman: bool = False,
    detector: Weights | None = None,
    detections: Sequence[np.ndarray] | None = None,
    horizon: int = HORIZON,
) -> Iterator[list[Person]]:
    """The people in each frame of a video file, a GIF or a folder of images.

    Each has an `.identity`, a `.box` (x, y, w, h), the `.controls` of their outline, and that
    outline's `.forecast`, `horizon` steps on. `model_fps` is the rate of a given model's walks,
    if it is not the video's. `detections`, rows of x, y, w, h, score for each frame, replace ours.
    """
    video = video if isinstance(video, Video) else Video(video)
    model, model_fps = (model, model_fps) if model else (load_model(DEFAULT_MODEL), RATE)
    model = without_nets(model) if kalman else model
    fps = fps or frame_rate(video)
    stride, size = stride_for(fps, video.count), working_size(*video.shape)
    if detections:  # every frame is a step, unless that detector also skipped some
        listed = [t for t, rows in enumerate(detections) if len(rows)]
        stride = max(int(np.gcd.reduce(listed or [1])), 1)
    rate, factors = fps / stride, np.divide(video.shape, size)[::-1]
    steps = registered(
        progress(video.frames(stride, size), "tracking", -(-video.count // stride)), rate
    )
    if detections:
        found = (
            [Detection(row[:4] / np.tile(factors, 2), row[4], size) for row in rows]
            for rows in detections[::stride]
        )
        observed: Iterator[Observed] = zip(steps, found)
    else:
        observed = observe(steps, rate, detector)
    tracks = link(observed, model, rate, min((model_fps or fps) / rate, 10), horizon)
    scaled = ([person.scaled(factors) for person in people] for people in tracks)
    return islice(in_between(scaled, stride), video.count)
