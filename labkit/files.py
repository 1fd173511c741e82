"""Atomic writes: a failure leaves the disk as it was."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from labkit.errors import InputError


@contextmanager
def writing(*paths: Path | str, inputs: Iterable[Path | str | None] = ()) -> Iterator[list[Path]]:
    """Yield a draft path beside each of `paths`, and rename them all if the block succeeds.

    Enter it before long work: an output that cannot be written, or that is one of `inputs`,
    is refused at once. A draft that the block never writes to is simply dropped.
    """
    finals = [Path(path) for path in paths]
    sources = [Path(path) for path in inputs if path is not None and Path(path).exists()]
    for final in finals:
        if final.is_dir():
            raise InputError(f"{final}: is a folder; give the name of a file to write")
        for folder in final.parents:
            if folder.is_file():
                raise InputError(f"{folder}: is a file; give the name of a folder to write to")
        if final.exists() and any(final.samefile(source) for source in sources):
            raise InputError(f"{final}: is also an input; choose another place for the output")

    # A draft keeps its suffix, from which libraries choose the format.
    drafts = [f.with_name(f".{f.stem}.{os.getpid()}.draft{f.suffix}") for f in finals]
    names = dict(zip(map(str, drafts), map(str, finals)))  # users know only the final names
    new_folders = {folder for final in finals for folder in final.parents if not folder.exists()}
    try:
        for draft in drafts:
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.touch()
            draft.unlink()
        yield drafts
        for draft, final in zip(drafts, finals):
            if draft.exists():
                draft.replace(final)
    except InputError as error:
        name, colon, cause = str(error).partition(": ")
        error.args = (names.get(name, name) + colon + cause,)
        raise
    except OSError as error:
        if error.errno:  # a full disk names no file at all
            error.filename = names.get(str(error.filename), error.filename or str(finals[0]))
        raise
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()
        for folder in sorted(new_folders, reverse=True):
            with suppress(OSError):  # only an empty one goes
                folder.rmdir()


def existing_file(path: Path | str) -> Path:
    """`path`, once it is known to be a file on disk with something in it."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: {'is not a file' if path.exists() else 'no such file'}")
    if path.stat().st_size == 0:
        raise InputError(f"{path}: the file is empty")
    return path
