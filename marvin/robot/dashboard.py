"""What the live window shows.

Drawing a whole Matplotlib figure takes longer than a frame lasts. So its fixed parts are drawn
once and kept as pixels, and only the moving parts are drawn again over them ("blitting").
"""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from marvin.method import Head, View


class Picture(Artist):
    """An RGB uint8 image that fills its axes. `imshow` would filter it, in floating point."""

    def __init__(self, ax: Axes, width: int, height: int, title: str) -> None:
        super().__init__()
        self.ax, self.pixels = ax, np.zeros((1, 1, 3), np.uint8)
        ax.set(xlim=(0, width), ylim=(height, 0), aspect=1, title=title)
        ax.set_axis_off()
        ax.add_artist(self)

    def draw(self, renderer: Any) -> None:
        left, bottom, width, height = np.rint(self.ax.bbox.bounds).astype(int)
        rows, columns, _ = self.pixels.shape
        i = ((np.arange(height)[::-1] + 0.5) * rows / height).astype(int)  # from the bottom up
        j = ((np.arange(width) + 0.5) * columns / width).astype(int)
        rgba = np.full((height, columns, 4), 255, np.uint8)
        rgba[..., :3] = self.pixels[i]
        renderer.draw_image(renderer.new_gc(), left, bottom, rgba.take(j, axis=1))


class Dashboard:
    """The video with its box, and the net's internals: saliency, kernels and channel weights."""

    def __init__(self, figure: Figure, frame: np.ndarray, view: View, keys: str) -> None:
        self.figure = figure
        self.canvas: Any = figure.canvas
        (height, width, _), count = frame.shape, len(view.names)
        self.video = Picture(figure.add_axes((0.02, 0.16, 0.54, 0.77)), width, height, "camera")
        self.box = Rectangle((0, 0), 0, 0, fill=False, linewidth=2)
        self.video.ax.add_patch(self.box)
        self.saliency = Picture(
            figure.add_axes((0.62, 0.55, 0.36, 0.38)), width, height, "saliency"
        )
        self.kernels = Picture(figure.add_axes((0.62, 0.33, 0.36, 0.16)), count, 1, "kernels")
        self.weights = figure.add_axes((0.62, 0.16, 0.36, 0.15), xlim=(-0.5, count - 0.5))
        self.weights.set(xlabel="channel weights", ylim=(0, 1e-3))
        self.weights.set_xticks(range(count), view.names, fontsize=10 if count < 6 else 7)
        self.bars = self.weights.bar(range(count), view.weights)
        self.status = figure.text(0.02, 0.085, "", family="monospace")
        figure.text(0.02, 0.025, keys, color="dimgray", fontsize=9)

        self.outside: list[Artist] = [self.video, self.box]
        self.inside: list[Artist] = [self.saliency, self.kernels, *self.bars, self.status]
        for artist in self.outside + self.inside:
            artist.set_animated(True)  # left out of an ordinary draw
        self.background = None
        self.canvas.mpl_connect("draw_event", self.keep_background)

    def keep_background(self, event: Any) -> None:
        """Runs after each whole draw: at the start, and when the window changes size."""
        if not self.canvas.is_saving():
            self.background = self.canvas.copy_from_bbox(self.figure.bbox)
            for artist in self.outside + self.inside:
                artist.draw(event.renderer)

    def set_frame(self, frame: np.ndarray, head: Head, colour: str) -> None:
        self.video.pixels = frame
        self.box.set_bounds(*head.box)
        self.box.set_edgecolor(colour)

    def set_internals(self, view: View, status: str) -> None:
        self.saliency.pixels = colormaps["magma"](view.saliency, bytes=True)[..., :3]
        self.kernels.pixels = kernel_strip(view.kernels)
        self.status.set_text(status)
        for bar, weight in zip(self.bars, view.weights):
            bar.set_height(weight)
        bottom, top = self.weights.get_ylim()
        if view.weights.min() < bottom or view.weights.max() > top:
            self.weights.set_ylim(min(bottom, 2 * view.weights.min()), 2 * abs(view.weights).max())
            self.background = None  # the axis is a fixed part

    def draw(self, internals: bool) -> None:
        """Show the new frame, and the internals too if they have changed."""
        if self.background is None or not self.canvas.supports_blit:  # a notebook cannot blit
            self.canvas.draw_idle()
            return
        if internals:
            self.canvas.restore_region(self.background)
        for artist in self.outside + self.inside if internals else self.outside:
            self.figure.draw_artist(artist)
        self.canvas.blit(self.figure.bbox if internals else self.video.ax.bbox)


def kernel_strip(kernels: np.ndarray) -> np.ndarray:
    """(C, k, k) → one RGB picture of them side by side, each on its own scale with 0 mid-grey."""
    largest = np.abs(kernels).max(axis=(1, 2), keepdims=True) + 1e-12
    framed = np.pad(kernels / largest, ((0, 0), (1, 1), (1, 1)), constant_values=1)
    grey = (127.5 + 127.5 * np.hstack(list(framed))).astype(np.uint8)
    return np.stack([grey] * 3, axis=2)
