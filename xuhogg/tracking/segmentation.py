"""The default silhouettes: the streaming foreground finds people, then each is drawn finely."""

from collections.abc import Iterable, Iterator

import numpy as np

from xuhogg.background import difference, sample_frames
from xuhogg.morphology import box_sum, closing, dilate, opening
from xuhogg.people import find_people
from xuhogg.regions import Region
from xuhogg.shadows import ALIKE, find_shadow
from xuhogg.silhouette import silhouettes
from xuhogg.tracking.foreground import Foreground
from xuhogg.tracking.steadiness import require_fixed

CONTRAST = 0.22  # of a person's usual difference from the background
FAINT = 0.55  # of the threshold that found the person


def segment(frames: Iterable[np.ndarray], fps: float = 25.0) -> Iterator[np.ndarray]:
    """One mask of filled silhouettes, bool (H, W), for each RGB frame.

    `frames` is read twice, first for the background: give a list, an array or a Video.
    """
    sample = sample_frames(frames)
    require_fixed(sample)
    foreground = Foreground(sample, fps)
    del sample  # large frames, which a generator would hold to the end
    for frame in frames:
        rough, mask = np.zeros((2, *frame.shape[:2]), dtype=bool)
        for region in foreground.movers(frame):
            rough[region.window] |= region.mask
        for person in find_people(closing(rough, 2, 1)):
            person = person.padded(2, frame.shape)
            mask[person.window] |= redraw(person, frame, foreground)
        yield silhouettes(mask)


def redraw(person: Region, frame: np.ndarray, foreground: Foreground) -> np.ndarray:
    """A better mask, (h, w), for the person's window."""
    rough = person.mask
    frame, background = frame[person.window], foreground.background[person.window]

    # Compression smears colour more than brightness, so green, which is near brightness, counts
    # for half of the difference.
    green = np.abs(frame[..., 1].astype(np.float32) - background[..., 1])
    d = (difference(frame, background) + green) / 2

    # A bold figure has a wide halo of blur, and a faint one needs every pixel it can get.
    faint = FAINT * foreground.threshold
    mask = opening(dilate(rough, 2, 2) & (d > max(CONTRAST * np.median(d[rough]), faint)), 1, 0)
    size = max(len(mask) // 100, 1)
    mask |= closing(mask, 5 * size, 2 * size) & (d > faint)

    mask &= ~find_shadow(frame, background, mask, foreground.noise)
    return closing(opening(mask | camouflaged(frame, mask, 4 * size), 1, 0), 2 * size, size)


def camouflaged(frame: np.ndarray, mask: np.ndarray, reach: int) -> np.ndarray:
    """The pixels in narrow gaps of the mask that have the colour of the body around them.

    There the background happens to match the clothes. The gap between two legs has the
    background's own colour, and so stays open.
    """
    gaps = closing(mask, reach, reach)
    neighbours = np.maximum(box_sum(mask, reach), 1)
    for channel in np.moveaxis(frame, 2, 0):
        gaps &= np.abs(channel - box_sum(channel * mask, reach) / neighbours) < ALIKE
    return gaps
