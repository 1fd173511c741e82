"""Rows of cells from a text table, as typed by hand or saved from a spreadsheet."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from labkit.errors import InputError
from labkit.files import existing_file

MAX_BYTES = 64 << 20
MAX_ROWS = 1_000_000  # nine hours of boxes at 30 frames/s
SEPARATORS = "\t;|,"  # the comma is last, because it may be a decimal mark beside the others


class Row(NamedTuple):
    line: int  # counted from 1, as an editor shows it
    cells: list[str]


def read_rows(path: Path | str, spaces: bool = True) -> list[Row]:
    """Every row that holds anything, with its cells stripped. Titles and headers are kept.

    In a file with none of the SEPARATORS, runs of spaces divide the cells, unless `spaces`
    is false.
    """
    path = existing_file(path)
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a table may be at most {MAX_BYTES >> 20} MiB")
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines(keepends=True)
    except UnicodeDecodeError:
        raise InputError(f'{path}: not UTF-8 text; save it as "CSV UTF-8"') from None
    if len(lines) > MAX_ROWS:
        raise InputError(f"{path}: has {len(lines):,} lines; the limit is {MAX_ROWS:,}")

    separator = _separator(lines) or (" " if spaces else ",")
    if separator == " ":
        lines = [" ".join(line.split()) for line in lines]
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise InputError(f"{path}, line {reader.line_num}: {error}") from None
    return [row for row in rows if any(row.cells)]


def _separator(lines: list[str]) -> str | None:
    """The separator found on the most lines, if that is at least half of them."""
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines if line.strip()][:1000]
    votes = {mark: sum(mark in line for line in sample) for mark in SEPARATORS}
    best = max(SEPARATORS, key=votes.__getitem__)
    return best if 2 * votes[best] >= max(len(sample), 1) else None
