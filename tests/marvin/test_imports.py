"""The paper's path, the top level of the package, stands alone."""

import re
import subprocess
import sys
from pathlib import Path

import marvin

SUBPACKAGES = r"improved|robot|exercises|commands"


def test_only_the_tracker_imports_a_subpackage_and_only_to_choose_its_method():
    found = [
        (path.name, line)
        for path in Path(marvin.__file__).parent.glob("*.py")
        for line in map(str.strip, path.read_text(encoding="utf-8").splitlines())
        if re.match(rf"(from|import) .*\b({SUBPACKAGES})\b", line)
    ]
    assert found == [("tracker.py", "from marvin.improved import ImprovedMethod")]


def test_the_papers_method_runs_without_loading_one():
    script = """
import sys, numpy, marvin
tracker = marvin.Tracker(method="paper")
tracker.step(numpy.zeros((120, 160, 3), "uint8"))
tracker.correct(80, 60)
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "marvin.paper" in loaded and not re.search(rf"marvin\.({SUBPACKAGES})", loaded)
