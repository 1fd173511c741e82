"""From chosen exercises to nbgrader's release, and from that to a handout for each student."""

import json
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from labkit.course.chapters import Chapter, Task
from labkit.course.checking import example
from labkit.course.classroom.assignment import MANIFEST, NAME, Assignment, nbgrader
from labkit.course.classroom.roster import Student
from labkit.course.exercise import Exercise, stable_hash
from labkit.errors import InputError
from labkit.files import writing

INSTRUCTIONS = """# Neural tracking: assignment

There are {total:g} points to earn. Write each answer in the cell under its exercise, then run the
check below it. You may add cells of your own. An answer that calls the package's version of the
same piece earns nothing, and the check cells are replaced before grading.

Before you hand this file in, restart the kernel and run every cell. Keep the file's name."""


def choose(chapters: Sequence[Chapter], choices: Sequence[str]) -> dict[Task, float]:
    """The points of each task named by a choice such as `2`, `2-4`, `3.1` or `3.1=5`."""
    tasks = [(chapter.number, task) for chapter in chapters for task in chapter.tasks()]
    points: dict[Task, float] = {}
    for choice in choices:
        what, equals, worth = choice.partition("=")
        if equals and not (re.fullmatch(r"\d{1,4}(\.\d+)?", worth) and float(worth) > 0):
            raise InputError(f"{choice}: the points after = must be a number above 0")
        if span := re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", what):
            wanted = set(range(int(span[1]), int(span[2] or span[1]) + 1))
            complete = wanted <= {number for number, _ in tasks}
            found = [task for number, task in tasks if complete and number in wanted]
        else:
            found = [task for _, task in tasks if what in (task.number, task.exercise.name)]
        if not found:
            raise InputError(f"{what}: no such chapter or exercise; the syllabus lists them")
        for task in found:
            points[task] = float(worth) if equals else points.get(task, task.exercise.points)
    return {task: points[task] for _, task in tasks if task in points}


def assign(folder: Path, tasks: dict[Task, float], students: list[Student]) -> Assignment:
    """Make the assignment's folder or, if it has these very tasks, add the new students."""
    points = {task.exercise.name: worth for task, worth in tasks.items()}
    earlier = Assignment(folder, points, [])
    if folder.exists() and any(folder.iterdir()):
        if not (folder / MANIFEST).exists() or Assignment.read(folder).points != points:
            raise InputError(f"{folder}: holds other work; choose a new folder")
        earlier = Assignment.read(folder)
    known = {student.id.casefold() for student in earlier.students}
    new = [student for student in students if student.id.casefold() not in known]
    assignment = Assignment(folder, points, earlier.students + new)

    handouts = [folder / "handouts" / f"{student.file_name}.ipynb" for student in new]
    with writing(*handouts, folder / MANIFEST) as drafts:
        for student, draft in zip(new, drafts):
            draft.write_text(json.dumps(notebook(tasks, student.id), indent=1), encoding="utf-8")
        drafts[-1].write_text(assignment.manifest(), encoding="utf-8")
        if not assignment.course.exists():
            _release(assignment, notebook(tasks, None))
    (folder / "inbox").mkdir(exist_ok=True)
    return assignment


def _release(assignment: Assignment, master: dict) -> None:
    """Have nbgrader lock the cells, and record them and their points in its gradebook."""
    with tempfile.TemporaryDirectory(dir=assignment.folder) as scratch:
        course = Path(scratch) / "course"
        source = course / "source" / NAME / f"{NAME}.ipynb"
        source.parent.mkdir(parents=True)
        source.write_text(json.dumps(master, indent=1), encoding="utf-8")
        if not nbgrader(course, "generate_assignment"):
            log = (course / "nbgrader.log").read_text(errors="replace").strip().splitlines()
            raise InputError(f"{assignment.folder}: nbgrader could not release it: {log[-1]}")
        course.rename(assignment.course)


def notebook(tasks: dict[Task, float], student: str | None) -> dict:
    """One student's handout or, for None, the master whose check cells award the points."""
    cells = [
        _cell("markdown", "instructions", INSTRUCTIONS.format(total=sum(tasks.values()))),
        _cell("code", "setup", "import numpy as np\n\nfrom labkit.course.classroom import marking"),
    ]
    for task, points in tasks.items():
        exercise, name = task.exercise, task.exercise.name
        statement = f"{task.statement}\n\n*{points:g} point{'' if points == 1 else 's'}.*"
        arguments = f'"{exercise.solution.__module__.rpartition(".")[0]}", "{name}", {name}'
        if student is None:
            statement = statement.splitlines()[0]  # feedback pages cannot typeset the maths
            test = f"from labkit.course.classroom.marking import mark\n\nmark({arguments})"
        else:
            test = f"marking.check({arguments}, student={student!r})"
            statement += _own_example(exercise, student)
        cells += [
            _cell("markdown", f"about-{name}", statement),
            _cell("code", f"answer-{name}", exercise.stub(student or ""), locked=False),
            _cell("code", name, test, points=points),
        ]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, "labkit": {"student": student}}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _own_example(exercise: Exercise, student: str) -> str:
    if exercise.inputs is None:
        return ""
    rng = np.random.default_rng(stable_hash(student.casefold(), exercise.name))
    lines = example(exercise, exercise.inputs(rng, 1))
    return "\n\nAn example of your own, with the right result:\n\n" + "\n".join(lines)


def _cell(kind: str, key: str, source: str, locked: bool = True, points: float = 0) -> dict:
    cell: dict = {"cell_type": kind, "id": key[:64], "metadata": {}, "source": source}
    if kind == "code":
        cell |= {"execution_count": None, "outputs": []}
    if locked:
        role: dict = {"grade_id": key, "grade": points > 0, "locked": True, "solution": False}
        role |= {"schema_version": 3} | ({"points": points} if points else {})
        cell["metadata"] = {"nbgrader": role, "editable": False, "deletable": False}
    return cell
