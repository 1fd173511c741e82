"""Beyond the paper: a convolutional people detector that has seen only drawings."""

from pathlib import Path

DEFAULT_DETECTOR = Path(__file__).with_name("default_detector.npz")
