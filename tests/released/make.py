"""Write a release's fixtures, from synthetic footage.

Run this file from a checkout of the release, so that its code does the writing:

    PYTHONPATH=$PWD python PATH/TO/make.py FOLDER
"""

import json
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

from labkit.course.chapters import chapters
from labkit.course.keeping import keep
from labkit.video import write_video
from marvin.robot.room import film
from xuhogg.synthetic.camera import Camera
from xuhogg.synthetic.film import Film, Walker


def run(line, output=None):
    printed = subprocess.check_output([sys.executable, "-m", *line.split()])
    if output:
        Path(output).write_bytes(printed)


def record(name, frames):
    with write_video(name, 12.5) as add:
        for frame in frames:
            add(frame)


def xuhogg_models(out):
    record("walk.mp4", Film([Walker(frames=24, speed=1.6)], Camera(height=120, width=200)))
    run(f"xuhogg segment walk.mp4 --out {out}/walk.npz")
    for method, options in ("paper", "--epochs 50"), ("improved", ""):
        name = f"{out}/xuhogg-{method}"
        run(f"xuhogg train {out}/walk.npz --method {method} {options} --out {name}.npz")
        run(f"xuhogg states {name}.npz {out}/walk.npz", f"{name}-states.csv")
        run(f"xuhogg predict {name}.npz {out}/walk.npz --steps 3", f"{name}-3-steps.csv")
        bars = "--error-bars" if method == "improved" else ""
        run(f"xuhogg predict {name}.npz {out}/walk.npz {bars}", f"{name}-1-step.csv")


def marvin_models(out):
    frames, boxes = film(24, fps=15, balloons=0)
    record("taught.mp4", frames[:12])
    record(out / "head.mp4", frames[12:])
    box = ",".join(map(str, boxes[0]))
    for method in "paper", "improved":
        run(f"marvin track taught.mp4 --box {box} --method {method} --out {method}")
        shutil.copy(f"{method}/model.npz", out / f"marvin-{method}.npz")
        run(f"marvin track {out}/head.mp4 --model {method}/model.npz --out again")
        shutil.copy("again/track.csv", out / f"marvin-{method}-track.csv")


def course_work(out):
    exercises = {task.exercise.name: task.exercise for c in chapters() for task in c.tasks()}
    for exercise in exercises.values():
        if not exercise.choices:
            keep(exercise, ["import numpy as np", exercise.worked()])
    shutil.make_archive(out / "my_answers", "zip", base_dir="my_answers")

    names = exercises["halved"], exercises["occluder_share"], chapters()[0].tasks()[0].exercise
    run(f"labkit assign {' '.join(e.name for e in names)} --student ada --out assignment")
    handout = json.loads(Path("assignment/handouts/ada.ipynb").read_bytes())
    cells = {cell["id"]: cell for cell in handout["cells"]}
    for exercise in names[:2]:  # the third is left unsolved
        cells[f"answer-{exercise.name}"]["source"] = exercise.worked("ada")
    Path("assignment/inbox/ada.ipynb").write_text(json.dumps(handout))
    Path("assignment/nbgrader/nbgrader.log").unlink()
    shutil.make_archive(out / "assignment", "zip", base_dir="assignment")
    run("labkit grade assignment")
    shutil.copy("assignment/grades.csv", out)


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for write in marvin_models, xuhogg_models, course_work:
            write(folder)
