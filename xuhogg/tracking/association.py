"""Data association: which detection is which walker?"""

from collections.abc import Sequence

import numpy as np

from xuhogg.tracking.assignment import assign
from xuhogg.tracking.colours import likeness
from xuhogg.tracking.settings import APPEARANCE, COAST, ERROR, LIMIT, SLOW, STRONG, WEAK, WEAK_LIMIT
from xuhogg.tracking.walker import Measurement, Walker


def misfit(expected: np.ndarray, found: np.ndarray) -> np.ndarray:
    """From places x, y, h, (..., 3), to their difference in body heights and in log height."""
    h, H = expected[..., 2:], found[..., 2:]
    return np.concatenate([(found - expected)[..., :2] / np.sqrt(h * H), np.log(H / h)], axis=-1)


def costs(walkers: Sequence[Walker], found: Sequence[Measurement]) -> np.ndarray:
    """−log likelihood of each pair, (walkers, found): a Gaussian in place, and then the clothes.

    The log of S = P + R makes a walker who could be anywhere give way to one who is expected here.
    """
    d = misfit(np.array([w.place for w in walkers])[:, None], np.array([z.place for z in found]))
    S = np.array([w.variance for w in walkers])[:, None] + [z.variance for z in found]
    alike = likeness(np.array([w.colours for w in walkers]), np.array([z.colours for z in found]))
    return np.sum(d**2 / S + np.log(S / ERROR**2), axis=2) / 2 + APPEARANCE * (1 - alike)


def associate(
    walkers: Sequence[Walker], found: Sequence[Measurement], rate: float
) -> dict[Walker, Measurement]:
    """In rounds, as in ByteTrack: known people before candidates, strong detections before weak."""
    pairs: dict[Walker, Measurement] = {}
    near = [w for w in walkers if w.unseen <= COAST * rate]
    known = [w for w in near if w.identity]
    # Between slow frames S grows as 1 / rate², and its log adds this much to every pair's cost.
    slack = 2 * np.log(max(SLOW / rate, 1))
    for group, least, limit in (
        (known, STRONG, LIMIT),
        (near, STRONG, LIMIT),
        (near, WEAK, WEAK_LIMIT),
    ):
        rows = [w for w in group if w not in pairs]
        columns = [z for z in found if z.score >= least and z not in pairs.values()]
        if rows and columns:
            pairs |= {rows[i]: columns[j] for i, j in assign(costs(rows, columns), limit + slack)}
    return pairs
