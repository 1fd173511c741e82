"""What the chapters run on: exercises, their checks, and ways to show things in a notebook."""

from labkit.course.compare import same
from labkit.course.display import animate, play, show_source, slider, use_style
from labkit.course.exercise import Exercise, exercise, question
from labkit.course.workbook import Workbook

__all__ = [
    "Exercise",
    "Workbook",
    "animate",
    "exercise",
    "play",
    "question",
    "same",
    "show_source",
    "slider",
    "use_style",
]
