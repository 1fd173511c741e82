"""Xu & Hogg's pedestrian tracker: silhouettes, splines, eigenshapes and recurrent nets."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from xuhogg.detector.picture import detect

__all__ = ["detect"]


def __getattr__(name: str) -> Any:
    """Import on first use: a command has to set its threads before NumPy loads."""
    if name not in __all__:
        raise AttributeError(f"module 'xuhogg' has no attribute {name!r}")
    from xuhogg.detector import picture

    return getattr(picture, name)
