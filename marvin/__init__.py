"""Lee & Seung's head tracker: a small convolutional net that learns while it watches."""

# Imported on first use: a command has to set its threads before NumPy loads.
__lazy_modules__ = ["marvin.tracker"]

from marvin.tracker import Head, Tracker

__all__ = ["Head", "Tracker"]
