"""What the improved method has learned, as the real arrays of a model file."""

from pathlib import Path

import numpy as np
from numpy.linalg import eigvalsh

from labkit.archive import require
from labkit.errors import InputError
from marvin.improved.colours import BINS
from marvin.improved.confidence import Judge
from marvin.improved.learning import Memory
from marvin.improved.search import FACE
from marvin.improved.window import SIDE

LARGEST = 1e4  # features are normalised, so nothing that was learned comes near this


def pack(memory: Memory, taught: Memory, judge: Judge) -> dict[str, np.ndarray]:
    """Both memories, stacked. A complex number is stored as two neighbours on the last axis."""
    return {
        "S": np.stack([memory.S, taught.S]).view(np.float32),
        "b": np.stack([memory.b, taught.b]).view(np.float32),
        "colours": np.stack([memory.colours, taught.colours]),
        "faces": np.stack([judge.face, judge.taught_face]),
    }


def unpack(path: Path, arrays: dict[str, np.ndarray], C: int) -> tuple[Memory, Memory, Judge]:
    """The reverse of `pack`, for a net with C channels."""
    spectrum = SIDE, 2 * (SIDE // 2 + 1)
    S = checked(path, arrays, "S", (2, C, C, *spectrum)).view(np.complex64)
    matrices = np.moveaxis(S, (1, 2), (-2, -1))
    if not np.allclose(matrices, matrices.conj().mT, atol=0.01) or eigvalsh(matrices).min() < -0.01:
        raise InputError(f"{path}: the model's 'S' is no covariance, so learning would diverge")
    b = checked(path, arrays, "b", (2, C, *spectrum)).view(np.complex64)
    colours = checked(path, arrays, "colours", (2, 2, BINS), least=0)
    faces = checked(path, arrays, "faces", (2, C, FACE, FACE))
    return Memory(S[0], b[0], colours[0]), Memory(S[1], b[1], colours[1]), Judge(faces[0], faces[1])


def checked(
    path: Path,
    arrays: dict[str, np.ndarray],
    name: str,
    shape: tuple[int, ...],
    least: float = -LARGEST,
) -> np.ndarray:
    """A float32 copy of one array, if its shape and its values are ones we could have saved."""
    require(path, arrays, {name: shape})
    if arrays[name].min() < least or arrays[name].max() > LARGEST:
        raise InputError(f"{path}: the model's {name!r} holds values that are out of range")
    return np.array(arrays[name], dtype=np.float32, order="C")
