"""Our versions of the paper's Figs. 2, 4 and 5."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from labkit.resize import resize
from marvin.method import Head, View
from marvin.pyramid import CHANNELS, normalise, pyramid, to_yuv, yuvd
from marvin.tracker import working_shape

MEANINGS = ("brightness", "blue less Y", "red less Y", "motion")


def draw_pyramid(frame: np.ndarray, previous: np.ndarray, figure: Figure | None = None) -> Figure:
    """Fig. 2: an RGB frame, and its four channels at both scales. D needs the frame before."""
    figure = figure or Figure(figsize=(11, 2.9), layout="constrained")
    shape = working_shape(*frame.shape[:2])
    previous_Y = to_yuv(resize(previous, *shape))[0]
    fine, coarse = pyramid(normalise(yuvd(resize(frame, *shape), previous_Y)), scales=2)
    axes = figure.subplots(1, 5)
    show(axes[0], frame, "RGB")
    axes[0].set_anchor("N")
    for channel, ax in enumerate(axes[1:]):
        title = f"{CHANNELS[channel]}: {MEANINGS[channel]}"
        show(ax, mosaic(fine[channel], coarse[channel]), title, cmap="gray")
        ax.set_anchor("N")
        ax.set_frame_on(False)
    return figure


def mosaic(fine: np.ndarray, coarse: np.ndarray, gap: int = 4) -> np.ndarray:
    """One image above a smaller one. The rest is NaN, which is drawn blank."""
    margins = (gap, 0), (0, fine.shape[1] - coarse.shape[1])
    return np.vstack([fine, np.pad(coarse, margins, constant_values=np.nan)])


def draw_learning_curve(
    errors: Sequence[float] | np.ndarray,
    corrected: Sequence[int] | np.ndarray = (),
    saccades: Sequence[int] | np.ndarray = (),
    fps: float = 5,
    figure: Figure | None = None,
) -> Figure:
    """Fig. 4: each frame's error in pixels. `corrected` and `saccades` list frame numbers."""
    figure = figure or Figure(figsize=(8, 3.6), layout="constrained")
    ax = figure.subplots()
    top = 20  # as in the paper; a larger error is drawn at the top
    shown = np.minimum(errors, top)
    ax.plot(shown, color="C0", label="error")
    ax.axhline(4, color="gray", linestyle="--", linewidth=1, label="the paper's 4 pixels")
    if len(corrected):
        ax.plot(corrected, shown[np.asarray(corrected)], "o", color="C3", ms=4, label="taught")
    if len(saccades):
        ax.plot(saccades, np.full(len(saccades), top + 1.2), "v", color="k", ms=4, label="saccade")
    ax.set_yticks(range(0, top + 1, 4), [*map(str, range(0, top, 4)), f"≥{top}"])
    ax.set(xlabel=f"frame ({fps:g} frames/s)", ylabel="error (pixels)", ylim=(0, top + 2.4))
    figure.legend(loc="outside upper center", ncols=4, frameon=False)
    return figure


def draw_weights(frame: np.ndarray, head: Head, view: View, figure: Figure | None = None) -> Figure:
    """Fig. 5: the frame with the estimate boxed, the saliency map, the kernels and each c."""
    figure = figure or Figure(figsize=(8, 5.6), layout="constrained")
    grid = figure.add_gridspec(2, 1, height_ratios=(3, 2))
    above, below = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    picture, saliency = above.subplots(1, 2)
    extent = (0, frame.shape[1], frame.shape[0], 0)
    show(picture, frame, f"confidence {head.confidence:.2f}", extent=extent)
    picture.add_patch(
        Rectangle(head.box[:2], head.width, head.height, fill=False, ec="yellow", lw=2)
    )
    show(saliency, view.saliency, "saliency", extent=extent, cmap="magma", vmin=0, vmax=1)
    axes = below.subplots(1, len(view.kernels))
    for ax, kernel, c, name in zip(axes, view.kernels, view.weights, view.names):
        limit = np.abs(kernel).max() or 1  # each on its own scale, with zero at mid-grey
        show(ax, kernel, f"{name}\n{c:.2f}", cmap="gray", vmin=-limit, vmax=limit)
    below.suptitle("each channel's weight c and kernel W")
    return figure


def show(ax: Axes, image: np.ndarray, title: str, **style: Any) -> None:
    ax.imshow(image, interpolation="nearest", **style)
    ax.set(title=title, xticks=[], yticks=[])
