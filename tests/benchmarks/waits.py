"""Time what users wait for, through the commands: `python -m tests.benchmarks.waits [PART ...]`.

All footage but the crowd is synthetic. Memory is the Python process's peak, and needs Linux.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from imageio_ffmpeg import get_ffmpeg_exe

from labkit.archive import save_arrays
from labkit.command import print_table, progress
from labkit.course.chapters import chapters
from labkit.course.checking import examine
from labkit.video import write_video
from marvin.robot.room import film
from tests.course.standards import execute
from xuhogg.synthetic import Camera, Film, crossing, one_walk

MEASURED = """
import runpy, sys
try:
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
finally:
    print(*(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def command(*words):
    """Seconds and peak megabytes for one of our commands."""
    start = time.perf_counter()
    out = subprocess.check_output([sys.executable, "-c", MEASURED, *map(str, words)], text=True)
    return time.perf_counter() - start, int(out.split()[-1]) / 1024


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def start_up():
    for package in ("xuhogg", "marvin", "labkit"):
        yield f"{package} --help", f"{command(package, '--help')[0]:.2f} s"
        importing = [sys.executable, "-c", f"import {package}"]
        yield f"import {package}", f"{seconds(subprocess.check_call, importing):.2f} s"
    for package in ("xuhogg", "marvin"):
        yield f"{package} track --help", f"{command(package, 'track', '--help')[0]:.2f} s"


def demos():
    for package in ("xuhogg", "marvin"):
        for name in ("demo", "gradcheck"):
            yield f"{package} {name}", f"{command(package, name)[0]:.1f} s"


def notebooks():
    """Solved, and in one folder, so that chapters 7 and 10 run on the earlier answers."""
    for chapter in chapters():
        yield f"chapter {chapter.number}", f"{seconds(execute, chapter.solved(), Path()):.1f} s"


def checks():
    exercises = [task.exercise for chapter in chapters() for task in chapter.tasks()]
    slowest = max((seconds(examine, e, e.solution), e.name) for e in exercises if not e.choices)
    yield f"slowest check, {slowest[1]}", f"{slowest[0]:.2f} s"


def record(path, frames, count):
    """Loop `frames` into a video of `count` frames at 30 a second."""
    with write_video(path, 30) as add:
        for frame in islice(cycle(frames), count):
            add(frame)
    return path


def tracking():
    for width, height, counts in (320, 240, (900, 9000)), (1920, 1080, (600,)):
        heads, boxes = film(60, seed=5, fps=30, width=width)
        margin = (len(heads[0]) - height) // 2
        heads = heads[:, margin : margin + height]
        box = ",".join(map(str, boxes[0] - (0, margin, 0, 0)))
        walkers = [replace(w, frames=int(2.4 * w.frames)) for w in crossing(5).walkers]
        yard = Film(walkers, Camera(height, width), fps=30)
        for count in counts:
            runs = {
                "marvin": (record("heads.mp4", [*heads, *heads[::-1]], count), f"--box={box}"),
                "xuhogg": (record("yard.mp4", yard, count),),
            }
            for package, arguments in runs.items():
                took, peak = command(package, "track", *arguments, "--out", "tracked")
                work = f"{package} track, {count} frames of {width}x{height}"
                yield work, f"{took:.1f} s, {count / took:.0f} frames/s, {peak:.0f} MB"


def crowd():
    """The first 20 s of PETS, as a 1080p camera at 30 frames/s would give them."""
    if data := os.environ.get("TRACKING_DATA"):
        source = ["-i", Path(data, "walks", "pets2009", "vtest.avi"), "-t", "20"]
        enlarged = ["-vf", "scale=1920:1080,fps=30", "crowd.mp4"]
        subprocess.check_call([get_ffmpeg_exe(), "-v", "error", *source, *enlarged])
        took, peak = command("xuhogg", "track", "crowd.mp4", "--out", "tracked")
        yield "xuhogg track, PETS at 1920x1080", f"{600 / took:.0f} frames/s, {peak:.0f} MB"


def training():
    paths = [f"walk{n}.npz" for n in range(100)]
    for n, path in enumerate(paths):
        save_arrays(path, {"masks": np.array(list(one_walk(37 * n, 50, seed=n).masks()))})
    for count in (10, 100):
        for method in ("improved", "paper"):
            options = "--method", method, "--out", "model.npz"
            took, peak = command("xuhogg", "train", *paths[:count], *options)
            yield f"xuhogg train, {count} walks, {method}", f"{took:.1f} s, {peak:.0f} MB"


PARTS = {f.__name__: f for f in (start_up, demos, notebooks, checks, tracking, crowd, training)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    names = parser.parse_args().parts or PARTS
    if set(names) - set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    home = Path.cwd()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        rows = [row for name in names for row in progress(PARTS[name](), name)]
        os.chdir(home)
    print_table(["work", "took"], rows)


if __name__ == "__main__":
    main()
