"""Xu & Hogg's pedestrian tracker: silhouettes, splines, eigenshapes and recurrent nets."""

# Imported on first use: a command has to set its threads before NumPy loads.
__lazy_modules__ = ["xuhogg.detector.picture"]

from xuhogg.detector.picture import detect

__all__ = ["detect"]
