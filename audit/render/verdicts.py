"""How verdicts and warnings look, in every report."""

from collections.abc import Iterable

from audit.render.model import Marked, Table, Tone
from audit.verdict import Check, Verdict, announcement

VERDICT_TONES: dict[Verdict, Tone] = {
    Verdict.PASS: "good",
    Verdict.FAIL: "bad",
    Verdict.INSUFFICIENT: "doubt",
}


def banner(verdict: Verdict, conclusion: str) -> Marked:
    """The line that announces a verdict, in its colour."""
    return Marked(announcement(verdict, conclusion), VERDICT_TONES[verdict])


def verdict_cell(verdict: Verdict) -> Marked:
    return Marked(verdict, VERDICT_TONES[verdict])


def checks_table(checks: Iterable[Check]) -> Table:
    """A table of each check's name, verdict and detail."""
    rows = [(check.name, verdict_cell(check.verdict), check.detail) for check in checks]
    return Table(["", "", ""], rows)


def warning_lines(warnings: Iterable[str]) -> list[Marked]:
    return [Marked(f"Warning: {warning}", "doubt") for warning in warnings]
