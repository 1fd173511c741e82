"""Call tracing: notice when an answer calls the package to do its work."""

import inspect
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FrameType
from typing import Any

from labkit.course.exercise import Exercise


def forbidden_call(exercise: Exercise, answer: Callable, arguments: tuple) -> str | None:
    """Call `answer`, and name the first of the course's functions it used but was not given.

    Watching the calls as they happen sees through aliases and helpers, as reading would not.
    """
    packages = {"labkit", "marvin", "xuhogg", exercise.solution.__module__.partition(".")[0]}
    allowed = set(_code_of([*exercise.given().values(), *arguments]))
    here = inspect.currentframe()
    found: list[str] = []

    def watch(frame: FrameType, event: str, _: Any) -> None:
        module = str(frame.f_globals.get("__name__"))
        if event != "call" or found or module.partition(".")[0] not in packages:
            return
        caller: FrameType | None = frame
        while caller is not None and caller is not here:
            if caller.f_code in allowed:
                return
            caller = caller.f_back
        found.append(f"{module}.{frame.f_code.co_name}")

    previous = sys.getprofile()
    sys.setprofile(watch)
    try:
        answer(*arguments)
    finally:
        sys.setprofile(previous)
    return found[0] if found else None


def _code_of(things: Iterable[Any]) -> Iterator[CodeType]:
    """The code of functions, of a class's methods, and of an object's properties."""
    for thing in things:
        thing = inspect.unwrap(thing) if callable(thing) else thing
        if hasattr(thing, "__code__"):
            yield thing.__code__
        elif isinstance(thing, property):
            yield from _code_of([thing.fget])
        elif isinstance(thing, type):
            yield from _code_of(vars(thing).values())
        elif isinstance(thing, list | tuple) and type(thing) in (list, tuple):
            yield from _code_of(thing)
        else:
            yield from _code_of(m for m in vars(type(thing)).values() if isinstance(m, property))
