"""How the camera has moved between two frames.

Phase correlation gives a rough shift, Lucas and Kanade's method follows some corners from there,
and RANSAC finds the motion that most corners share. The others are on people.

A motion is a similarity, p′ = M p, as a 3 x 3 matrix on (x, y, 1): a shift, a turn and a zoom.
"""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from labkit.shift import image_shift
from xuhogg.tracking.settings import (
    AGREE,
    AT_REST,
    LEAST_CORRELATION,
    LEAST_SLOPE,
    QUORUM,
    SMALL_MOVE,
    SPREAD,
)

STILL = np.eye(3)
TILES = 6, 8  # one corner is taken from each
RADIUS = 5  # of the window round a corner, in pixels
LEVELS = 3  # of the pyramid

OFFSETS, SIDE = np.arange(-RADIUS, RADIUS + 1), 2 * RADIUS + 1


@dataclass(frozen=True)
class Templates:
    """The windows round a keyframe's corners, at one level of its pyramid."""

    pixels: np.ndarray  # (n, side²)
    solver: np.ndarray  # (n, 2, side²): (GᵀG)⁻¹Gᵀ, where G holds the slopes in x and y


@dataclass(frozen=True)
class Keyframe:
    """A frame that others are compared with."""

    frame: np.ndarray
    corners: np.ndarray  # (n, 2): x, y
    levels: list[Templates]


def keyframe(frame: np.ndarray) -> Keyframe:
    pyramid, levels = grey_pyramid(frame), []
    corners = 2 * find_corners(pyramid[1])
    for k, grey in enumerate(pyramid):
        pixels = windows(grey, corners / 2**k)
        slopes = np.gradient(pixels.reshape(-1, SIDE, SIDE), axis=(2, 1))
        G = np.stack(slopes, axis=1).reshape(-1, 2, SIDE**2)
        levels.append(Templates(pixels, np.linalg.solve(G @ G.swapaxes(1, 2) + np.eye(2), G)))
    return Keyframe(frame, corners, levels)


def grey_pyramid(frame: np.ndarray) -> list[np.ndarray]:
    """Green stands for grey."""
    grey = Image.fromarray(frame[..., 1])
    return [np.asarray(grey.reduce(2**k)) for k in range(LEVELS)]


def find_corners(grey: np.ndarray) -> np.ndarray:
    """In each tile, the place with strong slopes in two directions (Shi and Tomasi): (n, 2)."""
    if min(grey.shape) < 32:
        return np.zeros((0, 2))
    gy, gx = np.gradient(grey.astype(np.float32))
    xx, xy, yy = (np.asarray(Image.fromarray(p).reduce(4)) for p in (gx * gx, gx * gy, gy * gy))
    weaker = (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)  # the smaller eigenvalue
    weaker[[0, -1]] = weaker[:, [0, -1]] = 0
    corners = []
    for rows in np.array_split(np.arange(len(weaker)), TILES[0]):
        for columns in np.array_split(np.arange(weaker.shape[1]), TILES[1]):
            tile = weaker[np.ix_(rows, columns)]
            if tile.max(initial=0) > LEAST_SLOPE:
                i, j = np.unravel_index(tile.argmax(), tile.shape)
                corners.append((4 * columns[j] + 2, 4 * rows[i] + 2))
    return np.reshape(corners, (-1, 2)).astype(float)


