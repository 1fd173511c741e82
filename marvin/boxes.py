"""Truth files: the head's box on each frame, as people and benchmarks write them.

A row is `x,y,w,h` or `frame,x,y,w,h`. Under a header the columns may come in any order,
among others. Blanks, NaNs, zeros or -1s mark a frame where the head is absent.
"""

from pathlib import Path

import numpy as np

from labkit.columns import column_names, is_value, parse_numbers, pick
from labkit.errors import InputError
from labkit.tables import MAX_ROWS, Row, read_rows

BOX = ("x", "y", "w", "h")
OTB_NAME = "groundtruth_rect"  # the benchmark's files, which count pixels from 1


def read_boxes(path: Path | str, frames: int | None = None) -> np.ndarray:
    """(N, 4): x, y, w, h on each frame, or NaNs. `path` is a table, or an OTB folder.

    `frames`, the video's length, settles what the file leaves open: whether empty rows stand
    for frames, and whether frames count from 1. The caller still has to compare N with it.
    """
    path = Path(path)
    if path.is_dir():
        path = path / f"{OTB_NAME}.txt"
    first_line, rows = select_columns(path, read_rows(path))
    table = parse_numbers(path, rows)
    if table.shape[1] == 5:
        index = frame_numbers(path, rows, table[:, 0], frames)
        count = index.max() + 1
    else:
        index, count = frame_order(path, rows, first_line, frames)
    boxes = np.full((count, 4), np.nan)
    for row, frame, box in zip(rows, index, table[:, -4:]):
        boxes[frame] = checked_box(path, row, box)
    if np.isnan(boxes).all():
        raise InputError(f"{path}: the head is marked absent on every frame")
    if path.name.lower().startswith(OTB_NAME):
        boxes[:, :2] -= 1
    return boxes


def select_columns(path: Path, rows: list[Row]) -> tuple[int, list[Row]]:
    """The line where the data begin, and their rows cut down to [frame,] x, y, w, h."""
    for k, header in enumerate(rows):
        names = column_names(header)
        if set(BOX) <= set(names):
            if any(names.count(name) > 1 for name in BOX):
                raise InputError(f"{path}, line {header.line}: x, y, w or h heads two columns")
            data = [row for row in rows[k + 1 :] if column_names(row) != names]
            if header.cells[0] == "#" and all(len(row.cells) < len(names) for row in data):
                del names[0]  # "# x y w h", as np.savetxt writes it
            columns = [names.index(name) for name in ("frame", *BOX) if name in names]
            return header.line + 1, pick(path, data, columns, len(names))

    k = next((k for k, row in enumerate(rows) if all(map(is_value, row.cells))), len(rows))
    titles, data = rows[:k], rows[k:]
    columns = sorted({j for row in data for j, cell in enumerate(row.cells) if cell})
    if len(columns) not in (4, 5):
        raise InputError(f"{path}: found {len(columns)} columns of numbers; need [frame,]x,y,w,h")
    if titles and sum(map(bool, titles[-1].cells)) == len(columns):
        raise InputError(f"{path}, line {titles[-1].line}: need numbers, or the header x,y,w,h")
    return (data[0].line if titles else 1), pick(path, data, columns, columns[-1] + 1)


def frame_numbers(
    path: Path, rows: list[Row], numbers: np.ndarray, frames: int | None
) -> np.ndarray:
    """Each row's frame, from its first column. A frame that is not listed has no head."""
    seen = set()
    for row, number in zip(rows, numbers):
        if not (0 <= number < MAX_ROWS and number.is_integer()):
            raise InputError(f"{path}, line {row.line}: {row.cells[0][:40]!r} is no frame number")
        if number in seen:
            raise InputError(f"{path}, line {row.line}: a second box for frame {number:.0f}")
        seen.add(number)
    counted_from_1 = numbers.min() == 1 and numbers.max() == frames
    return numbers.astype(int) - int(counted_from_1)


def frame_order(
    path: Path, rows: list[Row], first_line: int, frames: int | None
) -> tuple[np.ndarray, int]:
    """Each row's frame, from its place, and the number of frames.

    Empty lines are frames with no head if that gives the video's length, and otherwise nothing.
    """
    if frames is not None and len(rows) < frames:
        last_line = first_line + frames - 1
        if last_line in (rows[-1].line, len(path.read_bytes().splitlines())):
            return np.array([row.line for row in rows]) - first_line, frames
    return np.arange(len(rows)), len(rows)


def checked_box(path: Path, row: Row, box: np.ndarray) -> np.ndarray:
    """The box, or NaNs if it is one of the marks for an absent head."""
    w, h = box[2:]
    if np.isnan(box).all() or (w == h and w in (0, -1)):
        return np.full(4, np.nan)
    if not np.isfinite(box).all():
        raise InputError(f"{path}, line {row.line}: one of x, y, w, h is missing")
    if w <= 0 or h <= 0:
        raise InputError(f"{path}, line {row.line}: the width and height must be above 0")
    return box
