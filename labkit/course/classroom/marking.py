"""What the check cells of an assignment call: `check` for the student, `mark` for the grader."""

import os
from typing import Any

from labkit.course.checking import examine, silence
from labkit.course.exercise import stable_hash
from labkit.course.workbook import Workbook

STUDENT_VARIABLE = "LABKIT_STUDENT"


class NoPoints(AssertionError):
    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the grader's own code."""
        return [str(self)]


def check(package: str, name: str, answer: Any, student: str) -> None:
    """Say how the answer does on fresh inputs, or on this student's values."""
    print(examine(Workbook(package)[name], answer, student).sentence(name))


def mark(package: str, name: str, answer: Any) -> None:
    """Raise unless the answer is right, which is how a cell tells nbgrader to give no points."""
    student = os.environ[STUDENT_VARIABLE]
    seed = stable_hash("mark", student, name)  # so that grading again gives the same marks
    with silence():  # nbgrader would take a mere warning for a failure
        verdict = examine(Workbook(package)[name], answer, student, seed)
    if verdict.state != "passed":
        raise NoPoints(verdict.sentence(name))
    print(verdict.sentence(name))
