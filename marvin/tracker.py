"""`marvin.Tracker`: either method, on frames of any size, in the caller's own pixels."""

__lazy_modules__ = ["marvin.improved"]  # the paper's path runs without it

import math
from pathlib import Path

import numpy as np

from labkit.archive import load_model, save_model
from labkit.errors import InputError
from labkit.resize import resize
from marvin.improved import ImprovedMethod
from marvin.learning import ETA
from marvin.method import Head, Pair, View
from marvin.paper import PaperMethod

METHODS = ("improved", "paper")
PIXELS = 120 * 160  # the paper's frame


class Tracker:
    """Follows one head, and learns from corrections.

    The default method is a discriminative correlation filter with HOG-like features and a colour
    model. "paper" is Lee and Seung's convolutional net.

    >>> tracker = Tracker(seed=0)                   # or method="paper"
    >>> head = tracker.step(frame)                  # head.x, head.y, head.confidence
    >>> tracker.correct(x, y, size=(w, h))          # the truth for the frame just stepped
    """

    def __init__(self, seed: int = 0, method: str = "improved", rate: float | None = None) -> None:
        """`rate` replaces the paper's η = 0.1, in the paper's method only."""
        self.method = method
        self.net: PaperMethod | ImprovedMethod
        if method == "paper":
            self.net = PaperMethod(seed, ETA if rate is None else rate)
        elif method != "improved":
            raise InputError(f"the method must be 'improved' or 'paper', not {method!r}")
        elif rate is not None:
            raise InputError("only the paper's method has a learning rate to set")
        else:
            self.net = ImprovedMethod(seed)
        self.frame_shape: tuple[int, int] | None = None  # the last frame's height and width
        self.shape: tuple[int, int] | None = None  # what the net sees; the first frame sets it

    def step(self, frame: np.ndarray, shift: Pair | None = None) -> Head:
        """Find the head in the next frame: (H, W, 3) RGB or (H, W) grey, uint8.

        If the camera has turned since the last frame, `shift` is how far (dx, dy) that moved
        the scene.
        """
        frame = as_rgb(frame)
        if shift is not None and not all(map(math.isfinite, shift)):
            raise InputError(f"the camera's shift must be two finite numbers, not {shift}")
        self.frame_shape = frame.shape[0], frame.shape[1]
        self.shape = self.shape or working_shape(*self.frame_shape)
        kx, ky = self.zoom()
        if shift is not None:
            shift = shift[0] / kx, shift[1] / ky
        head = self.net.step(resize(frame, *self.shape), shift)
        return Head(head.x * kx, head.y * ky, head.confidence, head.width * kx, head.height * ky)

    def correct(self, x: float, y: float, size: Pair | None = None) -> None:
        """Teach that the head in the last frame is centred on (x, y); `size` is (w, h)."""
        kx, ky = self.zoom()
        assert self.frame_shape is not None
        height, width = self.frame_shape
        if not (0 <= x <= width and 0 <= y <= height):
            raise InputError(f"the point ({x:g}, {y:g}) is outside the {width}x{height} frame")
        if size is not None:
            if not all(0 < side < math.inf for side in size):
                raise InputError(f"the head's width and height must be above 0, not {size}")
            size = size[0] / kx, size[1] / ky
        self.net.correct(x / kx, y / ky, size)

    def view(self) -> View:
        """The last frame's saliency map, the kernels and the channel weights."""
        self.zoom()  # which refuses if there has been no frame yet
        return self.net.view()

    def zoom(self) -> Pair:
        """The caller's pixels in one of the net's, across and down."""
        if self.frame_shape is None or self.shape is None:
            raise InputError("the tracker has seen no frame yet: call step(frame) first")
        return self.frame_shape[1] / self.shape[1], self.frame_shape[0] / self.shape[0]

    def save(self, path: str | Path) -> None:
        """Write what has been learned to an .npz file."""
        save_model(Path(path), "marvin", {**self.net.arrays(), "method": np.array(self.method)})

    @classmethod
    def load(cls, path: str | Path, seed: int = 0, rate: float | None = None) -> Tracker:
        """A tracker that knows what the saved one had learned, and has seen no frame yet."""
        arrays = load_model(Path(path), "marvin")
        method = str(arrays.pop("method", ""))
        if method not in METHODS:
            raise InputError(f"{path}: the model does not name one of Marvin's methods")
        tracker = cls(seed, method, rate)
        tracker.net.restore(Path(path), arrays)
        return tracker


def working_shape(height: int, width: int) -> tuple[int, int]:
    """About as many pixels as the paper's frame, in the caller's proportions up to 1:12."""
    aspect = min(max(width / height, 1 / 12), 12)
    # A multiple of 12 rows divides the usual heights (480, 1080, 1920), which resizes faster.
    rows = 12 * math.ceil(round(math.sqrt(PIXELS / aspect)) / 12)
    return rows, round(rows * aspect)


def as_rgb(frame: np.ndarray) -> np.ndarray:
    """Check a frame, and make it (H, W, 3). Floats are refused: they may run to 1 or to 255."""
    frame = np.asarray(frame)
    if frame.ndim == 2:
        frame = np.stack([frame] * 3, axis=2)
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] not in (3, 4) or not frame.size:
        raise InputError(
            f"a frame must be uint8, height x width x 3 (RGB), not {frame.dtype} {frame.shape}"
        )
    return frame[:, :, :3]
