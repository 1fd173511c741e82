"""Lines and numbers drawn straight into an (H, W, 3) frame; Matplotlib is too slow for video."""

import numpy as np

Colour = tuple[int, int, int]

PALETTE: list[Colour] = [
    (255, 214, 0),
    (0, 200, 255),
    (255, 90, 60),
    (70, 230, 110),
    (240, 110, 255),
    (255, 160, 40),
    (130, 150, 255),
    (255, 255, 255),
]

# The digits 0 to 9, each three pixels wide.
FONT = (
    "###  #  ### ### # # ### ### ### ### ### ",
    "# # ##    #   # # # #   #     # # # # # ",
    "# #  #  ### ### ### ### ###   # ### ### ",
    "# #  #  #     #   #   # # #   # # #   # ",
    "### ### ### ###   # ### ###   # ### ### ",
)
GLYPHS = np.array([[mark == "#" for mark in row] for row in FONT]).reshape(5, 10, 4)


def draw_path(frame: np.ndarray, points: np.ndarray, colour: Colour, closed: bool = True) -> None:
    """Join (N, 2) points, given as x, y. Whatever falls outside the frame is left out."""
    z = np.asarray(points, float) @ (1, 1j)  # as x + iy, one call serves both
    if closed:
        z = np.concatenate([z, z[:1]])
    along = np.concatenate([[0], np.abs(z[1:] - z[:-1]).cumsum()])
    pen = _pen(frame)
    dabs = min(int(along[-1] / max(pen - 1, 1)) + 1, 100_000)  # a wide pen needs fewer
    z = np.interp(np.arange(dabs + 1) * (along[-1] / dabs), along, z)
    _stamp(frame, z.real, z.imag, pen, colour)


def draw_box(frame: np.ndarray, x: float, y: float, w: float, h: float, colour: Colour) -> None:
    draw_path(frame, np.array([(x, y), (x + w, y), (x + w, y + h), (x, y + h)]), colour)


def draw_number(frame: np.ndarray, x: float, y: float, number: int, colour: Colour) -> None:
    """Write a whole number with its top left corner at x, y."""
    rows, columns = np.nonzero(GLYPHS[:, [int(digit) for digit in str(number)]].reshape(5, -1))
    size = _pen(frame) + 1
    _stamp(frame, x + size * (columns + 0.5), y + size * (rows + 0.5), size, colour)


def _pen(frame: np.ndarray) -> int:
    """A line width that looks the same at any frame size."""
    return 1 + min(frame.shape[:2]) // 400


def _stamp(frame: np.ndarray, x: np.ndarray, y: np.ndarray, size: int, colour: Colour) -> None:
    """Paint a square of `size` pixels around each x, y."""
    dy, dx = np.divmod(np.arange(size * size)[:, None], size)
    i = np.floor(y - (size - 1) / 2).astype(int) + dy
    j = np.floor(x - (size - 1) / 2).astype(int) + dx
    inside = (i >= 0) & (i < frame.shape[0]) & (j >= 0) & (j < frame.shape[1])
    frame[i[inside], j[inside]] = colour
