"""Whether the camera stood still. If it did not, every edge in the scene would pass for a mover."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import numpy as np

from labkit.errors import InputError
from labkit.resize import resize
from labkit.shift import image_shift
from xuhogg.background import difference

TILES = 10  # across and down
TREMOR = 1  # pixels: a camera on a pole sways this much, and its footage is still of use


class MovingCameraError(InputError):
    """Raised where the frames are known, but not their file."""


def has_moved(before: np.ndarray, after: np.ndarray) -> bool:
    """Whether most parts of the picture match far better once one shift is undone.

    A walker against a bare wall also looks like a shift, but only in a few parts.
    """
    dx, dy = map(int, image_shift(before, after))
    if max(abs(dx), abs(dy)) <= TREMOR:
        return False
    shifted = np.roll(before, (dy, dx), axis=(0, 1))
    still, moved = (resize(difference(image, after), TILES, TILES) for image in (before, shifted))
    return bool(np.mean(moved < 0.7 * still) > 0.5)


def require_fixed(sample: Sequence[np.ndarray]) -> None:
    """Refuse a camera that keeps moving. After a knock or two, the background is learnt again."""
    if sum(has_moved(*pair) for pair in pairwise(sample)) > max(len(sample) / 4, 2):
        raise MovingCameraError("the camera moves; film from a tripod or a shelf")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Add the video's name to that refusal."""
    try:
        yield
    except MovingCameraError as error:
        raise InputError(f"{path}: {error}") from None
