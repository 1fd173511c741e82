"""A jointed figure and the way it walks. Lengths are fractions of its height."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Manner:
    """How a figure departs from a plain walk. Angles are degrees; pairs are left and right."""

    stride: float = 1.0  # 0 stands still, 1.5 runs
    stance: float = 0.0  # of each leg, outward
    crouch: float = 0.0  # of the thighs, forward: 90 sits
    stoop: float = 0.0  # of everything above the hips, forward
    reach: tuple[float, float] = (0.0, 0.0)  # of the upper arms, forward
    spread: tuple[float, float] = (0.0, 0.0)  # of the upper arms, outward
    elbows: tuple[float, float] = (0.0, 0.0)  # their bend
    fold: tuple[float, float] = (0.0, 0.0)  # of the forearms, across the body


def pose(phase: np.ndarray) -> np.ndarray:
    """The ends of every part, (T, parts, 2, 3), as forward, left, up, at T phases of a stride.

    The left heel strikes at phase 0 and the right at 0.5.
    """
    at = joints(phase, Manner())
    ends = np.array([(at[str(a)], at[str(b)]) for a, b, *_ in PARTS]).transpose(2, 0, 1, 3)
    # Resting the lowest point on the ground is what makes the head bob.
    ends[..., 2] -= (ends[..., 2] - RADII).min(axis=(1, 2), keepdims=True)
    return ends


def joints(phase: np.ndarray, manner: Manner) -> dict[str, np.ndarray]:
    """Every joint by name, each (T, 3), from the middle of the hips."""
    sway = 0.012 * np.sin(2 * np.pi * phase)[:, None] * [0, 1, 0]  # over the foot that stands
    head = {"neck": (0.015, 0.3), "chin": (0.034, 0.37), "crown": (0.028, 0.405)}
    head["hair"] = (0.018, 0.418)
    at = {name: sway + _stooped((ahead, 0, up), manner) for name, (ahead, up) in head.items()}
    for k, (side, sign) in enumerate((("left", 1), ("right", -1))):
        for name, place in _one_side(phase - k / 2, manner, k).items():
            at[f"{side} {name}"] = sway + place * (1, sign, 1)
    return at


def _one_side(phase: np.ndarray, manner: Manner, k: int) -> dict[str, np.ndarray]:
    """The joints of side k, each (T, 3), as if it were the left."""
    stride = manner.stride
    swing = stride * np.cos(2 * np.pi * (phase + 0.04))
    thigh = 5 * stride + 21 * swing + manner.crouch
    bend = 14 * _bump(phase, 0.14, 0.08) + 58 * _bump(phase, 0.72, 0.115)  # of the knee
    bend = 3 + stride * bend + 1.1 * manner.crouch
    foot = 90 + stride * (18 * _bump(phase, 0.98, 0.06) - 60 * _bump(phase, 0.64, 0.1))
    arm = -3 - 19 * swing + manner.reach[k]  # against the leg
    forearm = arm + 22 - 10 * swing + manner.elbows[k]

    hip = np.tile([0, 0.045, 0], (len(phase), 1))
    knee = hip + _bone(0.245, thigh, manner.stance)
    ankle = knee + _bone(0.245, thigh - bend, manner.stance)
    heel = ankle + _bone(0.018, foot - 120)
    shoulder = hip + _stooped((0.012, 0.045, 0.272), manner)
    elbow = shoulder + _bone(0.165, arm, manner.spread[k]) + (0, 0.018, 0)
    return {
        "waist": hip + _stooped((0, -0.012, 0.05), manner),
        "chest": hip + _stooped((0.014, -0.005, 0.245), manner),
        "hip": hip,
        "knee": knee,
        "ankle": ankle,
        "heel": heel,
        "toe": heel + _bone(0.1, foot, 3 * abs(manner.stance)),
        "shoulder": shoulder,
        "elbow": elbow,
        "hand": elbow + _bone(0.19, forearm, -manner.fold[k]),
    }


def _stooped(place: tuple[float, float, float], manner: Manner) -> np.ndarray:
    """A point of the upper body, (3,), turned forward about the hips."""
    c, s = np.cos(np.radians(manner.stoop)), np.sin(np.radians(manner.stoop))
    return np.array([[c, 0, s], [0, 1, 0], [-s, 0, c]]) @ place


def _bone(length: float, angle: np.ndarray, outward: float = 0.0) -> np.ndarray:
    """A bone swung forward by `angle` from hanging straight down, then outward: (T, 3)."""
    angle, c, s = np.radians(angle), np.cos(np.radians(outward)), np.sin(np.radians(outward))
    return length * np.stack([c * np.sin(angle), s + 0 * angle, -c * np.cos(angle)], axis=-1)


def _bump(phase: np.ndarray, centre: float, width: float) -> np.ndarray:
    """A bell curve that comes round once each stride."""
    return np.exp(-0.5 * (((phase - centre + 0.5) % 1 - 0.5) / width) ** 2)
