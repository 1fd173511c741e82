"""What both trackers need: a gradient checker, files, and the course's machinery."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labkit.gradient import check_gradient

__all__ = ["check_gradient"]


def __getattr__(name: str) -> Any:
    """Import on first use: a command has to set its threads before NumPy loads."""
    if name not in __all__:
        raise AttributeError(f"module 'labkit' has no attribute {name!r}")
    from labkit.gradient import check_gradient

    return check_gradient
