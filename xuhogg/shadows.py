"""Shadows: pixels that have changed, although nothing covers them.

A shadow dims the ground and keeps its colour. But so do grey trousers on a grey road, and in
grey video so does everything dark. So we call such pixels only "dim", and let two more clues
vote: a shadow lies flat where a leg stands up, and the ground's texture shows through it.
"""

import numpy as np

from xuhogg.morphology import box_sum, erode
from xuhogg.regions import Region, run_lengths

DARKEST = 0.45  # of the background's brightness
DARKEST_ON_WHITE = 0.75  # overexposed ground is brighter than it reads, and so is its shadow
TINT = 0.06  # how far a shadow's colour may stray, as a share of the background's brightness
NOISE = 4.0  # grey levels, on top of that, unless the camera is known to be noisier
ALIKE = 25  # grey levels between two pixels of the same cloth
POSTURE = 1.5  # the weight of the clue "flat or upright", beside that of the texture
WAIST, THIGHS, KNEES, SHINS = 0.45, 0.55, 0.75, 0.8  # how far down the body they are


def without_shadows(regions: list[Region], frame: np.ndarray, background: np.ndarray) -> np.ndarray:
    """One mask, (H, W), of the regions less their shadows."""
    mask = np.zeros(frame.shape[:2], dtype=bool)
    for region in regions:
        shadow = find_shadow(frame[region.window], background[region.window], region.mask)
        mask[region.window] |= region.mask & ~shadow
    return mask


def find_shadow(
    frame: np.ndarray, background: np.ndarray, mask: np.ndarray, noise: float = NOISE
) -> np.ndarray:
    """The shadow within one region, `mask` (h, w), given both images under it, (h, w, 3)."""
    height, width = mask.shape
    F, B = (image.transpose(2, 0, 1).astype(np.float32, order="C") for image in (frame, background))
    f, b = F.sum(axis=0) / 3, B.sum(axis=0) / 3  # the frame and the background in grey
    ratio = f / (b + 1)
    same_colour = np.abs(F - ratio * B).max(axis=0) < TINT * b + noise
    darkest = np.where(B.max(axis=0) < 250, DARKEST, DARKEST_ON_WHITE)
    dim = mask & same_colour & (ratio > darkest) & (ratio < 1)
    solid = erode(mask & ~dim, 0, 1)  # surely the body
    if not solid.any() and width > 1.3 * height:
        return dim  # a shadow on its own, cast by a foot in the air

    inside = erode(dim, 1, 1)
    if not inside[int(WAIST * height) :].any():
        return np.zeros_like(mask)

    posture = np.where(on_ground(F, mask, dim, solid), POSTURE, -POSTURE)
    texture = shows_through(f, b, ratio) * inside  # not the step at the shadow's edge
    return dim & (box_sum(posture * dim + texture, 2 + height // 40) > 0)


def on_ground(F: np.ndarray, mask: np.ndarray, dim: np.ndarray, solid: np.ndarray) -> np.ndarray:
    """Where a dim pixel of the frame F, (3, h, w), is placed like a shadow and not like a leg."""
    height = len(dim)
    soles = np.flatnonzero(solid.any(axis=1)).max(initial=0) + 1
    if soles <= THIGHS * height + 1:  # the legs themselves are dim
        soles = height
    down = np.arange(height)[:, None] / soles  # 0 at the head, 1 at the feet
    across, along = run_lengths(dim), run_lengths(dim.T).T  # the dim patch's width and height
    wide_row = mask.sum(axis=1, keepdims=True) > height / 3  # a shadow runs on behind the legs
    flat = (across >= along) | wide_row

    beside = ~solid.any(axis=0) & (down > WAIST)
    ground = (down >= 1) | ((down > SHINS) & flat) | (beside & (2 * across > along))

    # What has the colour of the trousers must lie very flat before we call it shadow.
    rows = slice(int(THIGHS * soles), int(KNEES * soles) + 1)
    thighs = np.sort(F[:, rows][:, mask[rows]], axis=1)
    if thighs.size == 0:
        return ground
    trousers = np.abs(F - thighs[:, thighs.shape[1] // 2, None, None]).max(axis=0) < ALIKE
    very_flat = (across > 1.5 * along) & (across > height / 8) & (down > THIGHS)
    return np.where(trousers, very_flat, ground)


def shows_through(f: np.ndarray, b: np.ndarray, ratio: np.ndarray) -> np.ndarray:
    """How much better the slopes of grey image f are explained by b's, dimmed, than by none."""
    evidence = np.zeros_like(f)
    for votes, seen, behind, dimming in ((evidence, f, b, ratio), (evidence.T, f.T, b.T, ratio.T)):
        slope, expected = seen[2:] - seen[:-2], dimming[1:-1] * (behind[2:] - behind[:-2])
        votes[1:-1] += np.abs(slope) - np.abs(slope - expected)
    return evidence
