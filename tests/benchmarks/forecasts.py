"""Forecast errors on real and synthetic walks: the tables in book/forecasts.md.

python -m tests.benchmarks.forecasts [split] [people] [gaps] [variables] [synthetic]
"""

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from labkit.command import print_table
from xuhogg import synthetic
from xuhogg.bayes.experts import fit_experts
from xuhogg.bayes.fit import fit_bayes, mirror
from xuhogg.bayes.uncertainty import error_bars
from xuhogg.eigenshapes import centre_and_size
from xuhogg.evaluation import evaluate, rms
from xuhogg.forecast import forecast, frames_needed
from xuhogg.gaps import predict
from xuhogg.inputs import read_walks
from xuhogg.model import Model, fit_paper
from xuhogg.spline import fill_spline
from xuhogg.state import LAGS, NAMES, fit_scaling, reported_states, to_controls, to_poses
from xuhogg.training import Settings
from xuhogg.walks import Walk, find_walks

TEST_PEOPLE = ("lyova", "moshe", "shahar")
HIDDEN = 10
METHODS = {
    "paper": lambda walks, seed: fit_paper(walks, seed=seed)[0],
    "paper, exact gradient": lambda walks, seed: fit_paper(walks, EXACT, seed)[0],
    "experts": lambda walks, seed: fit_experts(walks, seed=seed),
    "default, not trained through time": lambda w, seed: without_through_time(fit_bayes(w, seed)),
    "default": fit_bayes,
}
EXACT = Settings(through_time=True)


@dataclass
class Clip:
    person: str
    masks: np.ndarray
    walk: Walk


def weizmann(data):
    clips = []
    for path in sorted(Path(data, "walks", "weizmann").glob("*_walk*.npz")):
        masks = np.load(path)["masks"]
        clips += [Clip(path.name.split("_")[0], masks, walk) for walk in find_walks(masks)]
    return clips


def split(clips, people=TEST_PEOPLE):
    return [c for c in clips if c.person not in people], [c for c in clips if c.person in people]


def walks_of(clips):
    return [clip.walk for clip in clips]


def errors(model, walks, steps):
    means = {name: float(error.mean()) for name, error in evaluate(model, walks, steps).items()}
    return means | {"classical": min(means["repeat"], means["Kalman"])}


def with_mirror_images(model, walks):
    """The same model, with baselines that are trained on mirrored walks too, as our nets are."""
    mirrored = [to_poses(model.shapes, mirror(walk.controls)) for walk in walks]
    return Model(model.shapes, model.scaling, model.predictor, [*model.training, *mirrored])


def truth(model, walk):
    return reported_states(to_poses(model.shapes, walk.controls))


def deviation(model):
    return fit_scaling([reported_states(poses) for poses in model.training]).deviation


def coverage(model, walks):
    misses = [np.abs(forecast(model, walk).states - truth(model, walk)[LAGS:]) for walk in walks]
    bars = [error_bars(model, walk) for walk in walks]
    return float(np.mean(np.concatenate(misses) <= np.concatenate(bars)))


def overlap(clips, outlines):
    """Mean IoU of `outlines(walk)`, one for each frame that can be forecast HIDDEN frames on."""
    scores = []
    for clip in clips:
        masks = clip.masks[clip.walk.frames[LAGS + HIDDEN :]]
        for controls, mask in zip(outlines(clip.walk), masks, strict=True):
            drawn = fill_spline(controls, mask.shape)
            scores.append((drawn & mask).sum() / (drawn | mask).sum())
    return float(np.mean(scores))


def hidden_overlap(model, clips):
    return overlap(clips, lambda w: to_controls(model.shapes, forecast(model, w, HIDDEN).poses))


def sliding_overlap(training, test):
    """The last outline at constant velocity, averaged over as many frames as suits training."""

    def slid(frames):
        def outlines(walk):
            centres = centre_and_size(walk.controls)[0]
            now = np.arange(LAGS, len(centres) - HIDDEN)
            then = np.maximum(now - frames, 0)
            velocity = (centres[now] - centres[then]) / (now - then)[:, None]
            return walk.controls[now] + HIDDEN * velocity[:, None]

        return outlines

    return overlap(test, max(map(slid, (5, 14, 28)), key=lambda f: overlap(training, f)))


def error_with_gaps(model, walks, share, seed=0):
    """One-step error over the same frames, when `share` of the frames is lost at random."""
    rng, misses = np.random.default_rng(seed), []
    for walk in walks:
        kept = rng.random(len(walk.frames)) >= share
        kept[: LAGS + 1] = kept[-1] = True
        guess = predict(model, Walk(walk.frames[kept], walk.controls[kept])).states
        misses.append(guess - truth(model, walk)[LAGS:])
    return float(np.mean(rms(np.concatenate(misses)) / deviation(model)))


