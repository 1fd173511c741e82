"""Lee & Seung's head tracker: a small convolutional net that learns while it watches."""

from marvin.method import Head
from marvin.tracker import Tracker

__all__ = ["Head", "Tracker"]
