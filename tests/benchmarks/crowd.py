"""The tables of book/tracking.md: python -m tests.benchmarks.crowd"""

import os
from pathlib import Path

import motmetrics
import numpy as np
from xuhogg.tracking.foreground import Foreground
from xuhogg.tracking.measure import find_blobs

from labkit.command import print_table
from labkit.video import Video
from tests.xuhogg.tracking.scenes import hidden_errors, overlaps, random_crowd, true_boxes
from xuhogg.background import sample_frames
from xuhogg.commands.track import people_in
from xuhogg.storage import load_model
from xuhogg.tracking import DEFAULT_MODEL
from xuhogg.tracking.kalman import without_nets
from xuhogg.tracking.stream import OPENING, shrink, track
from xuhogg.tracking.tracker import RATE

PARTS = {"first third": slice(0, 265), "the rest": slice(265, 795), "whole": slice(0, 795)}
METRICS = {
    "MOTA": "mota",
    "IDF1": "idf1",
    "false": "num_false_positives",
    "missed": "num_misses",
    "switches": "num_switches",
}


def boxes_of(tracks):
    return [{person.identity: person.box for person in people} for people in tracks]


def score(truth, found):
    """CLEAR-MOT and IDF1 at IoU 0.5. Both arguments hold {identity: box} for each frame."""
    events = motmetrics.MOTAccumulator(auto_id=True)
    for true, ours in zip(truth, found, strict=True):
        iou = overlaps(true, ours)
        events.update(list(true), list(ours), np.where(iou >= 0.5, 1 - iou, np.nan))
    summary = motmetrics.metrics.create().compute(events, metrics=list(METRICS.values()))
    return {name: summary[metric].iloc[0].item() for name, metric in METRICS.items()}


def pets(data):
    folder = data / "walks" / "pets2009"
    video = Video(folder / "vtest.avi")
    truth = [{} for _ in range(video.count)]
    for frame, identity, *box in np.loadtxt(folder / "s2l1.csv", delimiter=",", skiprows=1):
        truth[int(frame)][int(identity)] = box
    return video, truth


def best_of_blobs(video, truth):
    """The MOTA of the same foreground's blobs, were their identities never wrong."""
    frames = [shrink(frame) for frame in video]
    foreground = Foreground(sample_frames(frames[:OPENING], 32), RATE)
    scale = video.height / len(frames[0])
    blobs = (find_blobs(foreground.step(frame)) for frame in frames)
    found = [
        dict(enumerate(scale * np.array(b.box) for b in each if b.area > 120)) for each in blobs
    ]
    errors = score(truth, found)
    return 1 - (errors["false"] + errors["missed"]) / sum(map(len, truth))


def behind_strips(data, model):
    """Errors while real people pass behind a strip of empty scene, pasted at five places."""
    folder = data / "walks" / "cdnet"
    frames = np.array(list(Video(folder / "pedestrians.mp4").frames(every=3)))[100:]
    masks = np.load(folder / "pedestrians.npz")["masks"][::3][100:]
    scene, errors = np.median(frames[::9], axis=0), []
    for left in range(90, 250, 35):
        strip = slice(left, left + 55)
        covered = frames.copy()
        covered[:, :, strip] = scene[:, strip]
        errors += hidden_errors(track(covered, model), masks, strip)
    return np.array(errors)


def main():
    data = Path(os.environ["TRACKING_DATA"])
    nets = load_model(DEFAULT_MODEL)
    models = {"nets": nets, "Kalman": without_nets(nets)}
    video, truth = pets(data)

    rows = []
    for name, model in models.items():
        found = boxes_of(people_in(video, model, fps=None, model_fps=RATE))
        for part, frames in PARTS.items():
            rows.append([f"{name}, {part}", *score(truth[frames], found[frames]).values()])
    print_table(["PETS S2.L1", *METRICS], rows)
    print(f"Blobs alone, with perfect identities: MOTA {best_of_blobs(video, truth):.3f}\n")

    rows = []
    for name, model in models.items():
        films = [random_crowd(seed) for seed in range(100, 108)]
        scores = [score(true_boxes(film), boxes_of(track(film, model))) for film in films]
        rows.append([name, *np.mean([list(s.values()) for s in scores], axis=0)])
    print_table(["Synthetic crowds, mean of 8", *METRICS], rows)
    print()

    errors = {name: behind_strips(data, model) for name, model in models.items()}
    rows = [[name, len(e), *e.mean(axis=0)] for name, e in errors.items()]
    print_table(["Hidden, CDnet", "frames", "carried", "outline IoU"], rows)


if __name__ == "__main__":
    main()
