"""Fixed points, parity, rising sequences and precedence: what a poor shuffle leaves of its start.

They read the order in which the cards first appear, so a shoe is tested as a deck is. Parity and
precedence do not depend on the order before shuffling. The other two do, and are measured against
each of the usual ones; their distributions are the same against any.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from math import factorial

import numpy as np

from audit.stats import tails
from audit.stats.base import Measurement, OutcomeTest, Several, Tally
from audit.stats.methods.appearance import turns
from audit.stats.methods.classes import Classes, ClassTest
from audit.stats.methods.counts import worst_count
from audit.stats.shape import JOKER, MAX_UNGROUPED, SUITS, Counts, Reals, Rows

_MOST_FIXED_POINTS = 12
# Later terms of the series for 1/e are below a float's precision.
_SERIES_TERMS = 30


class _WholePoolTest(OutcomeTest[Tally]):
    def why_not_applicable(self) -> str | None:
        return None if self.shape.is_whole_pool else "The test needs whole decks or shoes."

    @cached_property
    def starting_orders(self) -> dict[str, Counts]:
        orders = {"ascending order": np.arange(self.shape.symbols)}
        cards = self.shape.standard_cards
        if cards is not None:
            ace_high = np.arange(JOKER).reshape(-1, SUITS).T
            clubs, diamonds, hearts, spades = ace_low = np.roll(ace_high, 1, axis=1)
            of_a_full_deck = {
                "suits, ace high": ace_high.ravel(),
                "suits, ace low": ace_low.ravel(),
                "a new pack": np.concatenate([hearts, clubs, diamonds[::-1], spades[::-1]]),
            }
            for name, order in of_a_full_deck.items():
                place_of_card = np.append(np.argsort(order), JOKER)  # jokers come last
                orders[name] = np.argsort(place_of_card[cards], kind="stable")
        return orders


class FixedPoints(_WholePoolTest[Several], ClassTest):
    """Tests how many cards stay where a usual starting order has them."""

    name = "fixed points"

    def classes(self) -> Iterator[Classes]:
        chances = _fixed_point_chances(self.shape.symbols)
        amounts = [*range(len(chances) - 1), f"{len(chances) - 1} or more"]
        for start in self.starting_orders:
            labels = [
                f"a row with {amount} cards in the same position as in the starting order ({start})"
                for amount in amounts
            ]
            yield Classes(f"from {start}", chances, labels)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        turn = turns(self.shape, rows)
        for order in self.starting_orders.values():
            unmoved = np.count_nonzero(turn == np.argsort(order).astype(turn.dtype), axis=1)
            yield np.minimum(unmoved, _MOST_FIXED_POINTS)


class RisingSequences(_WholePoolTest[Several], ClassTest):
    """Tests the number of rising sequences from each usual starting order.

    A riffle at most doubles their number. One ends where a card is dealt after its successor.
    """

    name = "rising sequences"

    def classes(self) -> Iterator[Classes]:
        chances = _eulerian_chances(self.shape.symbols)
        for start in self.starting_orders:
            labels = [
                f"a row with {ends + 1} rising sequences, counted from the starting order ({start})"
                for ends in range(len(chances))
            ]
            yield Classes(f"from {start}", chances, labels)

    def classify(self, rows: Rows) -> Iterator[Counts]:
        by_card = np.ascontiguousarray(turns(self.shape, rows).T)
        for order in self.starting_orders.values():
            yield np.count_nonzero(by_card[order[1:]] < by_card[order[:-1]], axis=0)


class Parity(_WholePoolTest[Several], ClassTest):
    """Tests whether even and odd permutations are equally common."""

    name = "parity"

    def classes(self) -> Iterator[Classes]:
        yield Classes(
            "even or odd",
            np.array([0.5, 0.5]),
            [f"an order made by an {kind} number of swaps" for kind in ("even", "odd")],
        )

    def classify(self, rows: Rows) -> Iterator[Counts]:
        # Taking a card out of its cycle is one swap, unless it is alone there.
        count, every = len(rows), np.arange(len(rows))
        after = (count * turns(self.shape, rows).T.astype(np.int64, order="C") + every).ravel()
        before = np.zeros_like(after)
        before[after] = np.arange(len(after))
        swaps = np.zeros(count, np.int64)
        for card in range(self.shape.symbols):
            here = slice(card * count, (card + 1) * count)
            previous, following = before[here].copy(), after[here].copy()
            swaps += following != every + here.start
            after[previous], before[following] = following, previous
        yield swaps % 2


class Precedence(_WholePoolTest[Counts]):
    """Tests whether, of any two cards, each comes first half the time.

    Riffles upset that for cards that began as neighbours.
    """

    name = "precedence"

    def why_not_applicable(self) -> str | None:
        if self.shape.is_wide:
            return f"The test can count pairs among at most {MAX_UNGROUPED} different values."
        return super().why_not_applicable()

    def rows_needed(self) -> int:
        return tails.MIN_TRIALS

    def tally(self, rows: Rows) -> Counts:
        by_card = np.ascontiguousarray(turns(self.shape, rows).T, np.uint8)
        is_before = (by_card[card] < by_card[card + 1 :] for card in range(len(by_card) - 1))
        packed = np.concatenate([np.packbits(pairs, axis=1) for pairs in is_before])
        return np.asarray(np.bitwise_count(packed).sum(axis=1, dtype=np.int64))

    def measure(self, tally: Counts, sample: int) -> tuple[Measurement, ...]:
        def describe(pair: int) -> str:
            first, second = (int(cards[pair]) for cards in np.triu_indices(self.shape.symbols, 1))
            return f"{self.symbol_names[first]} is drawn before {self.symbol_names[second]}"

        return (worst_count("worst pair", sample, tally, sample, 0.5, describe),)


def _fixed_point_chances(cards: int) -> Reals:
    """Return the chances of 0, 1, 2... fixed points.

    Exactly j stay put when the others are a derangement. The last class takes all the rest.
    """

    def deranged(others: int) -> Fraction:
        terms = range(min(others, _SERIES_TERMS) + 1)
        return sum((Fraction((-1) ** term, factorial(term)) for term in terms), Fraction())

    chances = [deranged(cards - j) / factorial(j) for j in range(min(cards, _MOST_FIXED_POINTS))]
    return np.array([*chances, 1 - sum(chances)], np.float64)


def _eulerian_chances(cards: int) -> Reals:
    """Return the chances of 0, 1, 2... descents.

    Putting in a new highest card keeps their number or adds one.
    """
    chances = np.ones(1)
    for size in range(2, cards + 1):
        descents = np.arange(size - 1)
        kept, added = chances * (descents + 1), chances * (size - 1 - descents)
        chances = (np.append(kept, 0) + np.append(0, added)) / size
    return chances
