"""The pan-and-tilt mount: degrees in, pulse widths out, and never past the limits."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from labkit.errors import InputError

SPEED = 300.0  # degrees a second
# In microseconds. Firmata would take a shorter pulse for degrees, and swing to the far end.
SHORTEST, LONGEST = 544, 2400


class Board(Protocol):
    """A servo controller, real or simulated."""

    def pulse(self, pin: int, microseconds: float) -> None:
        """Send pulses of this width from now on."""

    def is_high(self, pin: int) -> bool:
        """The level of an input, as of the last `listen`."""

    def listen(self) -> None:
        """Take in whatever the board has sent. Fails if it is gone."""


@dataclass(frozen=True)
class Axis:
    """One servo. At the defaults it stays within the 992-2000 µs that a new Maestro allows."""

    pin: int
    centre: float = 1500.0  # µs at 0°
    scale: float = 10.3  # µs per degree; negative reverses the direction
    low: float = -45.0  # the limits, in degrees
    high: float = 45.0

    def __post_init__(self) -> None:
        if not self.low <= 0 <= self.high or self.scale == 0:
            raise InputError(f"pin {self.pin}: the limits must include 0°, and the scale not be 0")
        for degrees in (self.low, self.high):
            if not SHORTEST <= self.pulse(degrees) <= LONGEST:
                raise InputError(
                    f"pin {self.pin}: {degrees:g}° would be a pulse of {self.pulse(degrees):.0f} "
                    f"µs, outside {SHORTEST}-{LONGEST}; check the centre, scale and limits"
                )

    def pulse(self, degrees: float) -> float:
        """In whole µs from the centre, rounded inwards so as to stay inside the limits."""
        return self.centre + float(np.trunc(self.scale * degrees))


@dataclass(frozen=True)
class Detector:
    """The infrared detector. Common receivers pull their pin low when they see the beacon."""

    pin: int
    active_high: bool = False


class Mount:
    """`pose` is the last (pan, tilt) asked for: a hobby servo cannot say where it really is."""

    def __init__(
        self, board: Board, pan: Axis, tilt: Axis, detector: Detector | None = None
    ) -> None:
        if pan.pin == tilt.pin or (detector and detector.pin in (pan.pin, tilt.pin)):
            raise InputError("pan, tilt and the detector each need a pin of their own")
        self.board, self.axes, self.detector = board, (pan, tilt), detector
        self.low, self.high = np.array([pan.low, tilt.low]), np.array([pan.high, tilt.high])
        self.pose = np.zeros(2)

    def clamp(self, pose: ArrayLike) -> np.ndarray:
        """The nearest (pan, tilt) that the limits allow."""
        if np.isnan(pose).any():
            raise InputError("cannot turn the mount: an angle is not a number")
        return np.clip(np.asarray(pose, float), self.low, self.high)

    def move(self, pose: ArrayLike) -> float:
        """Start towards (pan, tilt), in degrees. Returns the seconds that it will take."""
        start, self.pose = self.pose, self.clamp(pose)
        for axis, degrees in zip(self.axes, self.pose):
            self.board.pulse(axis.pin, axis.pulse(degrees))
        return float(np.abs(self.pose - start).max() / SPEED)

    def sees_beacon(self) -> bool:
        """Whether the detector fires. Asked on every frame, this also notices a lost board."""
        self.board.listen()
        if self.detector is None:
            return False
        return self.board.is_high(self.detector.pin) == self.detector.active_high
