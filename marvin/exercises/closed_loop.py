"""Exercises of chapter 11: angles, lag, saccades, the image's shift and servo bytes."""

import numpy as np

from labkit.course import exercise, question


@exercise(
    "warm-up",
    inputs=lambda rng, n: (rng.uniform(0, 160 * n, n + 1), 160 * n, float(rng.integers(50, 100))),
    hints=[
        "Measure each column from the middle of the image: $u = x - W/2$.",
        "The image's edge, $u = W/2$, lies at half the field of view. That gives $f$.",
        "NumPy's `tan` takes radians and its `arctan` returns them.",
    ],
)
def bearings(x: np.ndarray, width: int, field: float) -> np.ndarray:
    """Return the angles, in degrees and positive to the right, of the image columns x (N,).

    x is 0 at the left edge of an image `width` pixels wide, which spans `field` degrees.
    """
    f = width / 2 / np.tan(np.radians(field / 2))  # the edge is at half the field of view
    return np.degrees(np.arctan((x - width / 2) / f))


bearings.mistake(
    "The angle is not proportional to the offset: it is an arctangent.",
    lambda x, width, field: (x - width / 2) * field / width,
)
bearings.mistake(
    "Measure from the middle of the image, not from its left edge.",
    lambda x, width, field: bearings(x + width / 2, width, field),
)
bearings.mistake(
    "Those are radians.", lambda x, width, field: np.radians(bearings(x, width, field))
)


@exercise(
    "core",
    inputs=lambda rng, n: (rng.uniform(5, 20), rng.uniform(0.3, 0.9), n, 4 * n + 2),
    hints=[
        "Keep a list of the poses so far. It starts as `[0.0]`.",
        "At step $k$ the frame shows `poses[k - d]`, or 0 while $k < d$.",
        "Take care: a negative index is no error in Python. It reads from the end.",
    ],
)
def lagged_poses(target: float, gain: float, d: int, count: int) -> np.ndarray:
    """Return p_0 ... p_(count−1), where p_(k+1) = p_k + gain·(target − p_(k−d)).

    p_0 and all earlier poses are 0.
    """
    poses = [0.0]
    for k in range(count - 1):
        shown = poses[k - d] if k >= d else 0.0  # where the camera pointed when the light came in
        poses.append(poses[k] + gain * (target - shown))
    return np.array(poses)


lagged_poses.mistake(
    "The error is measured from the pose of d steps ago, not from the present one.",
    lambda target, gain, d, count: lagged_poses(target, gain, 0, count),
)
lagged_poses.mistake(
    "Your lag is one step too long: step k reads p_(k-d).",
    lambda target, gain, d, count: lagged_poses(target, gain, d + 1, count),
)
lagged_poses.mistake(
    "The result begins with p_0 = 0.",
    lambda target, gain, d, count: lagged_poses(target, gain, d, count + 1)[1:],
)


def _saccade_inputs(rng: np.random.Generator, n: int) -> tuple:
    limit = np.array([45.0, 30.0])
    pose = np.clip(rng.uniform(-1.6, 1.6, 2) * limit, 1 - limit, limit - 1).round()
    pushing = np.where(np.abs(pose) == limit - 1, 8 * np.sign(pose), 0)  # against a limit
    return pose, pushing + rng.uniform(-5, 5, 2).round(2), limit, 3.0


@exercise(
    "core",
    inputs=_saccade_inputs,
    hints=[
        "Work out where you would go, limits included, before you decide whether to go.",
        "Compare `np.abs(goal - pose).max()` with the dead zone.",
    ],
)
def next_pose(
    pose: np.ndarray, error: np.ndarray, limit: np.ndarray, dead_zone: float
) -> np.ndarray:
    """Return the (pan, tilt) to ask for. All arrays are (2,), in degrees.

    The goal is pose + error, kept within ±limit. Go there if either servo would have to turn by
    more than `dead_zone`; otherwise stay at `pose`.
    """
    goal = np.clip(pose + error, -limit, limit)
    # The turn is tested, not the error, which a head beyond the limit keeps large for ever.
    return goal if np.abs(goal - pose).max() > dead_zone else pose


