"""Source listings, sliders and animations that work both in Jupyter and in the book."""

# Imported on first use: commands and the grader need none of them, and may not have IPython.
__lazy_modules__ = ["IPython.display", "matplotlib.figure", "matplotlib.pyplot"]

import inspect
import io
import os
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.figure import Figure
from PIL import Image

# Okabe and Ito's colours, which stay distinct to colour-blind readers.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666"]
BOOK_VARIABLE = "LABKIT_BOOK"  # set while the book is built: its pages have no kernel


def use_style() -> None:
    """Give every figure from here on the book's look."""
    plt.rcParams.update(
        {
            "figure.figsize": (8, 3.2),
            "figure.dpi": 100,
            "figure.constrained_layout.use": True,
            "font.size": 10,
            "axes.titlesize": 10,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.prop_cycle": plt.cycler(color=COLOURS),
            "legend.frameon": False,
            "image.cmap": "gray",
            "image.interpolation": "nearest",
        }
    )


def show_markdown(text: str) -> None:
    display({"text/markdown": text, "text/plain": text}, raw=True)


def show_source(*things: Any) -> None:
    """List functions or classes exactly as the package has them."""
    for thing in things:
        source = textwrap.dedent(inspect.getsource(thing))
        path = thing.__module__.replace(".", "/")
        show_markdown(f"From `{path}.py`:\n\n````python\n{source}````")


def play(frames: Iterable[np.ndarray], fps: float = 12, zoom: int = 1) -> None:
    """Loop images of one size: RGB or grey, as uint8, bool, or floats from 0 to 1."""
    images = []
    for frame in frames:
        if frame.dtype != np.uint8:
            frame = (255 * np.clip(frame, 0, 1)).astype(np.uint8)
        image = Image.fromarray(frame.repeat(zoom, 0).repeat(zoom, 1)).convert("RGB")
        images.append(image.quantize(method=Image.Quantize.FASTOCTREE))
    gif = _encoded(images[0], "gif", append_images=images[1:], duration=1000 / fps, loop=0)
    display({"image/gif": gif, "text/plain": "<animation>"}, raw=True)


def animate(figure: Figure, update: Callable, steps: Iterable, fps: float = 10) -> None:
    """Loop a figure, calling `update(step)` to change it before each frame."""
    frames = []
    for step in steps:
        update(step)
        frames.append(_pixels(figure))
        figure.set_layout_engine("none")  # the axes must not shift from frame to frame
    play(frames, fps)


def slider(draw: Callable[..., Figure], start: dict | None = None, **values: Sequence) -> None:
    """Show the figure that `draw(name=value, ...)` returns, with a slider for each name.

    A slider starts at its middle value, unless `start` gives it another. The book has an
    animation of the first one instead.
    """
    start = {name: options[len(options) // 2] for name, options in values.items()} | (start or {})
    if os.environ.get(BOOK_VARIABLE):
        name, options = next(iter(values.items()))
        picks = np.unique(np.linspace(0, len(options) - 1, 5).round().astype(int))
        play([_pixels(draw(**{**start, name: options[i]})) for i in picks], fps=1)
        return

    import ipywidgets

    sliders = {
        name: ipywidgets.SelectionSlider(
            options=[(f"{v:.4g}" if isinstance(v, float) else str(v), v) for v in options],
            value=start[name],
            description=name,
            continuous_update=False,
        )
        for name, options in values.items()
    }

    picture = ipywidgets.Image(layout={"width": "fit-content"})

    def redraw(_: Any = None) -> None:
        figure = draw(**{name: control.value for name, control in sliders.items()})
        picture.value = _encoded(Image.fromarray(_pixels(figure)), "png")

    redraw()
    for control in sliders.values():
        control.observe(redraw, "value")
    display(ipywidgets.VBox([*sliders.values(), picture]))


def _pixels(figure: Figure) -> np.ndarray:
    """Render the figure as RGB, and stop the notebook from also showing it as a still."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    plt.close(figure)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    return np.array(canvas.buffer_rgba())[..., :3]


def _encoded(image: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
