"""The table that `xuhogg gradcheck` and `marvin gradcheck` print."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from labkit.command import print_table
from labkit.gradient.check import check_gradient
from labkit.gradient.report import Finding

TOLERANCE = 1e-7

Case = tuple[str, Callable, Mapping[str, Any], Mapping[str, Any]]  # equation, loss, params, grads


def print_gradcheck(cases: Iterable[Case]) -> int:
    """Print a row for each equation and parameter, and return the exit status.

    Cases that share an equation's name share its rows, which show the worst of them.
    """
    reports = [
        (equation, check_gradient(loss, params, grads, tolerance=TOLERANCE))
        for equation, loss, params, grads in cases
    ]
    rows: dict[tuple[str, str], list[Finding]] = {}
    for equation, report in reports:
        for finding in report.findings:
            rows.setdefault((equation, finding.name), []).append(finding)
    worst = {key: max(findings, key=Finding.severity) for key, findings in rows.items()}
    print_table(
        ["equation", "parameter", "worst error", "verdict"],
        [[*key, finding.error_text, finding.verdict] for key, finding in worst.items()],
    )
    failed = [(equation, report) for equation, report in reports if not report.ok]
    for equation, report in failed:
        print(f"\n{equation}: {report}")
    if not failed:
        print(
            f"\nEvery gradient agrees to {TOLERANCE:g}, wherever round-off lets that be resolved."
        )
    return 1 if failed else 0
