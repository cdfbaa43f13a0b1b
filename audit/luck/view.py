"""Decisions, luck and the frequencies of outcomes: in words, in tables and as JSON."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction

from audit.luck.frequencies import ObservedOutcome
from audit.luck.line import Line
from audit.luck.mistakes import Mistake
from audit.render.figures import number, p_value, percent
from audit.render.model import Block, Cell, Figure, Section, Table
from audit.render.verdicts import verdict_cell
from audit.verdict import Verdict
from engine.games.video_poker.categories import hand_in_words
from engine.words import counted

_MISTAKES_SHOWN = 8


def confidence(line: Line) -> str:
    """Return a band's confidence in percent, with two figures of its level, however small."""
    return f"{100 - Decimal(f'{100 * line.level:.2g}'):f}%"


def rtp(share: Fraction | float) -> Figure:
    """Return a share in percent, to three places."""
    return percent(share, 3)


def points(share: Fraction | float) -> str:
    """Return a share of turnover as percentage points."""
    return f"{float(100 * share):.3g} percentage points"


def span(band: tuple[float, float]) -> str:
    """Return a band as "LOW to HIGH", in percent."""
    return " to ".join(rtp(end).text for end in band)


def odd_frequency(name: str, odd: ObservedOutcome) -> str:
    """Return the finding for an outcome that came too often or too seldom."""
    times = counted(odd.seen, "time")
    return f'"{hand_in_words(name)}" came {times}, against {odd.expected:,.1f} expected.'


def mistake_sections(
    mistakes: Mapping[str, Mistake], inexact_rounds: int, amount: Callable[[Fraction], Figure]
) -> list[Section]:
    """Return the section on the dearest mistakes, if any was made."""
    rows: list[list[Cell]] = [
        [name, times, amount(cost)] for name, (times, cost) in _dearest(mistakes)[:_MISTAKES_SHOWN]
    ]
    total: list[Cell] = [
        "All decisions that departed from the strategy",
        sum(each.times for each in mistakes.values()),
        amount(sum((each.cost for each in mistakes.values()), Fraction(0))),
    ]
    blocks: list[Block] = [Table(["The costliest decisions", "Times", "Cost"], rows, total)]
    if inexact_rounds:
        blocks.append(
            f"In {inexact_rounds:,} rounds the cost is approximate, because the decision was made "
            "on a split hand in a game that allows resplitting."
        )
    return [Section("What players' decisions cost", blocks)] if rows else []


def mistakes_json(mistakes: Mapping[str, Mistake]) -> list[dict[str, object]]:
    return [
        {"name": name, "times": times, "cost": float(cost)}
        for name, (times, cost) in _dearest(mistakes)
    ]


def frequency_blocks(
    frequencies: Mapping[str, ObservedOutcome], verdict_on: Callable[[str], Verdict]
) -> list[Block]:
    """Return the table of outcomes, and how its p-values were found."""
    rows: list[list[Cell]] = [
        [
            hand_in_words(name),
            each.draws,
            each.seen,
            number(each.expected, 2),
            number(each.variance, 2),
            p_value(each.p_value),
            verdict_cell(verdict_on(name)),
        ]
        for name, each in frequencies.items()
    ]
    return [
        Table(["Outcome", "Draws", "Seen", "Expected", "Variance", "p", "Verdict"], rows),
        "Each p-value (p) bounds the chance that a fair game would give a count this far from the "
        "expected one. It is the smaller of two bounds: twice the smaller binomial tail for that "
        "number of draws, and Bennett's inequality for that variance.",
    ]


def frequencies_json(
    frequencies: Mapping[str, ObservedOutcome], verdict_on: Callable[[str], Verdict]
) -> list[dict[str, object]]:
    return [
        {
            "name": name,
            "seen": each.seen,
            "expected": each.expected,
            "draws": each.draws,
            "variance": each.variance,
            "p_value": each.p_value,
            "verdict": verdict_on(name),
        }
        for name, each in frequencies.items()
    ]


def _dearest(mistakes: Mapping[str, Mistake]) -> list[tuple[str, Mistake]]:
    return sorted(mistakes.items(), key=lambda each: -each[1].cost)
