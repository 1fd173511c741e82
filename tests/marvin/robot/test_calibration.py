from dataclasses import replace

import numpy as np
import pytest

from labkit.errors import InputError
from marvin.robot.calibration import calibrate
from marvin.robot.loop import Robot
from marvin.robot.room import Room
from marvin.robot.simulator import PAN, TILT, Simulator
from marvin.robot.trials import trial
from tests.marvin.robot.helpers import Oracle, still_room

WIRINGS = {
    "right": (PAN, TILT),
    "pan reversed": (replace(PAN, scale=-10.3), TILT),
    "tilt reversed": (PAN, replace(TILT, scale=-10.3)),
    "swapped": (replace(PAN, pin=10), replace(TILT, pin=9)),
    "swapped, reversed, other scales": (
        replace(PAN, pin=10, scale=-7),
        replace(TILT, pin=9, scale=13),
    ),
}


@pytest.mark.parametrize("frames_late, name", list(zip([1, 0, 2, 3, 1], WIRINGS)))
def test_any_wiring_is_found_without_nearing_a_stop(name, frames_late):
    lag = frames_late / 5
    world = Simulator(still_room(15, -6), lag=lag, wiring=WIRINGS[name])
    goals, pulse = [], world.pulse
    world.pulse = lambda pin, microseconds: pulse(pin, microseconds) or goals.append(world.goal)
    gaze = calibrate(world, world.mount)
    for found, true in zip(gaze.mount.axes, world.wiring):
        assert found.pin == true.pin and found.scale == pytest.approx(true.scale, rel=0.12)
    assert lag <= gaze.lag <= lag + 0.2
    moments = list(trial(Robot(world, Oracle(world), gaze), world, 3))
    assert world.goal == pytest.approx((15, -6), abs=2) and sum(m.turned for m in moments) == 1
    assert np.abs(goals).max() < 18


def test_calibration_never_widens_the_pulses_that_were_allowed():
    world = Simulator(still_room(15, 0), wiring=WIRINGS["swapped, reversed, other scales"])
    allowed = {axis.pin: axis for axis in world.mount.axes}
    for axis in calibrate(world, world.mount).mount.axes:
        old = allowed[axis.pin]
        for degrees in (axis.low, axis.high):
            assert old.pulse(old.low) - 1e-6 <= axis.pulse(degrees) <= old.pulse(old.high) + 1e-6


@pytest.mark.parametrize("seed", range(4))
def test_calibration_sees_past_a_walking_person(seed):
    world = Simulator(Room(seed, reach=25))
    pan, tilt = calibrate(world, world.mount).mount.axes
    assert (pan.scale, tilt.scale) == pytest.approx((10.3, 10.3), rel=0.12)


def test_a_dead_servo_and_a_stuck_detector_are_named():
    world = Simulator(still_room(15, 0), wiring=(PAN, replace(TILT, pin=11)))
    with pytest.raises(InputError, match="pin 10 did not move"):
        calibrate(world, world.mount)
    world.is_high = lambda pin: False
    with pytest.raises(InputError, match="always fires"):
        calibrate(world, world.mount)
