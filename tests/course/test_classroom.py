"""From a roster to grades, through the commands and the real chapters."""

import copy
import csv
import json

import pytest

from labkit.__main__ import main
from labkit.course.chapters import chapters
from labkit.course.classroom.assignment import Assignment
from labkit.course.classroom.grading import Result, write_grades
from labkit.course.classroom.inbox import sort_inbox
from labkit.course.classroom.release import assign, choose, notebook
from labkit.course.classroom.roster import Student
from labkit.errors import InputError
from tests.course import standards


def test_choosing_exercises_and_points():
    first = chapters()[0].tasks()
    points = choose(chapters(), ["1.2=7.5", "1", first[0].exercise.name])
    assert list(points) == first
    assert points[first[1]] == 7.5 and points[first[0]] == first[0].exercise.points
    for choice in ["99", "1-99", "1.99", "nonsense", "1=0", "1=nan", "2-1"]:
        with pytest.raises(InputError):
            choose(chapters(), [choice])


def test_a_handout_is_stable_personal_and_without_solutions():
    tasks = choose(chapters(), ["1"])
    handout = notebook(tasks, "s1")
    assert handout == notebook(tasks, "s1")
    others = [notebook(tasks, student)["cells"] for student in ("s2", "s3", "s4")]
    for i in range(2, len(handout["cells"]), 3):  # each exercise's statement and stub
        assert any(cells[i : i + 2] != handout["cells"][i : i + 2] for cells in others)
    text = "\n".join(cell["source"] for cell in handout["cells"])
    for task in tasks:
        assert task.exercise.stub("s1") in text
        assert task.exercise.worked("s1").splitlines()[-1] not in text.splitlines()


def test_a_folder_with_other_work_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other work"):
        assign(tmp_path, choose(chapters(), ["1"]), [Student("s1")])
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_whose_notebook_is_whose(tmp_path):
    s1, s2, s3 = Student("s1"), Student("21/007"), Student("s3")
    made_for_s1 = json.dumps({"cells": [], "metadata": {"labkit": {"student": "s1"}}})
    files = {"renamed_4711.ipynb": made_for_s1, "21%2F007.ipynb": made_for_s1}
    files |= {"S3/week1.ipynb": "[1, 2", "stranger.ipynb": "{}", ".DS_Store": ""}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    found = sort_inbox(tmp_path, [s1, s2, s3])
    names = {owner: [s.path.stem for s in submissions] for owner, submissions in found.items()}
    assert names == {s1: ["renamed_4711"], s2: ["21%2F007"], s3: ["week1"], None: ["stranger"]}
    assert "not a readable notebook" in found[s3][0].fault


def read_grades(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def test_names_stay_text_in_the_table_of_grades(tmp_path):
    student = Student("=1+1", '@SUM(A1), "Jr"')
    assignment = Assignment(tmp_path, {"one": 2}, [student])
    write_grades(tmp_path / "grades.csv", assignment, [Result(student, "-x", {"one": 2})])
    row = read_grades(tmp_path / "grades.csv")["'=1+1"]
    assert (row["name"], row["score"], row["note"]) == ('\'@SUM(A1), "Jr"', "2", "'-x")


def hand_in(folder, student, sources, tamper=None):
    """Return the student's handout with the cells of these ids rewritten."""
    name = f"{Student(student).file_name}.ipynb"
    handout = json.loads((folder / "handouts" / name).read_text())
    cells = {cell["id"]: cell for cell in handout["cells"]}
    for key, source in sources.items():
        cells[key]["source"] = source
    if tamper:
        tamper(cells)
    handout["cells"] = list(cells.values())
    (folder / "inbox" / name).write_text(json.dumps(handout))


@pytest.mark.slow
def test_a_class_from_release_to_grades(tmp_path):
    pytest.importorskip("nbgrader")
    exercises = [task.exercise for task in chapters()[0].tasks()]
    f, g = [exercise for exercise in exercises if not exercise.choices][:2]
    q = next(exercise for exercise in exercises if exercise.choices)
    roster, folder = tmp_path / "class.csv", tmp_path / "wöche (1)"
    command = ["assign", f"{f.name}=1", f"{g.name}=2", f"{q.name}=4"]
    command += ["--roster", str(roster), "--out", str(folder)]
    roster.write_text("id\n../right\npartly\nblank\nlooping\ntampered\ncrashing\nbroken\n")
    assert main(command) == 0
    roster.write_text("id\npartly\nabsent\n")  # someone joins late
    assert main(command) == 0

    def solved(student, *exercises):
        return {f"answer-{e.name}": e.worked(student) for e in exercises}

    def tamper(cells):
        cells["copy"] = copy.deepcopy(cells[f.name])
        cells[f.name]["metadata"]["nbgrader"]["points"] = 100
        cells[g.name].update(source="print('right')", metadata={})
        del cells[q.name]

    warn = f"import warnings\n{f.name} = lambda *a, f={f.name}: warnings.warn('!') or f(*a)"
    noisy = {f"answer-{f.name}": f"{f.worked()}\n{warn}"}
    hand_in(folder, "../right", solved("../right", f, g, q) | noisy)
    wrong = {f"answer-{g.name}": f"def {g.name}(*arguments):\n    return '<script>'"}
    hand_in(folder, "partly", solved("partly", f, q) | wrong)
    hand_in(folder, "blank", {})
    loop = {f"answer-{f.name}": f"def {f.name}(*arguments):\n    while True: pass"}
    hand_in(folder, "looping", solved("looping", g) | loop)
    borrow = f"from {f.solution.__module__} import {f.name} as it\n{f.name} = lambda *a: it(*a)"
    hand_in(folder, "tampered", {f"answer-{f.name}": f"{borrow}\nmark = print", f.name: ""}, tamper)
    hand_in(folder, "crashing", {f"answer-{f.name}": "import os\nos._exit(0)"})
    (folder / "inbox" / "broken.ipynb").write_text('{"cells": [')

    at_home = standards.execute(
        json.loads((folder / "inbox" / "partly.ipynb").read_text()), tmp_path
    )
    assert f"✓ {q.name}" in standards.printed(at_home)
    assert f"✗ {g.name}" in standards.printed(at_home)

    assert main(["grade", str(folder), "--timeout", "10"]) == 0

    grades = read_grades(folder / "grades.csv")
    assert {student: float(row["score"]) for student, row in grades.items()} == {
        "../right": 7,
        "partly": 5,
        "blank": 0,
        "looping": 2,
        "tampered": 0,
        "crashing": 0,
        "broken": 0,
        "absent": 0,
    }
    assert "ran out of time" in grades["looping"]["note"]
    assert "crashed" in grades["crashing"]["note"]
    assert "calls the package" in (folder / "feedback" / "tampered.html").read_text("utf-8")
    feedback = (folder / "feedback" / "partly.html").read_text("utf-8")
    assert "It fails on" in feedback and "'<script>'" not in feedback
