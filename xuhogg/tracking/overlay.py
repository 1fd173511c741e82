"""The people, drawn on their frame."""

from collections.abc import Sequence

import numpy as np

from labkit.drawing import PALETTE, draw_number, draw_path
from xuhogg.spline import curve
from xuhogg.tracking.smoothing import Person

HIDDEN = (255, 255, 255)
INKS = [colour for colour in PALETTE if colour != HIDDEN]


def draw_people(frame: np.ndarray, people: Sequence[Person]) -> None:
    """Each outline and number, and fainter, the forecast. A hidden walker's outline is white."""
    for person in people:
        red, green, blue = ink = INKS[(person.identity - 1) % len(INKS)]
        faint = (red // 2 + 30, green // 2 + 30, blue // 2 + 30)
        draw_path(frame, curve(person.forecast), faint)
        draw_path(frame, person.route, faint, closed=False)
        draw_path(frame, curve(person.controls), ink if person.seen else HIDDEN)
        x, y, _, _ = person.box
        draw_number(frame, x, max(y - 12 - len(frame) / 80, 0), person.identity, ink)
