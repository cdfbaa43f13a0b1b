"""The cards in a cell of a history, and whether a shoe could have dealt them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from audit.files.cards import CARD_SPELLINGS, RANK_NAMES, SUIT_NAMES, SeenCard
from audit.history.problems import (
    CONTRADICTION,
    IMPOSSIBLE_CARD,
    UncheckedRowError,
    WrongRoundError,
)
from audit.history.row import HistoryRow
from engine.cards import CARD_NAMES, JOKER, RANK_LETTERS, SUIT_LETTERS, Card, rank_of
from engine.games.chance import Draw
from engine.schema import quoted

_JOKER = CARD_SPELLINGS["joker"]
_NUMBER_WORDS = ("two", "three", "four", "five", "six", "seven", "eight", "nine")
_RANKS = RANK_NAMES | {word: rank for rank, word in enumerate(_NUMBER_WORDS)}
_SPELLINGS = {
    **CARD_SPELLINGS,
    **dict.fromkeys(("jkr", "jo", "joker1", "joker2", "jk1", "jk2", "\U0001f0cf"), _JOKER),
    **{
        f"{rank_name}of{suit_name}": SeenCard(rank, suit)
        for rank_name, rank in _RANKS.items()
        for suit_name, suit in SUIT_NAMES.items()
    },
}
_WORD = re.compile(r"""[^\s,;|/+\-\[\](){}'"]+""")
_OF = re.compile(r"[ _]of[ _]")
_JOINED = re.compile(r"jk|(?:10|[2-9tjqka])[cdhs♣♦♥♠♧♢♡♤]\ufe0f?")  # as in "AsKd10h"
_FACE_DOWN = re.compile(r"[?*x]{1,2}|hidden|none")
_SUITS = len(SUIT_LETTERS)


def read_cards(text: str) -> list[SeenCard] | None:
    """Return the cards in a text, or None if it holds anything else. "??" stands for no card."""
    cards: list[SeenCard] = []
    for word in _WORD.findall(_OF.sub("of", text.lower())):
        if card := _SPELLINGS.get(word):
            cards.append(card)
        elif (joined := _cards_in_word(word)) is not None:
            cards += joined
        else:
            return None
    return cards


@lru_cache(maxsize=2**10)
def _cards_in_word(word: str) -> tuple[SeenCard, ...] | None:
    if _FACE_DOWN.fullmatch(word):
        return ()
    parts = _JOINED.findall(word)
    return tuple(map(_SPELLINGS.__getitem__, parts)) if "".join(parts) == word else None


def seen_cards(row: HistoryRow, role: str) -> list[SeenCard]:
    """Return the role's cards, which may lack their suits."""
    if (cards := read_cards(row.text(role))) is None:
        raise row.unreadable(role, "a list of cards, such as As Td 10h")
    return cards


def suited_cards(row: HistoryRow, role: str) -> list[Card]:
    """Return the role's cards, each of which must have its suit."""
    if (cards := with_suits(seen_cards(row, role))) is None:
        raise row.unreadable(role, "a list of cards with their suits, such as As Td 10h")
    return cards


def with_suits(seen: Iterable[SeenCard]) -> list[Card] | None:
    """Return the cards, or None if one lacks its suit."""
    cards = []
    for rank, suit in seen:
        if suit is None and rank != _JOKER.rank:
            return None
        cards.append(_SUITS * rank + (suit or 0))
    return cards


def with_any_suits(seen: Sequence[SeenCard], shoe: Draw) -> list[Card]:
    """Return cards of these ranks, spread over the suits, if the shoe holds so many."""
    counts: Counter[int] = Counter()
    cards = []
    for rank, _suit in seen:
        cards.append(min(_SUITS * rank + counts[rank] % _SUITS, JOKER))
        counts[rank] += 1
        if shoe.copies and rank != rank_of(JOKER) and counts[rank] > _SUITS * shoe.copies:
            raise WrongRoundError(
                IMPOSSIBLE_CARD,
                f"The round has more cards of rank {RANK_LETTERS[rank]} than there are in "
                f"{shoe.name}.",
            )
    return cards


def check_possible(cards: Sequence[Card], shoe: Draw) -> None:
    """Raise WrongRoundError if a card comes more often than the shoe holds it."""
    if JOKER not in cards and len(cards) - len(set(cards)) < (shoe.copies or len(cards)):
        return
    for card, count in Counter(cards).items():
        held = shoe.values - JOKER if card == JOKER else shoe.copies or count
        if count > held:
            times = {1: "once", 2: "twice"}.get(count, f"{count} times")
            raise WrongRoundError(
                IMPOSSIBLE_CARD,
                f"{CARD_NAMES[card]} comes {times}, but the game is dealt from {shoe.name} and has "
                f"{held or 'none'}.",
            )


def check_listed(row: HistoryRow, role: str, *hands: Sequence[Card]) -> None:
    """Check a column of cards that the round did not need. It must hold one of these hands."""
    listed = Counter(seen_cards(row, role))

    def is_listed(hand: Sequence[Card]) -> bool:
        by_rank = Counter(SeenCard(rank_of(card), None) for card in hand)
        return by_rank <= listed or Counter(read_cards(spelt(hand)) or ()) <= listed

    if listed and not any(map(is_listed, hands)):
        raise UncheckedRowError(
            CONTRADICTION,
            f"The cards under {quoted(row.columns.heading(role))} do not match the cards that the "
            "round was played with.",
        )


def spelt(cards: Iterable[Card], has_suits: bool = True) -> str:
    """Return cards for a message."""
    return " ".join(CARD_NAMES[card][: 1 + has_suits] for card in cards)
