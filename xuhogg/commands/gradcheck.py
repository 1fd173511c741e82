"""Check every hand-derived gradient against numerical derivatives, in float64."""

import argparse
from pathlib import Path

import numpy as np

from labkit.command import add_seed
from labkit.gradient.table import print_gradcheck
from xuhogg.detector.gradients import detector_cases
from xuhogg.gradients import gradient_cases
from xuhogg.storage import load_model


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", type=Path, help="check at this model's own weights")
    add_seed(parser)


def run(args: argparse.Namespace) -> int:
    model = load_model(args.model) if args.model else None
    rng = np.random.default_rng(args.seed)
    return print_gradcheck([*gradient_cases(rng, model), *detector_cases(rng)])
