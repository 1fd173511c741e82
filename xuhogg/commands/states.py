"""Print each frame's compact state as CSV: five shape parameters, then dx and dy in pixels."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from xuhogg.inputs import METHODS, read_walks
from xuhogg.state import NAMES, reported_states, to_poses
from xuhogg.storage import load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, help="a file written by `xuhogg train`")
    parser.add_argument("walk", type=Path, help="a video, or masks (.npz or a folder)")
    add_method(parser)


def add_method(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--method", choices=METHODS, default=METHODS[0], help="of segmenting a video"
    )


def run(args: argparse.Namespace) -> None:
    model, walks = load_model(args.model), read_walks(args.walk, args.method)
    frames = np.concatenate([walk.frames[1:] for walk in walks])
    states = [reported_states(to_poses(model.shapes, walk.controls)) for walk in walks]
    print_csv(NAMES, frames, np.concatenate(states))


def print_csv(columns: Sequence[str], frames: np.ndarray, values: np.ndarray) -> None:
    print("frame", *columns, sep=",")
    for frame, row in zip(frames, values):
        print(frame, *("" if np.isnan(value) else f"{value:.6f}" for value in row), sep=",")
