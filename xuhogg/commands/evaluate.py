"""Compare a model's forecasts with three baselines, each tuned on the model's training walks.

An error is the rms error of a variable over its standard deviation in training.
"""

import argparse
from pathlib import Path

from labkit.command import count, print_table
from labkit.errors import InputError
from xuhogg.commands.states import add_method
from xuhogg.evaluation import evaluate
from xuhogg.forecast import frames_needed
from xuhogg.gaps import can_forecast
from xuhogg.inputs import read_walks
from xuhogg.state import NAMES
from xuhogg.storage import load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", type=Path, help="a file written by `xuhogg train`")
    add("walks", nargs="+", type=Path, metavar="WALK", help="a video, or masks (.npz or a folder)")
    add("--steps", type=count, default=1, help="how many frames ahead (default 1)")
    add_method(parser)


def run(args: argparse.Namespace) -> None:
    model, needed = load_model(args.model), frames_needed(args.steps)
    if max(map(len, model.training)) < needed:
        raise InputError(
            f"{args.model}: its training walks are too short to tune the baselines "
            f"{args.steps} steps ahead, which needs {needed} frames"
        )
    walks = []
    for path in args.walks:
        usable = [walk for walk in read_walks(path, args.method) if can_forecast(walk, args.steps)]
        if not usable:
            raise too_short(path, args.steps)
        walks += usable

    errors = evaluate(model, walks, args.steps)
    rows = [[name, *error.tolist(), float(error.mean())] for name, error in errors.items()]
    print_table(["method", *NAMES, "mean"], rows)
    mean = {name: max(float(error.mean()), 1e-9) for name, error in errors.items()}
    print(
        f"\n{sum(len(walk.frames) + 1 - needed for walk in walks)} frames, {args.steps} ahead: "
        f"the nets' error is {mean['nets'] / min(mean['repeat'], mean['Kalman']):.2f}x "
        f"the better of repeat and Kalman, and {mean['nets'] / mean['ridge']:.2f}x ridge"
    )


def too_short(path: Path, steps: int) -> InputError:
    return InputError(
        f"{path}: the walk is too short: a forecast {steps} ahead needs the walker wholly in view "
        f"for {frames_needed(steps)} frames"
    )
