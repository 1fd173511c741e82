"""Every exercise of both packages, found automatically."""

import re
from pathlib import Path

import numpy as np
import pytest

from labkit.course import exercise
from labkit.course.chapters import chapters
from marvin.exercises import workbook as marvin_workbook
from tests.course.standards import assert_sound
from xuhogg.exercises import workbook as xuhogg_workbook

EXERCISES = [*xuhogg_workbook, *marvin_workbook]


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_the_check_passes_the_solution_and_rejects_the_stub_and_the_mistakes(exercise):
    assert_sound(exercise)


def test_each_exercise_has_its_own_name_and_one_place_in_a_chapter():
    names = sorted(exercise.name for exercise in EXERCISES)
    assert len(set(names)) == len(names)
    assert sorted(task.exercise.name for c in chapters() for task in c.tasks()) == names


def test_the_course_is_complete():
    assert [chapter.number for chapter in chapters()] == list(range(1, 17))
    assert sum(not exercise.choices for exercise in EXERCISES) >= 60


def test_the_instructors_example_is_a_sound_exercise(tmp_path):
    page = (Path(__file__).parents[2] / "book" / "instructors.md").read_text(encoding="utf-8")
    path = tmp_path / "example.py"
    path.write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    scope = {"__name__": "example", "np": np, "exercise": exercise}
    exec(compile(path.read_text(), path, "exec"), scope)
    assert_sound(scope["root_mean_square"])
