"""Checkpoints: a live run's model is saved as it learns, so that no teaching is lost."""

import itertools
import math
import time
from pathlib import Path

from labkit.files import writing
from marvin.tracker import Tracker

INTERVAL = 5.0  # seconds between saves, at least


class Checkpointer:
    """Saves one run's weights in `folder`, under a name that no earlier run has used."""

    def __init__(self, tracker: Tracker, folder: Path) -> None:
        self.tracker, self.folder = tracker, folder
        self.path: Path | None = None
        self.corrections, self.saved_at = 0, -math.inf
        with writing(self.unused_name()):
            pass  # fail now, and not after the teaching, if the folder cannot be written to

    def unused_name(self) -> Path:
        names = (f"model-{n}.npz" if n > 1 else "model.npz" for n in itertools.count(1))
        return next(self.folder / name for name in names if not (self.folder / name).exists())

    def save(self) -> Path:
        self.path = self.path or self.unused_name()
        self.tracker.save(self.path)
        return self.path

    def save_if_changed(self, corrections: int) -> None:
        """Save if there have been new corrections, in case the program is killed outright."""
        if corrections > self.corrections and time.monotonic() > self.saved_at + INTERVAL:
            self.save()
            self.corrections, self.saved_at = corrections, time.monotonic()
