"""Shadows: pixels that have changed, although nothing covers them.

A shadow dims the ground and keeps its colour. But so do grey trousers on a grey road, and in
grey video so does everything dark. Two more clues tell them apart: the ground's texture shows
through a shadow, and a shadow lies flat where a leg stands up.
"""

import numpy as np

from xuhogg.morphology import opening
from xuhogg.regions import Region, find_runs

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
    F, B = (np.moveaxis(image, 2, 0).astype(np.float32, order="C") for image in (frame, background))
    f, b = F.sum(axis=0) / 3, B.sum(axis=0) / 3 + 1
    ratio = f / b
    tint = np.abs(F - ratio * B).max(axis=0)
    dim = mask & (ratio > DARKEST) & (ratio < 1) & (tint < TINT * b + NOISE)
    if not opening(dim, 1, 1).any():
        return np.zeros_like(mask)
    votes = shows_through(f, b, ratio) + np.where(on_ground(dim, mask & ~dim), POSTURE, -POSTURE)
    return dim & (box_sum(votes * dim, 2 + len(mask) // 40) > 0)


def shows_through(f: np.ndarray, b: np.ndarray, ratio: np.ndarray) -> np.ndarray:
    """How much better the frame's slopes are explained by the dimmed background's than by none."""
    evidence = np.zeros_like(f)
    for votes, seen, behind, dimming in ((evidence, f, b, ratio), (evidence.T, f.T, b.T, ratio.T)):
        slope, expected = seen[2:] - seen[:-2], dimming[1:-1] * (behind[2:] - behind[:-2])
        votes[1:-1] += np.abs(slope) - np.abs(slope - expected)
    return evidence


def on_ground(dim: np.ndarray, solid: np.ndarray) -> np.ndarray:
    """The dim pixels that lie flat below the hips, or beyond the soles of the solid ones."""
    ground = run_lengths(dim) > run_lengths(dim.T).T
    ground[: int(HIPS * len(dim))] = False
    soles = np.flatnonzero(opening(solid, 1, 1).any(axis=1)).max(initial=0)
    if soles > KNEES * len(dim):
        ground[soles:] = True
    return ground


def run_lengths(mask: np.ndarray) -> np.ndarray:
    """For each on pixel, the length of its run."""
    _, starts, stops = find_runs(mask)
    lengths = np.zeros(mask.shape, dtype=int)
    lengths[mask] = np.repeat(stops - starts, stops - starts)
    return lengths


def box_sum(image: np.ndarray, reach: int) -> np.ndarray:
    """Each pixel's sum over the square around it, as differences of running totals."""
    for _ in range(2):
        totals = np.zeros((len(image) + 2 * reach + 1, image.shape[1]), dtype=np.float32)
        totals[reach + 1 : -reach] = image
        totals = totals.cumsum(axis=0)
        image = (totals[2 * reach + 1 :] - totals[: len(image)]).T
    return image
