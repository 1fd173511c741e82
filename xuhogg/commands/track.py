"""Follow everybody in a video from a fixed camera.

Writes tracks.txt (MOTChallenge text, counted from 1) and overlay.mp4, which shows each
person's number, outline and forecast. A white outline is the forecast of a hidden person.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from labkit.command import positive, print_paths, print_table, progress
from labkit.errors import InputError
from labkit.files import writing
from labkit.video import Video, write_video
from xuhogg.model import Model
from xuhogg.storage import load_model
from xuhogg.tracking import DEFAULT_MODEL
from xuhogg.tracking.hindsight import Person
from xuhogg.tracking.kalman import without_nets
from xuhogg.tracking.overlay import draw_people, mot_lines
from xuhogg.tracking.steadiness import naming
from xuhogg.tracking.stream import in_between, stride_for, track
from xuhogg.tracking.tracker import RATE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, help="a video file, a GIF or a folder of images")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the results")
    parser.add_argument("--model", type=Path, help="default: one trained on the synthetic walker")
    parser.add_argument("--fps", type=positive, help="the frame rate, for a folder of images")
    parser.add_argument(
        "--model-fps", type=positive, help="the rate of --model's walks (default: the video's)"
    )
    parser.add_argument("--kalman", action="store_true", help="forecast without the nets")


def people_in(
    video: Video, model: Model, fps: float | None, model_fps: float | None
) -> Iterator[list[Person]]:
    """The people in each frame, and perhaps in a few past the last."""
    # A folder's rate is unknown, and skipping frames of a slow one would lose everybody.
    fps = fps or (RATE if video.files else video.fps)
    stride = stride_for(fps)
    ticks = min(stride * (model_fps or fps) / fps, 10)
    return in_between(track(video.frames(every=stride), model, fps / stride, ticks), stride)


def run(args: argparse.Namespace) -> None:
    paths = [args.out / "tracks.txt", args.out / "overlay.mp4"]
    model = load_model(args.model or DEFAULT_MODEL)
    model = without_nets(model) if args.kalman else model
    video = Video(args.video)
    tracks = people_in(video, model, args.fps, args.model_fps if args.model else RATE)

    identities, boxes, hidden = set(), 0, 0
    with (
        naming(args.video),
        writing(*paths, inputs=[args.video, args.model]) as (text_path, overlay_path),
        text_path.open("w", encoding="ascii") as text,
        write_video(overlay_path, args.fps or video.fps) as add,
    ):
        # The tracker reads ahead with a decoder of its own, so no large frame waits in memory.
        frames = progress(video, "tracking", video.count)
        for index, (frame, people) in enumerate(zip(frames, tracks)):
            text.write(mot_lines(index, people))
            draw_people(frame, people)
            add(frame)
            identities |= {person.identity for person in people}
            boxes += len(people)
            hidden += sum(not person.seen for person in people)
        if not identities:
            raise InputError(f"{args.video}: no walker found; the camera must be fixed")
    header = ["frames", "people", "boxes", "of which hidden"]
    print_table(header, [[video.count, len(identities), boxes, hidden]])
    print_paths(paths)
