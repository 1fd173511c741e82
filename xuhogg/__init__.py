"""Xu & Hogg's pedestrian tracker: silhouettes, splines, eigenshapes and recurrent nets."""

# Imported on first use: a command has to set its threads before NumPy loads.
__lazy_modules__ = ["xuhogg.api"]

from xuhogg.api import (
    detect,
    evaluate,
    load_model,
    predict,
    read_walks,
    save_model,
    segment,
    track,
    train,
)

__all__ = [
    "detect",
    "evaluate",
    "load_model",
    "predict",
    "read_walks",
    "save_model",
    "segment",
    "track",
    "train",
]
