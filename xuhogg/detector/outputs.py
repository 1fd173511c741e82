"""What the net reads at each pixel, and what it says about each 8 x 8 cell.

heat     the logit that a person's middle is here; the rest describe that person
box      their whole body, hidden parts included
visible  the logit of the share of it that can be seen
shape    logits of their silhouette, on a coarse grid over the box
matte    logits that the cell's own 4 x 4 parts lie within anybody's silhouette
"""

import numpy as np

from xuhogg.background import difference

CHANNELS = 5  # R, G, B, the difference from the background, and that from a moment before
CELL, PARTS, GRID = 8, 4, (16, 8)
HEAT, BOX, VISIBLE, MATTE = 0, slice(1, 5), 5, slice(6, 6 + PARTS**2)
SHAPE = slice(MATTE.stop, MATTE.stop + GRID[0] * GRID[1])
OUTPUTS = SHAPE.stop

SHORTEST, TALLEST = 24, 108  # the heights, in pixels, that the net is taught to find
USUAL = np.array([22.0, 56.0])  # a box's width and height when the net says 0


def stack_channels(
    frame: np.ndarray, background: np.ndarray | None = None, earlier: np.ndarray | None = None
) -> np.ndarray:
    """RGB images, uint8 (H, W, 3), to uint8 (H, W, 5). A difference that is not known is 0.

    One that is known is at least 4, so that the net can tell "no change" from "no idea".
    """
    channels = np.zeros((*frame.shape[:2], CHANNELS), np.uint8)
    for c in range(3):
        channels[..., c] = frame[..., c]
    for c, other in ((3, background), (4, earlier)):
        if other is not None:
            channels[..., c] = np.minimum(difference(frame, other), 120) + 4
    return channels


def to_input(channels: np.ndarray) -> np.ndarray:
    """To float32 of about unit size. The root brings out dark clothes and faint differences."""
    x = np.sqrt(channels, dtype=np.float32)
    x -= np.tile(np.array([10, 10, 10, 0, 0], np.float32), (x.shape[-2], 1))
    x *= 0.25
    return x


def cell_centres(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """x, y in pixels, (n, 2)."""
    return CELL * (np.column_stack([columns, rows]) + 0.5)


def encode_boxes(boxes: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """x, y, w, h, (n, 4), as the net should give them from cells centred at (n, 2).

    That is the way to the box's centre, and the log of its size. Each is so weighted that one
    unit costs about the same overlap, for near and far people alike.
    """
    size = boxes[:, 2:]
    offset = (boxes[:, :2] + size / 2 - cells) / size[:, 1:]
    return np.hstack([offset * (8, 4), np.log(size / USUAL) * (1.5, 3)])


def decode_boxes(codes: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """The inverse of `encode_boxes`."""
    size = USUAL * np.exp((codes[:, 2:] / (1.5, 3)).clip(-3, 3))
    return np.hstack([cells + codes[:, :2] / (8, 4) * size[:, 1:] - size / 2, size])


def sigmoid(z: np.ndarray) -> np.ndarray:
    """1 / (1 + e^−z), in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(z / 2)