def casia(data, person):
    """Training and test walks: takes 1-2 and takes 3-4."""
    folder = Path(data, "walks", "casia_a")
    takes = (sorted(folder.glob(f"{person}_*_[{numbers}].npz")) for numbers in ("12", "34"))
    return [[walk for path in paths for walk in read_walks(path)] for paths in takes]


def over_best_baseline(model, test, steps):
    """Each variable's error over that of its best baseline."""
    found = evaluate(model, test, steps)
    return found.pop("nets") / np.min(list(found.values()), axis=0)


def without_through_time(model):
    return replace(model, predictor=replace(model.predictor, later=model.predictor.first))


def print_methods(training, test, seeds):
    """A row for each method: its error at one step and at ten, each also over the baselines'."""
    scores = {}
    for name, fit in METHODS.items():
        models = [fit(training, seed) for seed in (seeds if name == "default" else seeds[:1])]
        for seed, model in zip(seeds, models):
            scores[f"{name}, seed {seed}"] = [errors(model, test, k)["nets"] for k in (1, HIDDEN)]
    base = [errors(model, test, k) for k in (1, HIDDEN)]
    # The mirror images widen the deviations that errors are divided by, so divide again.
    both = with_mirror_images(model, training)
    rescale = deviation(both) / deviation(model)
    mirrored = [float(np.mean(evaluate(both, test, k)["ridge"] * rescale)) for k in (1, HIDDEN)]
    rows = {name: [b[name] for b in base] for name in ("repeat", "Kalman", "ridge")}
    rows |= {"ridge, with mirror images": mirrored} | scores
    print_table(
        ["method", "1 step", "/ classical", "/ ridge", "10 steps", "/ classical", "/ ridge"],
        [
            [name, *(x for e, b in zip(row, base) for x in (e, e / b["classical"], e / b["ridge"]))]
            for name, row in rows.items()
        ],
    )


def person_row(training, test):
    model, walks = fit_bayes(walks_of(training)), walks_of(test)
    ratios = []
    for steps in 1, HIDDEN:
        e = errors(model, [w for w in walks if len(w.frames) >= frames_needed(steps)], steps)
        ratios += [e["nets"] / e["classical"], e["nets"] / e["ridge"]]
    ious = hidden_overlap(model, test), sliding_overlap(training, test)
    return [*ratios, coverage(model, walks), *ious]


def main(parts):
    header = ["left out", "1 / classical", "1 / ridge", "10 / classical", "10 / ridge"]
    header += ["coverage", "IoU", "sliding IoU"]
    if "synthetic" in parts:
        films = synthetic.training_film(), synthetic.later_film()
        print_methods(*(find_walks(film.masks()) for film in films), seeds=[0])
    if not {"split", "people", "gaps", "variables"} & set(parts):
        return
    clips = weizmann(os.environ.get("TRACKING_DATA") or sys.exit("set TRACKING_DATA first"))
    training, test = split(clips)
    if "split" in parts:
        print_methods(walks_of(training), walks_of(test), seeds=[0, 1, 2])
        print_table(header, [["the three test people", *person_row(training, test)]])
    if "people" in parts:
        people = sorted({clip.person for clip in clips})
        rows = [person_row(*split(clips, [person])) for person in people]
        rows.append(np.mean(rows, axis=0).tolist())
        print_table(header, [[name, *row] for name, row in zip([*people, "mean"], rows)])
    if "gaps" in parts:
        model = fit_bayes(walks_of(training))
        rows = [[f"{s:.0%}", error_with_gaps(model, walks_of(test), s)] for s in (0, 0.2, 0.5)]
        print_table(["frames lost", "error"], rows)
    if "variables" in parts:
        sets = {"Weizmann": (walks_of(training), walks_of(test))}
        sets |= {f"CASIA-A {p}": casia(os.environ["TRACKING_DATA"], p) for p in ("lqf", "zyf")}
        models = {name: fit_bayes(walks) for name, (walks, _) in sets.items()}
        rows = [
            [name, steps, *over_best_baseline(models[name], walks, steps)]
            for steps in (1, HIDDEN)
            for name, (_, walks) in sets.items()
        ]
        print_table(["over the best baseline", "steps", *NAMES], rows)


if __name__ == "__main__":
    main(sys.argv[1:] or ["split", "people", "gaps", "variables", "synthetic"])
