"""Race our code against its peers: `python -m tests.benchmarks [PART ...]`."""

import os

# One thread each. The libraries read these when they are first imported.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ[name] = "1"
os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"
if hasattr(os, "sched_setaffinity"):  # JAX starts threads of its own whatever it is told
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

import argparse
import importlib
from pathlib import Path

import numpy as np

from labkit.command import count, print_table, progress
from tests.benchmarks.timing import run

PARTS = [path.stem.removeprefix("speed_") for path in sorted(Path(__file__).parent.glob("speed_*"))]


def rows(race, rounds):
    times = run(race, rounds)
    for peer in race.peers:
        ratios = times[peer] / times["ours"]
        ratio = np.median(ratios)
        yield (
            race.work,
            peer,
            f"{1000 * np.median(times['ours']):.3f}",
            f"{1000 * np.median(times[peer]):.3f}",
            f"{ratio:.2f} ({ratios.min():.2f}-{ratios.max():.2f})",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    parser.add_argument("--rounds", type=count, default=7)
    args = parser.parse_args()
    if set(args.parts) - set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    table = []
    for part in args.parts or PARTS:
        for race in progress(
            importlib.import_module(f"tests.benchmarks.speed_{part}").races(), part
        ):
            table += rows(race, args.rounds)
    print_table(["work", "peer", "ours, ms", "peer, ms", "faster by (range)"], table)


if __name__ == "__main__":
    main()
