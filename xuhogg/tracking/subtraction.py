"""Background subtraction round a person: a threshold, and then a finer look at the edges."""

import numpy as np

from xuhogg.background import difference
from xuhogg.morphology import box_sum, closing, dilate, opening
from xuhogg.people import MIN_AREA, find_people
from xuhogg.regions import Region
from xuhogg.shadows import ALIKE, find_shadow
from xuhogg.silhouette import THRESHOLD, tidy
from xuhogg.tracking.settings import CONTRAST, FAINT, NOISE_MULTIPLE


def threshold_for(noise: float) -> float:
    return max(THRESHOLD, NOISE_MULTIPLE * noise)


def padded(region: Region, margin: int, shape: tuple[int, ...]) -> Region:
    """The same pixels in a window wider by `margin` all round, as far as the image allows."""
    x, y, w, h = region.box
    top, left = max(y - margin, 0), max(x - margin, 0)
    bottom, right = min(y + h + margin, shape[0]), min(x + w + margin, shape[1])
    mask = np.zeros((bottom - top, right - left), dtype=bool)
    mask[y - top : y - top + h, x - left : x - left + w] = region.mask
    return Region(top, left, mask)


def subtract(
    frame: np.ndarray, background: np.ndarray, zone: np.ndarray, noise: float
) -> np.ndarray:
    """Whatever differs from the background within `zone`, bool (h, w), without its shadow."""
    mask = np.zeros_like(zone)
    changed = tidy(zone & (difference(frame, background) > threshold_for(noise)))
    for person in find_people(changed, MIN_AREA / 2):
        person = padded(person, 2, zone.shape)
        at = person.window
        mask[at] |= redraw(person.mask, frame[at], background[at], noise)
    return mask & zone


def redraw(
    rough: np.ndarray, frame: np.ndarray, background: np.ndarray, noise: float
) -> np.ndarray:
    """A better mask of one person than `rough`, (h, w), given both images under it."""
    # Compression smears colour more than brightness, so green, which is near brightness, counts
    # for half of the difference.
    green = np.abs(frame[..., 1].astype(np.float32) - background[..., 1])
    d = (difference(frame, background) + green) / 2

    # A bold figure has a wide halo of blur, and a faint one needs every pixel it can get.
    faint = FAINT * threshold_for(noise)
    mask = opening(dilate(rough, 2, 2) & (d > max(CONTRAST * np.median(d[rough]), faint)), 1, 0)
    size = max(len(mask) // 100, 1)
    mask |= closing(mask, 5 * size, 2 * size) & (d > faint)

    mask &= ~find_shadow(frame, background, mask, noise)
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
