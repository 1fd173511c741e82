"""The robot in the synthetic room: python -m tests.benchmarks.closed_loop [--endurance FRAMES]"""

import argparse
import gc
import sys
import tracemalloc

import numpy as np

from labkit.command import count, print_table, progress
from marvin.robot.room import Room
from marvin.robot.simulator import Simulator
from marvin.robot.trials import simulated_robot, trial
from marvin.tracker import Tracker


def start(seed, method, infrared=False):
    world = Simulator(Room(seed))
    return simulated_robot(world, Tracker(seed, method), infrared), world


def clicks(seed, method, attention=True):
    """Teach for 5 s and leave: the errors of the next 5 s, and the share of the minute centred."""
    robot, world = start(seed, method)
    if not attention:
        robot.attention = None
    list(trial(robot, world, 5, clicks=True))
    alone = list(trial(robot, world, 60))
    return [m.error for m in alone[:25]], np.mean([m.centred for m in alone])


def infrared(seed, method):
    """The errors of the 5 s that follow a minute with the detector as the only teacher."""
    robot, world = start(seed, method, infrared=True)
    list(trial(robot, world, 60))
    world.mount.detector = None
    return [m.error for m in trial(robot, world, 5)]


def absence(seed, method):
    """The person vanishes for 50 frames and returns 14° away: did it hold still, and resume?"""
    robot, world = start(seed, method)
    list(trial(robot, world, 5, clicks=True))
    list(trial(robot, world, 1))
    place = world.room.head(world.now())
    world.room.head = lambda t: place + (0, 200, 0)
    turns = sum(m.turned for m in trial(robot, world, 10))
    world.room.head = lambda t: place + (-14 * np.sign(place[0]), 3, 0)
    return turns == 0, list(trial(robot, world, 3))[-1].centred


def accuracy(method, seeds):
    def over(function, *arguments):
        return [function(seed, method, *arguments) for seed in progress(seeds, function.__name__)]

    def error(errors, limit):
        return f"{np.median(errors):.1f} px ({(np.median(errors, axis=1) <= limit).sum()})"

    def share(centred):
        return f"{np.mean(centred):.1%} ({(np.array(centred) >= 0.9).sum()})"

    errors, centred = zip(*over(clicks))
    bare = share([c for _, c in over(clicks, False)]) if method == "paper" else "-"
    still, resumed = np.sum(over(absence), axis=0)
    return error(errors, 4), share(centred), bare, error(over(infrared), 6), still, resumed


def endurance(method, frames):
    """Teach for 5 s, then run alone. Yields a row for each tenth of the run."""
    robot, world = start(0, method)
    list(trial(robot, world, 5, clicks=True))
    tracemalloc.start()
    for _ in progress(range(10), method):
        moments = list(trial(robot, world, frames / 10 / world.fps))
        error, centred = (
            np.median([m.error for m in moments]),
            np.mean([m.centred for m in moments]),
        )
        del moments
        gc.collect()
        finite = all(np.isfinite(array).all() for array in robot.tracker.net.arrays().values())
        yield method, robot.frames, error, centred, tracemalloc.get_traced_memory()[0] / 1e6, finite
    tracemalloc.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=count, default=20)
    parser.add_argument("--methods", nargs="+", default=["paper", "improved"])
    parser.add_argument("--endurance", type=count, metavar="FRAMES", help="such as 100000")
    args = parser.parse_args()
    if args.endurance:
        rows = [row for method in args.methods for row in endurance(method, args.endurance)]
        print_table(("method", "frames", "median error", "centred", "MB held", "finite"), rows)
        sys.exit(not all(finite for *_, finite in rows))
    names = (
        "error after 5 s of clicks (rooms within 4)",
        "centred in the next minute (rooms at 90%)",
        "the same, without attention",
        "error after 60 s of infrared (rooms within 6)",
        "rooms where it holds still for an absent head",
        "rooms where it resumes on its return",
    )
    columns = [accuracy(method, range(args.seeds)) for method in args.methods]
    print_table((f"{args.seeds} rooms", *args.methods), zip(names, *columns))


if __name__ == "__main__":
    main()
