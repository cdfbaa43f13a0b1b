"""Which deals a phrase matches, and which cards it holds in each.

If a phrase matches one deal in several ways, the rule in `terms.py` picks one. Ways that it leaves
tied hold the same ranks, and discard the same cards of any suit that could still make a flush. So
they have the same odds, whatever the suits are called and in whatever order the cards lie.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from audit.rtp.video_poker.deals import HELD, HOLDS, DealShape, Integers, flush_suits
from audit.rtp.video_poker.deck import NO_SUIT, WILD
from audit.rtp.video_poker.draws import DrawTables, exclude_discards
from audit.rtp.video_poker.simple.phrases import Held, Phrase
from engine.games.video_poker.categories import Kind
from engine.games.video_poker.rules import HAND_SIZE, PokerRules

_PLACES = 64 ** np.arange(HAND_SIZE)  # the ranks of a hold are written as the digits of a number
_SUIT_BITS = WILD + 3  # for the discards of one suit: a bit for each rank, and their number above
_NO_MATCH = np.iinfo(np.int64).max


def high_ranks(rules: PokerRules) -> frozenset[int]:
    """Return the ranks whose pair is a line of the paytable."""
    pairs = [category.ranks for category in rules.categories if category.kind == Kind.PAIR]
    return frozenset().union(*pairs)


def wilds_in(shape: DealShape) -> int:
    return shape.patterns[0].suits.count(NO_SUIT)


class Deals:
    """The classes of deals that have one number of wild cards, by shape, pattern and ranks."""

    def __init__(self, rules: PokerRules, tables: DrawTables, wilds: int) -> None:
        self.wilds, self._rules, self._tables = wilds, rules, tables
        self.high_ranks = high_ranks(rules)
        self._shapes = [
            (shape, subsets)
            for shape, subsets in zip(tables.shapes, tables.subsets, strict=True)
            if wilds_in(shape) == wilds
        ]
        self.blocks = [(shape, each) for shape, _ in self._shapes for each in shape.patterns]
        self.counts: Integers = np.concatenate(
            [np.full(len(shape.ranks), pattern.deals) for shape, pattern in self.blocks]
        )

        keys = [_rank_keys(shape) for shape, _ in self._shapes]
        distinct = np.unique(np.concatenate(keys, axis=1))
        kinds = [
            2 * rows + (flush_suits(pattern.suits) > 0)[:, None]
            for (shape, _), each in zip(self._shapes, keys, strict=True)
            for rows in [np.searchsorted(distinct, each)]
            for pattern in shape.patterns
        ]
        # A place is a hold of a deal. Places are sorted by kind: the ranks held, and if suited.
        kind_of_place = np.concatenate(kinds, axis=1).T.ravel()
        places = np.argsort(kind_of_place.astype(np.int32), kind="stable")
        sizes = np.bincount(kind_of_place)
        self._by_naturals: defaultdict[int, list[tuple[Held, Integers]]] = defaultdict(list)
        self._kinds: dict[int, tuple[Held, tuple[int, ...]]] = {}
        for kind, found in enumerate(np.split(places, np.cumsum(sizes)[:-1])):
            if len(found):
                ranks = [digit - 1 for digit in (distinct[kind // 2] // _PLACES % 64).tolist()]
                naturals = tuple(rank for rank in ranks if 0 <= rank < WILD)
                kept = tuple(rank for rank in ranks if rank >= WILD)
                held = Held(naturals, bool(kind % 2), len(kept), wilds - len(kept), self.high_ranks)
                self._by_naturals[len(naturals)].append((held, found))
                self._kinds[kind] = held, kept

        order = np.zeros(len(sizes), dtype=np.int64)
        order[sorted(self._kinds, key=self._preference)] = np.arange(len(self._kinds))
        self._ties = order[kind_of_place] << _SUIT_BITS | self._discards_of_the_suit()

    def _preference(self, kind: int) -> tuple[object, ...]:
        held, wilds = self._kinds[kind]
        return -held.high_cards, held.ranks[::-1], not held.is_suited, [-w for w in wilds[::-1]]

    def _discards_of_the_suit(self) -> Integers:
        """By place, a number that grows with the discards of the one suit held, if there is one."""
        found = []
        for shape, pattern in self.blocks:
            suits = np.array(pattern.suits)
            shares_a_suit = HELD @ ((suits[:, None] == suits) & (suits != NO_SUIT)) > 0
            counted = shares_a_suit * (1 - HELD) * (flush_suits(suits) == 1)[:, None]
            found.append(((1 << WILD) + (1 << np.minimum(shape.ranks, WILD))) @ counted.T)
        return np.concatenate(found).ravel()

    def allows(self, phrase: Phrase) -> bool:
        """Return whether the game lets a player hold as many cards as the phrase does."""
        size = phrase.naturals(self.wilds) + self.wilds - phrase.wilds_discarded
        return self._rules.draw.min_hold <= size <= self._rules.draw.max_hold

    def matches(self, phrase: Phrase) -> tuple[Integers, Integers]:
        """Return the deals that the phrase matches, and the hold that it makes in each."""
        kinds = self._by_naturals[phrase.naturals(self.wilds)]
        fitting = [places for held, places in kinds if phrase.fits(held)]
        places = np.concatenate([np.zeros(0, dtype=np.int64), *fitting])
        deals, holds = np.divmod(places, len(HOLDS))
        preferred = np.full(len(self.counts), _NO_MATCH)
        np.minimum.at(preferred, deals, self._ties[places] * len(HOLDS) + holds)
        matched = np.flatnonzero(preferred != _NO_MATCH)
        return matched, preferred[matched] % len(HOLDS)

    def mean_pays(self, pays: Sequence[int]) -> NDArray[np.float64]:
        """Return the mean pay by hold and deal. It guides a search, and no figure rests on it."""
        tables = self._tables
        mixed, flush = tables.mixed @ pays, tables.flush_change @ pays
        totals = [
            exclude_discards(mixed[subsets] + flush_suits(pattern.suits)[:, None] * flush[subsets])
            for shape, subsets in self._shapes
            for pattern in shape.patterns
        ]
        return np.asarray(np.concatenate(totals, axis=1) / tables.draws[:, None])


def _rank_keys(shape: DealShape) -> Integers:
    return np.asarray(np.sort(HELD[:, None] * (shape.ranks + 1), axis=2) @ _PLACES)
