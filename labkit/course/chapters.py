"""Find the chapters, and the exercises in them.

An exercise is three cells in a row: its statement, its stub, and one that starts `check("name"`.
"""

import copy
import json
import re
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from labkit.course.exercise import Exercise
from labkit.course.workbook import Workbook


@dataclass(frozen=True)
class Task:
    """An exercise where it stands in a chapter; `index` is that of the stub's cell."""

    number: str
    exercise: Exercise
    statement: str
    index: int

    @property
    def title(self) -> str:
        return self.statement.splitlines()[0].partition(": ")[2].rpartition(" (")[0]


@dataclass(frozen=True)
class Chapter:
    path: Path
    notebook: dict

    @classmethod
    def read(cls, path: Path) -> Chapter:
        notebook = json.loads(path.read_text(encoding="utf-8"))
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
        return cls(path, notebook)

    @property
    def number(self) -> int:
        return int(self.path.name[:2])

    @property
    def sources(self) -> list[str]:
        return [cell["source"] for cell in self.notebook["cells"]]

    @property
    def title(self) -> str:
        return self.sources[0].splitlines()[0].removeprefix("# ")

    @property
    def package(self) -> str:
        """The package that the chapter imports `check` from."""
        return re.findall(r"from (\w+\.exercises) import .*\bcheck\b", "\n".join(self.sources))[0]

    def tasks(self) -> list[Task]:
        workbook, sources = Workbook(self.package), self.sources
        tasks: list[Task] = []
        for i, source in enumerate(sources):
            if match := re.match(r"""check\(\s*["'](\w+)["']""", source):
                number = f"{self.number}.{len(tasks) + 1}"
                tasks.append(Task(number, workbook[match[1]], sources[i - 2], i - 1))
        return tasks

    def solved(self) -> dict:
        """The notebook with the worked solutions in place of the stubs."""
        notebook = copy.deepcopy(self.notebook)
        for task in self.tasks():
            notebook["cells"][task.index]["source"] = task.exercise.worked()
        return notebook


def chapter_paths() -> list[Path]:
    """A checkout has the chapters beside the packages; an installation lists them as data."""
    checkout = Path(__file__).parents[2]
    if (checkout / "setup.cfg").exists():
        paths = list((checkout / "notebooks").iterdir())
    else:
        paths = [Path(file.locate()) for file in metadata.files("neural-tracking-course") or []]
    return sorted(path for path in paths if path.match("[0-9][0-9]_*.ipynb"))


def chapters() -> list[Chapter]:
    return [Chapter.read(path) for path in chapter_paths()]
