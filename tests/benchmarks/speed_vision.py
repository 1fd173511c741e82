"""From frames to outlines beside OpenCV, and from outlines to splines beside SciPy."""

import os
from itertools import islice
from pathlib import Path

import numpy as np

from labkit.video import Video
from tests.benchmarks.silhouettes import filled, opencv_contours
from tests.benchmarks.timing import Race
from xuhogg.background import sample_frames
from xuhogg.boundary import outline
from xuhogg.regions import find_regions
from xuhogg.spline import fit_splines
from xuhogg.synthetic.footage import training_film
from xuhogg.tracking.foreground import Foreground
from xuhogg.walks import passes

MIN_AREA = 100


def races():
    yield spline_race()
    if os.environ.get("TRACKING_DATA"):
        video = Video(Path(os.environ["TRACKING_DATA"]) / "walks/pets2009/vtest.avi")
        sample, frames = sample_frames(video), list(islice(video, 300, 330))
        # There and back, so that the clip can be repeated without a jump.
        yield outline_race(sample, frames + frames[::-1], video.fps)


def outline_race(sample, frames, fps):
    import cv2

    cv2.setNumThreads(1)
    foreground = Foreground(sample, fps)
    model = cv2.createBackgroundSubtractorMOG2()
    for frame in 3 * sample:
        model.apply(frame)

    def our_outlines(frame):
        return [outline(region) for region in find_regions(foreground.step(frame), MIN_AREA)]

    def opencv_outlines(frame):
        changed = model.apply(frame, learningRate=0.0002) == 255
        return opencv_contours(changed.view(np.uint8), MIN_AREA)

    def agree(ours, theirs):
        shape = frames[0].shape[:2]
        a = np.array([filled([p.astype(np.int32) for p in each], shape) for each in ours])
        b = np.array([filled(each, shape) for each in theirs])
        return (a & b).sum() / (a | b).sum() > 0.6

    name = "OpenCV MOG2"
    work = f"{len(frames)} PETS frames to outlines"
    return Race(
        work,
        lambda: [our_outlines(frame) for frame in frames],
        {name: lambda: [opencv_outlines(frame) for frame in frames]},
        {name: 2},
        agree,
    )


def scipy_controls(points):
    """SciPy's least-squares periodic spline through evenly spaced points, on our knots."""
    from scipy.interpolate import splprep

    closed = np.concatenate([points, points[:1]])
    u, knots = np.linspace(0, 40, len(closed)), np.arange(-3.0, 44)
    (_, coefficients, _), _ = splprep(closed.T, u=u, t=knots, task=-1, per=True, quiet=2)
    return np.transpose(coefficients)[1:41]


def evenly_spaced(boundary, samples=320):
    x, y = np.concatenate([boundary, boundary[:1]]).T
    distance = np.concatenate([[0], np.hypot(np.diff(x), np.diff(y)).cumsum()])
    at = np.arange(samples) * distance[-1] / samples
    return np.column_stack([np.interp(at, distance, x), np.interp(at, distance, y)])


def spline_race():
    boundaries = [b for walk in passes(training_film().masks()) for b in walk.values()][:460]
    return Race(
        "fitting 460 splines",
        lambda: fit_splines(boundaries),
        {"SciPy splprep": lambda: [scipy_controls(evenly_spaced(b)) for b in boundaries]},
        {"SciPy splprep": 10},
        lambda ours, theirs: np.allclose(ours, theirs, atol=1e-6),
    )
