"""Learn eigenshapes and a forecaster from walks. Each pass across the view is a walk."""

import argparse
from functools import partial
from pathlib import Path

import numpy as np

from labkit.archive import check_replaceable
from labkit.command import add_seed, count, positive, print_paths, print_table, progress
from labkit.errors import InputError
from labkit.files import writing
from labkit.images import image_files
from xuhogg.bayes.fit import fit_bayes
from xuhogg.bayes.uncertainty import noise_levels
from xuhogg.inputs import METHODS, read_whole_walks
from xuhogg.model import Model, fit_paper
from xuhogg.state import LAGS, NAMES
from xuhogg.storage import save_model
from xuhogg.training import Settings, TrainingError
from xuhogg.walks import Walk


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("walks", nargs="+", type=Path, metavar="WALK", help="a video, or masks (.npz or a folder)")
    add("--out", type=Path, required=True, help="the model file to write, an .npz")
    add(
        "--method",
        choices=METHODS,
        default=METHODS[0],
        help="of segmenting and of learning (default improved)",
    )
    add("--relevance", type=Path, metavar="PNG", help="also draw which inputs each net uses")
    add_seed(parser)
    add = parser.add_argument_group("with --method paper").add_argument
    add("--rate", type=positive, help=f"the learning rate r (default {Settings.rate})")
    add("--epochs", type=count, help=f"the most epochs to run (default {Settings.epochs})")
    add("--through-time", action="store_true", default=None, help="use the exact gradient")


def run(args: argparse.Namespace) -> None:
    given = {name: getattr(args, name) for name in ("rate", "epochs", "through_time")}
    given = {name: value for name, value in given.items() if value is not None}
    check_options(args, list(given))
    outputs = [args.out, args.relevance] if args.relevance else [args.out]
    images = [file for path in args.walks if path.is_dir() for file in image_files(path)]
    with writing(*outputs, inputs=[*args.walks, *images]) as drafts:
        check_replaceable(args.out, "xuhogg model")
        found, hidden = zip(*(read_whole_walks(path, args.method) for path in args.walks))
        walks = [walk for passes in found for walk in passes]
        try:
            model, table = fit(walks, args.method, Settings(**given), args.seed)
        except TrainingError as error:
            others = f" and {len(args.walks) - 1} more" if len(args.walks) > 1 else ""
            raise InputError(f"{args.walks[0]}{others}: {error}") from None
        save_model(drafts[0], model)
        if args.relevance:
            from xuhogg.bayes.figures import draw_relevance

            draw_relevance(model).savefig(drafts[1])

    states = sum(len(walk.frames) - 1 for walk in walks)
    counts = [len(found), len(walks), states, states - LAGS * len(walks)]
    print_table(["files", "walks", "states", "patterns"], [counts])
    if any(hidden):
        print(f"left out {sum(hidden)} frames in which the walker is partly hidden")
    print()
    print_table(["in standard deviations", *NAMES], table)
    print_paths(outputs)


def check_options(args: argparse.Namespace, paper_options: list[str]) -> None:
    if paper_options and args.method != "paper":
        option = paper_options[0].replace("_", "-")
        raise InputError(f"--{option} needs --method paper: the default method sets its own")
    if args.relevance and args.method == "paper":
        raise InputError("--relevance needs the default method: the paper's inputs are fixed")
    if args.relevance and args.relevance.suffix.lower() not in (".png", ".pdf", ".svg"):
        raise InputError(f"{args.relevance}: the picture's name must end in .png, .pdf or .svg")
    if args.relevance and args.relevance.resolve() == args.out.resolve():
        raise InputError(f"{args.out}: the model and the picture need a file each")


def fit(walks: list[Walk], method: str, settings: Settings, seed: int) -> tuple[Model, list[list]]:
    """The model, and a few rows that say how its training went."""
    bar = partial(progress, what="training")
    if method != "paper":
        model = fit_bayes(walks, seed, bar)
        return model, [["estimated noise", *noise_levels(model)]]
    model, history = fit_paper(walks, settings, seed, progress=bar)
    when, start = history.best()
    chosen = when, np.arange(len(NAMES)), start
    return model, [
        ["training error", *history.training[chosen].tolist()],
        ["validation error", *history.validation[chosen].tolist()],
        ["kept from epoch", *history.epochs[when]],
    ]
