"""Teach Marvin by clicking on a head, and watch it learn. However the run ends, what it learned
is saved under a new name. With --port, a webcam is taken to ride on the mount; with a video or
the simulator, the mount only points to where the head is."""

import argparse
import signal
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from labkit.command import count, natural, positive, print_paths, print_table
from labkit.errors import InputError
from labkit.video import Video
from marvin.commands.servo import add_mount_arguments, open_mount
from marvin.commands.track import add_tracker_arguments, make_tracker
from marvin.robot.calibration import calibrate
from marvin.robot.cameras import Playback, Webcam
from marvin.robot.checkpoint import Checkpointer
from marvin.robot.gaze import Gaze, fixed_gaze
from marvin.robot.loop import Robot
from marvin.robot.room import Room
from marvin.robot.simulator import Simulator
from marvin.robot.trials import simulated_robot
from marvin.tracker import Tracker


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True).add_argument
    source("--camera", type=natural, metavar="N", help="a webcam; the first is 0")
    source("--video", type=Path, metavar="FILE", help="a video file, a GIF or a folder of images")
    source("--simulate", action="store_true", help="a simulated robot in a synthetic room")
    add = parser.add_argument
    add("--out", type=Path, default=Path("marvin-live"), metavar="DIR", help="default marvin-live")
    add("--fps", type=count, metavar="N", help="at most N frames/s (the paper had 5)")
    add("--frames", type=count, metavar="N", help="stop after N frames")
    add("--no-window", action="store_true", help="run unseen, from --model or --infrared")
    add("--lag", type=positive, metavar="S", help="the webcam's lag in seconds; skips calibration")
    add_tracker_arguments(parser)
    add_mount_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.infrared and not args.simulate and (args.camera is None or args.port is None):
        raise InputError("--infrared needs --simulate, or both --camera and --port")
    tracker = make_tracker(args)
    checkpointer = Checkpointer(tracker, args.out)
    if not args.no_window:
        require_display()
    with ExitStack() as stack:
        robot, fps = make_robot(args, tracker, stack)
        pointer = Gaze(open_mount(args, stack)) if args.port and args.camera is None else None
        if pointer:
            pointer.mount.move((0, 0))
        try:
            operate(robot, pointer, checkpointer, args.fps or fps, args, stack)
        finally:
            if robot.frames:
                path = checkpointer.save()
                rows = [("frames", robot.frames), ("corrections", robot.corrections)]
                print_table(("method", tracker.method), rows)
                print_paths([path])


def require_display() -> None:
    from matplotlib import get_backend
    from matplotlib.backends import backend_registry

    _, toolkit = backend_registry.resolve_backend(get_backend())
    if toolkit is None:
        raise InputError("no window can open: it needs a display, and Python's tkinter or PyQt")


def make_robot(args: argparse.Namespace, tracker: Tracker, stack: ExitStack) -> tuple[Robot, float]:
    """The robot that the options describe, and the frames per second at which to run it."""
    if args.simulate:
        world = Simulator(Room(args.seed), args.fps or 40, width=320)
        return simulated_robot(world, tracker, args.infrared), world.fps
    if args.video:
        playback = Playback(Video(args.video))
        return Robot(playback, tracker, fixed_gaze()), playback.fps
    webcam, gaze = stack.enter_context(closing(Webcam(args.camera))), fixed_gaze()
    if args.port and args.lag:
        gaze = Gaze(open_mount(args, stack), args.lag)
        gaze.turn((0, 0), webcam.now() + 0.5)  # from wherever it was left
    elif args.port:
        mount = open_mount(args, stack)
        webcam.read()
        print("calibrating: keep still for six seconds", flush=True)
        gaze = calibrate(webcam, mount)
        print(f"to skip this next time: {options(gaze)}", flush=True)
    robot = Robot(webcam, tracker, gaze)
    robot.sweeping = args.infrared and args.model is None
    return robot, 60  # or the webcam's own rate, if that is lower


def options(gaze: Gaze) -> str:
    """The command-line options that repeat a calibration."""
    axes = [
        f"--{name}-pin {a.pin} --{name}-centre {a.centre:g} --{name}-scale {a.scale:.1f} "
        f"--{name}-limits {int(a.low)} {int(a.high)}"
        for name, a in zip(("pan", "tilt"), gaze.mount.axes)
    ]
    return f"{' '.join(axes)} --lag {gaze.lag + 0.01:.2f}"


def operate(
    robot: Robot,
    pointer: Gaze | None,
    checkpointer: Checkpointer,
    fps: float,
    args: argparse.Namespace,
    stack: ExitStack,
) -> None:
    """Run until the user quits, the frames run out or a device fails."""
    stop_if_interrupted = defer_signals(stack)
    window = None
    if not args.no_window:
        from marvin.robot.window import Window

        window = stack.enter_context(closing(Window(robot)))
        window.figure.show()
    due = time.monotonic()
    with suppress(EOFError):
        while robot.frames != args.frames and (window is None or window.open):
            stop_if_interrupted()
            if window:
                window.figure.canvas.flush_events()
                window.tick()
            else:
                robot.step()
            checkpointer.save_if_changed(robot.corrections)
            if pointer:
                pointer.mount.board.listen()
                if robot.target is not None:
                    pointer.saccade(robot.target, robot.t)
            due = max(due + 1 / fps, time.monotonic() - 0.1)  # catch up, but not for long
            time.sleep(max(0.0, due - time.monotonic()))


def defer_signals(stack: ExitStack) -> Callable[[], None]:
    """Let Ctrl-C, `kill` or a closed terminal wait for the end of a frame, when weights are whole.

    Returns a function to call there.
    """
    caught: list[int] = []
    for number in signal.Signals:
        if number.name in ("SIGINT", "SIGTERM", "SIGHUP"):
            earlier = signal.signal(number, lambda number, _: caught.append(number))
            stack.callback(signal.signal, number, earlier)

    def stop_if_interrupted() -> None:
        if caught:
            raise KeyboardInterrupt

    return stop_if_interrupted