def windows(grey: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The pixels round each point, by bilinear interpolation, less their mean: (n, side²)."""
    whole, part = np.divmod(points - 0.5, 1)
    x, y = whole.astype(int).T[..., None] + np.append(OFFSETS, RADIUS + 1)
    block = grey[y.clip(0, len(grey) - 1)[:, :, None], x.clip(0, grey.shape[1] - 1)[:, None]]
    a, b = part.T.astype(np.float32)[..., None, None]
    block = (1 - a) * block[:, :, :-1] + a * block[:, :, 1:]
    block = ((1 - b) * block[:, :-1] + b * block[:, 1:]).reshape(-1, SIDE**2)
    return block - block.mean(axis=1, keepdims=True)


def lucas_kanade(templates: Templates, grey: np.ndarray, points: np.ndarray) -> np.ndarray:
    """One step from each point toward its template, (n, 2): solve (GᵀG) d = Gᵀ(before − now)."""
    before, now = templates.pixels, windows(grey, points)
    contrast = np.linalg.norm(before, axis=1) / (np.linalg.norm(now, axis=1) + 1e-3)
    return (templates.solver @ (before - contrast[:, None] * now)[..., None])[..., 0].clip(-2, 2)


def follow_corners(key: Keyframe, pyramid: list[np.ndarray], points: np.ndarray) -> np.ndarray:
    """From a guess at where each corner now is, (n, 2), to a better one: coarse to fine."""
    for k in reversed(range(LEVELS)):
        for _ in range(3):
            points = points + 2**k * lucas_kanade(key.levels[k], pyramid[k], points / 2**k)
    return points


def are_alike(key: Keyframe, grey: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Whether each point looks like its corner, (n,). Noise, or what is now covered, does not."""
    a, b = key.levels[0].pixels, windows(grey, points)
    lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
    return np.sum(a * b, axis=1) > LEAST_CORRELATION * lengths


def fit_similarity(
    before: np.ndarray, after: np.ndarray, tolerance: float, spread: float
) -> np.ndarray | None:
    """The motion that takes most points `before` to `after`, each (n, 2); None if too few agree.

    With points as complex numbers it is z′ = a z + b, and any two points propose an a and a b.
    """
    z, w = before @ (1, 1j), after @ (1, 1j)
    i, j = np.triu_indices(len(z), 1)
    a = np.append(1, ((w[i] - w[j]) / (z[i] - z[j]))[::5])
    b = np.append(0, w[i[::5]] - a[1:] * z[i[::5]])
    agree = np.abs(a[:, None] * z + b[:, None] - w) < tolerance
    votes = agree.sum(axis=1)
    chosen = agree[0 if votes[0] >= 0.7 * votes.max() else votes.argmax()]  # stillness is likelier
    if chosen.sum() < QUORUM or np.ptp(before[chosen, 0]) < spread:
        return None
    A, B = np.linalg.lstsq(np.column_stack([z, np.ones(len(z))])[chosen], w[chosen])[0]
    return np.array([[A.real, -A.imag, B.real], [A.imag, A.real, B.imag], [0, 0, 1]])


def register(key: Keyframe, frame: np.ndarray) -> np.ndarray | None:
    """The motion from the keyframe to this frame, or None if it cannot be told."""
    if len(key.corners) < QUORUM:
        return None
    green = frame[..., 1]
    steps = lucas_kanade(key.levels[0], green, key.corners)
    if np.mean((np.hypot(*steps.T) < AT_REST) & are_alike(key, green, key.corners)) > 0.5:
        return STILL
    pyramid = grey_pyramid(frame)

    def starting_from(shift: tuple[float, float], tolerance: float) -> np.ndarray | None:
        after = follow_corners(key, pyramid, key.corners + shift)
        alike = are_alike(key, pyramid[0], after)
        return fit_similarity(key.corners[alike], after[alike], tolerance, SPREAD * frame.shape[1])

    near = starting_from((0, 0), AGREE)
    # A carried camera moves further, and near things move more than far ones.
    return starting_from(image_shift(key.frame, frame), 3 * AGREE) if near is None else near


def displacement(M: np.ndarray, shape: tuple[int, ...]) -> float:
    """The furthest that a motion moves any pixel of an image of this shape."""
    h, w = shape[:2]
    return float(np.hypot(*((M - STILL) @ [[0, w, 0, w], [0, 0, h, h], [1, 1, 1, 1]])[:2]).max())


def warp(frame: np.ndarray, M: np.ndarray, beyond: np.ndarray) -> np.ndarray:
    """The frame as the camera would have seen it after motion M; `beyond` fills what it lacks."""
    moved = displacement(M, frame.shape)
    if moved < 2 * AT_REST:
        return frame
    # After a large move, parallax spoils the match more than the nearest pixel does.
    way = Image.Resampling.BILINEAR if moved < SMALL_MOVE else Image.Resampling.NEAREST
    back, size = np.linalg.inv(M)[:2].ravel().tolist(), frame.shape[1::-1]
    seen = Image.new("L", size, 255).transform(size, Image.Transform.AFFINE, back)
    warped = Image.fromarray(frame).transform(size, Image.Transform.AFFINE, back, way)
    return np.asarray(Image.composite(warped, Image.fromarray(beyond), seen))
