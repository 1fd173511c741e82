"""Train the people detector, on scenes that it draws as it goes.

The defaults make the shipped weights again. A checkpoint is kept beside the output, and the
same command goes on from it after an interruption. Try --steps 300 first.
"""

import argparse
import time
from pathlib import Path

import numpy as np

from labkit import archive
from labkit.command import add_seed, count, print_paths, progress
from labkit.errors import InputError
from labkit.files import writing
from xuhogg.detector.storage import SYSTEM, save_detector
from xuhogg.detector.training import STEPS, Run, finish, new_run, train

CHECKPOINT = "xuhogg checkpoint"
EVERY = 10  # seconds between checkpoints


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, help="the file to write, an .npz")
    parser.add_argument("--steps", type=count, default=STEPS, help=f"default {STEPS:,}")
    add_seed(parser)


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    checkpoint = args.out.with_name(f"{args.out.stem}.checkpoint.npz")
    with writing(args.out) as (draft,):
        archive.check_replaceable(args.out, f"{SYSTEM} model")
        state = new_run(args.seed, args.steps)
        if checkpoint.exists():
            resume(checkpoint, state)
            print(f"going on from step {len(state.costs):,} of {checkpoint}", flush=True)
        saved, shown = time.monotonic(), len(state.costs)
        for t in progress(train(state), "training", args.steps - len(state.costs)):
            if t - shown >= np.clip(t // 4, 25, 1000) or t == args.steps:
                tqdm.write(f"step {t:,} of {args.steps:,}: cost {np.mean(state.costs[shown:]):.2f}")
                shown = t
            if time.monotonic() - saved > EVERY:
                archive.save_model(checkpoint, CHECKPOINT, to_arrays(state))
                saved = time.monotonic()
        save_detector(draft, finish(state))
    checkpoint.unlink(missing_ok=True)
    print_paths([args.out])


def to_arrays(state: Run) -> dict[str, np.ndarray]:
    arrays = {f"{p}.{name}": a for p in "wmv" for name, a in getattr(state, p).items()}
    return arrays | {"plan": np.array([state.seed, state.steps]), "costs": np.array(state.costs)}


def resume(path: Path, state: Run) -> None:
    """Fill a new run from its checkpoint."""
    arrays = archive.load_model(path, CHECKPOINT)
    shapes = {name: array.shape for name, array in to_arrays(state).items()}
    archive.require(path, arrays, {**shapes, "costs": (None,)})
    seed, steps = arrays["plan"]
    if (seed, steps) != (state.seed, state.steps):
        raise InputError(
            f"{path}: is from a run with --seed {seed} --steps {steps}; "
            "give those to finish it, or delete it"
        )
    for p in "wmv":
        getattr(state, p).update({name: arrays[f"{p}.{name}"] for name in state.w})
    state.costs = arrays["costs"].tolist()
