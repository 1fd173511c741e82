"""Pictures of an office, a person and some toys, painted from ellipses and rectangles."""

import numpy as np
from numpy.typing import ArrayLike

WALL = (200, 120)  # degrees across and down
SKINS = [(236, 188, 160), (222, 168, 132), (196, 138, 100), (156, 104, 72), (124, 82, 58)]
HAIRS = [(28, 24, 24), (56, 38, 28), (92, 60, 34), (120, 56, 30)]
WOOD, CARDBOARD, WHITE, BLACK = (120, 84, 52), (190, 150, 108), (236, 234, 226), (30, 30, 34)


class Canvas:
    """An RGBA picture, `width` by `height` units with (0, 0) in the middle, at first clear.

    `pixels` (rows, columns, 4) holds colours already multiplied by the opacity, 0 to 1.
    """

    def __init__(self, width: float, height: float, detail: int) -> None:
        self.detail = detail  # pixels to a unit
        self.x = (np.arange(round(width * detail), dtype=np.float32) + 0.5) / detail - width / 2
        self.y = (np.arange(round(height * detail), dtype=np.float32) + 0.5) / detail - height / 2
        self.pixels = np.zeros((len(self.y), len(self.x), 4), np.float32)

    def shape(
        self, x: float, y: float, w: float, h: float, colour: ArrayLike, oval: bool = False
    ) -> None:
        """Paint a rectangle or an ellipse centred on (x, y), with an edge two pixels soft."""
        soft = 2 / self.detail
        columns = slice(*np.searchsorted(self.x, [x - w / 2 - soft, x + w / 2 + soft]))
        rows = slice(*np.searchsorted(self.y, [y - h / 2 - soft, y + h / 2 + soft]))
        dx, dy = np.abs(self.x[columns] - x), np.abs(self.y[rows, None] - y)
        if oval:
            depth = (1 - np.hypot(2 * dx / w, 2 * dy / h)) * min(w, h) / 2
        else:
            depth = np.minimum(w / 2 - dx, h / 2 - dy)
        opacity = np.clip(0.5 + depth / soft, 0, 1)[..., None]
        patch = self.pixels[rows, columns]
        patch += opacity * (np.append(colour, 1).astype(np.float32) - patch)

    def oval(self, x: float, y: float, w: float, h: float, colour: ArrayLike) -> None:
        self.shape(x, y, w, h, colour, oval=True)


def any_colour(rng: np.random.Generator) -> np.ndarray:
    """A colour such as furnishings have: of any brightness, and seldom pure."""
    return rng.uniform(70, 190) + rng.uniform(-55, 55, 3)


def paint_wall(rng: np.random.Generator) -> Canvas:
    """The whole office as seen from the camera, with degrees for units."""
    wall = Canvas(*WALL, detail=5)
    wall.pixels[:] = (*rng.uniform(165, 200, 3), 1)
    wall.shape(0, 48, 210, 30, 0.6 * any_colour(rng))  # the carpet
    furniture = [paint_shelves, paint_window, paint_desk, paint_pictures] * 2
    for x, choice in zip(np.linspace(-87, 87, 8), rng.permutation(8)):
        furniture[choice](wall, x + rng.uniform(-2, 2), rng)
    light = 0.9 + 0.12 * np.sin(wall.x / 30 + rng.uniform(0, 7)) - wall.y[:, None] / 500
    wall.pixels[..., :3] *= light[..., None]
    return wall


def paint_shelves(wall: Canvas, x: float, rng: np.random.Generator) -> None:
    wall.shape(x, 4, 22, 62, WOOD)
    for y in range(-16, 36, 10):
        wall.shape(x, y - 4.5, 20, 9, np.multiply(WOOD, 0.45))
        for book in rng.uniform(x - 9, x + 9, 11):
            height = rng.uniform(5, 8)
            wall.shape(book, y - height / 2, rng.uniform(0.9, 2), height, any_colour(rng))


