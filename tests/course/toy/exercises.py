import numpy as np

from labkit.course import exercise, question, same
from tests.course.toy import pipeline
from tests.course.toy.pipeline import remember


@exercise(
    "warm-up",
    inputs=lambda rng, n: (*rng.normal(size=(2, n + 2)), rng.uniform(0.6, 0.9)),
    hints=["It is a weighted average.", "The weights are a and 1 - a."],
)
def memory_step(M, H, a):
    """Return the next memory."""
    return a * M + (1 - a) * H


memory_step.mistake("The weights are swapped.", lambda M, H, a: memory_step(M, H, 1 - a))
memory_step.mistake("H has no weight.", lambda M, H, a: a * M + H)
memory_step.replaces(pipeline.remember)


@exercise("core", inputs=memory_step.inputs, hints=[])
def two_steps(M, H, a):
    """Return the memory two steps on."""
    return remember(remember(M, H, a), H, a)


@exercise(
    "core",
    inputs=lambda rng, n: tuple(rng.normal(0, 0.6, size=(2, n + 1))),
    hints=[],
    gradient=lambda result, w, x: (lambda p: np.tanh(p["w"] @ x), {"w": w}, {"w": result}),
)
def unit_gradient(w, x):
    """Return the gradient of tanh(w · x) with respect to w."""
    return (1 - np.tanh(w @ x) ** 2) * x


@exercise(
    "core",
    inputs=lambda rng, n: (rng.normal(size=2),),
    hints=[],
    judge=lambda u, v: None if same(abs(u @ [-v[1], v[0]]), v @ v) else "It is not normal to v.",
)
def normal(v):
    """Return v turned by a right angle, either way."""
    return np.array([-v[1], v[0]])


@question("warm-up", choices={"a": [0.7, 0.8, 0.9], "steps": range(3, 9)}, hints=[])
def memory_left(a, steps):
    """What is left of a memory of 1."""
    return a**steps


memory_left.mistake("That is the part forgotten.", lambda a, steps: 1 - a**steps)
