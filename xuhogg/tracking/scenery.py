"""Posts, signs and railings that people pass behind, learned from where they go missing."""

import numpy as np

from xuhogg.tracking.body import Body
from xuhogg.tracking.colours import BACKGROUND, UNKNOWN

OPAQUE = 3  # misses after which a pixel is taken to hide whoever passes
PARDON = 10  # misses that one sight of foreground cancels
MOST = 30  # the count stays within ± this, so that a van may park and drive off again


class Scenery:
    """Counts how often each pixel stayed background while a walker's body passed over it."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.misses = np.zeros(shape, dtype=np.int16)

    def learn(self, body: Body, mask: np.ndarray) -> None:
        y, x = body.grid()
        rows = np.arange(max(int(y[0]), 0), min(int(y[-1]) + 1, mask.shape[0]))
        columns = np.arange(max(int(x[0]), 0), min(int(x[-1]) + 1, mask.shape[1]))
        i, j = np.nonzero(body.covers(rows + 0.5, columns + 0.5))
        pixels = rows[i], columns[j]
        self.misses[pixels] = np.minimum(self.misses[pixels] + ~mask[pixels], MOST)

    def blank_out(self, symbols: np.ndarray) -> None:
        """Pardon the pixels that show foreground, and mark the scenery UNKNOWN in `symbols`."""
        shown = symbols != BACKGROUND
        self.misses[shown] = np.maximum(self.misses[shown] - PARDON, -MOST)
        symbols[(self.misses >= OPAQUE) & ~shown] = UNKNOWN
