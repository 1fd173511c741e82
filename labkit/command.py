"""What the three commands share: dispatch, one-line errors, progress bars and tables."""

import argparse
import importlib
import io
import math
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from labkit.errors import InputError


class Parser(argparse.ArgumentParser):
    """Reports a mistyped command in one line, as every other mistake is reported."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def dispatch(package: str, commands: Mapping[str, str], argv: Sequence[str] | None = None) -> int:
    """Run `package.commands.NAME`, a module with `add_arguments(parser)` and `run(args)`.

    `commands` maps each name to its line of help. Only the chosen module is imported, so
    that `--help` is instant. Returns the exit status.
    """
    argv = sys.argv[1:] if argv is None else argv
    # Our matrices are small. More threads only spin, on the cores that the video codec needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows cannot spell every file name
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = Parser(prog=package, description=sys.modules[package].__doc__)
    choices = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    parsers = {name: choices.add_parser(name, help=line) for name, line in commands.items()}
    try:
        if argv and argv[0] in commands:
            module = importlib.import_module(f"{package}.commands.{argv[0].replace('-', '_')}")
            parsers[argv[0]].description = module.__doc__
            module.add_arguments(parsers[argv[0]])
        args = parser.parse_args(argv)
        status = module.run(args) or 0
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # a reader such as `head` has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        message, status = "interrupted", 130
    except InputError as error:
        message, status = str(error), 1
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        status = 1
    print(f"{package}: {' '.join(message.splitlines())}", file=sys.stderr)
    return status


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=natural, default=0, help="for random numbers (default 0)")


def natural(text: str) -> int:
    """An argument that is a whole number, 0 or more."""
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 0 or more")
    if int(text) >= sys.maxsize:
        raise argparse.ArgumentTypeError(f"{text} is too large")
    return int(text)


def count(text: str) -> int:
    """An argument that is a whole number, 1 or more."""
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number, 1 or more")
    return natural(text)


def positive(text: str) -> float:
    """An argument that is a finite number above 0."""
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")
    return float(text)


def progress[T](items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """Show a bar while `items` are used, on a terminal only, and leave no trace of it."""
    from tqdm import tqdm

    return tqdm(items, desc=what, total=total, leave=False, disable=None)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns: the first to the left, the rest to the right."""
    lines = [[f"{c:.3f}" if isinstance(c, float) else str(c) for c in r] for r in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines)]
    for first, *rest in lines:
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip())


def print_paths(paths: Iterable[Path]) -> None:
    for path in paths:
        print(f"wrote {path}")
