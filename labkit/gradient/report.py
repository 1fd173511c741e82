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
    verdict: str  # one of HARMLESS or MISTAKES
    message: str
    checked: bool = False  # a mistake could have shown itself
    error: float = np.nan  # ‖a − n‖ / max(‖a‖, ‖n‖); NaN if there was nothing to resolve
    index: tuple[int, ...] | None = None  # of the worst entry
    factor: float | None = None  # analytic / true, when the verdict is "factor"
    comparison: Comparison | None = field(default=None, repr=False)
    probe: Probe | None = field(default=None, repr=False)

    @property
    def wrong(self) -> bool:
        return self.verdict in MISTAKES

    def severity(self) -> tuple[bool, float]:
        return self.wrong, -1.0 if np.isnan(self.error) else self.error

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
    def ok(self) -> bool:
        """Nothing was shown to be wrong, and something could be checked."""
        return not self.mistakes and any(finding.checked for finding in self.findings)

    @property
    def error(self) -> float:
        """The largest relative error of any parameter; NaN if none could be resolved."""
        return max((f.error for f in self.findings if not np.isnan(f.error)), default=np.nan)

    @property
    def headline(self) -> str:
        if self.mistakes:
            return f"Gradient check FAILED for {', '.join(map(str, self.mistakes))}."
        if self.ok:
            return "Gradient check passed."
        return "Gradient check FAILED: nothing could be checked. Try another point."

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
        width = max((len(str(finding.name)) for finding in self.findings), default=0)
        lines = [self.headline]
        for f in self.findings:
            lines.append(f"  {f.name!s:<{width}}  error {f.error_text:<7}  {f.message}")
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
            mark = "✗" if f.wrong else "✓" if f.checked else "?"
            text = f"{f.message}; {f.evidence}" if f.evidence else f.message
            rows.append(row("td", mark, str(f.name), f.error_text, text))
        colour = "#2e8b57" if self.ok else "#d9480f"
        return (
            f'<div class="tex2jax_ignore mathjax_ignore" '
            f'style="border-left:4px solid {colour};padding-left:0.8em">'
            f"<b>{escape(self.headline)}</b><table>{''.join(rows)}</table></div>"
        )
