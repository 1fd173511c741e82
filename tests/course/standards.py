"""What every exercise and every chapter must satisfy."""

import os
import re

import numpy as np
import pytest

from labkit.course import Exercise
from labkit.course.checking import examine

STUDENTS = ["", "s1", "s1024", "É2"]


def run_cell(source, name):
    scope = {"np": np, "__name__": "__main__"}
    exec(source, scope)
    return scope[name]


def assert_sound(exercise, seed=0):
    """The check passes the solution, calls the stub unsolved, and names each mistake."""
    assert exercise.solution.__doc__, "the docstring is the student's specification"
    assert exercise.points and len(exercise.hints) >= 2 and len(exercise.mistakes) >= 2
    leaked = [name for name, value in exercise.given().items() if isinstance(value, Exercise)]
    assert not leaked, f"the stub would import the solution of {leaked}"
    for student in STUDENTS if exercise.choices else [""]:
        solved = run_cell(exercise.worked(student), exercise.name)
        verdict = examine(exercise, solved, student, seed)
        assert verdict.state == "passed", verdict.reason
        stub = run_cell(exercise.stub(student), exercise.name)
        assert examine(exercise, stub, student, seed).state == "unsolved"
        for hint, wrong in exercise.mistakes:
            answer = wrong(**exercise.values(student)) if exercise.choices else wrong
            verdict = examine(exercise, answer, student, seed)
            assert hint in verdict.reason, f"expected the hint {hint!r}, got {verdict}"


def assert_well_formed(chapter):
    cells = chapter.notebook["cells"]
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)
    assert chapter.title.startswith(f"{chapter.number}. ")
    assert len([task for task in chapter.tasks() if not task.exercise.choices]) >= 3
    assert len(chapter.tasks()) >= 4
    for task in chapter.tasks():
        heading = task.statement.splitlines()[0]
        assert heading.startswith(f"### Exercise {task.number}: ")
        assert heading.endswith(f"({task.exercise.level})")
        assert squeezed(chapter.sources[task.index]) == squeezed(task.exercise.stub()), heading
    assert words(chapter) >= 1500


def squeezed(source):
    """A stub without its imports and white space, which a formatter may rearrange."""
    return re.sub(r"\s", "", source[max(source.find("def "), 0) :])


def words(chapter):
    cells = chapter.notebook["cells"]
    return sum(len(cell["source"].split()) for cell in cells if cell["cell_type"] == "markdown")


def execute(notebook, folder):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    nbformat.validate(notebook)
    notebook = nbformat.from_dict(notebook)
    resources = {"metadata": {"path": str(folder)}}
    env = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    return nbclient.NotebookClient(notebook, timeout=600, resources=resources).execute(env=env)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def printed(notebook):
    return "".join(output.get("text", "") for output in outputs(notebook))


def figure_count(notebook):
    kinds = {"image/png", "image/gif", "application/vnd.jupyter.widget-view+json"}
    return sum(bool(kinds & set(output.get("data", {}))) for output in outputs(notebook))
