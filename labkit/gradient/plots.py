"""The report's two pictures."""

import textwrap

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from labkit.gradient.comparison import Comparison
from labkit.gradient.probe import Probe
from labkit.gradient.slopes import central_difference

KINDS = {
    "not measured": "#eeeeee",
    "right": "#a1d99b",
    "kink or unsure": "#fdd835",
    "wrong": "#000000",
}
MOST_CELLS = 100  # along each side of a map, so that one wrong entry stays visible


def plot_steps(probe: Probe, c: Comparison, entry: str) -> Figure:
    """Error against step size at the worst entry: a V if it is right, a flat floor if not."""
    line = probe.line(c.worst_flat)
    steps = np.geomspace(1e-13 * probe.size, probe.scale, 53)
    a, n = c.analytic[c.worst], np.array([central_difference(line, h) for h in steps])
    errors = np.abs(a - n) / np.maximum(np.maximum(abs(a), np.abs(n)), np.finfo(float).tiny)
    figure, axes = plt.subplots(figsize=(7, 3.2), layout="constrained")
    axes.loglog(steps, np.maximum(errors, 1e-16), ".-", label="central difference")
    axes.axhline(c.tolerance, color="grey", linestyle="--", label="tolerance")
    axes.set(xlabel="step h", ylabel="relative error", ylim=(5e-17, 10))
    axes.set_title(f"Error against step size at {entry}", parse_math=False)
    axes.legend(loc="lower left")
    return figure


def plot_entries(c: Comparison, title: str) -> Figure:
    """The two gradients on one colour scale, and a map of where they disagree."""
    figure, panels = plt.subplots(1, 3, figsize=(9, 3.2), layout="constrained")
    rows, columns = as_matrix(c.analytic).shape
    style = {"extent": (-0.5, columns - 0.5, rows - 0.5, -0.5), "aspect": "auto"}
    numerical = np.where(c.judged, c.numerical, np.nan)
    colours = plt.get_cmap("RdBu_r").with_extremes(bad="#cccccc")
    limit = np.nanmax(np.abs([c.analytic, numerical])) or 1.0
    for axes, gradient in zip(panels, (c.analytic, numerical)):
        image = axes.imshow(pool(gradient), colours, vmin=-limit, vmax=limit, **style)
    figure.colorbar(image, ax=panels[:2])
    kinds = np.select([c.wrong, c.kinks | c.doubtful, c.judged], [3, 2, 1])
    panels[2].imshow(pool(kinds), ListedColormap(list(KINDS.values())), vmin=0, vmax=3, **style)
    patches = [Patch(color=colour, label=kind) for kind, colour in KINDS.items()]
    panels[2].legend(handles=patches, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    for axes, name in zip(panels, ("analytic", "numerical", "verdict")):
        axes.set_title(name)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
    if c.analytic.ndim > 2:
        panels[0].set_ylabel(f"the first {c.analytic.ndim - 1} axes, flattened")
    figure.suptitle(textwrap.fill(title, 100), parse_math=False)
    return figure


def as_matrix(array: np.ndarray) -> np.ndarray:
    return array.reshape(-1, array.shape[-1] if array.ndim else 1)


def pool(array: np.ndarray) -> np.ndarray:
    """The array as a matrix small enough to see: each cell keeps its block's largest entry."""
    high = low = as_matrix(array)
    for axis, length in enumerate(high.shape):
        starts = np.linspace(0, length, min(length, MOST_CELLS), endpoint=False).astype(int)
        high, low = np.fmax.reduceat(high, starts, axis), np.fmin.reduceat(low, starts, axis)
    return np.where(high >= -low, high, low)
