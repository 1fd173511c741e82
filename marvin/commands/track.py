"""Follow one head through a video. Show it the head with --box, teach it throughout with
--truth, or start from a saved --model. Writes track.csv, model.npz and overlay.mp4, where the
estimate is yellow, or red if it was then corrected, and the truth is green."""

import argparse
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from pathlib import Path

import numpy as np

from labkit.archive import check_replaceable
from labkit.boxes import centres
from labkit.command import add_seed, count, natural, positive, print_paths, print_table, progress
from labkit.drawing import PALETTE, draw_box
from labkit.errors import InputError
from labkit.files import writing
from labkit.video import Video, write_video
from marvin.boxes import read_boxes
from marvin.supervised import Result, follow, score
from marvin.tracker import METHODS, Tracker

NO_BOX = np.full(4, np.nan)
YELLOW, RED, GREEN = PALETTE[0], PALETTE[2], PALETTE[3]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("video", type=Path, help="a video file, a GIF or a folder of images")
    teacher = parser.add_mutually_exclusive_group()
    teacher.add_argument(
        "--box", type=box, metavar="X,Y,W,H", help="the head on the first frame, from its top left"
    )
    teacher.add_argument(
        "--truth",
        type=Path,
        metavar="FILE",
        help="a box for each frame, taught when the error is above 10 pixels at 160x120",
    )
    add("--out", type=Path, required=True, metavar="DIR", help="the folder to write to")
    add("--start", type=natural, default=0, metavar="N", help="the first frame (default 0)")
    add("--stop", type=count, metavar="N", help="stop before this frame")
    add_tracker_arguments(parser)


def add_tracker_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `make_tracker`, which `marvin live` shares."""
    add = parser.add_argument
    add("--model", type=Path, metavar="FILE", help="start from the model.npz of an earlier run")
    add("--method", choices=METHODS, help="default: improved, or the model's own")
    add("--rate", type=positive, help="the learning rate of the paper's method (default 0.1)")
    add_seed(parser)


def box(text: str) -> np.ndarray:
    """An argument that is x,y,w,h."""
    numbers = np.array([float(part) for part in text.replace(",", " ").split()])
    if len(numbers) != 4 or not (abs(numbers) < 1e6).all() or min(numbers[2:]) < 1:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not X,Y,W,H in pixels, with W and H 1 or more"
        )
    return numbers


def run(args: argparse.Namespace) -> None:
    if args.box is None and args.truth is None and args.model is None:
        raise InputError("say which head to follow, with --box, --truth or --model")
    tracker = make_tracker(args)
    video = Video(args.video)
    span = range(video.count)[args.start : args.stop]
    if not span:
        raise InputError(f"{video.path}: --start and --stop leave none of its {video.count} frames")
    boxes = true_boxes(args.truth, video, span) if args.truth else first_box(args.box, video)

    paths = [args.out / name for name in ("track.csv", "overlay.mp4", "model.npz")]
    with writing(*paths, inputs=(args.video, args.truth, args.model)) as (table, overlay, model):
        check_replaceable(args.out / "model.npz", "marvin model")
        frames = progress(islice(video, args.start, args.stop), "tracking", len(span))
        results = follow(tracker, frames, boxes)
        summary = score(record(results, table, overlay, video.fps, args.start))
        tracker.save(model)

    rows: list[tuple[str, object]] = [("frames", len(span))]
    if summary.frames:
        rows += [
            ("median error, in pixels of 160x120", f"{summary.median_error:.2f}"),
            ("within 4 pixels", f"{summary.within_4:.0%}"),
            ("within 10 pixels", f"{summary.within_10:.0%}"),
            ("corrections per 100 frames", f"{summary.corrections_per_100:.2f}"),
        ]
    print_table(("method", tracker.method), rows)
    print_paths(paths)


def make_tracker(args: argparse.Namespace) -> Tracker:
    if args.model is None:
        return Tracker(args.seed, args.method or "improved", args.rate)
    tracker = Tracker.load(args.model, args.seed, args.rate)
    if args.method not in (None, tracker.method):
        raise InputError(f"{args.model}: is a model of --method {tracker.method}")
    return tracker


def first_box(box: np.ndarray | None, video: Video) -> Iterator[np.ndarray]:
    """The box, if there is one, and after it no more help."""
    if box is None:
        return repeat(NO_BOX)
    x, y = centres(box)
    if not (0 <= x <= video.width and 0 <= y <= video.height):
        raise InputError(
            f"--box: its centre ({x:g}, {y:g}) is outside "
            f"the {video.width}x{video.height} frame of {video.path}"
        )
    return chain([box], repeat(NO_BOX))


def true_boxes(path: Path, video: Video, span: range) -> np.ndarray:
    """A box for each frame of `span`, from a file that covers the span or the whole video."""
    boxes = read_boxes(path, video.count)
    if len(boxes) in (video.count, span.stop):  # it starts where the video does
        boxes = boxes[span.start : span.stop]
    if len(boxes) != len(span):
        raise InputError(
            f"{path}: has boxes for {len(boxes)} frames, but {video.path} has {video.count}; "
            "if they cover a part of it, say which with --start and --stop"
        )
    corner, size, limit = boxes[:, :2], boxes[:, 2:], (video.width, video.height)
    if (size < 1).any() and not (size > 1).any():
        raise InputError(f"{path}: the boxes must be in pixels, not in fractions of the frame")
    outside = ((corner >= limit) | (corner + size <= 0)).any(axis=1)
    if outside.any():
        raise InputError(
            f"{path}: the box of frame {span[outside.argmax()]} is outside "
            f"the {video.width}x{video.height} frame of {video.path}"
        )
    if not ((centres(boxes) >= 0) & (centres(boxes) <= limit)).all(axis=1).any():
        raise InputError(f"{path}: no box has its centre in the frames to be tracked")
    return boxes


def record(
    results: Iterable[Result], table: Path, overlay: Path, fps: float, first: int
) -> Iterator[Result]:
    """Write each result to the table and the video as it passes, so that none is kept."""
    with table.open("w", encoding="utf-8") as file, write_video(overlay, fps) as add:
        file.write("frame,x,y,confidence,corrected\n")
        for number, result in enumerate(results, first):
            head, frame = result.head, result.frame
            file.write(
                f"{number},{head.x:.2f},{head.y:.2f},{head.confidence:.3f},{result.corrected:d}\n"
            )
            if not np.isnan(result.box).any():
                x, y, w, h = result.box
                draw_box(frame, x, y, w, h, GREEN)
            draw_box(frame, *head.box, RED if result.corrected else YELLOW)
            add(frame)
            yield result
