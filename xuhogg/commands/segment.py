"""Find the silhouettes of the people in a video from a camera that does not move."""

import argparse
from pathlib import Path

from labkit.archive import check_replaceable
from labkit.command import print_paths, print_table
from labkit.errors import InputError
from labkit.files import writing
from labkit.video import Video
from xuhogg.inputs import METHODS, segment_video
from xuhogg.masks import KIND, save_masks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, help="a video file, a GIF or a folder of images")
    parser.add_argument(
        "--out", type=Path, required=True, help='an .npz file; "masks" is bool, frames x H x W'
    )
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=METHODS[0],
        help="improved (the default) keeps only people; paper keeps whatever moves",
    )


def run(args: argparse.Namespace) -> None:
    if args.out.suffix.lower() != ".npz":
        raise InputError(f"{args.out}: the output's name must end in .npz")
    video = Video(args.video)
    with writing(args.out, inputs=[args.video, *video.files]) as (draft,):
        check_replaceable(args.out, KIND)
        frames, occupied = save_masks(draft, segment_video(video, args.method))
        if not occupied:
            raise InputError(f"{args.video}: no walker found")
    print_table(["video", "frames", "with a person"], [[args.video.name, frames, occupied]])
    print_paths([args.out])
