"""What the checker found, as data, as text and as a table in a notebook."""

from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING

import numpy as np

from labkit.gradient.comparison import Comparison
from labkit.gradient.probe import Probe

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HARMLESS = ("right", "kink", "floor", "unused")
MISTAKES = (
    "sign",
    "factor",
    "size",
    "decay",
    "clipped",
    "ties",
    "transposed",
    "flipped",
    "shifted",
    "zero",
    "entries",
    "shape",
    "missing",
    "not finite",
    "not deterministic",
    "unknown",
)


def entry(name: str, index: tuple[int, ...]) -> str:
    """An entry as one would type it: W[2, 0]."""
    return f"{name}{list(index) if index else ''}"


@dataclass
class Finding:
    """The outcome for one parameter."""

    name: str
    verdict: str  # one of HARMLESS or MISTAKES, or "unresolved"
    message: str
    error: float = np.nan  # ‖a − n‖ / max(‖a‖, ‖n‖); NaN if there was nothing to resolve
    index: tuple[int, ...] | None = None  # of the worst entry
    factor: float | None = None  # analytic / true, when the verdict is "factor"
    comparison: Comparison | None = field(default=None, repr=False)
    probe: Probe | None = field(default=None, repr=False)

    @property
    def wrong(self) -> bool:
        return self.verdict in MISTAKES

    @property
    def status(self) -> str:
        return "failed" if self.wrong else "passed" if self.verdict in HARMLESS else "inconclusive"

    def severity(self) -> tuple[bool, bool, float]:
        return self.wrong, self.status != "passed", -1.0 if np.isnan(self.error) else self.error

    @property
    def error_text(self) -> str:
        return "-" if np.isnan(self.error) else f"{self.error:.1e}"

    @property
    def evidence(self) -> str:
        if not self.wrong or self.comparison is None or self.index is None:
            return ""
        a, n = self.comparison.analytic[self.index], self.comparison.numerical[self.index]
        return f"worst at {entry(self.name, self.index)}: analytic {a:.8g}, numerical {n:.8g}"


@dataclass(repr=False)
class Report:
    """The outcome of `check_gradient`. `report["W"]` is the finding for the parameter W."""

    findings: list[Finding]

    def __getitem__(self, name: str) -> Finding:
        return {finding.name: finding for finding in self.findings}[name]

    @property
    def mistakes(self) -> dict[str, str]:
        """The verdict on each parameter whose gradient is shown to be wrong."""
        return {finding.name: finding.verdict for finding in self.findings if finding.wrong}

    @property
    def status(self) -> str:
        """The outcome: "failed" if any is wrong, "passed" if all are confirmed, "inconclusive"."""
        if self.mistakes:
            return "failed"
        found = {f.status for f in self.findings if f.verdict != "unused"}
        return "passed" if found == {"passed"} else "inconclusive"

    @property
    def ok(self) -> bool:
        return self.status == "passed"

    @property
    def error(self) -> float:
        """The largest relative error of any parameter; NaN if none could be resolved."""
        return max((f.error for f in self.findings if not np.isnan(f.error)), default=np.nan)

    @property
    def headline(self) -> str:
        if self.mistakes:
            return f"Gradient check FAILED for {', '.join(self.mistakes)}."
        if self.ok:
            return "Gradient check passed."
        doubtful = ", ".join(f.name for f in self.findings if f.status == "inconclusive")
        return (
            f"Gradient check INCONCLUSIVE{f' for {doubtful}' if doubtful else ': no parameters'}."
        )

    def plot_steps(self, name: str | None = None) -> Figure:
        """Plot error against step size for a parameter, by default the worst. Calls the loss."""
        from labkit.gradient.plots import plot_steps

        finding, probe, comparison = self.measured(name)
        return plot_steps(probe, comparison, entry(finding.name, comparison.worst))

    def plot_entries(self, name: str | None = None) -> Figure:
        """Plot a map of the wrong entries of a parameter, by default the worst."""
        from labkit.gradient.plots import plot_entries

        finding, _, comparison = self.measured(name)
        return plot_entries(comparison, f"{finding.name}: {finding.message}")

    def measured(self, name: str | None) -> tuple[Finding, Probe, Comparison]:
        candidates = self.findings if name is None else [self[name]]
        for finding in sorted(candidates, key=Finding.severity, reverse=True):
            if finding.probe and finding.comparison:
                return finding, finding.probe, finding.comparison
        raise ValueError(f"nothing to plot, for no derivative was measured. {self}")

    def __bool__(self) -> bool:
        return self.ok  # or `assert check_gradient(...)` could never fail

    def __repr__(self) -> str:
        width = max((len(finding.name) for finding in self.findings), default=0)
        lines = [self.headline]
        for f in self.findings:
            lines.append(f"  {f.name:<{width}}  error {f.error_text:<7}  {f.message}")
            if f.evidence:
                lines.append(" " * (width + 19) + f.evidence)
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: str) -> str:
            style = "text-align:left;padding:0.2em 0.6em"
            inner = (f'<{tag} style="{style}">{escape(cell)}</{tag}>' for cell in cells)
            return f"<tr>{''.join(inner)}</tr>"

        rows = [row("th", "", "parameter", "relative error", "finding")]
        for f in self.findings:
            mark = {"failed": "✗", "passed": "✓", "inconclusive": "?"}[f.status]
            text = f"{f.message}; {f.evidence}" if f.evidence else f.message
            rows.append(row("td", mark, f.name, f.error_text, text))
        colour = "#2e8b57" if self.ok else "#d9480f"
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left:4px solid {colour};padding-left:0.8em">'
            f"<b>{escape(self.headline)}</b><table>{''.join(rows)}</table></div>"
        )
