"""The default tracker's frame, learning included, beside OpenCV's CSRT and KCF."""

import os
from functools import partial

import numpy as np

import marvin
from marvin.robot.room import film
from marvin.supervised import TOO_FAR, follow
from tests.benchmarks.head_protocols import OpenCV
from tests.benchmarks.heads import clips
from tests.benchmarks.timing import Race

FRAMES = 74  # the length of the shortest real clip


def errors(make, footage):
    """Follow each clip under supervision; its corrections and its first training are timed too."""
    return [result.error for clip in footage for result in follow(make(), *clip)]


def agree(ours, theirs):
    """Trackers never give the same numbers, but both must be on the head for most frames."""
    return all(np.nanmedian(run) < TOO_FAR for run in (ours, theirs))


def races():
    if os.environ.get("TRACKING_DATA"):
        kind, footage = "8 real clips", [(f[:FRAMES], b[:FRAMES]) for f, b in clips()]
    else:
        kind, footage = "1 synthetic clip", [film(FRAMES, fps=30)]
    yield Race(
        f"default tracker, {FRAMES} frames of {kind}",
        partial(errors, marvin.Tracker, footage),
        {name: partial(errors, partial(OpenCV, name), footage) for name in ("CSRT", "KCF")},
        agree,
    )
