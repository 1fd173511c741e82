"""Silhouette IoU on real clips, beside OpenCV: python -m tests.benchmarks.silhouettes"""

import os
from functools import partial
from pathlib import Path

import numpy as np

from labkit.command import print_table
from labkit.video import Video
from xuhogg.inputs import segment_video

CLIPS = {"cdnet": "walks/cdnet/pedestrians", "CAVIAR1": "walks/sbi/CAVIAR1"}


def read_truth(data, clip):
    """For each scored frame that holds a person: the true mask, and the pixels that count."""
    with np.load(data / f"{CLIPS[clip]}.npz") as truth:
        masks, known = truth["masks"], ~truth["unknown"]
        frames = np.flatnonzero(truth["scored"] & masks.any(axis=(1, 2)))
    return {t: (masks[t], known[t]) for t in frames}


def overlaps(masks, truth):
    scored = ((mask, *truth[t]) for t, mask in enumerate(masks) if t in truth)
    return np.array([(a & b & known).sum() / ((a | b) & known).sum() for a, b, known in scored])


def opencv_contours(mask, min_area=40):
    """OpenCV's morphology, components and contours."""
    import cv2

    mask = cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 1), np.uint8))
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((5, 3), np.uint8))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    contours = []
    for label, (x, y, w, h, area) in enumerate(stats.tolist()):
        if label and area >= min_area:
            region = (labels[y : y + h, x : x + w] == label).view(np.uint8)
            mode = cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE
            contours += cv2.findContours(region, *mode, offset=(x, y))[0]
    return contours


def filled(contours, shape):
    import cv2

    return cv2.drawContours(np.zeros(shape, np.uint8), contours, -1, 1, cv2.FILLED) > 0


def ours(video, method):
    return (found.mask for found in segment_video(video, method))


def median_peer(video, threshold=35):
    """The threshold is the better of 30 and 35 on the whole clips, which favours the peer."""
    import cv2

    background = np.median([f for t, f in enumerate(video) if t % 5 == 0], axis=0).astype(np.uint8)
    for frame in video:
        red, green, blue = cv2.split(cv2.absdiff(frame, background))
        changed = np.maximum(np.maximum(red, green), blue) > threshold
        yield filled(opencv_contours(changed.view(np.uint8)), changed.shape)


def mog2_peer(video, threshold=50):
    import cv2

    model = cv2.createBackgroundSubtractorMOG2(5000, threshold, detectShadows=False)
    for frame in video:  # one pass to learn, since the other methods also read the clip twice
        model.apply(frame)
    for frame in video:
        changed = model.apply(frame, learningRate=0.0002) > 0
        yield filled(opencv_contours(changed.view(np.uint8)), changed.shape)


METHODS = {
    "xuhogg segment": partial(ours, method="improved"),
    "--method paper": partial(ours, method="paper"),
    "OpenCV, median background": median_peer,
    "OpenCV, MOG2": mog2_peer,
}


def main():
    data, rows = Path(os.environ["TRACKING_DATA"]), []
    for clip, name in CLIPS.items():
        video, truth = Video(data / f"{name}.mp4"), read_truth(data, clip)
        for method, segment in METHODS.items():
            iou = overlaps(segment(video), truth)
            third = len(iou) // 3
            rows.append([f"{clip}: {method}", iou[:third].mean(), iou[third:].mean(), iou.mean()])
    print_table(["mean IoU", "first third", "rest", "whole"], rows)


if __name__ == "__main__":
    import cv2

    cv2.setNumThreads(1)
    main()
