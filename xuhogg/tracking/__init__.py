"""Beyond the paper: a video-rate tracker of several people."""

from pathlib import Path

DEFAULT_MODEL = Path(__file__).with_name("default_model.npz")
