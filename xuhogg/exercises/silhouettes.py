"""Exercises of chapter 2: from video to silhouette."""

from collections.abc import Callable

import numpy as np

from labkit.course import exercise, question
from xuhogg import background, morphology, regions


@question(
    "warm-up",
    choices={"width": [12, 24, 36], "speed": [3, 4, 6], "pause": [0, 5, 9]},
    hints=[
        "First count the frames in which the walker covers the pixel.",
        "The frames that show the scene must outnumber those by at least one.",
    ],
)
def frames_needed(width: int, speed: int, pause: int) -> int:
    """The shortest clip in which a pixel shows the scene more often than the walker."""
    covered = width // speed + pause
    return 2 * covered + 1


frames_needed.mistake(
    "That is how long the pixel is covered. It must be uncovered for longer still.",
    lambda width, speed, pause: width / speed + pause,
)
frames_needed.mistake(
    "With that many frames the vote is a tie.",
    lambda width, speed, pause: 2 * (width / speed + pause),
)


@exercise(
    "warm-up",
    inputs=lambda rng, n: tuple(rng.integers(0, 256, (2, n, n + 1, 3), dtype=np.uint8)),
    hints=[
        "What is `np.uint8(10) - np.uint8(20)`?",
        "Convert with `.astype(int)`, subtract, and take the largest size along the last axis.",
    ],
)
def colour_difference(frame: np.ndarray, scene: np.ndarray) -> np.ndarray:
    """Return (H, W): the largest |frame − scene| over R, G and B. Both are uint8, (H, W, 3)."""
    # uint8 cannot hold a negative number, so convert before subtracting. int16 is wide enough.
    return np.abs(frame.astype(np.int16) - scene).max(axis=2)


colour_difference.mistake(
    "uint8 wraps round: 10 - 20 gives 246. Convert before you subtract.",
    lambda frame, scene: np.abs(frame - scene).max(axis=2),
)
colour_difference.mistake(
    "A walker may be darker than the scene. Take the size of each difference first.",
    lambda frame, scene: (frame.astype(int) - scene).max(axis=2),
)
colour_difference.mistake(
    "That is the mean of the three differences, not the largest.",
    lambda frame, scene: np.abs(frame.astype(int) - scene).mean(axis=2),
)


def _in_planes(answer: Callable, *images: np.ndarray) -> np.ndarray:
    """The same images, stored a colour at a time: `.max(axis=2)` is then far quicker."""
    planar = (np.moveaxis(np.moveaxis(image, -1, 0).copy(), 0, -1) for image in images)
    return answer(*planar).astype(np.uint8, order="C")


colour_difference.replaces(background.difference, _in_planes)


