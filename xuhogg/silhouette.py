"""The paper's silhouettes: segment the mover, tidy up with morphology, keep the large regions."""

from collections.abc import Iterable, Iterator

import numpy as np

from xuhogg.background import difference, median_image, sample_frames
from xuhogg.morphology import closing, opening
from xuhogg.people import MIN_AREA, find_people, is_flat
from xuhogg.regions import fill_holes, find_regions
from xuhogg.shadows import without_shadows

THRESHOLD = 30  # grey levels


def segment(frames: Iterable[np.ndarray], threshold: int = THRESHOLD) -> Iterator[np.ndarray]:
    """One mask of filled silhouettes, bool (H, W), for each RGB frame.

    `frames` is read twice, first for the background: give a list, an array or a Video.
    """
    background = median_image(sample_frames(frames))
    for frame in frames:
        movers = find_regions(difference(frame, background) > threshold, MIN_AREA / 4)
        yield silhouettes(tidy(without_shadows(movers, frame, background)))


def tidy(mask: np.ndarray) -> np.ndarray:
    """Remove specks, then fill gaps. In the other order, specks would grow into clumps."""
    return closing(opening(mask, 1, 0), 2, 1)


def silhouettes(mask: np.ndarray) -> np.ndarray:
    """Only the people in a mask, each in one piece and without holes."""
    kept = np.zeros_like(mask)
    for person in find_people(mask, max(MIN_AREA, mask.size / 4000)):
        if not is_flat(person):
            kept[person.window] |= fill_holes(person.mask)
    return kept
