"""Whose each returned notebook is, and the copy of it that is safe to hand to nbgrader."""

import json
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from labkit.course.classroom.roster import Student

MAX_BYTES = 64 << 20


@dataclass(frozen=True)
class Submission:
    """`cells` holds (grade_id or None, source); `fault` says why a file could not be read."""

    path: Path
    cells: list[tuple[str | None, str]]
    made_for: str = ""
    fault: str = ""


def read_submission(path: Path) -> Submission:
    """Take only the code and our own cells' places. Outputs and metadata cannot be trusted."""
    if path.stat().st_size > MAX_BYTES:
        return Submission(path, [], fault=f"{path.name} is over {MAX_BYTES >> 20} MiB")
    try:
        notebook = json.loads(path.read_bytes())
        cells = []
        for cell in notebook["cells"]:
            key = cell.get("metadata", {}).get("nbgrader", {}).get("grade_id")
            if key or cell["cell_type"] == "code":
                cells.append((str(key) if key else None, "".join(cell["source"])))
        made_for = notebook.get("metadata", {}).get("labkit", {}).get("student")
    except ValueError, KeyError, TypeError, AttributeError, RecursionError:
        return Submission(path, [], fault=f"{path.name} is not a readable notebook")
    return Submission(path, cells, str(made_for or ""))


def sort_inbox(inbox: Path, students: list[Student]) -> dict[Student | None, list[Submission]]:
    """Each student's notebooks, and under None the files that are nobody's.

    The name of the file or of its folder decides. Learning platforms rename files, so failing
    that, the notebook goes to the student that it was made for.
    """
    owners = {name.casefold(): s for s in students for name in (s.file_name, s.id)}
    found: dict[Student | None, list[Submission]] = {}
    for path in sorted(inbox.rglob("*")):
        parts = path.relative_to(inbox).parts
        if not path.is_file() or any(part.startswith(".") for part in parts):
            continue
        if path.suffix.lower() != ".ipynb":
            found.setdefault(None, []).append(Submission(path, []))
            continue
        submission = read_submission(path)
        clues = [*parts[:-1], path.stem, submission.made_for]
        names = [unicodedata.normalize("NFC", clue).casefold() for clue in clues]
        owner = next((owners[name] for name in names if name in owners), None)
        found.setdefault(owner, []).append(submission)
    return found


def sanitised(submission: Submission, release: dict) -> dict:
    """The student's code among fresh copies of all the locked cells, each exactly once.

    nbgrader restores an edited check, but stumbles on one that was copied, moved or unmarked.
    """
    locked = {cell["id"]: cell for cell in release["cells"] if "nbgrader" in cell["metadata"]}
    last = {key: i for i, (key, _) in enumerate(submission.cells)}
    cells = [locked.pop("instructions"), locked.pop("setup")]
    for i, (key, source) in enumerate(submission.cells):
        if key is None:
            blank: dict = {"metadata": {}, "outputs": [], "execution_count": None}
            cells.append({"cell_type": "code", "id": f"student-{i}", "source": source, **blank})
        elif key in locked and last[key] == i:
            cells.append(locked.pop(key))
    return {**release, "cells": cells + list(locked.values())}
