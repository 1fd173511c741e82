"""Marvin beside OpenCV on real heads: `python -m tests.benchmarks.heads [TABLE ...]`."""

import argparse
import os
import time
from functools import partial
from pathlib import Path

import numpy as np

import marvin
from labkit.command import print_table, progress
from marvin.improved.ideas import NAMES, Ideas
from marvin.supervised import follow, score
from tests.benchmarks import head_protocols as protocols
from tests.benchmarks.head_protocols import HELD_OUT, INDOORS, TUNING, figures, improved

CLIPS = TUNING + HELD_OUT
SEEDS = 0, 1, 2
COLUMNS = ["corrections", "every 6th frame", "one pass, 10 px", "supervised, 4 px"]
TRACKERS = {  # those that draw no random numbers are run once
    "improved": [partial(marvin.Tracker, seed) for seed in SEEDS],
    "improved, click": [partial(protocols.Clicked, seed) for seed in SEEDS],
    "paper": [partial(marvin.Tracker, seed, "paper") for seed in SEEDS],
    "CSRT": [partial(protocols.OpenCV, "CSRT")],
    "KCF": [partial(protocols.OpenCV, "KCF")],
    "unmoving box": [protocols.Still],
}


def clips(names=CLIPS):
    return [protocols.load(Path(os.environ["TRACKING_DATA"]) / "heads" / name) for name in names]


def cells(row):
    return f"{row[0]:.2f}", f"{row[1]:.1f}", f"{row[2]:.1f}%", f"{row[3]:.1f}%"


def trackers():
    """Every tracker on every clip."""
    results = {  # (seeds, clips, columns)
        name: np.array([[figures(make, *clip) for clip in clips()] for make in makers])
        for name, makers in progress(TRACKERS.items(), "trackers")
    }
    rows = [(name, *cells(table.mean(axis=(0, 1)))) for name, table in results.items()]
    for seed, table in zip(SEEDS, results["improved"]):
        rows.append((f"improved, seed {seed}", *cells(table.mean(axis=0))))
    for name in "improved", "CSRT":
        tuning, held_out = np.split(results[name].mean(axis=0), [len(TUNING)])
        rows.append((f"{name}, tuning clips", *cells(tuning.mean(axis=0))))
        rows.append((f"{name}, other clips", *cells(held_out.mean(axis=0))))
    print_table(["tracker", *COLUMNS], rows)
    for c, column in enumerate(COLUMNS):
        print()
        rows = [(name, *(f"{v:.1f}" for v in t.mean(axis=0)[:, c])) for name, t in results.items()]
        print_table([column, *CLIPS], rows)


def cpu():
    """Processor time in the supervised protocol, corrections included: the mean over runs."""
    times = {name: [] for name in TRACKERS}
    for frames, boxes in progress(clips(), "clips"):
        for name, makers in TRACKERS.items():
            for make in makers:
                start = time.process_time()
                score(follow(make(), frames, boxes))
                times[name].append(1000 * (time.process_time() - start) / len(frames))
    rows = [(name, np.mean(t), np.mean(t) / np.mean(times["CSRT"])) for name, t in times.items()]
    print_table(["tracker", "ms per frame", "share of CSRT's"], rows)


def varied_table(makers, delays):
    rows = []
    for name, make in progress(makers.items(), "varied"):
        for delay in delays:
            row = np.mean([protocols.varied(make, *clip, delay) for clip in clips()], axis=0)
            rows.append((name, delay, f"{row[0]:.2f}", f"{row[1]:.1f}", f"{row[2]:.1f}%"))
    print_table(["varied", "delay", "corrections", "every 6th frame", "within 4 px"], rows)


def varied():
    """Every tracker on six runs of each clip."""
    varied_table({name: makers[0] for name, makers in TRACKERS.items()}, delays=[0])


def occlusion():
    """Five hidings in each indoor clip."""
    makers = {
        "improved": TRACKERS["improved"],
        "without likeness": [partial(improved, 0, Ideas(likeness=False))],
        "without wide_search": [partial(improved, 0, Ideas(wide_search=False))],
        "paper": TRACKERS["paper"],
    }
    rows = []
    for name, group in progress(makers.items(), "occlusion"):
        trials = [protocols.occlusions(make(), *clip) for make in group for clip in clips(INDOORS)]
        there, elsewhere, hidden, before = np.mean(trials, axis=(0, 1))
        rows.append((name, f"{there:.0%}", f"{elsewhere:.0%}", f"{before:.2f}", f"{hidden:.2f}"))
    print_table(["tracker", "found", "found elsewhere", "confidence before", "while hidden"], rows)


def ideas():
    """The varied protocol with each idea left out, from three neighbouring starts."""
    makers = {f"without {name}": partial(improved, 0, Ideas(**{name: False})) for name in NAMES}
    varied_table({"every idea": improved, **makers}, delays=range(3))


def main():
    tables = {table.__name__: table for table in (varied, trackers, cpu, occlusion, ideas)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(tables)}")
    chosen = parser.parse_args().tables or list(tables)
    if set(chosen) - set(tables):
        parser.error(f"the tables are {', '.join(tables)}")
    if not os.environ.get("TRACKING_DATA"):
        parser.error("set TRACKING_DATA to the folder of real clips")
    for name in chosen:
        tables[name]()
        print(flush=True)


if __name__ == "__main__":
    main()
