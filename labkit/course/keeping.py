"""Keep each passed answer as a Python file that belongs to the student."""

from collections.abc import Callable, Sequence
from pathlib import Path

from labkit.course.checking import examine
from labkit.course.exercise import Exercise, stable_hash
from labkit.course.names import program_slice
from labkit.files import writing

FOLDER = Path("my_answers")


def answer_path(exercise: Exercise) -> Path:
    return FOLDER / f"{exercise.name}.py"


def keep(exercise: Exercise, cells: Sequence[str]) -> str:
    """Save the answer found in the cells run so far, and say what became of it."""
    path = answer_path(exercise)
    if path.exists() and _edited(path):
        return f"You have edited {path}, so it stays as it is. Delete it to keep this one instead."
    source = program_slice(exercise.name, cells)
    if _working_answer(exercise, source) is None:
        return "It was not kept, as it does not run alone. Put all that it needs in its own cell."
    with writing(path) as (temporary,):
        temporary.write_text(f"{_heading(source)}\n{source}", encoding="utf-8")
    return f"Kept in {path}."


def kept_answer(exercise: Exercise) -> Callable | None:
    """The function in the student's file, if it still passes."""
    source = answer_path(exercise).read_text(encoding="utf-8-sig", errors="replace")
    return _working_answer(exercise, source)


def _heading(source: str) -> str:
    """A first line whose number shows later whether the rest has been edited."""
    return f"# Yours to edit: once you do, no check will replace it. ({stable_hash(source):x})"


def _edited(path: Path) -> bool:
    heading, _, source = path.read_text(encoding="utf-8", errors="replace").partition("\n")
    return heading != _heading(source)


def _working_answer(exercise: Exercise, source: str) -> Callable | None:
    scope: dict = {"__name__": "__main__"}
    try:
        exec(source, scope)
    except Exception:
        return None
    answer = scope.get(exercise.name)
    return answer if examine(exercise, answer).state == "passed" else None
