"""A body: a shape, and the place and size at which it stands in the image."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xuhogg.boundary import fill_polygon, following, signed_area

CELLS = 32  # a template is CELLS x CELLS, and as tall as its body, whatever the body's size
CENTRE = np.array([0.5, 0.46])  # where in that square the centre of a person's area lies


@dataclass(frozen=True)
class Body:
    centre: np.ndarray  # (2,): x, y in pixels
    height: float  # in pixels
    shape: np.ndarray  # (40, 2): control points, in body heights from the centre
    template: np.ndarray  # (CELLS, CELLS): the shape, filled

    @property
    def controls(self) -> np.ndarray:
        """The spline's control points in the image, (40, 2)."""
        return self.centre + self.height * self.shape

    @cached_property
    def feet(self) -> float:
        """The row of the feet. Of two people on the ground, the lower is the nearer."""
        return float(self.centre[1] + (1 - CENTRE[1]) * self.height)

    @cached_property
    def size(self) -> np.ndarray:
        """Width and height, in pixels."""
        return self.height * np.array([np.ptp(self.shape[:, 0]), 1])

    def moved(self, shift: np.ndarray) -> "Body":
        """The same body, `shift` (2,) of its heights away."""
        return replace(self, centre=self.centre + self.height * shift)

    def grid(self, margin: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The image's y and x under the template's cells, and under `margin` more all round."""
        left, top = self.centre - self.height * CENTRE
        offsets = np.arange(0.5 - margin, CELLS + margin) * (self.height / CELLS)
        return top + offsets, left + offsets

    def cells(self, y: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The inverse of `grid`: the template's rows and columns over the image's y and x."""
        left, top = self.centre - self.height * CENTRE
        return (y - top) * (CELLS / self.height), (x - left) * (CELLS / self.height)

    def covers(self, y: np.ndarray, x: np.ndarray) -> np.ndarray:
        """Which points of a grid lie inside the outline, bool (len(y), len(x))."""
        return look_up(self.template, *self.cells(y, x), outside=False)

    def is_near(self, other: "Body") -> bool:
        """Whether the two could overlap, now or after a small move."""
        dx, dy = (self.centre - other.centre).tolist()
        both = self.height + other.height
        return abs(dx) < 0.35 * both and abs(dy) < 0.55 * both


def make_body(centre: np.ndarray, height: float, shape: np.ndarray) -> Body:
    # At the template's size, the polygon of control points is as good as the spline.
    return Body(centre, height, shape, fill_polygon(CELLS * (shape + CENTRE), (CELLS, CELLS)))


def look_up(image: np.ndarray, y: np.ndarray, x: np.ndarray, outside: int) -> np.ndarray:
    """The image's values on a grid of ascending y and x; `outside` beyond the image's edge."""
    values = np.full((len(y), len(x)), outside, dtype=image.dtype)
    top, bottom = y.searchsorted((0, image.shape[0]))
    left, right = x.searchsorted((0, image.shape[1]))
    rows, columns = y[top:bottom].astype(int), x[left:right].astype(int)
    values[top:bottom, left:right] = image.take(rows, axis=0).take(columns, axis=1)
    return values


def with_bulk(shape: np.ndarray, bulk: float) -> np.ndarray:
    """The shape, (40, 2), dressed in a coat that brings its area to about `bulk` heights².

    Pushing an outline outward by d adds d times its length to its area. We push only sideways,
    which leaves the height alone, so the length that counts is the way up and down.
    """
    downward = (following(shape) - np.roll(shape, 1, axis=0))[:, 1] / 2
    outward = np.tanh(downward / 0.02)  # clockwise, the right side runs down and the left side up
    d = (bulk - signed_area(shape)) / max(outward @ downward, 1)
    return shape + d * outward[:, None] * (1, 0)
