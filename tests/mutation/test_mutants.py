import pkgutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.mutation.mutants import applied, mutants
from tests.mutation.targets import TARGETS

ROOT = Path(__file__).parents[2]


def slope(e: float | None, H):
    return e * (1 - H[1 - 1] ** 2)


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


def test_each_term_is_broken_in_turn_and_then_mended():
    values = []
    for mutant in mutants(slope):
        with applied(slope, mutant):
            values.append(slope(2, [3]))
    assert values == [2, -8, 2, -18, 20, -4]
    assert slope(2, [3]) == -16


@pytest.mark.parametrize("name", TARGETS)
def test_every_target_still_exists(name):
    assert any(mutants(pkgutil.resolve_name(name)))
    assert (ROOT / "tests" / TARGETS[name]).is_file()


@pytest.mark.slow
def test_every_change_is_caught():
    result = python("-m", "tests.mutation")
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("  caught  ") >= 25


@pytest.mark.slow
def test_changes_survive_tests_that_do_not_look_at_them():
    code = (
        "import sys, tests.mutation.__main__ as m;"
        "m.TARGETS = {'xuhogg.network.backward': 'labkit/gradient/test_slopes.py'};"
        "sys.exit(m.main())"
    )
    result = python("-c", code)
    assert result.returncode == 1 and "SURVIVED" in result.stdout
