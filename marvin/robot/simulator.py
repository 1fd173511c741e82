"""A camera and a servo board in the synthetic room, with the faults that real ones have."""

from collections import deque

import numpy as np

from labkit.boxes import centres
from marvin.robot.mount import SPEED, Axis, Detector, Mount
from marvin.robot.room import Room
from marvin.robot.teachers import Infrared

PAN, TILT = Axis(9, low=-60, high=60), Axis(10, low=-30, high=30)
DETECTOR = Detector(2)


class Simulator:
    """Both a `Camera` and a `Board`. Its clock moves on by 1 / `fps` with each frame read.

    A frame shows the room as it was `lag` seconds ago. `wiring` is how the servos really are
    connected, which need not be what `mount` believes. The person wears the infrared beacon.
    """

    def __init__(
        self,
        room: Room,
        fps: float = 5.0,
        lag: float = 0.15,
        width: int = 160,
        wiring: tuple[Axis, Axis] = (PAN, TILT),
    ) -> None:
        self.room, self.fps, self.lag, self.width, self.wiring = room, fps, lag, width, wiring
        self.mount = Mount(self, PAN, TILT, DETECTOR)
        self.count = 0
        self.goal = np.zeros(2)
        # Each turn that a frame may yet show: when it began, from where, and to where.
        self.turns = deque([(-np.inf, self.goal, self.goal)])

    def now(self) -> float:
        return self.count / self.fps

    def pose(self, t: float) -> np.ndarray:
        """The true (pan, tilt) at a recent time. Each servo turns at SPEED until it is there."""
        began, start, goal = next(turn for turn in reversed(self.turns) if turn[0] <= t)
        reach = SPEED * (t - began)
        return start + np.clip(goal - start, -reach, reach)

    def read(self) -> np.ndarray:
        self.count += 1
        taken = self.now() - self.lag
        while len(self.turns) > 1 and self.turns[1][0] <= taken:
            self.turns.popleft()
        return self.room.render(taken, self.pose(taken), self.width)

    def truth(self) -> np.ndarray:
        """The (x, y) of the head's centre in the frame last read. It may be out of view."""
        taken = self.now() - self.lag
        return centres(self.room.box(taken, self.pose(taken), self.width))

    def pulse(self, pin: int, microseconds: float) -> None:
        self.goal = self.goal.copy()
        for k, servo in enumerate(self.wiring):
            if servo.pin == pin:
                self.goal[k] = (microseconds - servo.centre) / servo.scale
        self.turns.append((self.now(), self.pose(self.now()), self.goal))

    def is_high(self, pin: int) -> bool:
        """The detector has no lag: it pulls its pin low while the beacon is in its cone."""
        off_axis = self.room.head(self.now())[:2] - self.pose(self.now())
        return not Infrared.in_cone(off_axis)

    def listen(self) -> None:
        """A simulated board has nothing to say, and cannot be unplugged."""
