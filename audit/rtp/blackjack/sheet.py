"""Blackjack's parts of the PAR sheet, and its chart as a table."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby

from audit.render.figures import number, one_in, percent
from audit.render.model import Cell, Facts, Marked, Section, Table, Tone
from audit.rtp.blackjack.analysis import BlackjackAnalysis
from audit.rtp.blackjack.chart import LEGEND, UP_CARDS, ChartLine, StrategyChart, card_label

_TONES: dict[str, Tone] = {"H": "bad", "S": "doubt", "D": "blue", "P": "good", "R": "violet"}


def stakes(analysis: BlackjackAnalysis, insurance_net: Fraction) -> Section:
    """Return the section on the house edge, the total staked and insurance."""
    facts = [
        ("RTP of the total staked", percent(analysis.rtp_total_staked)),
        ("House edge on the initial bet", percent(-analysis.net)),
        ("Mean total stake, in initial bets", number(analysis.staked)),
        ("RTP of insurance, as a separate bet", percent(1 + insurance_net)),
    ]
    return Section("Stakes", [Facts(facts)])


def starts(analysis: BlackjackAnalysis) -> Section:
    """Return the section that splits the RTP by how a seat starts."""
    chance = sum((start.chance for start in analysis.starts.values()), Fraction(0))
    table = Table(
        ["First two cards", "Probability", "1 in", "Mean net win", "Contribution"],
        [
            [
                name,
                percent(start.chance),
                one_in(start.chance),
                number(start.net / start.chance, signed=True),
                percent(start.chance + start.net),
            ]
            for name, start in analysis.starts.items()
        ],
        ["Total", percent(chance), "", number(analysis.net, signed=True), percent(analysis.rtp)],
    )
    return Section("Outcomes, by what happens to a seat's first two cards", [table])


def chart_table(chart: StrategyChart) -> Table:
    """Return every line of the chart, as `--strategy` reads it."""
    return _table(chart, [(str(line), line) for line in chart.lines])


def chart_section(chart: StrategyChart, title: str, caption: str) -> Section:
    """Return the chart for display, where neighbouring totals with equal moves share a row."""

    def moves(line: ChartLine) -> object:
        if line.kind == "pair":
            return line
        return line.kind, line.cards, [chart.moves[line, up] for up in UP_CARDS]

    rows = []
    # Less its place in the list, a line's number is the same all through a run of neighbours.
    for _key, run in groupby(
        enumerate(chart.lines), lambda at: (at[1].number - at[0], moves(at[1]))
    ):
        first, *rest = (line for _place, line in run)
        span = f"{first.kind} {first.number}-{rest[-1].number}{first.condition}" if rest else first
        rows.append((str(span), first))
    legend = LEGEND
    if any(line.cards for line in chart.lines):
        legend += (
            " Where a row names a number of cards, use it for a hand of that many cards instead of "
            "the ordinary row."
        )
    return Section(title, [caption, _table(chart, rows), Marked(legend, "faint")])


def _table(chart: StrategyChart, rows: Sequence[tuple[str, ChartLine]]) -> Table:
    def cell(move: str) -> Cell:
        return Marked(move, _TONES.get(move[0], "faint"))

    return Table(
        ["hand", *map(card_label, UP_CARDS)],
        [[label, *(cell(chart.moves[line, up]) for up in UP_CARDS)] for label, line in rows],
    )
