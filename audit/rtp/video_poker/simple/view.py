"""A list as people read it, and as it is exported."""

from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

import numpy as np

from audit.render.figures import exact, number, percent
from audit.render.model import Bullets, Cell, Section, Table
from audit.rtp.video_poker.analysis import PokerAnalysis
from audit.rtp.video_poker.deals import Integers
from audit.rtp.video_poker.deck import Deck
from audit.rtp.video_poker.sheet import card_names, coins_in_words
from audit.rtp.video_poker.simple.hold_list import Line, wild_cards_in_words
from audit.rtp.video_poker.simple.play import PlayedList
from audit.rtp.video_poker.simple.terms import how_to_read
from engine.games.video_poker.rules import PokerRules


class _Use(NamedTuple):
    line: Line
    example: str
    share: Fraction  # of all deals
    cost: Fraction  # in RTP, against best play


class ListView:
    """A played list beside best play at the same coins."""

    def __init__(
        self, rules: PokerRules, played: PlayedList, analysis: PokerAnalysis, best: PokerAnalysis
    ) -> None:
        self._rules, self._played, self._analysis, self._best = rules, played, analysis, best

    def sections(self) -> list[Section]:
        """Return what the list gives up, its lines, and how to read them."""
        best, played = self._best, self._played
        cost = number(100 * (best.rtp - self._analysis.rtp)).text
        summary = (
            f"This list of {len(played.lines)} lines returns {percent(self._analysis.rtp).text} of "
            f"the bet at {coins_in_words(best.coins)}. Best play returns {percent(best.rtp).text}, "
            f"so the list gives up {cost} percentage points. Its lines have the digest "
            f"{played.digest}."
        )
        sections = [Section("The list", [summary])]
        for wilds, uses in groupby(self._uses, key=lambda use: use.line.wilds or 0):
            rows: list[list[Cell]] = [
                [at, use.line.words, use.example, percent(use.share, 4), number(100 * use.cost)]
                for at, use in enumerate(uses, 1)
            ]
            table = Table(["Line", "Hold", "Example (discards)", "Deals", "Points lost"], rows)
            title = f"With {wild_cards_in_words(wilds)}" if self._rules.wilds.count else ""
            sections.append(Section(title, [table]))
        terms = Bullets(how_to_read(self._rules, played.lines))
        return [*sections, Section("How to read the list", [terms])]

    def table(self) -> Table:
        """Return the list to edit. It has no line numbers, since moving a row would spoil them."""
        first = 0 if self._rules.wilds.count else 1
        rows: list[list[Cell]] = [
            [use.line.wilds or 0, use.line.words, use.example] for use in self._uses
        ]
        return Table(["wild_cards", "hold", "example"][first:], [row[first:] for row in rows])

    def json(self) -> dict[str, object]:
        return {
            "best_rtp": exact(self._best.rtp),
            "gives_up": exact(self._best.rtp - self._analysis.rtp),
            "list_digest": self._played.digest,
            "list": [
                {
                    "wild_cards": use.line.wilds,
                    "hold": use.line.words,
                    "share_of_deals": exact(use.share),
                    "gives_up": exact(use.cost),
                }
                for use in self._uses
            ],
            "how_to_read": how_to_read(self._rules, self._played.lines),
        }

    @cached_property
    def _uses(self) -> list[_Use]:
        blocks = self._analysis.best
        counts = np.concatenate([np.full(len(each.holds), each.pattern.deals) for each in blocks])
        losses = _values(self._best) - _values(self._analysis)
        every, uses = int(counts.sum()), []
        for at, line in enumerate(self._played.lines):
            deals = np.flatnonzero(self._played.line_of_deal == at)
            lost = int(losses[deals].astype(object) @ counts[deals])
            # The commonest class among those in which the line does best.
            typical = deals[np.lexsort((-counts[deals], losses[deals]))[:1]].tolist()
            uses.append(
                _Use(
                    line,
                    self._example(*typical) if typical else "never reached",
                    Fraction(int(counts[deals].sum()), every),
                    Fraction(lost, every * self._best.value_of_a_bet),
                )
            )
        return uses

    def _example(self, deal: int) -> str:
        for block in self._analysis.best:
            if deal < len(block.holds):
                break
            deal -= len(block.holds)
        ranks, hold = block.shape.ranks[deal].tolist(), int(block.holds[deal])
        cards = card_names(ranks, block.pattern.suits, Deck.of(self._rules))
        held, discards = (
            " ".join(card for at, card in enumerate(cards) if hold >> at & 1 == bit)
            for bit in (1, 0)
        )
        return f"{held} ({discards})".strip() if discards else held


def _values(analysis: PokerAnalysis) -> Integers:
    return np.concatenate([each.values for each in analysis.best])
