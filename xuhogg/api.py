"""What `import xuhogg` offers: each command's job, as a function."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from labkit.errors import InputError
from labkit.video import Video
from xuhogg.bayes.fit import fit_bayes
from xuhogg.detector.picture import detect as detect
from xuhogg.evaluation import evaluate as evaluate
from xuhogg.gaps import predict as predict
from xuhogg.inputs import check_method, segment_video
from xuhogg.inputs import read_walks as read_walks
from xuhogg.model import Model, fit_paper
from xuhogg.storage import load_model as load_model
from xuhogg.storage import save_model as save_model
from xuhogg.tracking.hidden import in_full_view
from xuhogg.tracking.video import track as track
from xuhogg.walks import Walk


def segment(video: Path | str, method: str = "improved") -> Iterator[np.ndarray]:
    """Filled silhouettes, bool (H, W), for each frame of a video file, a GIF or a folder."""
    check_method(method)
    return (found.mask for found in segment_video(Video(video), method))


def train(walks: Sequence[Walk], method: str = "improved", seed: int = 0) -> Model:
    """Eigenshapes and a forecaster from a list of walks, less their partly hidden frames."""
    check_method(method)
    whole = [part for walk in walks for part in in_full_view(walk)]
    if not whole:
        raise InputError("there is no walk to learn from in which the walker is in full view")
    return fit_paper(whole, seed=seed)[0] if method == "paper" else fit_bayes(whole, seed)
