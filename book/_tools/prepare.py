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

MATHJAX = {  # each package, and the parts of it that the pages load
    "mathjax@4.1.3": ("tex-svg.js", "input/tex/extensions/", "sre/"),
    "@mathjax/mathjax-newcm-font@4.1.3": ("svg/dynamic/",),
}


def setup(app: Sphinx) -> dict:
    book = Path(app.srcdir)
    fetch_mathjax(book / "_static" / "mathjax")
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


def fetch_mathjax(folder: Path) -> None:
    """Take MathJax and its font from npm, once, so that the pages never reach for the network."""
    if (folder / "tex-svg.js").exists():
        return
    npm = shutil.which("npm")
    if npm is None:
        raise ExtensionError("install npm, from which the first build takes MathJax")
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        for package, parts in MATHJAX.items():
            name = subprocess.check_output(
                [npm, "pack", "--silent", package], cwd=scratch, text=True
            )
            with tarfile.open(Path(scratch, name.strip())) as archive:
                wanted = [m for m in archive if m.name.removeprefix("package/").startswith(parts)]
                archive.extractall(scratch, wanted)
        shutil.rmtree(folder, ignore_errors=True)
        Path(scratch, "package").rename(folder)
