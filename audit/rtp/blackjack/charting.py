"""Derives a chart from the rules.

A line of a chart covers many hands. It gets the move that does best over all of them, each
weighted by how often it arises unsplit. Moves and weights depend on one another, so the chart is
valued and derived again until it stops improving.

A hand that is close to a Charlie is worth hitting at totals where any other would stand. So where a
Charlie is within reach, each number of cards is judged apart.
"""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from audit.rtp.blackjack.analysis import BlackjackAnalysis, analyse
from audit.rtp.blackjack.chart import (
    AS_TOTAL,
    LINES,
    MOVES,
    PAIR_MOVES,
    ChartLine,
    StrategyChart,
    counted_line,
    total_line,
)
from audit.rtp.blackjack.hands import BLACKJACK, HANDS, ONE, PAIRS, Cards
from audit.rtp.blackjack.odds import Value
from audit.rtp.blackjack.up_card import UpCard
from engine.games.blackjack.rules import HIT, SPLIT, STAND, BlackjackRules

# Where moves are worth the same, the plainest is printed.
_PLAINEST_FIRST = ("S", "H", "D", "Ds", "R", "Rs")
# Hands that never arise still settle lines that no other hand reaches, and nothing else.
_ARISING = 10**30
# A longer Charlie comes so seldom that published charts ignore it.
_LONGEST_CHARLIE_CHARTED = 7


def derive_chart(
    rules: BlackjackRules, composition: BlackjackAnalysis
) -> tuple[StrategyChart, BlackjackAnalysis]:
    """Return a chart and its exact analysis, starting from the composition strategy's."""
    chart = _improved(composition)
    analysis = analyse(rules, chart.strategy())
    while (candidate := _improved(analysis)) != chart:
        candidate_analysis = analyse(rules, candidate.strategy())
        if candidate_analysis.net <= analysis.net:
            break
        chart, analysis = candidate, candidate_analysis
    return chart, analysis


def _improved(analysis: BlackjackAnalysis) -> StrategyChart:
    columns = {up: _column(up_card) for up, up_card in analysis.up_cards.items()}

    def usual(line: ChartLine, up: int) -> str:
        """What the plain line has a hand do when it may only hit or stand."""
        return "H" if HIT in MOVES[columns[up][line._replace(cards=0)]] else "S"

    moves = {(line, up): columns[up][line] for line in LINES for up in columns}
    for line in {line for column in columns.values() for line in column if line.cards}:
        row = {(line, up): columns[up].get(line) or usual(line, up) for up in columns}
        if any(move != usual(*cell) for cell, move in row.items()):
            moves |= row
    return StrategyChart(moves)


def _column(up_card: UpCard) -> dict[ChartLine, str]:
    charlie = up_card.odds.rules.charlie
    counts_cards = 0 < charlie <= _LONGEST_CHARLIE_CHARTED
    worth: dict[ChartLine, dict[str, int | Fraction]] = {
        line: dict.fromkeys(_PLAINEST_FIRST, 0) for line in LINES if line.kind != "pair"
    }
    ways = _ways_to_hold(up_card)
    for hand in up_card.standing:
        if hand != BLACKJACK and not (counts_cards and HANDS[hand].size == charlie):
            on = counted_line(hand) if counts_cards else total_line(hand)
            values, line = up_card.values(hand), worth.setdefault(on, {"S": 0, "H": 0})
            weight = _ARISING * ways.get(hand, 0) + up_card.odds.ways(hand)
            for move in line:
                line[move] += weight * _net(MOVES[move], values)
                if counts_cards:  # with longer hands apart, this tells D from Ds, and R from Rs
                    line[move] += Fraction(_net(MOVES[move][-1:], values), _ARISING)
    column = {line: max(moves, key=moves.__getitem__) for line, moves in worth.items()}

    for points in PAIRS.values():
        hand = 2 * ONE[points]
        values, as_total = up_card.values(hand), MOVES[column[total_line(hand)]]
        column[ChartLine("pair", points)] = max(
            (AS_TOTAL, "P", *_PLAINEST_FIRST),
            key=lambda move: _net(PAIR_MOVES[move] + as_total, values),
        )
    return column


def _net(preferences: tuple[str, ...], values: Mapping[str, Value]) -> int | Fraction:
    return values[next((action for action in preferences if action in values), STAND)].net


def _ways_to_hold(up_card: UpCard) -> dict[Cards, int]:
    """In how many ways a player comes to decide on each hand by its total."""
    ways: defaultdict[Cards, int] = defaultdict(int)
    hits = set(up_card.plays.hits) - set(up_card.openings)
    for opening in up_card.openings:
        action = up_card.choices(opening)[0][0]
        if action != SPLIT:
            ways[opening] = up_card.ways_to_open(opening)
        if action == HIT:
            hits.add(opening)
    for hand in sorted(hits):
        for cards, bigger in up_card.odds.draws(hand, up_card.odds.left):
            ways[bigger] += ways[hand] * cards
    return ways
