"""Find the silhouettes of the people in a video from a camera that does not move."""

import argparse
import zipfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from labkit.archive import check_replaceable
from labkit.command import print_paths, print_table
from labkit.errors import InputError
from labkit.files import writing
from labkit.video import Video
from xuhogg.inputs import METHODS, segment_video
from xuhogg.regions import find_runs, paint_runs

KIND = "xuhogg segmentation"  # tells our masks from masks made by hand


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", type=Path, help="a video file, a GIF or a folder of images")
    parser.add_argument(
        "--out", type=Path, required=True, help='an .npz file; "masks" is bool, frames x H x W'
    )
    parser.add_argument(
        "--method",
        choices=METHODS,
        default=METHODS[0],
        help="improved (the default) also handles changing light and people who stand still",
    )


def run(args: argparse.Namespace) -> None:
    if args.out.suffix.lower() != ".npz":
        raise InputError(f"{args.out}: the output's name must end in .npz")
    video = Video(args.video)
    shape = video.height, video.width
    with writing(args.out, inputs=[args.video, *video.files]) as (draft,):
        check_replaceable(args.out, KIND)
        # Held as runs, a mask takes kilobytes instead of megabytes.
        runs = [np.array(find_runs(mask), np.int32) for mask in segment_video(video, args.method)]
        occupied = sum(frame.size > 0 for frame in runs)
        if not occupied:
            raise InputError(f"{args.video}: no walker found: nothing large enough moves")
        masks = (paint_runs(rows, starts, stops, shape) for rows, starts, stops in runs)
        write_masks(draft, masks, (len(runs), *shape))
    print_table(["video", "frames", "with a person"], [[args.video.name, len(runs), occupied]])
    print_paths([args.out])


def write_masks(path: Path, masks: Iterable[np.ndarray], shape: tuple[int, ...]) -> None:
    """What `np.savez_compressed(path, masks=...)` writes, without holding all masks at once."""
    header = {"descr": "|b1", "fortran_order": False, "shape": shape}
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
        archive.open("masks.npy", "w", force_zip64=True) as file,
    ):
        archive.comment = KIND.encode()
        np.lib.format.write_array_header_1_0(file, header)
        for mask in masks:
            file.write(mask.tobytes())
