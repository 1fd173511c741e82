"""Nearer things are lower in the picture, and larger. So a small figure low down is a pigeon."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xuhogg.detector.detection import Detection
from xuhogg.tracking.settings import DOUBT, DWARFED, SCALE_SCORE


def in_perspective(found: Sequence[Detection], lately: Sequence[Detection]) -> list[Detection]:
    """The same detections, doubted where people seen lately further off were far taller."""
    _, tops, _, heights = np.reshape([d.whole for d in lately if d.score > SCALE_SCORE], (-1, 4)).T

    def judged(d: Detection) -> Detection:
        further = heights[tops + heights <= d.whole[1] + d.whole[3]]
        dwarfed = len(further) >= 3 and np.mean(further > DWARFED * d.whole[3]) > 0.5
        return replace(d, score=DOUBT * d.score) if dwarfed else d

    return list(map(judged, found))
