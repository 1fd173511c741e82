"""Files that a release wrote still open, and give what they gave then. See make.py.

Folders are kept as zip files, so that no formatter or test runner touches what is in them.
"""

import io
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from labkit.__main__ import main as labkit
from labkit.archive import load_arrays
from labkit.course.chapters import chapters
from labkit.course.keeping import kept_answer
from marvin import Tracker
from marvin.__main__ import main as marvin
from xuhogg.__main__ import main as xuhogg

RELEASE = Path(__file__).parent / "0.1.0"
both_methods = pytest.mark.parametrize("method", ["paper", "improved"])


def table(source):
    return np.genfromtxt(source, delimiter=",", names=True)


@both_methods
@pytest.mark.parametrize("result", ["states", "1-step", "3-steps"])
def test_a_xuhogg_model_gives_the_same_numbers(capsys, method, result):
    command, *options = {
        "states": ["states"],
        "1-step": ["predict", "--error-bars"] if method == "improved" else ["predict"],
        "3-steps": ["predict", "--steps", "3"],
    }[result]
    model, walk = RELEASE / f"xuhogg-{method}.npz", RELEASE / "walk.npz"
    assert xuhogg([command, str(model), str(walk), *options]) == 0
    now = table(io.StringIO(capsys.readouterr().out))
    then = table(RELEASE / f"xuhogg-{method}-{result}.csv")
    for column in then.dtype.names:
        # The default model's dx, and its blend beyond one step, are free to improve.
        free = method == "improved" and (
            result == "3-steps" or (result, column) == ("1-step", "dx")
        )
        if free and column != "frame":
            assert np.sqrt(np.mean((now[column] - then[column]) ** 2)) < then[column].std(), column
        else:
            np.testing.assert_allclose(now[column], then[column], atol=1e-3, err_msg=column)


@both_methods
def test_a_marvin_model_is_saved_again_with_nothing_lost(tmp_path, method):
    path = RELEASE / f"marvin-{method}.npz"
    Tracker.load(path).save(tmp_path / "again.npz")
    np.testing.assert_equal(load_arrays(tmp_path / "again.npz"), load_arrays(path))


@both_methods
def test_a_marvin_model_follows_the_head_as_it_did(tmp_path, method):
    video, model = RELEASE / "head.mp4", RELEASE / f"marvin-{method}.npz"
    assert marvin(["track", str(video), "--model", str(model), "--out", str(tmp_path)]) == 0
    now, then = table(tmp_path / "track.csv"), table(RELEASE / f"marvin-{method}-track.csv")
    for column, tolerance in ("x", 0.1), ("y", 0.1), ("confidence", 0.03):
        np.testing.assert_allclose(now[column], then[column], atol=tolerance, err_msg=column)


with zipfile.ZipFile(RELEASE / "my_answers.zip") as answers:
    KEPT = sorted(Path(name).stem for name in answers.namelist() if name.endswith(".py"))


@pytest.fixture(scope="module")
def exercises():
    return {task.exercise.name: task.exercise for c in chapters() for task in c.tasks()}


@pytest.mark.parametrize("name", KEPT)
def test_a_kept_answer_is_still_accepted(tmp_path, monkeypatch, exercises, name):
    with zipfile.ZipFile(RELEASE / "my_answers.zip") as answers:
        answers.extract(f"my_answers/{name}.py", tmp_path)
    monkeypatch.chdir(tmp_path)
    assert kept_answer(exercises[name]) is not None


@pytest.mark.slow
def test_an_assignment_gets_the_same_grades(tmp_path):
    pytest.importorskip("nbgrader")
    shutil.unpack_archive(RELEASE / "assignment.zip", tmp_path)
    assert labkit(["grade", str(tmp_path / "assignment")]) == 0
    now, then = (folder / "grades.csv" for folder in (tmp_path / "assignment", RELEASE))
    assert now.read_text(encoding="utf-8") == then.read_text(encoding="utf-8")
