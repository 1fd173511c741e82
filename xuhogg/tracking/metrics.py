"""How good tracks are: CLEAR-MOT (Bernardin and Stiefelhagen) and IDF1 (Ristani and others).

MOTA = 1 − (missed + false + switches) / true boxes
IDF1 = 2 · boxes with the right identity / (true boxes + our boxes)
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from labkit.boxes import areas, cut_to_image, iou
from xuhogg.tracking.assignment import assign
from xuhogg.tracking.smoothing import Person

MATCH = 0.5  # the least IoU
DISTRACTOR = -1  # a true box that is neither to be found nor a mistake, such as a reflection

Frame = tuple[np.ndarray, np.ndarray]  # identities (n,) and boxes (n, 4)


class Scores(NamedTuple):
    MOTA: float
    IDF1: float
    false: int
    missed: int
    switches: int


def as_frame(people: Sequence[Person]) -> Frame:
    return np.array([p.identity for p in people], int), np.reshape([p.box for p in people], (-1, 4))


def score(truth: Iterable[Frame], tracks: Iterable[Frame], shape: tuple[int, ...]) -> Scores:
    """Over all frames, in order. Boxes count as far as an image of this shape goes."""
    partner: dict[int, int] = {}  # the track that each true person last had
    together: Counter[tuple[int, int]] = Counter()
    true_boxes = our_boxes = matches = switches = 0
    for true, found in zip(truth, tracks):
        people, ours, overlap = without_distractors(in_view(true, shape), in_view(found, shape))
        for i, j in match(overlap, [ours == partner.get(person) for person in people]):
            switches += int(partner.get(people[i], ours[j]) != ours[j])
            partner[people[i]] = ours[j]
            matches += 1
        together.update((people[i], ours[j]) for i, j in np.argwhere(overlap >= MATCH))
        true_boxes, our_boxes = true_boxes + len(people), our_boxes + len(ours)
    false, missed = our_boxes - matches, true_boxes - matches
    mota = 1 - (missed + false + switches) / max(true_boxes, 1)
    idf1 = 2 * right_identities(together) / max(true_boxes + our_boxes, 1)
    return Scores(mota, idf1, false, missed, switches)


def in_view(frame: Frame, shape: tuple[int, ...]) -> Frame:
    identities, boxes = frame[0], cut_to_image(frame[1], shape)
    return identities[areas(boxes) > 0], boxes[areas(boxes) > 0]


def match(overlap: np.ndarray, paired_before: Iterable[np.ndarray] = ()) -> list[tuple[int, int]]:
    """Old pairs that still overlap stay. Of the rest, pair as many as can be, as closely."""
    cost, kept = np.where(overlap >= MATCH, 1 - overlap, np.inf), []
    for i, columns in enumerate(paired_before):
        for j in np.flatnonzero(columns & np.isfinite(cost[i]))[:1]:
            kept.append((i, int(j)))
            cost[i], cost[:, j] = np.inf, np.inf
    return kept + assign(cost, limit=len(cost) + 1)


def without_distractors(truth: Frame, tracks: Frame) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The identities that count on each side, and the IoU of their boxes."""
    (people, true_boxes), (ours, boxes) = truth, tracks
    overlap, real, counted = iou(true_boxes, boxes), people != DISTRACTOR, np.ones(len(ours), bool)
    if not real.all():
        counted[[j for i, j in match(overlap) if not real[i]]] = False
    return people[real], ours[counted], overlap[np.ix_(real, counted)]


def right_identities(together: Counter[tuple[int, int]]) -> int:
    """Give each true person one track for the whole video, so that the most boxes agree."""
    if not together:
        return 0
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in zip(*together))
    frames = np.zeros((rows.max() + 1, columns.max() + 1))
    frames[rows, columns] = list(together.values())
    return int(sum(frames[pair] for pair in assign(-frames, limit=0)))
