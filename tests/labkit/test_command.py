import errno
import subprocess
import sys

import pytest

from labkit.errors import InputError
from xuhogg.__main__ import main
from xuhogg.commands import segment


@pytest.mark.parametrize(
    "error, status, line",
    [
        (InputError("a.mp4: two\nlines"), 1, "a.mp4: two lines"),
        (OSError(errno.ENOSPC, "No space left", "b.npz"), 1, "b.npz: No space left"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
)
def test_a_fault_is_one_line_and_a_failing_status(monkeypatch, capsys, error, status, line):
    def fail(args):
        raise error

    monkeypatch.setattr(segment, "run", fail)
    assert main(["segment", "a.mp4", "--out", "b.npz"]) == status
    assert capsys.readouterr().err == f"xuhogg: {line}\n"


@pytest.mark.parametrize("argv", [[], ["dance"], ["demo", "--seed", "-1"]])
def test_a_mistyped_command_is_one_line(capsys, argv):
    with pytest.raises(SystemExit, match="2"):
        main(argv)
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize("package", ["labkit", "marvin", "xuhogg"])
def test_no_command_loads_a_heavy_library_just_to_show_its_help(package):
    script = f"""
import importlib, sys
from {package}.__main__ import COMMANDS
for name in COMMANDS:
    importlib.import_module("{package}.commands." + name.replace("-", "_"))
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    others = {"marvin", "xuhogg"} - {package}
    assert not {"matplotlib", "imageio", "scipy", "IPython", "nbgrader", *others} & set(loaded)
