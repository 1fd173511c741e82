"""Lee & Seung's head tracker: a small convolutional net that learns while it watches."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from marvin.tracker import Head, Tracker

__all__ = ["Head", "Tracker"]


def __getattr__(name: str) -> Any:
    """Import on first use: a command has to set its threads before NumPy loads."""
    if name not in __all__:
        raise AttributeError(f"module 'marvin' has no attribute {name!r}")
    from marvin import tracker

    return getattr(tracker, name)
