"""A Sphinx extension that makes the pages derived from the chapters and the code."""

import copy
import json
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

import reference
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from labkit.course import Exercise
from labkit.course.chapters import Chapter, chapters
from labkit.files import writing

MATHJAX = "mathjax@3.2.2"


def setup(app: Sphinx) -> dict:
    book = Path(app.srcdir)
    fetch_mathjax(book / "_static" / "mathjax" / "tex-svg-full.js")
    every = chapters()
    update(book / "chapters", {c.path.name: json.dumps(for_reading(c)) for c in every})
    pages = {f"{name}.md": reference.api(name) for name in reference.PACKAGES}
    parts = {"commands.txt": reference.commands(), "exercises.txt": reference.exercises(every)}
    update(book / "generated", pages | parts)
    return {"parallel_read_safe": True}


def update(folder: Path, texts: dict[str, str]) -> None:
    """Make the folder hold these files. Sphinx runs a chapter again only if its file changed."""
    folder.mkdir(exist_ok=True)
    for path in folder.iterdir():
        if path.is_file() and path.read_text(encoding="utf-8") != texts.get(path.name):
            path.unlink()
    for name, text in texts.items():
        if not (folder / name).exists():
            (folder / name).write_text(text, encoding="utf-8")


def for_reading(chapter: Chapter) -> dict:
    """The chapter with folded hints and solutions where Jupyter has checks. These still run."""
    notebook = copy.deepcopy(chapter.notebook)
    cells = notebook["cells"]
    for cell in cells:
        if cell["source"].startswith("show_source(") and "\n" not in cell["source"]:
            cell["metadata"]["tags"] = ["remove-input"]  # the listing names its own file
    for task in reversed(chapter.tasks()):
        cells[task.index + 1]["metadata"]["tags"] = ["remove-cell"]
        blank = {"cell_type": "markdown", "id": f"help-{task.index}", "metadata": {}}
        cells.insert(task.index + 2, {**blank, "source": folded_help(task.exercise)})
    return notebook


def folded_help(exercise: Exercise) -> str:
    parts = {f"Hint {i}": hint for i, hint in enumerate(exercise.hints, 1)}
    parts["Worked solution"] = f"```python\n{exercise.worked()}\n```"
    return "\n\n".join(
        f"<details><summary>{title}</summary>\n\n{text}\n\n</details>"
        for title, text in parts.items()
    )


def fetch_mathjax(path: Path) -> None:
    """Take MathJax from npm, once, so that the pages never reach for the network."""
    if path.exists():
        return
    npm = shutil.which("npm")
    if npm is None:
        raise ExtensionError(f"install npm, or put es5/{path.name} of {MATHJAX} in {path.parent}")
    with tempfile.TemporaryDirectory() as folder, writing(path) as (draft,):
        subprocess.run(
            [npm, "pack", "--silent", MATHJAX], cwd=folder, check=True, stdout=subprocess.DEVNULL
        )
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            script = archive.extractfile(f"package/es5/{path.name}")
            assert script is not None
            draft.write_bytes(script.read())
