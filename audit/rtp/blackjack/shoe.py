"""All that the analysis needs to tell a shoe from an infinite deck.

An infinite deck is one deck whose cards go back as they are dealt. Every count is then made as for
a shoe, except that a dealt card takes nothing away.
"""

from math import perm

from engine.games.blackjack.rules import POINTS_BY_RANK, BlackjackRules


def full_shoe(rules: BlackjackRules) -> list[int]:
    """Return the number of cards of each rank, from deuces to aces."""
    return [4 if rules.decks == "infinite" else 4 * rules.decks] * len(POINTS_BY_RANK)


def depletion(rules: BlackjackRules) -> int:
    """Return how many cards the shoe loses when one is dealt: 1, or 0 for an infinite deck."""
    return 0 if rules.decks == "infinite" else 1


def ways_to_deal(rules: BlackjackRules, available: int, cards: int) -> int:
    """Return how many sequences of so many cards can come from those available."""
    return perm(available, cards) if depletion(rules) else int(available**cards)
