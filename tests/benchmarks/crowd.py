"""The tables of book/tracking.md: python -m tests.benchmarks.crowd"""

import os
from pathlib import Path

import numpy as np
from PIL import Image

import xuhogg
from labkit.boxes import iou
from labkit.command import print_table
from labkit.video import Video
from tests.xuhogg.tracking.scenes import MODEL, hidden_errors, random_crowd, scores, true_boxes
from xuhogg.boundary import fill_polygon
from xuhogg.tracking import metrics, stream
from xuhogg.tracking.kalman import without_nets
from xuhogg.tracking.mot import read_truth

CLIPS = {
    name: (f"crowds/{name}.mp4", f"crowds/{name}.csv")
    for name in ("stadtmitte", "kitti17", "mot09", "mot11")
} | {"PETS": ("walks/pets2009/vtest.avi", "walks/pets2009/s2l1.csv")}


def clip_scores(data, name, kalman=False):
    """On the first third, on the rest, and on the whole, all from one run."""
    video = Video(data / CLIPS[name][0])
    truth = read_truth(data / CLIPS[name][1], video.count, video.shape)
    found = list(map(metrics.as_frame, xuhogg.track(video, kalman=kalman, horizon=0)))
    parts = slice(video.count // 3), slice(video.count // 3, None), slice(None)
    return [metrics.score(truth[part], found[part], video.shape) for part in parts]


def head_count(data, name):
    tracks = xuhogg.track(data / f"crowds/{name}.mp4", horizon=0)
    return len({person.identity for people in tracks for person in people})


def still_scores(paths):
    """Average precision at IoU 0.5, and the mean outline IoU of those found at a score of 0.5."""
    ranked, outlines, everybody = [], [], 0
    for path in paths:
        labels = np.asarray(Image.open(path.with_suffix(".png")))
        masks = [labels == k for k in np.unique(labels)[1:]]
        corners = np.array([Image.fromarray(mask).getbbox() for mask in masks], float)
        truth, everybody = (
            corners - np.pad(corners[:, :2], [(0, 0), (2, 0)]),
            everybody + len(masks),
        )
        unclaimed = np.ones(len(masks), bool)
        for person in xuhogg.detect(np.asarray(Image.open(path).convert("RGB")), least=0.05):
            overlap = iou(person.box[None], truth)[0] * unclaimed
            k, hit = overlap.argmax(), overlap.max() >= 0.5
            unclaimed[k] &= not hit
            ranked.append((person.score, hit))
            if hit and person.score >= 0.5:
                drawn = fill_polygon(person.outline, labels.shape)
                outlines.append((drawn & masks[k]).sum() / (drawn | masks[k]).sum())
    hits = np.array([hit for _, hit in sorted(ranked, reverse=True)])
    precision = hits.cumsum() / np.arange(1, len(hits) + 1)
    best_later = np.maximum.accumulate(precision[::-1])[::-1]
    return [
        float(best_later @ hits / everybody),
        float(np.mean(outlines)),
        len(outlines),
        everybody,
    ]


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
        errors += hidden_errors(stream.track(covered, model, horizon=0), masks, strip)
    return np.array(errors)


def main():
    data = Path(os.environ["TRACKING_DATA"])
    table = []
    for name in CLIPS:
        parts, kalman = clip_scores(data, name), clip_scores(data, name, kalman=True)[2]
        table.append([*(x for part in parts for x in part[:2]), *parts[2][2:], *kalman[:2]])
    header = ["MOTA, first third", "IDF1", "rest", "IDF1", "whole", "IDF1", "false", "missed"]
    rows = [[name, *row] for name, row in zip([*CLIPS, "mean"], [*table, np.mean(table, axis=0)])]
    print_table(["clip", *header, "switches", "Kalman", "IDF1"], rows)
    print({name: head_count(data, name) for name in ("aisle", "cars", "table")})

    paths = sorted((data / "stills").glob("*.jpg"))
    parts = {"every third": paths[::3], "the rest": paths[1::3] + paths[2::3], "all": paths}
    rows = [[name, *still_scores(part)] for name, part in parts.items()]
    print_table(["stills", "AP", "outline IoU", "found", "people"], rows)

    rows = []
    for name, model in {"nets": MODEL, "Kalman": without_nets(MODEL)}.items():
        films = map(random_crowd, range(100, 108))
        found = [
            scores(true_boxes(f), stream.track(f, model, horizon=0), (180, 300)) for f in films
        ]
        hidden = behind_strips(data, model)
        rows.append([name, *np.mean(found, axis=0)[:2], len(hidden), *hidden.mean(axis=0)])
    print_table(["", "synthetic MOTA", "IDF1", "hidden frames", "carried", "outline IoU"], rows)


if __name__ == "__main__":
    main()
