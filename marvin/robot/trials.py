"""The robot in the simulated room with a scripted teacher, and a record of how it did."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from marvin.robot.gaze import Gaze
from marvin.robot.loop import Robot
from marvin.robot.simulator import Simulator
from marvin.tracker import Tracker


@dataclass(frozen=True)
class TrialFrame:
    """What happened on one frame."""

    error: float  # of the net's estimate, before any correction, in pixels of a frame 160 wide
    centred: bool  # the head is in the middle third of the view, both across and down
    taught: bool
    turned: bool


def simulated_robot(world: Simulator, tracker: Tracker, infrared: bool = False) -> Robot:
    """A robot that starts with the head in view but off centre, or else sweeps for the beacon."""
    robot = Robot(world, tracker, Gaze(world.mount, world.lag))
    robot.sweeping = infrared
    if not infrared:
        world.mount.detector = None
        world.mount.move(world.room.head(1.0)[:2] + (12, -6))
        world.count += round(world.fps)  # a second to get there
    return robot


def trial(
    robot: Robot, world: Simulator, seconds: float, clicks: bool = False
) -> Iterator[TrialFrame]:
    """Run the loop. With `clicks`, a teacher clicks on the head whenever it is in view."""
    for _ in range(round(seconds * world.fps)):
        corrections, arrival = robot.corrections, robot.gaze.arrival
        robot.step()
        x, y = world.truth()
        height, width = robot.frame.shape[:2]
        off_centre = np.abs([x / width - 0.5, y / height - 0.5]).max()
        if clicks and off_centre < 1 / 2:
            robot.click(x, y)
        error = math.dist((robot.head.x, robot.head.y), (x, y)) * 160 / width
        taught, turned = robot.corrections > corrections, robot.gaze.arrival > arrival
        yield TrialFrame(error, off_centre <= 1 / 6, taught, turned)
