"""Silhouettes in an .npz, written and read a frame at a time: a minute of 1080p is 3.7 GB."""

import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from labkit.archive import opened, read_header
from labkit.errors import InputError
from labkit.images import check_size
from xuhogg.regions import find_runs, paint_runs
from xuhogg.tracking.segmentation import Silhouettes

KIND = "xuhogg segmentation"  # tells our masks from masks made by hand
MOST_FRAMES = 1_000_000
WHOLE_BYTES = 2 << 30  # of an array in Fortran's order, which has to be read at once


def save_masks(path: Path, frames: Iterable[Silhouettes]) -> tuple[int, int]:
    """Write "masks", "hidden" and "shift". Returns the number of frames, and of those not empty."""
    # The header needs the number of frames. Held as runs, a mask takes kilobytes meanwhile.
    runs, notes = [], []
    for found in frames:
        runs.append(np.array(find_runs(found.mask), np.int32))
        notes.append((found.hidden, found.shift))
    shape = found.mask.shape
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.comment = KIND.encode()
        with archive.open("masks.npy", "w", force_zip64=True) as file:
            header = {"descr": "|b1", "fortran_order": False, "shape": (len(runs), *shape)}
            np.lib.format.write_array_header_1_0(file, header)
            for rows, starts, stops in runs:
                file.write(paint_runs(rows, starts, stops, shape).data)
        for name, values in zip(("hidden", "shift"), zip(*notes)):
            with archive.open(f"{name}.npy", "w") as file:
                np.save(file, np.array(values))
    return len(runs), sum(frame.size > 0 for frame in runs)


def load_masks(path: Path) -> Iterator[Silhouettes]:
    """The frames of "masks", in whatever type of number they were saved."""
    with opened(path) as archive:
        if "masks.npy" not in archive.namelist():
            raise InputError(f"{path}: has no array named 'masks'")
        with archive.open("masks.npy") as file:
            shape, fortran, dtype = read_header(file)
            if len(shape) != 3 or dtype.kind not in "biuf":
                raise InputError(
                    f"{path}: 'masks' is {dtype} of shape {shape}, not numbers (any, any, any)"
                )
            count, height, width = shape
            check_size(path, height, width)
            size = height * width * dtype.itemsize
            if count > MOST_FRAMES or (fortran and count * size > WHOLE_BYTES):
                raise InputError(f"{path}: {count:,} masks of {width}x{height} are over the limit")
            masks: Iterable[np.ndarray]
            if fortran:  # as MATLAB's arrays and transposed ones are saved
                masks = np.frombuffer(file.read(count * size), dtype).reshape(shape, order="F")
            else:
                masks = (
                    np.frombuffer(file.read(size), dtype).reshape(shape[1:]) for _ in range(count)
                )
            hidden, shift = np.zeros(count, bool), np.zeros((count, 2))
            if archive.comment == KIND.encode() and "hidden.npy" in archive.namelist():
                hidden, shift = (np.load(archive.open(f"{n}.npy")) for n in ("hidden", "shift"))
            for mask, flag, (dx, dy) in zip(masks, hidden, shift, strict=True):
                yield Silhouettes(mask, bool(flag), (dx, dy))
