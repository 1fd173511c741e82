"""Check every hand-derived gradient against numerical derivatives, at random weights or at
those of a saved model. The exit status is 1 if any is wrong."""

import argparse
from pathlib import Path

import numpy as np

from labkit.command import add_seed
from labkit.gradient.table import print_gradcheck
from marvin import gradients, improved
from marvin.tracker import Tracker

CASES = {"paper": gradients.gradient_cases, "improved": improved.gradient_cases}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", type=Path, nargs="?", help="a model.npz (default: random weights)")
    add_seed(parser)


def run(args: argparse.Namespace) -> int:
    rng = np.random.default_rng(args.seed)
    if args.model is None:
        return print_gradcheck(case for cases in CASES.values() for case in cases(rng, None))
    tracker = Tracker.load(args.model)
    return print_gradcheck(CASES[tracker.method](rng, tracker.net.arrays()))
