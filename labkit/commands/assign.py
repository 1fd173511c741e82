"""Make an assignment: a notebook for each student, with their own values and no solutions."""

import argparse
from pathlib import Path

from labkit.command import print_paths, print_table
from labkit.course.chapters import chapters
from labkit.course.classroom.assignment import require_nbgrader
from labkit.course.classroom.release import assign, choose
from labkit.course.classroom.roster import Student, distinct, read_roster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "choices",
        metavar="WHAT",
        nargs="+",
        help="a chapter (2), chapters (2-4) or an exercise (3.1, or its name); 3.1=5 sets points",
    )
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--roster", metavar="FILE", type=Path, help="a table with a column of ids")
    who.add_argument("--student", metavar="ID", action="append", help="one id; may be repeated")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True, help="a new folder")


def run(args: argparse.Namespace) -> None:
    require_nbgrader(args.out)
    if args.roster:
        students = read_roster(args.roster)
    else:
        students = distinct(map(Student, args.student), "--student")
    tasks = choose(chapters(), args.choices)
    assignment = assign(args.out, tasks, students)
    rows = [(f"{task.number} {task.title}", f"{points:g}") for task, points in tasks.items()]
    print_table(["exercise", "points"], [*rows, ("total", f"{sum(tasks.values()):g}")])
    print(f"\nstudents: {len(assignment.students)}")
    print_paths([args.out / "handouts"])
    print(f"Put the returned notebooks in {args.out / 'inbox'}, then run labkit grade.")
