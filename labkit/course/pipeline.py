"""Monkey patching: run the package's pipeline with the student's functions in place of its own."""

import functools
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

import numpy as np

from labkit.command import print_table
from labkit.course.compare import in_form_of
from labkit.course.exercise import Exercise
from labkit.course.keeping import answer_path, kept_answer


@contextmanager
def substituted(exercises: Sequence[Exercise]) -> Iterator[None]:
    """Swap in every kept answer for the length of the block, then print who did what."""
    calls: Counter[str] = Counter()
    rows = []
    answers = [_answer_and_author(exercise) for exercise in exercises]  # checked before any swap
    with ExitStack() as swaps:
        for exercise, (answer, author) in zip(exercises, answers):
            assert exercise.target is not None
            function = answer or exercise.target
            if answer and exercise.adapter:
                function = functools.partial(exercise.adapter, answer)
            counted = _counted(function, exercise.name, calls)
            for owner, name in _references(exercise.target):
                swaps.enter_context(mock.patch.object(owner, name, counted))
            target = f"{exercise.target.__module__}.{exercise.target.__qualname__}"
            rows.append((exercise.name, target, author))
        yield
    used = [(name, target, calls[name], author) for name, target, author in rows if calls[name]]
    print_table(("exercise", "in place of", "calls", "written by"), used)
    print(f"\nYou wrote {sum(row[-1] == 'YOURS' for row in used)} of these {len(used)} pieces.")


def _answer_and_author(exercise: Exercise) -> tuple[Callable | None, str]:
    if not answer_path(exercise).exists():
        return None, "the package stands in"
    answer = kept_answer(exercise)
    if answer is None:
        return None, f"the package: {answer_path(exercise)} fails its check"
    assert exercise.inputs is not None
    model = exercise(*exercise.inputs(np.random.default_rng(0), 2))
    return lambda *args, **kwargs: in_form_of(model, answer(*args, **kwargs)), "YOURS"


def _counted(function: Callable, name: str, calls: Counter[str]) -> Callable:
    def counted(*args: Any, **kwargs: Any) -> Any:
        calls[name] += 1
        return function(*args, **kwargs)

    return counted


def _references(target: Callable) -> list[tuple[Any, str]]:
    """Every module or class that holds `target`, since `from a import b` makes a copy of b."""
    roots = (target.__module__.partition(".")[0], "__main__")
    modules = [m for name, m in sys.modules.items() if name.partition(".")[0] in roots]
    classes = [c for c in vars(sys.modules[target.__module__]).values() if isinstance(c, type)]
    return [
        (owner, name)
        for owner in modules + classes
        for name, value in vars(owner).items()
        if value is target
    ]
