"""Copy the chapters into a folder of your own. A file that is already there is never replaced."""

import argparse
import importlib.util
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from labkit.course.chapters import chapter_paths
from labkit.errors import InputError
from labkit.files import writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="where you will work")
    parser.add_argument("--open", action="store_true", help="then open chapter 1 in JupyterLab")


def run(args: argparse.Namespace) -> int:
    if args.folder.is_file():
        raise InputError(f"{args.folder}: is a file; give a folder")
    if args.open and not all(map(importlib.util.find_spec, ("jupyterlab", "ipywidgets"))):
        raise InputError('--open needs Jupyter: in the project\'s folder, pip install ".[course]"')
    chapters = chapter_paths()
    new = [path for path in chapters if not (args.folder / path.name).exists()]
    with writing(*(args.folder / path.name for path in new)) as drafts:
        for path, draft in zip(new, drafts):
            shutil.copyfile(path, draft)
    kept = len(chapters) - len(new)
    print(f"copied {len(new)} chapters to {args.folder}" + (f"; kept your {kept}" if kept else ""))
    return _jupyterlab(args.folder, chapters[0].name) if args.open else 0


def _jupyterlab(folder: Path, notebook: str) -> int:
    start = f"--LabApp.default_url=/lab/tree/{notebook}"  # the printed link then opens it too
    server = subprocess.Popen([sys.executable, "-m", "jupyterlab", start], cwd=folder)
    while server.poll() is None:
        with suppress(KeyboardInterrupt):  # Ctrl-C is JupyterLab's, which asks before it stops
            server.wait()
    return server.returncode
