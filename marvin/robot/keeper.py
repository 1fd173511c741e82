"""Keeping what a live run has learned: it took someone's time to teach."""

import itertools
import math
import time
from pathlib import Path

from labkit.files import writing
from marvin.tracker import Tracker

INTERVAL = 5.0  # seconds between saves, at least


class Keeper:
    """Saves one run's weights in `folder`, under a name that no earlier run has used."""

    def __init__(self, tracker: Tracker, folder: Path) -> None:
        self.tracker, self.folder = tracker, folder
        self.path: Path | None = None
        self.lessons, self.saved_at = 0, -math.inf
        with writing(self.unused_name()):
            pass  # fail now, and not after the teaching, if the folder cannot be written to

    def unused_name(self) -> Path:
        names = (f"model-{n}.npz" if n > 1 else "model.npz" for n in itertools.count(1))
        return next(self.folder / name for name in names if not (self.folder / name).exists())

    def save(self) -> Path:
        self.path = self.path or self.unused_name()
        self.tracker.save(self.path)
        return self.path

    def save_news(self, lessons: int) -> None:
        """Save if there have been new lessons. A program that is killed gets no last word."""
        if lessons > self.lessons and time.monotonic() > self.saved_at + INTERVAL:
            self.save()
            self.lessons, self.saved_at = lessons, time.monotonic()
