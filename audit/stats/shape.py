"""What fair data looks like: the null hypothesis of every test.

Rows are independent. Each is `length` symbols, numbered from 0, dealt from a well-mixed pool that
holds `copies` of each symbol, or drawn with replacement. Symbols are equally likely unless they
have `weights`.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Rows: TypeAlias = NDArray[np.int64]
Counts: TypeAlias = NDArray[np.int64]
Reals: TypeAlias = NDArray[np.float64]

MAX_SYMBOLS = 2**32
MAX_LENGTH = 10_000
# Tests keep tables of symbol against symbol, so a wider range than this is put into groups.
MAX_UNGROUPED = 128
RANKS, SUITS = 13, 4
JOKER = RANKS * SUITS


@dataclass(frozen=True)
class Shape:
    """The form of fair rows: which symbols, from what pool, and how many in each."""

    symbols: int
    copies: int | None  # None when drawn with replacement
    length: int
    is_sorted: bool = False  # each row was put in order, so the order of drawing is lost
    is_cards: bool = False  # each symbol is 4 * rank + suit
    missing_ranks: tuple[int, ...] = ()  # taken out of each deck; the others close up
    jokers: int = 0  # how many of the last symbols are jokers
    weights: tuple[float, ...] | None = None  # each symbol's chance, if they are unequal

    def __post_init__(self) -> None:
        if not 2 <= self.symbols <= MAX_SYMBOLS:
            raise ValueError(f"There must be 2 to {MAX_SYMBOLS:,} symbols, not {self.symbols:,}.")
        if not 1 <= self.length <= MAX_LENGTH:
            raise ValueError(f"A row must hold 1 to {MAX_LENGTH:,} symbols, not {self.length:,}.")
        if self.pool is not None and self.length > self.pool:
            raise ValueError(
                f"A row of {self.length:,} values is more than can be drawn without replacement."
            )
        if self.weights and (self.copies or self.is_sorted or len(self.weights) != self.symbols):
            raise ValueError(
                "Weighted symbols need one weight each, must be drawn with replacement, and must "
                "not be sorted."
            )

    @property
    def standard_cards(self) -> Counts | None:
        """Each symbol as a card of the standard deck, or `JOKER`. None if they are not such."""
        cards = [card for card in range(JOKER) if card // SUITS not in self.missing_ranks]
        cards += [JOKER] * self.jokers
        return np.array(cards) if self.is_cards and len(cards) == self.symbols else None

    @property
    def pool(self) -> int | None:
        """How many cards a row is dealt from."""
        return None if self.copies is None else self.symbols * self.copies

    @property
    def is_whole_pool(self) -> bool:
        return self.length == self.pool

    @property
    def is_wide(self) -> bool:
        """Whether there are so many symbols that tests put them into groups."""
        return self.symbols > MAX_UNGROUPED

    @property
    def has_lost_order(self) -> bool:
        return self.is_sorted and self.length > 1

    @property
    def is_independent(self) -> bool:
        """Whether every value is independent of every other, even in its own row."""
        return self.length == 1 or (self.copies is None and not self.is_sorted)

    @property
    def is_dealt_in_order(self) -> bool:
        """Whether a row is several cards from one pool, in the order in which they came."""
        return not self.is_independent and not self.is_sorted

    @property
    def noun(self) -> str:
        """What messages call one symbol."""
        return "card" if self.is_cards else "value"
