"""Processor time a frame, beside OpenCV's HOG: python -m tests.benchmarks.crowd_speed

Ours is the whole `xuhogg track --no-overlay`, with start-up and FFmpeg. HOG's is detection alone.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

from labkit.command import print_table
from labkit.video import Video


def ours(video):
    before = sum(os.times()[2:4])
    with tempfile.TemporaryDirectory() as out:
        command = "xuhogg", "track", video.path, "--no-overlay", "--out", out
        subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True)
    return (sum(os.times()[2:4]) - before) / video.count


def hog(video):
    detector, frames = cv2.HOGDescriptor(), list(video.frames(every=15))
    detector.setSVMDetector(cv2.HOGDescriptor_getDefaultPeopleDetector())
    start = time.process_time()
    for frame in frames:
        detector.detectMultiScale(frame, -0.3, (8, 8), (16, 16), 1.08)
    return (time.process_time() - start) / len(frames)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    rows = []
    for name in "stadtmitte", "mot09", "mot11":
        video = Video(Path(os.environ["TRACKING_DATA"], "crowds", f"{name}.mp4"))
        mine, theirs = 1000 * np.median([(ours(video), hog(video)) for _ in range(3)], axis=0)
        rows.append([name, mine, theirs, theirs / mine])
    print_table(["clip", "ours, ms", "HOG, ms", "faster by"], rows)
