"""Run nbgrader on one student at a time, so that nobody's notebook can harm another's grade."""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path

from labkit.course.classroom.assignment import NAME, Assignment, nbgrader
from labkit.course.classroom.inbox import Submission, sanitised
from labkit.course.classroom.roster import Student
from labkit.files import writing

START_UP = 120  # seconds allowed for nbgrader and the kernel themselves
# Feedback shows what students' cells display as pictures or text, never as HTML or script.
PLAIN_OUTPUTS = [f"--HTMLExporter.display_data_priority={t}" for t in ("image/png", "text/plain")]


@dataclass(frozen=True)
class Result:
    student: Student
    note: str
    points: dict[str, float] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return float(sum(self.points.values()))


def grade(assignment: Assignment, student: Student, found: list[Submission], limit: int) -> Result:
    """Grade a student's notebook, allowing each cell `limit` seconds."""
    if not found:
        return Result(student, "nothing handed in")
    if len(found) > 1:
        return Result(student, "several notebooks: " + ", ".join(s.path.name for s in found))
    handed = found[0]
    if handed.fault:
        return Result(student, handed.fault)
    if not _autograde(assignment, student, handed, limit):
        return Result(student, "the notebook crashed its kernel or would not stop")
    notes = []
    if b"CellTimeoutError" in _notebook_path(assignment, "autograded", student).read_bytes():
        notes.append("a cell ran out of time")
    if handed.made_for and handed.made_for.casefold() != student.id.casefold():
        notes.append(f"began as the handout of {handed.made_for}")
    return Result(student, "; ".join(notes), _points(assignment, student))


def _notebook_path(assignment: Assignment, stage: str, student: Student | None = None) -> Path:
    return (
        assignment.course / stage / (student.file_name if student else "") / NAME / f"{NAME}.ipynb"
    )


def _autograde(assignment: Assignment, student: Student, handed: Submission, limit: int) -> bool:
    release = json.loads(_notebook_path(assignment, "release").read_bytes())
    with writing(_notebook_path(assignment, "submitted", student)) as (draft,):
        draft.write_text(json.dumps(sanitised(handed, release)), encoding="utf-8")
    options = [f"--student={student.file_name}", f"--Execute.timeout={limit}"]
    total = START_UP + 2 * limit * len(assignment.points)
    return nbgrader(assignment.course, "autograde", *options, student=student.id, timeout=total)


def write_feedback(assignment: Assignment, results: list[Result]) -> None:
    """Write a page for each student whose notebook ran."""
    nbgrader(assignment.course, "generate_feedback", *PLAIN_OUTPUTS)
    for result in results:
        page = _notebook_path(assignment, "feedback", result.student).with_suffix(".html")
        path = assignment.folder / "feedback" / f"{result.student.file_name}.html"
        if result.points and page.exists():
            with writing(path) as (draft,):
                draft.write_bytes(page.read_bytes())
        else:
            path.unlink(missing_ok=True)  # an earlier run's page would contradict the grade


def _points(assignment: Assignment, student: Student) -> dict[str, float]:
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{assignment.course.resolve() / 'gradebook.db'}") as gradebook:
        marked = gradebook.find_submission_notebook(NAME, NAME, student.file_name)
        return {grade.name: grade.score for grade in marked.grades}


def write_grades(path: Path, assignment: Assignment, results: list[Result]) -> None:
    """nbgrader's own export neither quotes its cells nor has a column for each exercise."""
    total = sum(assignment.points.values())
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        table = csv.writer(file)
        table.writerow(["student_id", "name", "score", "max_score", *assignment.points, "note"])
        for result in results:
            numbers = [result.score, total, *(result.points.get(n, 0) for n in assignment.points)]
            who = [_text(result.student.id), _text(result.student.name)]
            table.writerow([*who, *(f"{number:g}" for number in numbers), _text(result.note)])


def _text(cell: str) -> str:
    """The cell, marked so that a spreadsheet will not run it as a formula."""
    cell = "".join(c if c.isprintable() else " " for c in cell).strip()
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) else cell
