"""The closed loop: read a frame, find the head, learn if a teacher gives a label, and turn."""

import math
from typing import Protocol

import numpy as np

from labkit.shift import image_shift
from marvin.method import LOST, Head
from marvin.robot.attention import Attention
from marvin.robot.gaze import Gaze
from marvin.robot.optics import to_degrees
from marvin.robot.teachers import Infrared, Steering
from marvin.tracker import Tracker


class Camera(Protocol):
    """A webcam, a video file or the simulator."""

    def read(self) -> np.ndarray:
        """The newest frame, (H, W, 3) uint8, and never the same one twice."""

    def now(self) -> float:
        """The time in seconds."""


class Robot:
    """Call `step` for each frame, and `click` or `steer` between steps."""

    frame: np.ndarray  # the latest frame,
    head: Head  # and the net's estimate in it, before any correction

    def __init__(self, camera: Camera, tracker: Tracker, gaze: Gaze) -> None:
        self.camera, self.tracker, self.gaze = camera, tracker, gaze
        self.steering, self.infrared = Steering(gaze), Infrared(gaze)
        # The improved method searches near the last position already.
        self.attention = Attention() if tracker.method == "paper" else None
        self.t = -math.inf  # when the frame was read
        self.pose: np.ndarray | None = None  # the pose it was taken from; unknown during a turn
        self.target: np.ndarray | None = None  # the head's direction in the room, unless lost
        self.sweeping = False  # in search of the beacon, until the first correction
        self.frames = self.corrections = 0

    def step(self) -> None:
        self.look()
        height, width = self.frame.shape[:2]
        ahead = self.infrared.teaches(self.t)
        if self.steering.teaches(self.t) or (ahead and not self.agrees_with_detector()):
            self.click(width / 2, height / 2)
        elif self.steering.latest is not None:
            return  # the user has the controls
        elif self.sweeping:
            self.infrared.sweep(self.camera.now())
        elif self.pose is not None:
            self.follow(self.choose(self.pose))

    def look(self) -> None:
        """Read a frame and find the head. If the camera has turned, tell the tracker how far."""
        turned = self.frames > 0 and not self.gaze.at_rest(self.t)  # since the last frame
        frame = self.camera.read()
        shift = image_shift(self.frame, frame) if turned else None
        self.frame, self.t, self.frames = frame, self.camera.now(), self.frames + 1
        self.pose = self.gaze.mount.pose if self.gaze.at_rest(self.t) else None
        self.head = self.tracker.step(frame, shift)

    def choose(self, pose: np.ndarray) -> np.ndarray | None:
        """The direction of the head, or None if it is lost."""
        if self.head.confidence < LOST:
            return None
        winner = pose + self.angles(self.head.x, self.head.y)
        if self.attention is None:
            return winner
        return self.attention.choose(self.tracker.view().saliency, winner, pose, self.t)

    def follow(self, target: np.ndarray | None) -> None:
        self.target = target
        if target is not None:
            self.gaze.saccade(target, self.camera.now())

    def click(self, x: float, y: float) -> None:
        """Teach that the head is at (x, y) in the latest frame, and turn to it."""
        self.tracker.correct(x, y)
        self.corrections += 1
        self.sweeping, self.steering.latest = False, None
        # During a turn the pose is unknown. Its goal will do for attention, but not for a saccade.
        direction = (self.gaze.mount.pose if self.pose is None else self.pose) + self.angles(x, y)
        if self.attention:
            self.attention.reset(direction)
        if self.pose is not None:
            self.follow(direction)

    def steer(self, pan: float, tilt: float) -> None:
        """Turn by these degrees, by hand."""
        self.steering.steer(pan, tilt, self.camera.now())

    def agrees_with_detector(self) -> bool:
        """The detector cannot tell where in its cone the head is, so an estimate there stands."""
        ahead = self.infrared.in_cone(self.angles(self.head.x, self.head.y))
        return self.head.confidence >= LOST and ahead and not self.sweeping

    def angles(self, x: float, y: float) -> np.ndarray:
        """The degrees from the frame's centre to its point (x, y)."""
        height, width = self.frame.shape[:2]
        return to_degrees((x - width / 2, y - height / 2), width)
