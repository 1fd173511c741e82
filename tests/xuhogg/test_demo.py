import re

import pytest

from labkit.images import read_image
from labkit.video import Video
from xuhogg.__main__ import main
from xuhogg.storage import load_model


@pytest.mark.slow
def test_the_demo_has_the_papers_counts_and_beats_the_classical_baselines(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path), "--seed", "3"]) == 0
    out = capsys.readouterr().out
    counts = re.findall(r"(\d+) +(\d+)$", out, re.MULTILINE)
    assert counts == [(n, n) for n in ("460", "420", "372", "48", "352", "241")]
    means = dict(re.findall(r"^(\w+) .* (\d\.\d+)$", out, re.MULTILINE))
    assert float(means["nets"]) < 0.85 * min(float(means["repeat"]), float(means["Kalman"]))

    assert [read_image(path).std() > 10 for path in tmp_path.glob("fig*.png")] == [True] * 7
    assert Video(tmp_path / "forecasts.mp4").count == 352
    assert len(load_model(tmp_path / "model.npz").training) == 8
