"""MOTChallenge text: a line of frame,id,left,top,width,height,score,... for each box.

Frames and pixels count from 1 in these files, and from 0 everywhere else in the package.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from labkit.boxes import areas, cut_to_image
from labkit.columns import column_names, is_value, parse_numbers, pick
from labkit.errors import InputError
from labkit.tables import Row, read_rows
from xuhogg.tracking.metrics import DISTRACTOR, Frame
from xuhogg.tracking.settings import WEAK
from xuhogg.tracking.smoothing import Person

COLUMNS = ["frame", "id", "x", "y", "w", "h", "score", "class"]
NEEDED = {"frame", "x", "y", "w", "h"}
SYNONYMS = dict.fromkeys(["conf", "confidence", "consider", "flag"], "score")
SYNONYMS |= dict.fromkeys(["track", "trackid", "identity", "person", "personid"], "id")
PEDESTRIAN = 1
LOOKALIKES = 2, 7, 8, 12  # MOT16's classes: a rider, a seated person, a dummy, a reflection
MOST_BOXES = 1000  # in one frame
ASTRAY = 0.25  # the share of boxes outside the picture at which they are for another one
LARGEST = 1e6  # pixels


def mot_lines(index: int, people: Sequence[Person]) -> str:
    """The lines for frame `index`."""
    lines = []
    for person in people:
        x, y, w, h = person.box
        box = f"{x + 1:.2f},{y + 1:.2f},{w:.2f},{h:.2f}"
        lines.append(f"{index + 1},{person.identity},{box},1,-1,-1,-1\n")
    return "".join(lines)


def read_detections(path: Path, frames: int, shape: tuple[int, int]) -> list[np.ndarray]:
    """For each of a video's frames, rows of x, y, w, h and a score from 0 to 1: (n, 5)."""
    _, table = read_table(path, frames, shape)
    scores = np.nan_to_num(table[:, 6], nan=1)
    if np.ptp(scores) == 0:
        scores[:] = 1
    elif scores.min() < 0 or scores.max() > 1:  # not probabilities, so only their order counts
        ranks = np.searchsorted(np.sort(scores), scores, side="right") / len(scores)
        scores = WEAK + (1 - WEAK) * ranks**0.5
    table[:, 6] = scores
    return [rows[:, 2:7] for rows in by_frame(table, frames)]


def read_truth(path: Path, frames: int, shape: tuple[int, int]) -> list[Frame]:
    """For each of a video's frames, the identities and boxes that are to be scored."""
    rows, table = read_table(path, frames, shape)
    identity, flag, kind = table[:, 1], table[:, 6], table[:, 7]
    refuse(path, rows, identity % 1 != 0, "a true box needs a whole number as its id")
    distractor = (identity == DISTRACTOR) | np.isin(kind, LOOKALIKES)
    person = ~distractor & (flag != 0) & ~(kind > PEDESTRIAN)
    if not person.any():
        raise InputError(f"{path}: holds no person to score: each id is -1, or each score 0")
    repeated = person.copy()
    repeated[np.flatnonzero(person)[np.unique(table[person, :2], True, axis=0)[1]]] = False
    refuse(path, rows, repeated, "a second box for this id in this frame")
    identity[distractor] = DISTRACTOR
    return [(t[:, 1].astype(int), t[:, 2:6]) for t in by_frame(table[person | distractor], frames)]


def read_table(path: Path, frames: int, shape: tuple[int, int]) -> tuple[list[Row], np.ndarray]:
    """The rows that hold boxes, and their COLUMNS, (n, 8), counted from 0. NaN if not given."""
    names, rows, has_header = find_columns(path, read_rows(path))
    given = [name for name in COLUMNS if name in names]
    rows = pick(path, rows, [names.index(name) for name in given], len(names))
    table = np.full((len(rows), len(COLUMNS)), np.nan)
    table[:, [COLUMNS.index(name) for name in given]] = parse_numbers(path, rows)

    frame, boxes = table[:, 0], table[:, 2:6]
    refuse(path, rows, (frame % 1 != 0) | (frame < 0), "the frame must be a whole number from 0 up")
    refuse(path, rows, np.isnan(boxes.sum(axis=1)), "one of x, y, w, h is missing")
    refuse(path, rows, np.abs(boxes).max(axis=1) > LARGEST, "the box is far outside any picture")
    refuse(path, rows, boxes[:, 2:].min(axis=1) < 0, "the width or height is negative")
    if boxes[:, 3].max() <= 1.5:
        raise InputError(f"{path}: the boxes must be in pixels, not in shares of the picture")
    plain = has_header and names == COLUMNS[:6]  # as our other tables, which count from 0
    if frame.min() > 0 and (frame.max() == frames or not plain):
        table[:, [0, 2, 3]] -= 1
    refuse(path, rows, frame >= frames, f"the video has only {frames} frames")
    if np.mean(areas(cut_to_image(boxes, shape)) == 0) > ASTRAY:
        raise InputError(f"{path}: many boxes lie outside the video's {shape[1]}x{shape[0]} pixels")
    if np.bincount(frame.astype(int)).max() > MOST_BOXES:
        raise InputError(f"{path}: a frame has more than {MOST_BOXES} boxes")
    return rows, table


def find_columns(path: Path, rows: list[Row]) -> tuple[list[str], list[Row], bool]:
    """The columns' names, the rows of data, and whether the file has a header."""
    first = next((k for k, row in enumerate(rows) if is_value(row.cells[0] or "x")), len(rows))
    for k, header in enumerate(rows[:100]):
        names = [SYNONYMS.get(name, name) for name in column_names(header)]
        if set(names) >= NEEDED:
            return names, [row for row in rows[k + 1 :] if row.cells != header.cells], True
    if first and sum(map(bool, rows[first - 1].cells)) >= 6:
        line = rows[first - 1].line
        raise InputError(f"{path}, line {line}: the header must name frame, id, x, y, w and h")
    rows = rows[first:]
    width = max((j + 1 for row in rows for j, cell in enumerate(row.cells) if cell), default=0)
    if width < 6:
        raise InputError(f"{path}: found {width} columns of numbers; need frame,id,x,y,w,h")
    # Only MOT16's truth, of nine columns, has classes. Other files have a place in the world there.
    return (COLUMNS[: 8 if width == 9 else 7] + [""] * width)[:width], rows, False


def refuse(path: Path, rows: list[Row], wrong: np.ndarray, cause: str) -> None:
    if wrong.any():
        raise InputError(f"{path}, line {rows[wrong.argmax()].line}: {cause}")


def by_frame(table: np.ndarray, frames: int) -> list[np.ndarray]:
    """The rows of each frame, without boxes of no size. Their order in the file has no say."""
    table = table[(table[:, 4:6] > 0).all(axis=1)]
    table = table[np.lexsort(table.T[::-1])]
    return np.split(table, np.searchsorted(table[:, 0], np.arange(1, frames)))