next_pose.mistake(
    "Test the turn that is left after clamping, not the error: this chatters at a limit.",
    lambda pose, error, limit, zone: next_pose(
        pose, error, limit, 0 if max(abs(error)) > zone else 99
    ),
)
next_pose.mistake(
    "The goal must stay within the limits.",
    lambda pose, error, limit, zone: next_pose(pose, error, limit + 99, zone),
)
next_pose.mistake(
    "A turn within the dead zone is not made at all.",
    lambda pose, error, limit, zone: next_pose(pose, error, limit, 0),
)


def _shift_inputs(rng: np.random.Generator, n: int) -> tuple:
    before = rng.uniform(0, 9, (2 * n + 3, 4 * n + 3)).round(1)
    dx, dy = rng.integers(1, 2 * n + 2), rng.integers(1, n + 2)
    dx, dy = (-dx, dy) if rng.random() < 0.5 else (dx, -dy)
    return before, np.roll(before, (dy, dx), axis=(0, 1))


@exercise(
    "hard",
    inputs=_shift_inputs,
    hints=[
        "With `A` and `B` the `np.fft.fft2` of the two images, form `B * A.conj()`.",
        "Divide by its magnitude (plus a tiny number), transform back, and find the largest entry.",
        "`np.unravel_index` gives row, then column. A row beyond $H/2$ means that row less $H$.",
    ],
)
def scene_shift(before: np.ndarray, after: np.ndarray) -> tuple[int, int]:
    """Return (dx, dy): `after` (H, W) is `before` moved dx to the right and dy down.

    The images wrap round at their borders, |dx| < W/2 and |dy| < H/2.
    """
    cross = np.fft.fft2(after) * np.fft.fft2(before).conj()
    spike = np.fft.ifft2(cross / (np.abs(cross) + 1e-12)).real  # only the phase ramp is left
    height, width = spike.shape
    i, j = divmod(int(spike.argmax()), width)
    # A spike in the far half has wrapped round from a negative shift.
    return (j - width if j > width / 2 else j), (i - height if i > height / 2 else i)


scene_shift.mistake(
    "The conjugate is on the wrong image: this carries `after` onto `before`.",
    lambda before, after: scene_shift(after, before),
)
scene_shift.mistake(
    "dx comes first, and it is the column.", lambda before, after: scene_shift(before, after)[::-1]
)
scene_shift.mistake(
    "A spike in the far half of the map is a negative shift.",
    lambda before, after: tuple(np.mod(scene_shift(before, after), before.shape[::-1])),
)


@exercise(
    "warm-up",
    inputs=lambda rng, n: (int(rng.integers(2, 14)), int(rng.integers(544, 2401))),
    hints=[
        "A data byte holds 7 bits, so write the width in base 128.",
        "`value & 0x7F` is the low 7 bits, and `value >> 7` is the rest.",
    ],
)
def firmata_message(pin: int, microseconds: int) -> list[int]:
    """Return three ints: 0xE0 + pin, the width's low 7 bits, and its remaining high bits."""
    return [0xE0 + pin, microseconds & 0x7F, microseconds >> 7]


firmata_message.mistake(
    "Split at 7 bits, not 8: a data byte with its top bit set would be read as a command.",
    lambda pin, microseconds: [0xE0 + pin, microseconds & 0xFF, microseconds >> 8],
)
firmata_message.mistake(
    "The low bits go first.",
    lambda pin, microseconds: [0xE0 + pin, microseconds >> 7, microseconds & 0x7F],
)


@question(
    "core",
    choices={"dead_zone": [2, 3, 4], "lag": [0.1, 0.15, 0.25, 0.3], "period": [0.05, 0.2]},
    hints=[
        "The error passes the dead zone unseen. How long can it then grow before the turn?",
        "Solve dead_zone + v (lag + period) = 12 for v.",
    ],
)
def fastest_head(dead_zone: float, lag: float, period: float) -> float:
    """The greatest steady speed, in degrees a second, at which the error stays within 12°."""
    return (12 - dead_zone) / (lag + period)


fastest_head.mistake(
    "The head may cross the dead zone's edge just after a frame, and so gain a whole period.",
    lambda dead_zone, lag, period: (12 - dead_zone) / lag,
)
fastest_head.mistake(
    "Part of the 12 degrees is used up by the dead zone.",
    lambda dead_zone, lag, period: 12 / (lag + period),
)
