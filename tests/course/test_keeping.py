"""Passed answers go into the student's files, and from there into the pipeline."""

from pathlib import Path

import numpy as np
import pytest

from labkit.course import Workbook
from labkit.course.keeping import keep, kept_answer
from tests.course.toy import pipeline
from tests.course.toy.exercises import memory_step

KEPT = Path("my_answers/memory_step.py")
CELLS = [
    "import numpy as np\nimport os",
    "M = os.listdir('somewhere slow')",
    "def memory_step(M, H, a):\n    raise NotImplementedError",
    "def broken(:",
    "ONE = np.zeros(1); ONE[0] = 4\nONE /= 2\nONE = ONE / 2",
    "def memory_step(M, H, a):\n    # my own words\n    return mix(M, H, a)",
    "from functools import cache\n@cache\ndef rest(a):\n    return ONE - a",
    "mix = lambda x, y, a: a * x + rest(a) * y",
]


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_an_answer_is_kept_with_what_it_uses_and_nothing_else():
    assert keep(memory_step, CELLS).startswith("Kept")
    text = KEPT.read_text()
    assert "# my own words" in text and "import os" not in text and "NotImplemented" not in text
    assert kept_answer(memory_step)(np.ones(1), np.zeros(1), 0.75) == 0.75


def test_a_newer_answer_replaces_the_file_until_the_student_edits_it():
    keep(memory_step, CELLS)
    keep(memory_step, [*CELLS, "def rest(a):\n    return 1.0 - a"])
    assert "1.0 - a" in KEPT.read_text()
    edited = KEPT.read_text() + "# a note to myself\n"
    KEPT.write_text(edited)
    assert "stays as it is" in keep(memory_step, CELLS)
    assert KEPT.read_text() == edited


def test_an_answer_that_cannot_run_alone_leaves_the_last_good_one():
    keep(memory_step, CELLS)
    assert "not kept" in keep(memory_step, CELLS[:-1])
    assert kept_answer(memory_step) is not None


def run_pipeline(capsys):
    original = pipeline.remember
    with Workbook("tests.course.toy").my_answers():
        memory = pipeline.memory_after(np.ones((3, 1)), 0.5)
    assert pipeline.remember is original
    assert memory == 0.875
    return capsys.readouterr().out


def test_the_pipeline_calls_the_students_function_or_says_who_stood_in(capsys):
    assert "the package stands in" in run_pipeline(capsys)
    KEPT.parent.mkdir()
    KEPT.write_text(
        "def memory_step(M, H, a):\n"
        "    if a == 0.5: print('mine ran')\n"
        "    return a * M + (1 - a) * H\n"
    )
    report = run_pipeline(capsys)
    assert report.count("mine ran") == 3 and "YOURS" in report
    KEPT.write_text("def memory_step(M, H, a):\n    return M\n")
    assert "fails its check" in run_pipeline(capsys)


def test_an_answer_that_returns_a_list_gives_the_pipeline_an_array():
    keep(memory_step, ["def memory_step(M, H, a):\n    return list(a * M + (1 - a) * H)"])
    with Workbook("tests.course.toy").my_answers():
        assert pipeline.remember(np.ones(2), np.zeros(2), 0.5).shape == (2,)
