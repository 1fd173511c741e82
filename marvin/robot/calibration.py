"""System identification: the servos' wiring and the camera's lag, from how the scene moves."""

from dataclasses import replace

import numpy as np

from labkit.errors import InputError
from labkit.shift import image_shift
from marvin.robot.gaze import Gaze
from marvin.robot.loop import Camera
from marvin.robot.mount import Axis, Mount
from marvin.robot.optics import to_degrees
from marvin.robot.settings import SETTLING_TIME, TEST_ANGLE


def calibrate(camera: Camera, mount: Mount) -> Gaze:
    """Nudge each servo there and back. Returns a gaze with a corrected mount and measured lag."""
    mount.move((0, 0))
    record(camera)
    mount.sees_beacon()  # fails now, and not after the nudges, if the detector's pin is wrong
    (first, lag_1), (second, lag_2) = (step_response(camera, mount, k) for k in (0, 1))
    G = np.array([first, second])  # G[k]: the (pan, tilt) seen for a degree asked of servo k
    roles = np.abs(G).argmax(axis=1)
    if roles[0] == roles[1]:
        raise InputError("calibration: both servos turn the camera about the same axis")
    pan, tilt = (corrected(mount.axes[k], G[k, n], mount.axes[n]) for n, k in enumerate(roles))
    return Gaze(Mount(mount.board, pan, tilt, mount.detector), max(lag_1, lag_2))


def step_response(camera: Camera, mount: Mount, k: int) -> tuple[np.ndarray, float]:
    """What one degree on servo k does to the camera's (pan, tilt), and the camera's lag."""
    axis, pose = mount.axes[k], np.zeros(2)
    further = max(axis.high, axis.low, key=abs)  # turn towards the limit that leaves more room
    pose[k] = nudge = np.clip(further, -TEST_ANGLE, TEST_ANGLE)
    there, lag_there = measure_turn(camera, mount, pose)
    fired_there = mount.sees_beacon()
    back, lag_back = measure_turn(camera, mount, np.zeros(2))
    if fired_there and mount.sees_beacon():  # it would teach that everything is a head
        raise InputError("calibration: the detector always fires; check its pin and --active-high")
    size = np.hypot(*(there - back)) / 2
    if size <= max(1.0, abs(nudge) / 4):
        raise InputError(
            f"calibration: the servo on pin {axis.pin} did not move the picture; check its power, "
            "and that this is the camera on the mount"
        )
    if np.hypot(*(there + back)) > size / 2:
        raise InputError("calibration: the picture did not come back; keep still and try again")
    return (there - back) / 2 / nudge, max(lag_there, lag_back)


def measure_turn(camera: Camera, mount: Mount, pose: np.ndarray) -> tuple[np.ndarray, float]:
    """Turn to `pose`. Returns the (pan, tilt) seen to be turned, and how late it was seen."""
    before = camera.read()
    arrival = camera.now() + mount.move(pose)
    times, frames = record(camera)
    shifts = np.array([image_shift(before, frame) for frame in frames])
    turns = -to_degrees(shifts, before.shape[1])  # the scene moves against the camera
    ended = np.hypot(*(turns - turns[-1]).T) < 1.0
    return turns[-1], max(0.0, times[ended.argmax()] - arrival)


def record(camera: Camera) -> tuple[list[float], list[np.ndarray]]:
    """The frames of the next SETTLING_TIME seconds, and when each was read."""
    end = camera.now() + SETTLING_TIME
    frames, times = [camera.read()], [camera.now()]
    while camera.now() < end:
        frames.append(camera.read())
        times.append(camera.now())
    return times, frames


def corrected(axis: Axis, gain: float, role: Axis) -> Axis:
    """`axis`, rescaled so that a degree is a degree, and given the limits of its true `role`.

    The limits may narrow, but never allow a pulse that the user's settings did not.
    """
    low, high = sorted((gain * axis.low, gain * axis.high))
    return replace(axis, scale=axis.scale / gain, low=max(low, role.low), high=min(high, role.high))
