"""Stand-ins for hardware: a board at the far end of a pty, and a tracker that cannot be wrong."""

import os
import select
import threading
import time

import numpy as np
import pytest

from marvin.method import Head
from marvin.robot.room import Room


class FarEnd:
    """Records what is sent to the port `name`, and answers each byte string in `replies`."""

    def __init__(self, replies, deaf_for=0.0):
        tty = pytest.importorskip("tty", reason="this system has no ptys")
        self.master, self.slave = os.openpty()
        tty.setraw(self.slave)
        self.name, self.replies, self.heard = os.ttyname(self.slave), dict(replies), b""
        self.wakes, self.plugged = time.monotonic() + deaf_for, True
        self.thread = threading.Thread(target=self.serve, daemon=True)
        self.thread.start()

    def serve(self):
        while self.plugged:
            if select.select([self.master], [], [], 0.005)[0]:
                byte = os.read(self.master, 1)
                if time.monotonic() >= self.wakes:
                    self.heard += byte
                    for question, answer in self.replies.items():
                        if self.heard.endswith(bytes.fromhex(question)):
                            self.say(answer)

    def say(self, text):
        os.write(self.master, bytes.fromhex(text))

    def take(self):
        """All that has been heard since the last call, in hex."""
        while select.select([self.master], [], [], 0.02)[0]:
            time.sleep(0.001)
        time.sleep(0.02)
        heard, self.heard = self.heard, b""
        return heard.hex(" ").upper()

    def close(self):
        if self.plugged:
            self.plugged = False
            self.thread.join()
            os.close(self.master)
            os.close(self.slave)


ARDUINO = {"F9": "F9 02 05", "D0 01": "90 04 00"}  # pin 2 is high
MAESTRO = {"A1": "00 00", "90 02": "FF 03"}


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def still_room(pan, tilt, seed=0):
    room = Room(seed, balloons=0)
    room.head = lambda t: np.array([pan, tilt, 12.0])
    return room


class Oracle:
    """A tracker that reads the simulator's truth, so that a test is of the control alone."""

    method = "oracle"

    def __init__(self, world, noise=0.0):
        self.world, self.noise, self.rng = world, noise, np.random.default_rng(0)
        self.shifts, self.corrections = [], []

    def step(self, frame, shift=None):
        self.shifts.append(shift)
        x, y = self.world.truth() + self.rng.uniform(-self.noise, self.noise, 2)
        return Head(x, y, float(0 < x < 160 and 0 < y < 120), 16, 16)

    def correct(self, x, y):
        self.corrections.append(np.array([x, y]) - self.world.truth())
