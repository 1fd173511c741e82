"""Repeat the paper's experiment on a synthetic walker, from pixels to forecasts."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from labkit.archive import check_replaceable
from labkit.command import add_seed, print_paths, print_table, progress
from labkit.drawing import PALETTE, draw_path
from labkit.files import writing
from labkit.video import write_video
from xuhogg.boundary import restart, trace_boundary
from xuhogg.evaluation import evaluate
from xuhogg.forecast import forecast
from xuhogg.model import Model, fit_paper
from xuhogg.silhouette import segment
from xuhogg.spline import curve
from xuhogg.state import LAGS, NAMES, reported_states, to_controls, to_poses
from xuhogg.storage import save_model
from xuhogg.synthetic import DIRECTIONS, Film, later_film, training_film
from xuhogg.training import History, Settings
from xuhogg.walks import Walk, find_walks

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Training never stops early here, so that Figs. 7 and 8 can show what comes after.
SETTINGS = Settings(held_out=6, epochs=2000, patience=2000)
FIGURES = ["1-walks", "2-spline", "3-mode", "4-states", "7-errors", "8-weights", "9-forecasts"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, default=Path("xuhogg-demo"), help="folder (default xuhogg-demo)"
    )
    add_seed(parser)


def run(args: argparse.Namespace) -> None:
    names = ["model.npz", "forecasts.mp4", *(f"fig{name}.png" for name in FIGURES)]
    paths = [args.out / name for name in names]
    with writing(*paths) as (model_path, video_path, *figure_paths):
        check_replaceable(paths[0], "xuhogg model")
        film, later = training_film(args.seed), later_film(args.seed)
        frames, masks, walks = watch(film, "training")
        later_frames, _, later_walks = watch(later, "test")
        model, history = fit_paper(
            walks, SETTINGS, args.seed, later_walks, lambda e: progress(e, "training 35 nets")
        )
        save_model(model_path, model)
        write_forecasts(video_path, model, later_frames, later_walks, later.fps)
        figures = draw(model, history, frames, masks, walks, later_walks)
        for figure, path in zip(progress(figures, "drawing"), figure_paths):
            figure.savefig(path)
    print_counts(walks, later_walks, history)
    print("\nOne-step rms error on the test walks, in training standard deviations:")
    errors = evaluate(model, later_walks)
    print_table(["", *NAMES, "mean"], [(name, *e, e.mean()) for name, e in errors.items()])
    print()
    print_paths(paths)


def watch(film: Film, name: str) -> tuple[list[np.ndarray], list[np.ndarray], list[Walk]]:
    """The film's frames, and the silhouettes and walks that the paper's pipeline finds in them."""
    frames = list(progress(film, f"filming the {name} walks"))
    masks = list(progress(segment(frames), "finding silhouettes", len(frames)))
    return frames, masks, find_walks(progress(masks, "fitting splines"))


def write_forecasts(
    path: Path, model: Model, frames: Sequence[np.ndarray], walks: Sequence[Walk], fps: float
) -> None:
    """Each test frame with its outline in yellow, and in blue as forecast one frame before."""
    with write_video(path, fps) as add:
        for walk in walks:
            ahead = forecast(model, walk)
            expected = curve(to_controls(model.shapes, ahead.poses))
            for t, seen, guess in zip(ahead.frames, curve(walk.controls[LAGS + 1 :]), expected):
                frame = frames[t].copy()
                draw_path(frame, seen, PALETTE[0])
                draw_path(frame, guess, PALETTE[1])
                add(frame)


def draw(
    model: Model,
    history: History,
    frames: Sequence[np.ndarray],
    masks: Sequence[np.ndarray],
    walks: Sequence[Walk],
    later_walks: Sequence[Walk],
) -> list[Figure]:
    from xuhogg import figures

    arrows = list(DIRECTIONS)
    ends = [(frames[walk.frames[0]], frames[walk.frames[-1]]) for walk in walks]
    widest = walks[2].frames[np.ptp(walks[2].controls[..., 0], axis=1).argmax()]
    boundary = trace_boundary(masks[widest])
    later_states = [reported_states(to_poses(model.shapes, w.controls)) for w in later_walks]
    forecasts = [forecast(model, walk).states for walk in later_walks]
    return [
        figures.draw_walks(ends, walks, arrows),
        figures.draw_spline(restart(boundary)),
        figures.draw_mode(model.shapes),
        figures.draw_states([reported_states(poses) for poses in model.training], arrows),
        figures.draw_errors(history),
        figures.draw_weights(history),
        figures.draw_forecasts([states[LAGS:] for states in later_states], forecasts, arrows),
    ]


def print_counts(walks: Sequence[Walk], later_walks: Sequence[Walk], history: History) -> None:
    states = sum(len(walk.frames) - 1 for walk in walks)
    patterns, held_out = states - LAGS * len(walks), (SETTINGS.held_out or 0) * len(walks)
    rows = [
        ("states in the training walks", states, 460),
        ("patterns", patterns, 420),
        ("  for training", patterns - held_out, 372),
        ("  for validation", held_out, 48),
        ("test patterns", sum(len(walk.frames) - 1 - LAGS for walk in later_walks), 352),
        ("weights in the net for b1", history.weights.shape[-1], 241),
    ]
    print_table(["synthetic footage", "ours", "paper"], rows)
