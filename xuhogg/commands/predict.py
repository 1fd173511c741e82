"""Print forecasts as CSV, in the columns and units of `xuhogg states`.

A row is the forecast FOR that frame, made from the frames up to STEPS before it.
"""

import argparse

import numpy as np

from labkit.command import count, natural
from labkit.errors import InputError
from xuhogg.bayes.uncertainty import error_bars, has_error_bars
from xuhogg.commands import states
from xuhogg.commands.evaluate import too_short
from xuhogg.gaps import can_forecast, join_walks, predict
from xuhogg.inputs import read_passes, read_walks
from xuhogg.state import NAMES
from xuhogg.storage import load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    states.add_arguments(parser)
    add = parser.add_argument
    add("--steps", type=count, default=1, help="how many frames ahead (default 1)")
    add("--error-bars", action="store_true", help="add half the width of each 90%% interval")
    add(
        "--bridge",
        type=natural,
        default=0,
        metavar="N",
        help="forecast through up to N dropped or hidden frames, instead of starting a new walk",
    )


def run(args: argparse.Namespace) -> None:
    model = load_model(args.model)
    if args.error_bars and not has_error_bars(model):
        raise InputError(f"{args.model}: has no error bars; train one without --method paper")
    if args.error_bars and args.steps > 1:
        raise InputError("--error-bars are for one step ahead: leave out --steps")

    if args.bridge:  # between dropped frames even a lone sighting is worth having
        walks = join_walks(read_passes(args.walk, args.method), args.bridge)
    else:
        walks = read_walks(args.walk, args.method)
    walks = [walk for walk in walks if can_forecast(walk, args.steps)]
    if not walks:
        raise too_short(args.walk, args.steps)

    forecasts = [predict(model, walk, args.steps) for walk in walks]
    columns, values = list(NAMES), np.concatenate([f.states for f in forecasts])
    if args.error_bars:
        columns += [f"{name}_bar" for name in NAMES]
        values = np.hstack([values, np.concatenate([error_bars(model, walk) for walk in walks])])
    states.print_csv(columns, np.concatenate([f.frames for f in forecasts]), values)