def paint_window(wall: Canvas, x: float, rng: np.random.Generator) -> None:
    wall.shape(x, -12, 20, 28, WHITE)
    for dx in (-4.7, 4.7):
        for y in (-18.7, -5.3):
            wall.shape(x + dx, y, 8.4, 12.4, (170, 204, 238))
    wall.shape(x, 29, 8, 10, (170, 92, 60))  # a pot plant
    for dx, y, w, h in rng.normal((0, 13, 3.5, 3.5), (3, 6, 0.6, 0.6), (30, 4)):
        wall.oval(x + dx, y, w, h, rng.uniform(0.6, 1.3) * np.array([56, 116, 52]))


def paint_desk(wall: Canvas, x: float, rng: np.random.Generator) -> None:
    wall.shape(x, 26, 24, 18, WOOD)
    wall.shape(x - 4, 14, 3, 6, BLACK)  # a monitor
    wall.shape(x - 4, 8, 14, 11, BLACK)
    wall.shape(x - 4, 8, 12, 9, any_colour(rng))
    wall.shape(x + 8, 12.5, 7, 9, CARDBOARD)  # a box as big as a head, and the colour of skin
    y = rng.uniform(-20, -8)
    wall.oval(x, y, 10, 10, BLACK)  # a clock, as round as one
    wall.oval(x, y, 8.6, 8.6, WHITE)
    wall.shape(x, y - 1.7, 0.5, 3.6, BLACK)
    wall.shape(x + 1.2, y, 2.6, 0.5, BLACK)


def paint_pictures(wall: Canvas, x: float, rng: np.random.Generator) -> None:
    for y in (-20, -4, 12):
        middle, (w, h) = x + rng.uniform(-4, 4), rng.uniform((9, 9), (17, 14))
        wall.shape(middle, y, w, h, 0.5 * any_colour(rng))
        wall.shape(middle, y, w - 1.5, h - 1.5, any_colour(rng))
        for dx, dy, across, down in rng.uniform((-0.2, -0.2, 2, 2), (0.2, 0.2, 5, 5), (4, 4)):
            wall.oval(middle + dx * w, y + dy * h, across, down, any_colour(rng))


def paint_person(turn: float, skin: np.ndarray, hair: np.ndarray, shirt: np.ndarray) -> Canvas:
    """A person whose head is one unit tall and centred on (0, 0). `turn` is from −1 to 1."""
    person = Canvas(2, 9, detail=40)
    person.shape(0, 3.6, 1.3, 2, 0.35 * shirt)
    person.shape(0, 2, 1.4, 2, shirt)
    person.oval(0, 1.05, 1.8, 0.85, shirt)
    for side in (-1, 1):
        person.oval(0.76 * side, 1.9, 0.4, 2.1, 0.85 * shirt)
        person.oval(0.78 * side, 3, 0.28, 0.45, skin)
    person.oval(0, 0.53, 0.36, 0.5, 0.78 * skin)  # the neck, in the chin's shadow
    person.oval(-0.02 * turn, -0.12, 0.8, 0.76, hair)
    person.oval(-0.03 * turn, 0.07, 0.78, 0.2, 0.85 * skin)  # the ears
    person.oval(0.05 * turn, 0.1, 0.64, 0.8, 0.88 * skin)
    person.oval(0.09 * turn, 0.07, 0.5, 0.68, skin)
    person.oval(0.05 * turn - 0.06, -0.31, 0.56, 0.22, hair)  # the fringe
    nose = 0.13 * turn
    for eye in (nose - 0.135, nose + 0.135):
        person.oval(eye, -0.08, 0.18, 0.045, hair)
        person.oval(eye, 0.01, 0.14, 0.065, WHITE)
        person.oval(eye + 0.01 * turn, 0.01, 0.075, 0.075, BLACK)
    person.oval(1.25 * nose, 0.16, 0.13, 0.07, 0.72 * skin)
    person.oval(nose, 0.3, 0.23, 0.07, skin * (0.8, 0.5, 0.55))
    return person


def paint_balloon(rng: np.random.Generator) -> Canvas:
    """A balloon one unit tall, on its string."""
    balloon, colour = Canvas(1, 3, detail=40), any_colour(rng)
    balloon.shape(0, 0.95, 0.03, 1, WHITE)
    balloon.oval(0, 0, 0.84, 1, 0.85 * colour)
    balloon.oval(-0.05, -0.06, 0.64, 0.78, colour)
    balloon.oval(-0.16, -0.22, 0.14, 0.2, WHITE)
    return balloon