def _lit_pixels(rng: np.random.Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    B = rng.integers(60, 200, (n + 1, n + 2, 3)).astype(float)
    ratio = rng.choice([0.3, 0.6, 0.8, 1.2], (n + 1, n + 2, 1))
    tint = rng.choice([0, 0, 25], (n + 1, n + 2, 1)) * np.array([1, -1, 0])
    return np.round(ratio * B + tint), B


@exercise(
    "core",
    inputs=_lit_pixels,
    hints=[
        "Each pixel has one ratio: sum over the last axis, with `keepdims=True`.",
        "`F - r * B` is what dimming fails to explain. All three of its entries must be small.",
    ],
)
def dim_pixels(F: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return bool (H, W): where 0.45 < r < 1, and |F − r B| < 12 in all three colours.

    The frame F and the background B are float, (H, W, 3), and r = sum(F) / sum(B) at each pixel.
    """
    r = F.sum(axis=2) / B.sum(axis=2)
    tint = np.abs(F - r[..., None] * B).max(axis=2)
    return (r > 0.45) & (r < 1) & (tint < 12)


dim_pixels.mistake(
    "You test the brightness only. A shadow must also keep the ground's colour.",
    lambda F, B: (F.sum(axis=2) > 0.45 * B.sum(axis=2)) & (F.sum(axis=2) < B.sum(axis=2)),
)
dim_pixels.mistake("The ratio is upside down: it is F over B.", lambda F, B: dim_pixels(B, F))


def _sparse_mask(rng: np.random.Generator, n: int) -> tuple[np.ndarray, int, int]:
    mask = np.zeros((3 * n + 1, 4 * n + 1), dtype=bool)
    mask[0, 0] = True
    mask.flat[rng.integers(mask.size, size=n)] = True
    ry, rx = rng.permutation(3)[:2].tolist()
    return mask, ry, rx


@exercise(
    "core",
    inputs=_sparse_mask,
    hints=[
        "Loop over the rectangle's offsets, not over the pixels.",
        "Pad the mask with off pixels. Each offset is then a slice of the padded mask.",
        "`grown |= padded[i : i + H, j : j + W]`, for i up to 2 ry and j up to 2 rx.",
    ],
)
def dilated(mask: np.ndarray, ry: int, rx: int) -> np.ndarray:
    """Return bool (H, W): on wherever an on pixel lies within ry rows and rx columns.

    Pixels beyond the edge are off. Either reach may be 0.
    """
    H, W = mask.shape
    padded = np.pad(mask, ((ry, ry), (rx, rx)))
    grown = np.zeros_like(mask)
    for i in range(2 * ry + 1):
        for j in range(2 * rx + 1):
            grown |= padded[i : i + H, j : j + W]
    return grown


def _rolled(mask: np.ndarray, ry: int, rx: int) -> np.ndarray:
    shifts = [(i, j) for i in range(-ry, ry + 1) for j in range(-rx, rx + 1)]
    return np.any([np.roll(mask, shift, axis=(0, 1)) for shift in shifts], axis=0)


dilated.mistake("Pixels leave by one edge and come back at the other: np.roll wraps.", _rolled)
dilated.mistake("ry counts rows and rx columns.", lambda mask, ry, rx: dilated(mask, rx, ry))
dilated.replaces(morphology.dilate)


def _random_mask(rng: np.random.Generator, n: int) -> tuple[np.ndarray]:
    mask = rng.random((2 * n + 1, 3 * n + 1)) < 0.35
    mask[:2, -3:] = [[0, 0, 1], [1, 1, 0]]  # a run at the edge, and a meeting at a corner
    return (mask,)


@exercise(
    "core",
    inputs=_random_mask,
    hints=[
        "Add an off column on each side, so that every run has both a start and an end.",
        "`np.diff` of that, as integers along each row, is +1 at starts and −1 at stops.",
    ],
)
def mask_runs(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return int arrays rows, starts, stops, in reading order; a run is mask[row, start:stop]."""
    steps = np.diff(np.pad(mask, ((0, 0), (1, 1))).astype(np.int8), axis=1)
    rows, starts = np.nonzero(steps == 1)
    _, stops = np.nonzero(steps == -1)
    return rows, starts, stops


mask_runs.mistake(
    "A stop is one past the run's last pixel, as in a slice.",
    lambda mask: (*mask_runs(mask)[:2], mask_runs(mask)[2] - 1),
)
mask_runs.mistake(
    "Your columns count the added margin: they are all one too large.",
    lambda mask: mask_runs(np.pad(mask, ((0, 0), (1, 0)))),
)
mask_runs.replaces(regions.find_runs)


@exercise(
    "hard",
    inputs=_random_mask,
    hints=[
        "Find an on pixel, and visit everything that you can reach from it. Then find another.",
        "Keep a list of pixels still to visit. Cross each one off as you add it to the list.",
        "A set of the unvisited (row, column) pairs spares you any test for the image's edge.",
    ],
)
def region_areas(mask: np.ndarray) -> list[int]:
    """Return the number of pixels in each region, largest first. Diagonal neighbours connect."""
    unvisited = {(i, j) for i, j in np.argwhere(mask).tolist()}
    areas = []
    while unvisited:
        waiting, area = [unvisited.pop()], 0
        while waiting:
            i, j = waiting.pop()
            area += 1
            found = unvisited & {(i + di, j + dj) for di in (-1, 0, 1) for dj in (-1, 0, 1)}
            unvisited -= found  # now, or a pixel could be added twice
            waiting.extend(found)
        areas.append(area)
    return sorted(areas, reverse=True)


def _without_diagonals(mask: np.ndarray) -> list[int]:
    rows, starts, stops = regions.find_runs(mask)
    areas = np.bincount(regions.label_runs(rows, starts, stops - 1), stops - starts)
    return sorted(areas[areas > 0].astype(int).tolist(), reverse=True)


region_areas.mistake("Pixels that meet only at a corner are connected too.", _without_diagonals)
region_areas.mistake("Put the largest first.", lambda mask: region_areas(mask)[::-1])
