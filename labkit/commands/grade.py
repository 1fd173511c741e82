"""Grade the notebooks in an assignment's inbox, and write feedback and a table of grades.

This runs the students' code with your rights. Use an account or machine with nothing to lose.
"""

import argparse
from pathlib import Path

from labkit.command import count, print_paths, print_table, progress
from labkit.course.classroom.assignment import Assignment, require_nbgrader
from labkit.course.classroom.grading import grade, write_feedback, write_grades
from labkit.course.classroom.inbox import sort_inbox
from labkit.errors import InputError
from labkit.files import writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="made by labkit assign")
    parser.add_argument(
        "--timeout", metavar="SECONDS", type=count, default=30, help="for each cell (default 30)"
    )


def run(args: argparse.Namespace) -> None:
    require_nbgrader(args.folder)
    assignment = Assignment.read(args.folder)
    inbox, grades = args.folder / "inbox", args.folder / "grades.csv"
    found = sort_inbox(inbox, assignment.students)
    strays = found.pop(None, [])
    if not found:
        raise InputError(f"{inbox}: holds no notebook of any student on the roster")
    with writing(grades) as (draft,):
        results = [
            grade(assignment, student, found.get(student, []), args.timeout)
            for student in progress(assignment.students, "grading")
        ]
        write_grades(draft, assignment, results)
    write_feedback(assignment, results)
    total = sum(assignment.points.values())
    rows = [(result.student.id, f"{result.score:g}", result.note) for result in results]
    print_table(["student", f"of {total:g}", "note"], rows)
    for stray in strays:
        print(f"not graded: {stray.path} is no student's notebook; name it ID.ipynb")
    print_paths(path for path in (grades, args.folder / "feedback") if path.exists())
