"""Follow everybody in a video, from a fixed camera or a carried one.

Writes tracks.txt (MOTChallenge text, counted from 1) and overlay.mp4, which shows each
person's number, outline and, fainter, their forecast path and outline for about a second ahead.
A white outline is the forecast of a hidden person.
"""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

from labkit.command import positive, print_paths, print_table
from labkit.errors import InputError
from labkit.files import writing
from labkit.video import Video, write_video
from xuhogg.detector.storage import load_detector
from xuhogg.storage import load_model
from xuhogg.tracking import metrics
from xuhogg.tracking.metrics import Frame
from xuhogg.tracking.mot import mot_lines, read_detections, read_truth
from xuhogg.tracking.overlay import draw_people
from xuhogg.tracking.smoothing import Person
from xuhogg.tracking.video import track
from xuhogg.tracking.walker import HORIZON


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("video", type=Path, help="a video file, a GIF or a folder of images")
    add("--out", type=Path, required=True, metavar="DIR", help="for the results")
    add("--no-overlay", action="store_true", help="write tracks.txt alone, which is quicker")
    add("--truth", type=Path, metavar="FILE", help="true boxes: print MOTA and IDF1")
    add(
        "--fps", type=positive, help="the true frame rate (default: the file's, or 10 for a folder)"
    )
    add("--model", type=Path, help="default: one trained on the synthetic walker")
    add("--model-fps", type=positive, help="the rate of --model's walks (default: the video's)")
    add("--kalman", action="store_true", help="forecast without the nets; keep the model's shapes")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--detector", type=Path, metavar="FILE", help="weights from `xuhogg train-detector`")
    add("--detections", type=Path, metavar="FILE", help="another detector's MOTChallenge boxes")


def run(args: argparse.Namespace) -> None:
    video = Video(args.video)
    truth = read_truth(args.truth, video.count, video.shape) if args.truth else []
    tracks = track(
        video,
        load_model(args.model) if args.model else None,
        fps=args.fps,
        model_fps=args.model_fps,
        kalman=args.kalman,
        detector=load_detector(args.detector) if args.detector else None,
        detections=read_detections(args.detections, video.count, video.shape)
        if args.detections
        else None,
        horizon=0 if args.no_overlay else HORIZON,
    )
    paths = [args.out / "tracks.txt"] + [args.out / "overlay.mp4"] * (not args.no_overlay)
    inputs = [args.video, args.model, args.truth, args.detector, args.detections]
    identities: set[int] = set()
    boxes, hidden, found = 0, 0, []
    with writing(*paths, inputs=inputs) as drafts, drafts[0].open("w", encoding="ascii") as text:
        if not args.no_overlay:
            tracks = drawn(tracks, video, drafts[1], args.fps or video.fps)
        for index, people in enumerate(tracks):
            text.write(mot_lines(index, people))
            identities |= {person.identity for person in people}
            boxes += len(people)
            hidden += sum(not person.seen for person in people)
            found += [metrics.as_frame(people)] if truth else []
        if not identities:
            raise InputError(
                f"{args.detections or args.video}: no walker found; "
                "people must be upright, and seen to about the waist"
            )
    header = ["frames", "people", "boxes", "of which hidden"]
    print_table(header, [[video.count, len(identities), boxes, hidden]])
    if truth:
        print()
        print_scores(truth, found, video.shape)
    print_paths(paths)
    if args.no_overlay and (args.out / "overlay.mp4").exists():
        print(f"{args.out / 'overlay.mp4'} is from an earlier run")


def print_scores(truth: list[Frame], found: list[Frame], shape: tuple[int, int]) -> None:
    """If the truth ends before our boxes do, the rest may be empty or unlabelled: score both."""
    print_table(metrics.Scores._fields, [metrics.score(truth, found, shape)])
    end = max((t + 1 for t, (identities, _) in enumerate(truth) if len(identities)), default=0)
    if any(len(identities) for identities, _ in found[end:]):
        mota, idf1, *_ = metrics.score(truth[:end], found[:end], shape)
        print(f"The truth ends after {end} frames. On those: MOTA {mota:.3f}, IDF1 {idf1:.3f}")


def drawn(
    tracks: Iterable[list[Person]], video: Video, path: Path, fps: float
) -> Iterator[list[Person]]:
    """Pass the tracks on, and film them."""
    with write_video(path, fps) as add:
        # The tracker reads ahead with a decoder of its own, so no large frame waits in memory.
        for frame, people in zip(video, tracks):
            draw_people(frame, people)
            add(frame)
            yield people
