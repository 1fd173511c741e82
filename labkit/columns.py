"""From a table's rows to named columns of numbers, as box files have them."""

import re
from pathlib import Path

import numpy as np

from labkit.errors import InputError
from labkit.tables import Row

SYNONYMS = {"left": "x", "top": "y", "xmin": "x", "ymin": "y", "width": "w", "height": "h"}
ABSENT = {"", "nan", "na", "n/a", "#n/a", "null", "none", "-"}
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)(e[-+]?\d{1,2})?", re.IGNORECASE)
THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def column_names(row: Row) -> list[str]:
    """`Width (px)` and `bb_width` → `w`, `# Frame no.` → `frame`."""
    words = [re.sub(r"[(\[].*|[\W_]|px$|^bb(ox)?", "", cell.lower()) for cell in row.cells]
    return ["frame" if word.startswith("frame") else SYNONYMS.get(word, word) for word in words]


def pick(path: Path, rows: list[Row], columns: list[int], width: int) -> list[Row]:
    """Keep these columns of each row that is not a comment. A short row ends in blanks."""
    picked = []
    for line, cells in rows:
        if cells[0].startswith("#") and not is_value(cells[0]):
            continue
        if any(cells[width:]):
            raise InputError(f"{path}, line {line}: has more cells than the header")
        picked.append(Row(line, [cells[j] if j < len(cells) else "" for j in columns]))
    if not picked:
        raise InputError(f"{path}: there are no boxes under the header")
    return picked


def is_value(cell: str) -> bool:
    return cell.lower() in ABSENT or bool(NUMBER.fullmatch(cell))


def parse_numbers(path: Path, rows: list[Row]) -> np.ndarray:
    """(rows, columns) of floats, NaN where absent. The decimal mark is a point or a comma."""
    commas = any("," in c and not THOUSANDS.fullmatch(c) for row in rows for c in row.cells)
    table = np.full((len(rows), len(rows[0].cells)), np.nan)
    for i, (line, cells) in enumerate(rows):
        for j, cell in enumerate(cells):
            if not is_value(cell):
                raise InputError(f"{path}, line {line}: {cell[:40]!r} is not a number")
            if ("." if commas else ",") in cell:
                raise InputError(
                    f"{path}, line {line}: {cell[:40]!r} could be read two ways; "
                    "use a decimal point throughout, and no mark for thousands"
                )
            if cell.lower() not in ABSENT:
                table[i, j] = float(cell.replace(",", "."))
    return table
