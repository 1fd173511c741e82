"""Binary morphology: remove specks from a mask, and fill its gaps.

Each operation uses a rectangle that reaches `ry` rows and `rx` columns from its centre, so
(1, 1) is the 3 x 3 square. Masks are bool, (H, W). Pixels beyond the image's edge have no
say, so a walker who touches the edge still touches it afterwards.
"""

import numpy as np


def dilate(mask: np.ndarray, ry: int, rx: int) -> np.ndarray:
    """Grow: a pixel is on if any pixel of the rectangle around it is."""
    # A rectangle is a column swept along a row, so we spread one way and then the other.
    return spread(spread(mask, ry).T, rx).T


def erode(mask: np.ndarray, ry: int, rx: int) -> np.ndarray:
    """Shrink: a pixel stays on only if the whole rectangle around it is on."""
    return ~dilate(~mask, ry, rx)


def opening(mask: np.ndarray, ry: int, rx: int) -> np.ndarray:
    """Remove whatever the rectangle does not fit inside."""
    return dilate(erode(mask, ry, rx), ry, rx)


def closing(mask: np.ndarray, ry: int, rx: int) -> np.ndarray:
    """Fill every gap that the rectangle does not fit inside."""
    # Without a margin, a walker near the edge would be glued to it.
    height, width = mask.shape
    closed = erode(dilate(with_margin(mask, ry, rx), ry, rx), ry, rx)
    return closed[ry : ry + height, rx : rx + width]


def spread(mask: np.ndarray, reach: int) -> np.ndarray:
    """Turn on every pixel within `reach` rows of one that is on."""
    done = 0
    while done < reach:
        step = min(done + 1, reach - done)  # doubling: a reach of 15 takes 4 rounds
        grown = mask.copy(order="K")
        grown[step:] |= mask[:-step]
        grown[:-step] |= mask[step:]
        mask, done = grown, done + step
    return mask


def with_margin(mask: np.ndarray, ry: int, rx: int) -> np.ndarray:
    """A copy with `ry` empty rows above and below, and `rx` empty columns on either side."""
    height, width = mask.shape
    padded = np.zeros((height + 2 * ry, width + 2 * rx), dtype=bool)
    padded[ry : ry + height, rx : rx + width] = mask
    return padded


def box_sum(image: np.ndarray, reach: int) -> np.ndarray:
    """Each pixel's sum over the square around it, (H, W), as differences of running totals."""
    for _ in range(2):  # down the columns, then down those of the transpose
        totals = np.zeros((len(image) + 2 * reach + 1, image.shape[1]), dtype=np.float32)
        totals[reach + 1 : reach + 1 + len(image)] = image
        totals = totals.cumsum(axis=0)
        image = (totals[2 * reach + 1 :] - totals[: len(image)]).T
    return image
