"""An assignment's folder, and the way nbgrader is run in it."""

import importlib.util
import json
import os
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from labkit.course.classroom.marking import STUDENT_VARIABLE
from labkit.course.classroom.roster import Student
from labkit.errors import InputError
from labkit.files import existing_file

NAME = "assignment"  # of both nbgrader's assignment and its one notebook
MANIFEST = "assignment.json"


@dataclass(frozen=True)
class Assignment:
    """`points` maps each exercise's name to what it is worth."""

    folder: Path
    points: dict[str, float]
    students: list[Student]

    @classmethod
    def read(cls, folder: Path) -> Assignment:
        path = folder / MANIFEST
        if not path.exists():
            raise InputError(f"{folder}: is not a folder that `labkit assign` made")
        try:
            saved = json.loads(existing_file(path).read_bytes())
            return cls(folder, dict(saved["points"]), [Student(**s) for s in saved["students"]])
        except ValueError, KeyError, TypeError:
            raise InputError(f"{path}: is damaged; assign again into a new folder") from None

    def manifest(self) -> str:
        students = [asdict(student) for student in self.students]
        return json.dumps({"points": self.points, "students": students}, indent=1)

    @property
    def course(self) -> Path:
        """An ordinary nbgrader course directory."""
        return self.folder / "nbgrader"


def require_nbgrader(folder: Path) -> None:
    if set("[*?") & set(str(folder.resolve())):  # it would read them as wildcards
        raise InputError(f"{folder.resolve()}: nbgrader cannot work in a path with [, * or ?")
    if importlib.util.find_spec("nbgrader") is None:
        raise InputError('this needs nbgrader: in the project\'s folder, pip install ".[grading]"')


def nbgrader(
    course: Path, command: str, *options: str, student: str = "", timeout: float | None = None
) -> bool:
    """Run an nbgrader command in a process of its own, and say whether it succeeded."""
    with (course / "nbgrader.log").open("ab") as log:
        try:
            finished = subprocess.run(
                [sys.executable, "-m", "nbgrader", command, NAME, "--force", *options],
                cwd=course,
                env={**os.environ, STUDENT_VARIABLE: student},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                timeout=timeout,
            )
        except subprocess.TimeoutExpired:
            return False
    return finished.returncode == 0
