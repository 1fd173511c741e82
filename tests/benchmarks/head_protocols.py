"""The real head clips, the rivals, and the protocols that every tracker is put through."""

import copy
import math
from functools import cache

import numpy as np

import marvin
from labkit.boxes import centres
from labkit.resize import resize
from labkit.video import Video
from marvin.boxes import read_boxes
from marvin.improved import ImprovedMethod
from marvin.method import Head
from marvin.pyramid import RGB_TO_YUV
from marvin.supervised import TOO_FAR, follow, score

TUNING = ("david", "girl", "faceocc2", "dragonbaby", "surfer")
HELD_OUT = ("man", "dudek", "football1")
INDOORS = ("david", "girl", "man", "dudek", "faceocc2")
HIDDEN, GRACE = 30, 5  # frames that a head is covered, and that are allowed for finding it again


@cache
def load(folder):
    """A clip squeezed to 160x120: frames (N, 120, 160, 3) and boxes (N, 4)."""
    video = Video(folder / "video.mp4")
    frames = np.array([resize(frame, 120, 160).round().astype(np.uint8) for frame in video])
    return frames, read_boxes(folder / "truth.csv") * ((160 / video.width, 120 / video.height) * 2)


def varied_runs(frames, boxes):
    """From the start, a third and two thirds of the way in; then the same, reversed and grey."""
    grey = (frames @ RGB_TO_YUV[0]).round().astype(np.uint8)
    for images, truth in (frames, boxes), (np.stack([grey] * 3, axis=3)[::-1], boxes[::-1]):
        for start in 0, len(images) // 3, 2 * len(images) // 3:
            yield images[start:], truth[start:]


def varied(make, frames, boxes, delay=0):
    """Corrections per 100, the same on every 6th frame, and % within 4 px, over six pooled runs.

    Every run starts `delay` frames late, which shows how much the figures owe to chance.
    """
    runs = list(varied_runs(frames, boxes))
    full, slow = (
        score(r for f, b in runs for r in follow(make(), f[delay::step], b[delay::step]))
        for step in (1, 6)
    )
    return np.array([full.corrections_per_100, slow.corrections_per_100, 100 * full.within_4])


def improved(seed=0, ideas=None):
    tracker = marvin.Tracker(seed)
    tracker.net = ImprovedMethod(seed, ideas)
    return tracker


class Clicked(marvin.Tracker):
    """Our tracker, never told the head's size."""

    def correct(self, x, y, size=None):
        super().correct(x, y)


class Still:
    """A box that stays where it was last put."""

    head = Head(0, 0, 0, 0, 0)

    def step(self, frame):
        return self.head

    def correct(self, x, y, size):
        self.head = Head(x, y, 1, *size)


class OpenCV(Still):
    """CSRT or KCF, started afresh at each correction. When it gives up, its box stays."""

    def __init__(self, name):
        import cv2

        cv2.setNumThreads(1)
        self.cv2, self.name, self.tracker = cv2, name, None

    def step(self, frame):
        self.image = self.cv2.cvtColor(frame, self.cv2.COLOR_RGB2BGR)
        if self.tracker is not None:
            found, (x, y, w, h) = self.tracker.update(self.image)
            if found:
                self.head = Head(x + w / 2, y + h / 2, 1, w, h)
        return self.head

    def correct(self, x, y, size):
        super().correct(x, y, size)
        if self.name == "KCF":
            params = self.cv2.TrackerKCF_Params()
            params.detect_thresh = 0  # by default it gives up far too soon
            self.tracker = self.cv2.TrackerKCF_create(params)
        else:
            self.tracker = self.cv2.TrackerCSRT_create()
        w, h = size
        self.tracker.init(self.image, [round(v) for v in (x - w / 2, y - h / 2, w, h)])


def figures(make, frames, boxes):
    """Corrections per 100, the same on every 6th frame, % within 10 px unaided, % within 4 px."""
    supervised = score(follow(make(), frames, boxes))
    slow = score(follow(make(), frames[::6], boxes[::6]))
    one_pass = score(follow(make(), frames, boxes, teach=False))
    corrections = supervised.corrections_per_100, slow.corrections_per_100
    return np.array([*corrections, 100 * one_pass.within_10, 100 * supervised.within_4])


def cover(frame, box, background):
    """The frame with a patch of `background` pasted over the box and a margin of 10% a side."""
    x, y, w, h = box
    left, top = max(round(x - w / 10), 0), max(round(y - h / 10), 0)
    covered = frame.copy()
    patch = covered[top : round(y + 1.1 * h), left : round(x + 1.1 * w)]
    patch[:] = background[: patch.shape[0], : patch.shape[1]]
    return covered


def distance(head, box):
    return math.dist((head.x, head.y), centres(box))


def occlusion(tracker, frames, boxes):
    """Hide the head for 30 frames, then show it where it is, or 55 px to one side.

    Returns whether the tracker is on it 5 frames later in each case, and its mean confidence
    while the head was hidden. The patch is the top corner of the first frame further from the head.
    """
    background = frames[0] if boxes[0, 0] + boxes[0, 2] / 2 > 80 else frames[0][:, ::-1]
    hidden = [cover(*pair, background) for pair in zip(frames[:HIDDEN], boxes)]
    confidence = np.mean([tracker.step(frame).confidence for frame in hidden])
    box, recovered = boxes[HIDDEN + GRACE - 1], []
    for move in 0, 55 if box[0] + box[2] / 2 < 80 else -55:
        twin = copy.deepcopy(tracker)
        for frame in frames[HIDDEN : HIDDEN + GRACE]:
            head = twin.step(np.roll(frame, move, axis=1))
        recovered.append(distance(head, box + (move, 0, 0, 0)) <= TOO_FAR)
    return *recovered, confidence


def occlusions(tracker, frames, boxes):
    """`occlusion` at five places in a supervised run, with the confidence just before: (5, 4)."""
    starts = np.linspace(0, len(frames) - HIDDEN - GRACE, 6).astype(int)[1:]
    return np.array(
        [
            (*occlusion(copy.deepcopy(tracker), frames[n:], boxes[n:]), result.head.confidence)
            for n, result in enumerate(follow(tracker, frames, boxes), start=1)
            if n in starts
        ]
    )
