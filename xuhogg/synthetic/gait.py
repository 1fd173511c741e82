"""A jointed figure and the way it walks. Lengths are fractions of its height."""

import numpy as np

STRIDE = 0.8  # the ground covered by two steps
SHIRT, TROUSERS, SKIN, DARK = range(4)

# Each part of the body is a cone with round ends: two joints, their radii, and a material.
TRUNK = [
    ("neck", "chin", 0.028, 0.028, SKIN),
    ("chin", "crown", 0.044, 0.052, SKIN),
    ("hair", "hair", 0.052, 0.052, DARK),
]
EACH_SIDE = [
    ("waist", "chest", 0.056, 0.062, SHIRT),
    ("hip", "knee", 0.054, 0.038, TROUSERS),
    ("knee", "ankle", 0.038, 0.027, TROUSERS),
    ("heel", "toe", 0.024, 0.020, DARK),
    ("shoulder", "elbow", 0.034, 0.027, SHIRT),
    ("elbow", "hand", 0.025, 0.020, SKIN),
]
PARTS = TRUNK + [
    (f"{side} {a}", f"{side} {b}", *rest) for side in ("left", "right") for a, b, *rest in EACH_SIDE
]
RADII = np.array([part[2:4] for part in PARTS])
MATERIALS = np.array([part[4] for part in PARTS])


def pose(phase: np.ndarray) -> np.ndarray:
    """The ends of every part, (T, parts, 2, 3), as forward, left, up, at T phases of a stride.

    The left heel strikes at phase 0 and the right at 0.5.
    """
    sway = 0.012 * np.sin(2 * np.pi * phase)[:, None] * [0, 1, 0]  # over the foot that stands
    heights = {"neck": (0.015, 0.3), "chin": (0.034, 0.37), "crown": (0.028, 0.405)}
    joints = {name: sway + (ahead, 0, up) for name, (ahead, up) in heights.items()}
    joints["hair"] = sway + (0.018, 0, 0.418)
    for side, sign, lag in (("left", 1, 0.0), ("right", -1, 0.5)):
        for name, place in _one_side(phase - lag).items():
            joints[f"{side} {name}"] = sway + place * (1, sign, 1)
    ends = np.array([(joints[str(a)], joints[str(b)]) for a, b, *_ in PARTS]).transpose(2, 0, 1, 3)
    # Resting the lowest point on the ground is what makes the head bob.
    ends[..., 2] -= (ends[..., 2] - RADII).min(axis=(1, 2), keepdims=True)
    return ends


def _one_side(phase: np.ndarray) -> dict[str, np.ndarray]:
    """The left side's joints, each (T, 3), from the middle of the hips. Angles are degrees."""
    swing = np.cos(2 * np.pi * (phase + 0.04))
    thigh = 5 + 21 * swing
    bend = 3 + 14 * _bump(phase, 0.14, 0.08) + 58 * _bump(phase, 0.72, 0.115)  # of the knee
    foot = 90 + 18 * _bump(phase, 0.98, 0.06) - 60 * _bump(phase, 0.64, 0.1)
    arm = -3 - 19 * swing  # against the leg

    hip = np.tile([0, 0.045, 0], (len(phase), 1))
    knee = hip + _bone(0.245, thigh)
    ankle = knee + _bone(0.245, thigh - bend)
    heel = ankle + _bone(0.018, foot - 120)
    shoulder = hip + (0.012, 0.045, 0.272)
    elbow = shoulder + _bone(0.165, arm) + (0, 0.018, 0)
    return {
        "waist": hip + (0, -0.012, 0.05),
        "chest": hip + (0.014, -0.005, 0.245),
        "hip": hip,
        "knee": knee,
        "ankle": ankle,
        "heel": heel,
        "toe": heel + _bone(0.1, foot),
        "shoulder": shoulder,
        "elbow": elbow,
        "hand": elbow + _bone(0.19, arm + 22 - 10 * swing),
    }


def _bone(length: float, angle: np.ndarray) -> np.ndarray:
    """A bone swung forward by `angle` from hanging straight down: (T, 3)."""
    angle = np.radians(angle)
    return length * np.stack([np.sin(angle), 0 * angle, -np.cos(angle)], axis=-1)


def _bump(phase: np.ndarray, centre: float, width: float) -> np.ndarray:
    """A bell curve that comes round once each stride."""
    return np.exp(-0.5 * (((phase - centre + 0.5) % 1 - 0.5) / width) ** 2)
