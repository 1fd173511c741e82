"""Our versions of the paper's Figs. 1-4 and 7-9. Each function returns a Matplotlib figure."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from xuhogg.boundary import principal_axis
from xuhogg.eigenshapes import Eigenshapes
from xuhogg.spline import curve, fit_spline
from xuhogg.state import NAMES
from xuhogg.training import History
from xuhogg.walks import Walk

SHOWN = ("b1", "b5")  # the two variables of Figs. 4 and 9


def draw_walks(
    ends: Sequence[tuple[np.ndarray, np.ndarray]], walks: Sequence[Walk], labels: Sequence[str]
) -> Figure:
    """Fig. 1: each walk's first and last frame, given in `ends`, with the outline found there."""
    figure = Figure(figsize=(12, 7.8), layout="constrained")
    panels = figure.subplots(len(walks) // 2, 4).reshape(-1, 2)
    for axes, frames, walk, label in zip(panels, ends, walks, labels):
        for ax, frame, t, which in zip(axes, frames, (0, -1), ("first", "last")):
            ax.imshow(frame, extent=(0, frame.shape[1], frame.shape[0], 0))
            ax.fill(*curve(walk.controls[t]).T, fill=False, color="yellow", linewidth=0.8)
            ax.set_title(f"{label} {which} frame", fontsize=10)
            ax.axis("off")
    figure.suptitle("Fig. 1. The eight training walks (synthetic)")
    return figure


def draw_spline(boundary: np.ndarray) -> Figure:
    """Fig. 2: a boundary, (N, 2), with its principal axis, and the B-spline fitted to it."""
    figure = Figure(figsize=(8, 5.5), layout="constrained")
    left, right = figure.subplots(1, 2, sharex=True, sharey=True)
    centre, up = principal_axis(boundary)
    axis = centre + np.outer([-0.6, 0.6], up) * np.ptp(boundary[:, 1])
    left.plot(*boundary.T, "k.", markersize=2, label="boundary")
    left.plot(*axis.T, "C1--", label="principal axis")
    left.plot(*boundary[0], "C3o", label="reference point")
    left.set(title=f"(a) {len(boundary)} boundary points", ylabel="y (pixels)")
    controls = fit_spline(boundary)
    right.fill(*curve(controls).T, fill=False, color="C0", label="cubic B-spline")
    right.plot(*controls.T, "C2+", label="control points")
    right.set(title=f"(b) {len(controls)} control points")
    for ax in (left, right):
        ax.set(aspect="equal", xlabel="x (pixels)")
    left.invert_yaxis()
    figure.legend(loc="outside right center")
    figure.suptitle("Fig. 2. From boundary to spline")
    return figure


def draw_mode(shapes: Eigenshapes) -> Figure:
    """Fig. 3: the mean shape, and the first mode out to ±1.5 standard deviations."""
    figure = Figure(figsize=(9, 3.8), layout="constrained")
    axes = figure.subplots(1, 5, sharex=True, sharey=True)
    for ax, k in zip(axes, np.linspace(-1.5, 1.5, 5)):
        x = shapes.shape(k * np.sqrt(shapes.variances[:1]))
        ax.fill(*curve(x.reshape(-1, 2)).T, facecolor="0.88", edgecolor="C0" if k else "k")
        ax.set(aspect="equal", title=f"b1 = {k:+g} σ" if k else "mean")
        ax.axis("off")
    axes[0].invert_yaxis()
    figure.suptitle("Fig. 3. The first mode of variation")
    return figure


def draw_states(states: Sequence[np.ndarray], labels: Sequence[str]) -> Figure:
    """Fig. 4: b1 and b5 along each walk, from its compact states, (T, 7)."""
    figure, axes = _walk_after_walk(states, labels, "state")
    _plot_walks(axes, states, color="k", linewidth=1)
    figure.suptitle("Fig. 4. Two shape parameters over the training walks")
    return figure


def draw_errors(history: History) -> Figure:
    """Fig. 7: the errors of the chosen nets for b1 and dx as training goes on."""
    figure = Figure(figsize=(10, 4), layout="constrained")
    when, start = history.best()
    curves = [
        (history.training, "k-", "training"),
        (history.validation, "C0--", "validation"),
        (history.test, "C1:", "test"),
    ]
    for ax, name in zip(figure.subplots(1, 2), ("b1", "dx")):
        n = NAMES.index(name)
        for errors, style, label in curves:
            if errors is not None:
                ax.plot(history.epochs[1:], errors[1:, n, start[n]], style, label=label)
        stop = history.epochs[when[n]]
        ax.axvline(stop, color="0.7", zorder=0, label="least validation error")
        ax.set(xlabel="epoch", ylabel="rms error (training standard deviations)")
        ax.set_title(f"{name}: stop at epoch {stop}")
    ax.legend()
    figure.suptitle("Fig. 7. Error against time spent training")
    return figure


def draw_weights(history: History) -> Figure:
    """Fig. 8: the weights of b1's net where early stopping leaves them, and at the very end."""
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    when, start = history.best()
    weights = history.weights[:, 0, start[0]]
    bins = np.linspace(-1, 1, 42) * np.abs(weights).max()
    for ax, k in zip(figure.subplots(1, 2, sharey=True), (when[0], -1)):
        ax.hist(weights[k], bins)
        ax.set(xlabel="weight", ylabel="count")
        ax.set_title(f"epoch {history.epochs[k]}: standard deviation {weights[k].std():.3f}")
    figure.suptitle(f"Fig. 8. The {weights.shape[1]} weights of the net for b1")
    return figure


def draw_forecasts(
    targets: Sequence[np.ndarray], forecasts: Sequence[np.ndarray], labels: Sequence[str]
) -> Figure:
    """Fig. 9: true states and their one-step forecasts, each (P, 7) per walk."""
    figure, axes = _walk_after_walk(targets, labels, "pattern")
    _plot_walks(axes, targets, color="k", marker="D", markersize=3, mfc="none", linewidth=0.5)
    _plot_walks(axes, forecasts, color="C0", marker="+", markersize=5, linestyle="none")
    lines = axes[0].get_lines()
    figure.legend([lines[-1 - len(forecasts)], lines[-1]], ["true", "forecast"], ncols=2)
    figure.suptitle("Fig. 9. One step ahead on the test walks")
    return figure


def _walk_after_walk(
    walks: Sequence[np.ndarray], labels: Sequence[str], unit: str
) -> tuple[Figure, Sequence[Axes]]:
    """Axes for b1 and b5, on which the walks lie end to end between dotted lines."""
    figure = Figure(figsize=(12, 5.5), layout="constrained")
    axes = figure.subplots(2, 1, sharex=True)
    edges = np.cumsum([0, *map(len, walks)]) - 0.5
    for ax, name in zip(axes, SHOWN):
        ax.set(ylabel=f"{name} (body heights)", xlim=(edges[0], edges[-1]))
        for edge in edges:
            ax.axvline(edge, color="0.5", linestyle=":")
    arrows = axes[0].secondary_xaxis("top")
    arrows.set_xticks((edges[:-1] + edges[1:]) / 2, labels, fontsize=14)
    arrows.tick_params(length=0)
    axes[1].set_xlabel(unit)
    return figure, axes


def _plot_walks(axes: Sequence[Axes], walks: Sequence[np.ndarray], **style: object) -> None:
    for walk, first in zip(walks, np.cumsum([0, *map(len, walks)])):
        for ax, name in zip(axes, SHOWN):
            (line,) = ax.plot(first + np.arange(len(walk)), walk[:, NAMES.index(name)])
            line.set(**style)
