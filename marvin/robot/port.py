"""A serial port that never waits for ever, and whose failures say what to try."""

import errno
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import serial

from labkit.errors import InputError

BAUD = 57600  # StandardFirmata's; a Maestro on USB accepts any
TIMEOUT = 0.5  # seconds for one read or write
START_TIMEOUT = 6.0  # seconds for a board to start: opening the port resets an Arduino Uno

CAUSES = {
    errno.ENOENT: "no such port (`marvin servo` lists them)",
    errno.EACCES: "permission denied (on Linux, join the group `dialout` and log in again)",
    errno.EAGAIN: "in use by another program",
}


class Port:
    def __init__(self, name: str) -> None:
        self.name = name
        if "//" in name or "\\" in name:  # a URL, or a share on another Windows machine
            raise InputError(f"{name}: give a local port, such as /dev/ttyACM0 or COM3")
        try:
            self.serial = serial.Serial(
                name, BAUD, timeout=TIMEOUT, write_timeout=TIMEOUT, exclusive=True
            )
        except OSError as error:
            cause = CAUSES.get(error.errno or 0, f"cannot be opened as a serial port ({error})")
            raise InputError(f"{name}: {cause}") from error

    def write(self, *values: int) -> None:
        with self.plugged_in():
            self.serial.write(bytes(values))

    def read(self, count: int) -> bytes:
        """`count` bytes, or fewer if they do not come in time."""
        with self.plugged_in():
            return self.serial.read(count)

    def read_waiting(self) -> bytes:
        """Whatever has arrived, at once."""
        with self.plugged_in():
            return self.serial.read(self.serial.in_waiting)

    def wait_for(self, answers: Callable[[], bool], advice: str) -> None:
        """Ask again and again until the board `answers`."""
        deadline = time.monotonic() + START_TIMEOUT
        while not answers():
            if time.monotonic() > deadline:
                raise InputError(f"{self.name}: no answer in {START_TIMEOUT:g} s; {advice}")

    @contextmanager
    def plugged_in(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(f"{self.name}: lost the board; is it unplugged?") from error

    def close(self) -> None:
        self.serial.close()
