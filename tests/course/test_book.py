"""Build the book, which runs every chapter unsolved."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from labkit.course.chapters import chapters
from tests.course import standards

pytestmark = pytest.mark.slow
BOOK = Path(__file__).parents[2] / "book"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("myst_nb")
    site = tmp_path_factory.mktemp("book") / "html"
    command = [sys.executable, "-m", "sphinx", "-W", "-q", BOOK, site]
    build = subprocess.run(command, capture_output=True, text=True)
    assert build.returncode == 0, build.stderr
    return site


@pytest.mark.parametrize("chapter", chapters(), ids=lambda chapter: chapter.path.stem)
def test_a_chapter_runs_unsolved_and_its_page_has_the_solutions(site, chapter):
    executed = site.parent / "jupyter_execute" / "chapters" / chapter.path.name
    notebook = pytest.importorskip("nbformat").read(executed, as_version=4)
    for task in chapter.tasks():
        assert f"○ {task.exercise.name} is not solved" in standards.printed(notebook)
    page = (site / "chapters" / f"{chapter.path.stem}.html").read_text(encoding="utf-8")
    assert page.count("<summary>Worked solution") == len(chapter.tasks())
    assert page.count('src="../_images/') >= 5


def test_no_page_loads_anything_from_the_network(site):
    assert (site / "_static" / "mathjax" / "tex-svg.js").exists()
    for page in site.rglob("*.html"):
        text = page.read_text(encoding="utf-8")
        assert not re.findall(r'<(?:script|link|img)\b[^>]*(?:src|href)="(?:https?:)?//', text), (
            page
        )
