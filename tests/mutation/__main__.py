"""Show that the gradient tests can fail: python -m tests.mutation [WORD]

Breaks each term of each backward pass in turn, in memory, and runs that pass's tests.
The exit status is 1 if any change goes unnoticed.
"""

import argparse
import pkgutil
import sys
from collections import Counter
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

from tests.mutation.mutants import applied, mutants
from tests.mutation.targets import TARGETS

TESTS = Path(__file__).parents[1]


class Campaign:
    """A pytest plugin that collects the tests once, and runs them against every mutant."""

    def __init__(self, targets):
        self.targets = targets
        self.tally = Counter()

    def pytest_collection(self):
        from hypothesis import Phase, settings  # pytest wants to be the first to import it

        # One failing example is enough: finding the smallest would take most of the time.
        settings.register_profile("mutation", settings(), phases=[Phase.explicit, Phase.generate])
        settings.load_profile("mutation")

    def pytest_runtestloop(self, session):
        if session.testsfailed or first_failure(list(session.items)):
            pytest.exit("the tests fail before anything is broken: run pytest", returncode=2)
        for name, file in self.targets.items():
            tests = [item for item in session.items if item.path == TESTS / file]
            print(f"\n{name}, against tests/{file}")
            self.attack(pkgutil.resolve_name(name), tests)
        return True

    def attack(self, function, tests):
        for mutant in mutants(function):
            with applied(function, mutant):
                failure = first_failure(tests)
            if failure is None:
                outcome = "SURVIVED"
            else:
                message = failure.longrepr.reprcrash.message
                outcome = "caught" if message.startswith(("assert", "Assert")) else "crashed"
            self.tally[outcome] += 1
            print(f"  {outcome:<8}  line {mutant.line}: {mutant.before}  ->  {mutant.after}")


def first_failure(tests):
    """The report of the first test to fail. That test moves to the front, to go first next time."""
    for test in tests:
        for report in runtestprotocol(test, log=False):
            if report.failed:
                tests.insert(0, tests.pop(tests.index(test)))
                return report
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "word", nargs="?", default="", help="only functions with this in their name"
    )
    word = parser.parse_args().word
    campaign = Campaign({name: file for name, file in TARGETS.items() if word in name})
    if not campaign.targets:
        parser.error(f"{word!r} is in none of: {', '.join(TARGETS)}")
    files = sorted({str(TESTS / file) for file in campaign.targets.values()})
    status = pytest.main([*files, "-qq", "-s", "--tb=line", "-p", "no:cacheprovider"], [campaign])
    tally = campaign.tally
    print(
        f"{tally.total()} changes: {tally['caught']} caught by an assertion, "
        f"{tally['crashed']} by an exception, {tally['SURVIVED']} survived"
    )
    return status or int(tally["SURVIVED"] > 0)


if __name__ == "__main__":
    sys.exit(main())
