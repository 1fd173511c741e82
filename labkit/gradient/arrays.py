"""From whatever holds a user's arrays to a flat dict of them, and back."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

Params = dict[str, np.ndarray]
Path = tuple  # the keys and indices that lead to one array


def is_tensor(value: Any) -> bool:
    return hasattr(value, "new_tensor")  # PyTorch's, known without importing it


def to_numpy(value: Any) -> np.ndarray:
    return np.asarray(value.detach().cpu() if is_tensor(value) else value)


def like(value: Any, array: np.ndarray) -> Any:
    """The array as its user expects it: a tensor keeps its type, so that it fits their data."""
    if is_tensor(value):
        return value.new_tensor(array, requires_grad=value.requires_grad)
    return array


def branches(tree: Any) -> dict | None:
    """The parts of a dict, list or tuple, by key. None for an array, or a list of numbers."""
    if isinstance(tree, Mapping):
        return dict(tree)
    if isinstance(tree, list | tuple) and not all(map(is_plain, tree)):
        return dict(enumerate(tree))
    return None


def is_plain(item: Any) -> bool:
    return np.isscalar(item) or (isinstance(item, list | tuple) and all(map(is_plain, item)))


def leaves(tree: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    if (parts := branches(tree)) is not None:
        for key, part in parts.items():
            yield from leaves(part, (*path, key))
    elif tree is not None:
        yield path, tree


def name_of(path: Path) -> str:
    """As one would type it: W, Ws[1], layer.b. A bare array is x."""
    first, *rest = path if path and isinstance(path[0], str) else ("x", *path)
    return first + "".join(f".{key}" if isinstance(key, str) else f"[{key}]" for key in rest)


def flatten(tree: Any, what: str) -> Params:
    """Each array under its name, in its own type."""
    arrays = {name_of(path): to_numpy(leaf) for path, leaf in leaves(tree)}
    for name, array in arrays.items():
        if array.dtype.kind not in "fiub":
            kind = type(next(array.flat, None)).__name__
            raise TypeError(f"{name} in {what} must hold real numbers, not a {kind}")
    return arrays


def rebuilt(tree: Any, values: Callable[[Path], Any], path: Path = ()) -> Any:
    """The tree with `values(path)` in the place of each array."""
    if (parts := branches(tree)) is None:
        return None if tree is None else like(tree, values(path))
    new = {key: rebuilt(part, values, (*path, key)) for key, part in parts.items()}
    if isinstance(tree, Mapping):
        return new
    return getattr(tree, "_make", type(tree))(new.values())  # a named tuple has `_make`
