"""The paytable line of many hands at once, from their ranks and whether they are suited.

This shares no code with the engine's evaluator, and works the other way round: it counts the
cards that a hand lacks for a category, and asks whether the wild cards can make them up.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from audit.rtp.video_poker.deals import Integers
from audit.rtp.video_poker.deck import WILD, own_kind
from engine.cards import ACE, TEN
from engine.games.video_poker.categories import Category, Kind
from engine.games.video_poker.rules import HAND_SIZE

_RUNS = [[ACE, 0, 1, 2, 3], *(list(range(low, low + HAND_SIZE)) for low in range(TEN + 1))]


def pay_lines(categories: Sequence[Category], ranks: Integers) -> tuple[Integers, Integers]:
    """Each hand's line if its suits are mixed, and if they are not. No pay is the last line."""
    hands = _Hands(ranks)
    mixed, suited = np.full((2, len(ranks)), len(categories))
    for line, category in reversed(list(enumerate(categories))):
        made = hands.have_ranks_for(category)
        suited[made] = line
        if "FLUSH" not in category.kind.name:
            mixed[made] = line
    # Five wild cards have no suits to mix.
    all_wild = (ranks >= WILD).all(axis=1)
    mixed[all_wild] = suited[all_wild]
    return mixed, suited


class _Hands:
    def __init__(self, ranks: Integers) -> None:
        counts = np.zeros((own_kind(ACE) + 1, len(ranks)), dtype=np.int8)
        for position in ranks.T:
            counts[position, np.arange(len(ranks))] += 1
        self._by_kind, self._counts = counts, counts[:WILD]
        self._wilds = counts[WILD:].sum(axis=0, dtype=np.int8)

    def have_ranks_for(self, category: Category) -> NDArray[np.bool_]:
        wilds = self._wilds
        match category.kind:
            case Kind.FIVE_WILDS:
                return np.asarray(wilds == HAND_SIZE)
            case Kind.ROYAL_FLUSH:
                return np.asarray(self._can_run(_RUNS[-1:]) & (wilds == 0))
            case Kind.FOUR_OF_A_WILD_RANK:
                (rank,) = category.ranks
                has_kicker = self._counts[sorted(category.kickers)].any(axis=0) | (wilds > 4)
                return np.asarray((self._by_kind[own_kind(rank)] == 4) & has_kicker)
            case Kind.WILD_ROYAL_FLUSH:
                return self._can_run(_RUNS[-1:])
            case Kind.STRAIGHT_FLUSH | Kind.STRAIGHT:
                return self._can_run(_RUNS)
            case Kind.FLUSH:
                return np.ones(len(wilds), dtype=np.bool_)
            case Kind.FIVE_OF_A_KIND:
                return self._can_group(category, 5, 0)
            case Kind.FOUR_OF_A_KIND:
                return self._can_group(category, 4, 1)
            case Kind.FULL_HOUSE:
                return self._can_group(category, 3, 2)
            case Kind.THREE_OF_A_KIND:
                return self._can_group(category, 3, 0)
            case Kind.TWO_PAIR:
                return self._can_group(category, 2, 2)
            case Kind.PAIR:
                return self._can_group(category, 2, 0)

    def _can_run(self, runs: list[list[int]]) -> NDArray[np.bool_]:
        lacking = (self._counts == 0)[runs].sum(axis=1, dtype=np.int8).min(axis=0)
        return np.asarray(lacking <= self._wilds)

    def _can_group(self, category: Category, main: int, other: int) -> NDArray[np.bool_]:
        """Whether there can be `main` cards of one of the ranks, and `other` of another."""
        lacking_main = np.maximum(main - self._counts, 0)
        lacking_other = np.maximum(other - self._counts, 0)
        lacking = [
            lacking_main[rank] + lacking_other[sorted(category.kickers - {rank})].min(axis=0)
            for rank in category.ranks
            if category.kickers - {rank}
        ]
        return np.asarray(np.min(lacking, axis=0) <= self._wilds)
