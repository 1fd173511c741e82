"""The live window: the user's clicks and keys go in, and what the robot sees comes out."""

import time
from collections import deque
from typing import Any

import matplotlib.pyplot as plt

from marvin.method import LOST
from marvin.robot.dashboard import Dashboard
from marvin.robot.loop import Robot

STEP = 3.0  # degrees for each press of an arrow
ARROWS = {"left": (-STEP, 0), "right": (STEP, 0), "up": (0, -STEP), "down": (0, STEP)}
KEYS = (
    "click: here is the head     arrows: steer, then teach the centre     space: pause     q: quit"
)
INTERNALS_EVERY = 4  # frames; the eye needs no more, and they cost more to draw than the video


class Window:
    """Call `tick` for each frame, or, in a notebook, `start` once."""

    def __init__(self, robot: Robot) -> None:
        self.robot, self.open, self.paused = robot, True, False
        robot.step()
        with plt.rc_context({"toolbar": "none"}):
            self.figure = plt.figure(figsize=(9, 4.8), dpi=100, layout="none")
        manager: Any = self.figure.canvas.manager
        manager.set_window_title("Marvin")
        self.figure.canvas.mpl_disconnect(manager.key_press_handler_id)  # Matplotlib's own keys
        self.dashboard = Dashboard(self.figure, robot.frame, robot.tracker.view(), KEYS)
        # A toolkit swallows errors raised in its callbacks, so these only queue for `tick`.
        self.events: deque[Any] = deque()
        for name in ("button_press_event", "key_press_event", "close_event"):
            self.figure.canvas.mpl_connect(name, lambda event: self.events.append(event))
        self.times: deque[float] = deque(maxlen=60)  # of the latest ticks
        self.ticks, self.shown_corrections = 0, robot.corrections
        self.show()

    def tick(self) -> None:
        while self.events:  # before the next frame, since a click is about the one on the screen
            self.handle(self.events.popleft())
        if self.open:
            if not self.paused:
                self.robot.step()
            self.show()

    def handle(self, event: Any) -> None:
        if event.name == "button_press_event":
            if event.inaxes is self.dashboard.video.ax and event.button == 1:
                self.robot.click(event.xdata, event.ydata)
                if self.paused:
                    self.robot.head = self.robot.tracker.step(self.robot.frame)  # show the effect
        elif event.name == "close_event" or event.key in ("q", "Q", "escape", "ctrl+c"):
            self.open = False
        elif event.key == " ":
            self.paused = not self.paused
        elif event.key in ARROWS and not self.paused:
            self.robot.steer(*ARROWS[event.key])

    def show(self) -> None:
        robot = self.robot
        self.times.append(time.perf_counter())
        taught = robot.corrections > self.shown_corrections
        self.shown_corrections = robot.corrections
        colour = "red" if taught else "yellow" if robot.head.confidence >= LOST else "gray"
        self.dashboard.set_frame(robot.frame, robot.head, colour)
        internals = taught or self.ticks % INTERNALS_EVERY == 0
        if internals:
            self.dashboard.set_internals(robot.tracker.view(), self.status())
        self.dashboard.draw(internals)
        self.ticks += 1

    def rate(self) -> float:
        """Frames shown each second, of late."""
        return (len(self.times) - 1) / (self.times[-1] - self.times[0] or 1)

    def status(self) -> str:
        robot = self.robot
        states = {
            "paused": self.paused,
            "steering": robot.steering.latest is not None,
            "sweeping": robot.sweeping,
            "following": robot.target is not None,
            "lost: click on the head": True,
        }
        state = next(name for name, holds in states.items() if holds)
        return (
            f"{self.rate():3.0f} frames/s   confidence {robot.head.confidence:.2f}   "
            f"corrections {robot.corrections}   {state}"
        )

    def start(self, fps: float = 5) -> None:
        """Tick on a timer until q is pressed. For a notebook, after `%matplotlib widget`."""

        def tick() -> None:
            self.tick()
            if not self.open:
                self.timer.stop()

        self.timer = self.figure.canvas.new_timer(interval=round(1000 / fps))
        self.timer.add_callback(tick)
        self.timer.start()

    def close(self) -> None:
        self.open = False
        plt.close(self.figure)
