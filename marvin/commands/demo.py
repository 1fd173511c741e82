"""Put a simulated robot in a synthetic room, with a scripted teacher who clicks on the head.
Twenty seconds of that give our versions of the paper's Figs. 2, 4 and 5. Then each method is
taught afresh for only five seconds, and filmed as it follows the head alone."""

import argparse
from itertools import chain
from pathlib import Path

import numpy as np

from labkit.command import add_seed, print_paths, print_table, progress
from labkit.drawing import PALETTE, draw_box
from labkit.files import writing
from labkit.video import write_video
from marvin.learning import CLOSE
from marvin.robot.room import Room
from marvin.robot.simulator import Simulator
from marvin.robot.trials import simulated_robot, trial
from marvin.tracker import METHODS, Tracker

FPS, TAUGHT, MINUTE = 5, 5, 60  # frames a second; seconds; seconds
YELLOW, RED = PALETTE[0], PALETTE[2]
FILES = ("fig2_pyramid.png", "fig4_learning.png", "fig5_weights.png", "marvin.mp4")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", type=Path, default=Path("marvin-demo"), metavar="DIR", help="default marvin-demo")
    add("--method", choices=METHODS, default="paper", help="for Figs. 4 and 5 (default paper)")
    add_seed(parser)


def run(args: argparse.Namespace) -> None:
    paths = [args.out / name for name in FILES]
    with writing(*paths) as (*figures, video):
        room = Room(args.seed)
        draw_figures(room, Tracker(args.seed, args.method), figures)
        paper, left = follow_alone(room, Tracker(args.seed, "paper"))
        improved, right = follow_alone(room, Tracker(args.seed, "improved"))
        with write_video(video, 2 * FPS) as add:
            for pair in zip(left, right):
                add(np.hstack(pair))
    print(f"A minute alone in a synthetic room, after {TAUGHT} s of teaching:")
    header = ("method", "median error (px of 160x120)", "head in the middle third")
    print_table(header, [paper, improved])
    print_paths(paths)
    print("The video runs at double speed, with the paper's method on the left. Red is teaching.")


def draw_figures(room: Room, tracker: Tracker, paths: list[Path]) -> None:
    from marvin import figures

    previous, frame = (room.render(t, room.head(0)[:2]) for t in (0, 1 / FPS))
    figures.draw_pyramid(frame, previous).savefig(paths[0])

    world = Simulator(room, FPS)
    robot = simulated_robot(world, tracker)
    moments = list(trial(robot, world, seconds=20, clicks=True))
    errors, turned = np.transpose([(moment.error, moment.turned) for moment in moments])
    corrected, saccades = np.flatnonzero(errors > CLOSE), np.flatnonzero(turned)
    figures.draw_learning_curve(errors, corrected, saccades, FPS).savefig(paths[1])
    figures.draw_weights(robot.frame, robot.head, tracker.view()).savefig(paths[2])


def follow_alone(room: Room, tracker: Tracker) -> tuple[tuple[str, ...], list[np.ndarray]]:
    """Teach briefly and leave. Returns a row of the table, and the frames with the net's box."""
    world = Simulator(room, FPS, width=320)
    robot, frames, alone = simulated_robot(world, tracker), [], []
    moments = chain(trial(robot, world, TAUGHT, clicks=True), trial(robot, world, MINUTE))
    for moment in progress(moments, tracker.method, FPS * (TAUGHT + MINUTE)):
        frames.append(robot.frame.copy())
        draw_box(frames[-1], *robot.head.box, RED if moment.taught else YELLOW)
        alone.append((moment.error, moment.centred))
    errors, centred = np.transpose(alone[FPS * TAUGHT :])
    return (tracker.method, f"{np.median(errors):.1f}", f"{centred.mean():.0%}"), frames
