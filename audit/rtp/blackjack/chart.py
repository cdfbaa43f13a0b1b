"""A strategy chart: a move for each total, or pair, against each up card.

A chart may also have lines for a total made of so many cards, which override the plain line.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Literal, NamedTuple

from audit.rtp.blackjack.hands import ACE, HANDS, OPENINGS, PAIRS, TEN, Cards
from audit.rtp.blackjack.strategy import BlackjackStrategy, Plays
from engine.games.blackjack.rules import DOUBLE, HIT, SPLIT, STAND, SURRENDER

AS_TOTAL = "-"
# What each move does: the first of its actions that the rules allow. A pair that is not split is
# played as its total.
MOVES = {
    "H": (HIT,),
    "S": (STAND,),
    "D": (DOUBLE, HIT),
    "Ds": (DOUBLE, STAND),
    "R": (SURRENDER, HIT),
    "Rs": (SURRENDER, STAND),
}
PAIR_MOVES = {**MOVES, "P": (SPLIT,), "Rp": (SURRENDER, SPLIT), AS_TOTAL: ()}
LEGEND = (
    "H hit; S stand; D double, or hit if that is not allowed; Ds double, or else stand; R "
    "surrender, or else hit; Rs surrender, or else stand; P split; Rp surrender, or else split; - "
    "do not split, and use the row for the hand's total."
)

UP_CARDS = (*range(2, TEN + 1), ACE)


class ChartLine(NamedTuple):
    """A row of a chart: a hard total, a soft total or a pair."""

    kind: Literal["hard", "soft", "pair"]
    number: int  # the total, or the points of one card of the pair
    cards: int = 0  # for a line that covers only hands of so many cards, from 3

    def __str__(self) -> str:
        number = card_label(self.number) if self.kind == "pair" else self.number
        return f"{self.kind} {number}{self.condition}"

    @property
    def condition(self) -> str:
        return f" with {self.cards} cards" if self.cards else ""


LINES = (
    *(ChartLine("hard", total) for total in range(4, 22)),
    *(ChartLine("soft", total) for total in range(12, 22)),
    *(ChartLine("pair", points) for points in UP_CARDS),
)


def card_label(points: int) -> str:
    """Return a card's points as charts write them: A, 2 to 9, or T."""
    return {ACE: "A", TEN: "T"}.get(points, str(points))


def total_line(hand: Cards) -> ChartLine:
    """Return the hard or soft line that a hand falls on, even if it is a pair."""
    facts = HANDS[hand]
    return ChartLine("soft" if facts.soft else "hard", facts.total)


def counted_line(hand: Cards) -> ChartLine:
    """Return the line for just as many cards as a hand has. For two cards it is the plain line."""
    size = HANDS[hand].size
    return total_line(hand)._replace(cards=size if size > 2 else 0)


@dataclass(frozen=True)
class StrategyChart:
    """A move for each line of a chart against each up card."""

    moves: Mapping[tuple[ChartLine, int], str]  # for each of `lines` and UP_CARDS

    @property
    def lines(self) -> list[ChartLine]:
        """All of LINES, then any that are for a number of cards."""
        counted = {line for line, _up in self.moves if line.cards}
        return [*LINES, *sorted(counted, key=lambda line: (line.cards, line))]

    def digest(self) -> str:
        """Return a SHA-256 of the moves, which does not depend on their file's layout."""
        moves = " ".join(self.moves[line, up] for line in LINES for up in UP_CARDS)
        for line in self.lines[len(LINES) :]:
            moves += f" {line}: " + " ".join(self.moves[line, up] for up in UP_CARDS)
        return sha256(moves.encode()).hexdigest()

    def strategy(self) -> BlackjackStrategy:
        """Return the chart as a choice for every hand, which the analysis can value."""
        return BlackjackStrategy({up: self.plays(up) for up in UP_CARDS})

    def plays(self, up: int) -> Plays:
        """Return the chart's choice for every hand against one up card."""

        def by_total(hand: Cards) -> tuple[str, ...]:
            return MOVES[
                self.moves.get((counted_line(hand), up)) or self.moves[total_line(hand), up]
            ]

        def as_pair(hand: Cards) -> tuple[str, ...]:
            return (
                PAIR_MOVES[self.moves[ChartLine("pair", PAIRS[hand]), up]] if hand in PAIRS else ()
            )

        return Plays(
            hits={hand for hand in HANDS if HANDS[hand].size > 2 and HIT in by_total(hand)},
            preferences={hand: as_pair(hand) + by_total(hand) for hand in OPENINGS},
        )
