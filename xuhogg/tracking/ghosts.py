"""Ghosts: places where the background, not the frame, holds a person.

Someone who stands still for most of a video becomes part of its median. A difference cannot
say which of two images is the empty one, but edges can: whichever holds the person has an
edge all round the region that differs.
"""

import numpy as np

from xuhogg.background import difference
from xuhogg.morphology import dilate
from xuhogg.regions import Region

REACH = 2  # pixels on either side of the boundary, since real edges are blurred
CLEARLY = 2.0  # times as strong


def is_ghost(region: Region, frame: np.ndarray, background: np.ndarray) -> bool:
    """Whether the region's boundary is clearly more of an edge in the background."""
    region = region.padded(2 * REACH, frame.shape)
    in_frame = edge_strength(frame[region.window], region.mask)
    return edge_strength(background[region.window], region.mask) > CLEARLY * in_frame


def edge_strength(image: np.ndarray, mask: np.ndarray) -> int:
    """The sum of the image's steps across the mask's boundary, down columns and along rows."""
    total, gap = 0, 2 * REACH
    for pixels, on in ((image, mask), (image.swapaxes(0, 1), mask.T)):
        across = on[gap:] != on[:-gap]
        total += int(difference(pixels[gap:], pixels[:-gap])[across].sum())
    return total


def with_fringe(region: Region, shape: tuple[int, ...]) -> Region:
    """The region with the faint, blurred edge that a threshold leaves behind."""
    region = region.padded(REACH, shape)
    return Region(region.top, region.left, dilate(region.mask, REACH, REACH))
