"""Pictures of what the Bayesian nets and the experts have learned. Each returns a figure."""

from collections.abc import Mapping

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

from xuhogg.bayes.experts import division
from xuhogg.bayes.uncertainty import relevance
from xuhogg.eigenshapes import MODES
from xuhogg.model import Model
from xuhogg.spline import curve
from xuhogg.state import NAMES
from xuhogg.walks import Walk

ROWS = ["t − 4", "t − 3", "t − 2", "t − 1", "t", "strayed from GP", "GP's change", "GP"]
COLUMNS = [f"b{i + 1}" for i in range(MODES)] + ["dx", "dy"]


def draw_relevance(model: Model) -> Figure:
    """Which inputs each of the seven nets uses, after automatic relevance determination."""
    figure = Figure(figsize=(9, 8), layout="constrained")
    *axes, spare = figure.subplots(4, 2, sharey=True).ravel()
    tables = relevance(model)
    colours = colormaps["viridis"].with_extremes(bad="0.9")
    norm = PowerNorm(0.7, 0, np.nanmax(tables))
    for ax, table, name in zip(axes, tables, NAMES):
        image = ax.imshow(table, cmap=colours, norm=norm, aspect="auto")
        ax.set_xticks(range(len(COLUMNS)), COLUMNS, fontsize=7)
        ax.set_yticks(range(len(ROWS)), ROWS, fontsize=8)
        ax.set_title(f"the net for {name} at t + 1", fontsize=10)
    spare.axis("off")
    bar = spare.inset_axes((0.1, 0.55, 0.8, 0.08))
    figure.colorbar(image, bar, orientation="horizontal", label="rms ∂y/∂x\n(grey: not offered)")
    figure.suptitle("The inputs that each net uses")
    return figure


def draw_division(model: Model, walks: Mapping[str, Walk]) -> Figure:
    """Which expert the gate believes at each frame of each named walk."""
    figure = Figure(figsize=(9, 0.5 * len(walks) + 1.2), layout="constrained")
    axes = figure.subplots(len(walks), 1, sharex=True, squeeze=False)[:, 0]
    for ax, (name, walk) in zip(axes, walks.items()):
        shares = division(model, walk).T
        bands = ax.stackplot(np.arange(shares.shape[1]), shares)
        ax.set(ylim=(0, 1), yticks=[], xmargin=0)
        ax.set_ylabel(name, rotation=0, ha="right", va="center", fontsize=13)
    axes[-1].set_xlabel("pattern")
    figure.legend(bands, [f"expert {k + 1}" for k in range(len(bands))], loc="outside right center")
    figure.suptitle("How the gate divides the work")
    return figure


def draw_strides(walks: Mapping[str, Walk], every: int = 3) -> Figure:
    """Each named walk as a row of outlines, one for every few frames, spread out to be seen."""
    figure = Figure(figsize=(9, 0.7 * len(walks) + 0.5), layout="constrained")
    ax = figure.subplots()
    for row, walk in enumerate(walks.values()):
        for column, points in enumerate(curve(walk.controls[::every])):
            x, y = ((points - points.mean(axis=0)) / np.ptp(points[:, 1])).T
            ax.fill(every * (column + x / 0.6), row + y / 1.15, color="C0", linewidth=0)
    ax.set_yticks(range(len(walks)), list(walks), fontsize=13)
    ax.set(xlabel="frame", aspect=every * 1.15 / 0.6)
    ax.invert_yaxis()
    return figure
