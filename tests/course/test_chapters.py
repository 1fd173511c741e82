"""The chapters as files, and run with every exercise solved. test_book.py runs them unsolved."""

import pytest

from labkit.__main__ import main
from labkit.course.chapters import chapter_paths, chapters
from labkit.course.keeping import answer_path
from tests.course import standards

every_chapter = pytest.mark.parametrize("chapter", chapters(), ids=lambda c: c.path.stem)
HALVES = {7: range(2, 8), 10: range(8, 11)}  # the chapters whose answers run each tracker


@every_chapter
def test_a_chapter_is_well_formed(chapter):
    standards.assert_well_formed(chapter)


@pytest.mark.slow
@every_chapter
def test_a_chapter_runs_solved(chapter, tmp_path):
    half = [c for c in chapters() if c.number in HALVES.get(chapter.number, [])]
    for task in [task for c in half if c.number < chapter.number for task in c.tasks()]:
        path = tmp_path / answer_path(task.exercise)
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"import numpy as np\n{task.exercise.worked()}", encoding="utf-8")

    notebook = standards.execute(chapter.solved(), tmp_path)

    text = standards.printed(notebook)
    for task in chapter.tasks():
        assert f"✓ {task.exercise.name} is right" in text
        assert task.exercise.choices or (tmp_path / answer_path(task.exercise)).exists()
    assert standards.figure_count(notebook) >= 5
    pieces = [task.exercise.name for c in half for task in c.tasks() if task.exercise.target]
    yours = [line.split()[0] for line in text.splitlines() if line.endswith("YOURS")]
    assert set(pieces) <= set(yours)
    assert bool(pieces) == (chapter.number in HALVES)


def test_copying_the_chapters_never_replaces_a_file(tmp_path):
    folder = tmp_path / "my cöurse"
    first, *rest = (folder / path.name for path in chapter_paths())
    folder.mkdir()
    first.write_text("my work")
    assert main(["notebooks", str(folder)]) == 0
    assert first.read_text() == "my work"
    assert [p.read_bytes() for p in rest] == [p.read_bytes() for p in chapter_paths()[1:]]
    assert main(["notebooks", str(first)]) == 1
