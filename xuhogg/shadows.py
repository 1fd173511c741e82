"""Shadows: pixels that have changed, although nothing covers them.

A shadow dims the ground and keeps its colour. But so do grey trousers on a grey road, and in
grey video so does everything dark. So we call such pixels only "dim", call the rest of a
region "solid", and ask where the dim ones lie and whether the ground's texture shows through.
"""

import numpy as np

from xuhogg.morphology import box_sum, erode
from xuhogg.regions import Region, run_lengths

DARKEST = 0.45  # of the background's brightness
TINT = 0.06  # how far a shadow's colour may stray, as a share of the background's brightness
NOISE = 4.0  # grey levels, on top of that
HIPS, KNEES = 0.55, 0.7  # how far down a region they are, at least
POSTURE = 0.5  # what lying flat or standing up counts for, in grey levels of texture


def without_shadows(regions: list[Region], frame: np.ndarray, background: np.ndarray) -> np.ndarray:
    """One mask, (H, W), of the regions less their shadows."""
    mask = np.zeros(frame.shape[:2], dtype=bool)
    for region in regions:
        shadow = find_shadow(frame[region.window], background[region.window], region.mask)
        mask[region.window] |= region.mask & ~shadow
    return mask


def find_shadow(frame: np.ndarray, background: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """The shadow within one region, `mask` (h, w), given both images under it, (h, w, 3)."""
    height, width = mask.shape
    F, B = (image.transpose(2, 0, 1).astype(np.float32, order="C") for image in (frame, background))
    dim = mask & is_dimmed(F, B)
    solid = erode(mask & ~dim, 0, 1)
    solid_rows = np.flatnonzero(solid.any(axis=1))
    if len(solid_rows) == 0 and width > 1.3 * height:
        return dim  # a shadow on its own, cast by a foot in the air

    # A shadow lies flat, where a leg stands up.
    hips, soles = int(HIPS * height), solid_rows.max(initial=0)
    ground = np.zeros_like(dim)
    ground[hips:] = run_lengths(dim[hips:]) >= run_lengths(dim[hips:].T).T

    if soles > KNEES * height and np.count_nonzero(solid_rows >= hips) > 0.9 * (soles - hips):
        # The legs are solid, so we know where they are and where they end.
        ground[: int(KNEES * soles)] &= ~solid.any(axis=0)
        ground[soles + 1 :] = True
        return dim & ground

    texture = shows_through(F.mean(axis=0), B.mean(axis=0)) * erode(dim, 1, 1)
    votes = texture + np.where(ground, POSTURE, -POSTURE) * dim
    return dim & (box_sum(votes, 2 + height // 40) > 0)


def is_dimmed(F: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Where F ≈ ratio · B, with one ratio below 1 for R, G and B. Both are float, (3, h, w)."""
    brightness = B.sum(axis=0) / 3 + 1
    ratio = F.sum(axis=0) / 3 / brightness
    tint = np.abs(F - ratio * B).max(axis=0)
    return (ratio > DARKEST) & (ratio < 1) & (tint < TINT * brightness + NOISE)


def shows_through(f: np.ndarray, b: np.ndarray) -> np.ndarray:
    """How much better the slopes of grey image f are explained by b's, dimmed, than by none."""
    evidence, ratio = np.zeros_like(f), f / (b + 1)
    for votes, seen, behind, dimming in ((evidence, f, b, ratio), (evidence.T, f.T, b.T, ratio.T)):
        slope, expected = seen[2:] - seen[:-2], dimming[1:-1] * (behind[2:] - behind[:-2])
        votes[1:-1] += np.abs(slope) - np.abs(slope - expected)
    return evidence
