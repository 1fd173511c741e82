"""Arrays and models in .npz files. Nothing here ever loads a pickle."""

import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from labkit.errors import InputError
from labkit.files import existing_file, writing

FORMAT_VERSION = 1
MAX_BYTES = 256 << 20  # unpacked
LARGEST = 1e15  # in a model: far past anything learned, and its square still fits a float32


def save_arrays(path: Path | str, arrays: Mapping[str, Any], kind: str = "") -> None:
    """Write a compressed .npz under exactly this name, with `kind` as the zip file's comment."""
    with writing(path) as (draft,), draft.open("w+b") as file:
        np.savez_compressed(file, **arrays)
        with zipfile.ZipFile(file, "a") as archive:
            archive.comment = kind.encode()


def check_replaceable(path: Path, kind: str) -> None:
    """Refuse an output that would replace anything but an earlier result of the same `kind`."""
    if not path.is_file() or path.stat().st_size == 0:
        return
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if archive.comment == kind.encode():
            return
    raise InputError(f"{path}: exists and is not an earlier {kind}; move it or choose another name")


@contextmanager
def opened(path: Path | str) -> Iterator[zipfile.ZipFile]:
    """An .npz, for reading. Any error in the block is reported as damage to the file."""
    try:
        with zipfile.ZipFile(existing_file(path)) as archive:
            yield archive
    except InputError, MemoryError:
        raise
    except Exception as error:  # damage surfaces as a dozen kinds of error from zip, zlib and NumPy
        raise InputError(f"{path}: not a readable .npz file of arrays ({error})") from None


def read_header(file: IO[bytes]) -> tuple[tuple[int, ...], bool, np.dtype]:
    """An .npy's shape, whether it is in Fortran's order, and its type. The data come next."""
    if np.lib.format.read_magic(file) == (1, 0):
        return np.lib.format.read_array_header_1_0(file)
    return np.lib.format.read_array_header_2_0(file)


def load_arrays(path: Path | str) -> dict[str, np.ndarray]:
    """Read every array of an .npz, having first checked from the headers that they will fit."""
    with opened(path) as archive:
        headers = [read_header(archive.open(name)) for name in archive.namelist()]
        size = sum(abs(math.prod(shape)) * dtype.itemsize for shape, _, dtype in headers)
        if size > MAX_BYTES:
            raise InputError(
                f"{path}: holds {size >> 20} MiB of arrays; the limit is {MAX_BYTES >> 20}"
            )
        with np.load(path, allow_pickle=False) as arrays:
            return dict(arrays)


def save_model(path: Path | str, system: str, arrays: Mapping[str, Any]) -> None:
    """Write a model of `system`, "xuhogg" or "marvin", stamped with the format's version."""
    _require_finite(path, arrays)
    stamps = {"system": system, "format_version": FORMAT_VERSION}
    save_arrays(path, {**arrays, **stamps}, f"{system} model")


def load_model(path: Path | str, system: str) -> dict[str, np.ndarray]:
    """The arrays given to `save_model`, if the file is a model of `system` that we can read."""
    arrays = load_arrays(path)
    owner, version = arrays.pop("system", None), arrays.pop("format_version", None)
    if owner is None or version is None or version.shape != () or version.dtype.kind != "i":
        raise InputError(f"{path}: not a model file; it holds {', '.join(arrays) or 'nothing'}")
    if str(owner) != system:
        raise InputError(f"{path}: this is a {owner} model, not a {system} one")
    if version != FORMAT_VERSION:
        raise InputError(
            f"{path}: model format {version} needs a newer version of this package, "
            f"which reads format {FORMAT_VERSION}"
        )
    _require_finite(path, arrays)
    return arrays


def require(
    path: Path | str,
    arrays: Mapping[str, np.ndarray],
    shapes: Mapping[str, tuple[int | str | None, ...]],
    least: float = -np.inf,
    most: float = np.inf,
) -> None:
    """Refuse a file that lacks real numbers of these shapes, from `least` to `most`.

    In a shape, None stands for any length, and a letter for one length wherever it appears.
    """
    lengths: dict[str, int] = {}
    for name, shape in shapes.items():
        if name not in arrays:
            raise InputError(f"{path}: has no array named {name!r}")
        array = arrays[name]
        for letter, length in zip(shape, array.shape):
            if isinstance(letter, str):
                lengths.setdefault(letter, length)
        wanted = tuple(lengths.get(n) if isinstance(n, str) else n for n in shape)
        fits = all(n in (None, m) for n, m in zip(wanted, array.shape))
        if not fits or array.ndim != len(shape) or array.dtype.kind not in "biuf":
            raise InputError(
                f"{path}: {name!r} is {array.dtype} of shape {array.shape}, "
                f"not numbers {str(wanted).replace('None', 'any')}"
            )
        if (array < least).any() or (array > most).any():
            raise InputError(f"{path}: the model is damaged: {name!r} is out of range")


def _require_finite(path: Path | str, arrays: Mapping[str, Any]) -> None:
    for name, array in arrays.items():
        if np.asarray(array).dtype.kind not in "fc":
            continue
        if not np.isfinite(array).all():
            raise InputError(f"{path}: the model's {name!r} holds values that are not finite")
        if float(np.abs(array).max(initial=0)) > LARGEST:
            raise InputError(f"{path}: the model's {name!r} has diverged: it is out of range")
