import subprocess
import sys
import time

import numpy as np
import pytest

from labkit.archive import save_model
from xuhogg.__main__ import main
from xuhogg.commands.train_detector import CHECKPOINT, to_arrays
from xuhogg.detector.storage import load_detector
from xuhogg.detector.training import new_run


def test_another_runs_checkpoint_is_kept(tmp_path, capsys):
    save_model(tmp_path / "d.checkpoint.npz", CHECKPOINT, to_arrays(new_run(seed=3, steps=50)))
    assert main(["train-detector", "--out", str(tmp_path / "d.npz")]) == 1
    assert "--seed 3 --steps 50" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["d.checkpoint.npz"]


@pytest.mark.slow
def test_a_short_run_learns_and_ends_alike_if_it_is_killed_on_the_way(tmp_path):
    def command(name):
        options = "--steps", "60", "--out", tmp_path / name
        quick = "from xuhogg.commands import train_detector as t; t.EVERY = 1"
        script = f"{quick}; from xuhogg.__main__ import main; main()"
        return [sys.executable, "-c", script, "train-detector", *options]

    lines = subprocess.check_output(command("whole.npz"), text=True).splitlines()
    costs = [float(line.split()[-1]) for line in lines if "cost" in line]
    assert costs[-1] < 0.8 * costs[0]

    with subprocess.Popen(command("parts.npz")) as process:
        while process.poll() is None and not (tmp_path / "parts.checkpoint.npz").exists():
            time.sleep(0.05)
        process.kill()
    assert "going on from step" in subprocess.check_output(command("parts.npz"), text=True)
    whole, parts = (load_detector(tmp_path / name) for name in ("whole.npz", "parts.npz"))
    assert all(np.array_equal(whole[name], parts[name]) for name in whole)
    assert not (tmp_path / "parts.checkpoint.npz").exists()
