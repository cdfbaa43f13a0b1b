"""Players' words for a hold, such as "4 to an open straight", and exactly what they mean.

A phrase is one shape, followed by any number of conditions. Both speak only of the cards held.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import NamedTuple, TypeAlias

from engine.cards import ACE, RANK_LETTERS, TEN
from engine.games.video_poker.rules import HAND_SIZE
from engine.games.video_poker.wilds import RANKS_BY_WORD


class Held(NamedTuple):
    """All that a phrase can know of a hold. A natural card is one that is not wild."""

    ranks: tuple[int, ...]  # of the natural cards, from the lowest
    is_suited: bool  # the natural cards are all of one suit
    wilds: int
    wilds_discarded: int
    high_ranks: frozenset[int]  # of the game

    @property
    def size(self) -> int:
        return len(self.ranks) + self.wilds

    @property
    def high_cards(self) -> int:
        return sum(rank in self.high_ranks for rank in self.ranks)

    @property
    def has_no_pair(self) -> bool:
        return len(set(self.ranks)) == len(self.ranks)

    @property
    def span(self) -> int:
        """The number of ranks from the lowest card to the highest, with an ace at either end."""
        ace_low = [-1 if rank == ACE else rank for rank in self.ranks]
        spans = (max(each) - min(each) + 1 for each in (self.ranks, ace_low) if each)
        return min(spans, default=0)

    @property
    def gaps(self) -> int:
        return self.span - len(set(self.ranks))


Test: TypeAlias = Callable[[Held], bool]


@dataclass(frozen=True)
class Phrase:
    """What some words ask of a hold."""

    shape: Test
    cards: int  # that the shape holds
    counts_wilds: bool  # whether wild cards are among those, or are held as well
    takes_kickers: bool = False
    conditions: tuple[Test, ...] = ()
    kickers: int = 0
    kicker_ranks: frozenset[int] = frozenset(range(ACE + 1))
    wilds_discarded: int = 0

    def naturals(self, wilds_dealt: int) -> int:
        """Return how many natural cards it holds, from a deal with so many wild cards."""
        wilds = wilds_dealt - self.wilds_discarded
        return self.cards + self.kickers - wilds * self.counts_wilds

    def fits(self, held: Held) -> bool:
        """Return whether the words describe exactly these held cards."""
        return (
            held.wilds_discarded == self.wilds_discarded
            and len(held.ranks) == self.naturals(held.wilds + held.wilds_discarded)
            and any(
                self.shape(rest) and all(condition(rest) for condition in self.conditions)
                for rest in (self._without_kickers(held) if self.kickers else [held])
            )
        )

    def _without_kickers(self, held: Held) -> Iterator[Held]:
        for kickers in combinations(held.ranks, self.kickers):
            rest = tuple(rank for rank in held.ranks if rank not in kickers)
            if len(rest) + self.kickers == len(held.ranks) and self.kicker_ranks >= set(kickers):
                yield held._replace(ranks=rest)


def plain(words: str) -> str:
    """Return the words in one spelling: lower case, in digits, and without punctuation."""
    text = re.sub(r"\b(\w|10)[-\u2013](\w|10)\b", r"\1 to \2", words.casefold())
    text = re.sub(r"[-\u2013(),.:;]", " ", text.replace("+", " or more "))
    return " ".join(_SPELLINGS.get(word, word) for word in text.split())


def speaks_of_high_cards(words: str) -> bool:
    """Return whether the words have a meaning only where a pair of some ranks is paid."""
    return not {"high", "low"}.isdisjoint(plain(words).split())


@cache
def read_phrase(words: str) -> Phrase | None:
    """Return what the words mean, or None if any of them is not understood."""
    text = plain(words)
    for pattern, make in _SHAPES.items():
        found = re.match(rf"(?:{pattern})(?= |$)", text)
        if found and (phrase := _with_conditions(make(*found.groups()), text[found.end() :])):
            return phrase
    return None


def _with_conditions(phrase: Phrase | None, text: str) -> Phrase | None:
    if phrase is None or not text:
        return phrase
    for pattern, add in _CONDITIONS.items():
        found = re.match(rf" (?:{pattern})(?= |$)", text)
        if found and (whole := _with_conditions(add(phrase, *found.groups()), text[found.end() :])):
            return whole
    return None


_SPELLINGS = {
    "one": "1",
    "two": "2",
    "three": "3",
    "four": "4",
    "five": "5",
    "an": "a",
    "outside": "open",
    "cards": "card",
    "gaps": "gap",
    "kickers": "kicker",
}


def _ranks(text: str) -> frozenset[int]:
    """One rank, or a range. The ace is low in "ace to 4", but high in "aces to jacks"."""
    first, *_, last = (RANKS_BY_WORD[word] for word in text.split(" to ") * 2)
    if first == ACE and last < TEN:
        return frozenset([ACE, *range(last + 1)])
    return frozenset(range(min(first, last), max(first, last) + 1))


def _can_run(held: Held) -> bool:
    return held.has_no_pair and held.span <= HAND_SIZE


def _is_open(held: Held) -> bool:
    return held.gaps == 0 and ACE not in held.ranks


_AIMS: dict[str, Test] = {
    "royal": lambda held: held.is_suited and held.ranks[0] >= TEN,
    "straight flush": lambda held: held.is_suited and _can_run(held),
    "flush": lambda held: held.is_suited,
    "straight": _can_run,
}


def _hand(cards: int, shape: Test, takes_kickers: bool = False) -> Phrase:
    return Phrase(lambda held: bool(held.ranks) and shape(held), cards, True, takes_kickers)


def _and(phrase: Phrase, condition: Test) -> Phrase:
    return replace(phrase, conditions=(*phrase.conditions, condition))


def _draw(cards: str, aim: str) -> Phrase:
    return _hand(int(cards), _AIMS[aim])


def _open_or_inside(cards: str, kind: str, aim: str) -> Phrase:
    return _and(_draw(cards, aim), lambda held: _is_open(held) == (kind == "open"))


def _of_a_kind(cards: str, ranks: str = "2 to a") -> Phrase:
    allowed = _ranks(ranks)
    return _hand(
        int(cards), lambda held: len(set(held.ranks)) == 1 and held.ranks[0] in allowed, True
    )


def _high_or_low_pair(kind: str) -> Phrase:
    return _and(_of_a_kind("2"), lambda held: bool(held.high_cards) == (kind == "high"))


def _two_groups(cards: int, larger: int) -> Phrase:
    def shape(held: Held) -> bool:
        sizes = Counter(held.ranks).values()
        return len(sizes) == 2 and max(sizes) <= larger

    return _hand(cards, shape, True)


def _odd_cards(cards: int, suits: str | None, shape: Test) -> Phrase:
    def fits(held: Held) -> bool:
        return (suits is None or held.is_suited == (suits == "suited")) and shape(held)

    return Phrase(fits, cards, False)


def _high_cards(cards: str, suits: str | None) -> Phrase:
    return _odd_cards(
        int(cards), suits, lambda held: held.has_no_pair and held.high_cards == len(held.ranks)
    )


def _named_cards(names: str, suits: str) -> Phrase | None:
    choices = {
        tuple(sorted(map(RANK_LETTERS.index, name)))
        for name in names.replace("10", "t").replace(" or ", " ").upper().split()
    }
    size, *other_sizes = {len(ranks) for ranks in choices}
    return None if other_sizes else _odd_cards(size, suits, lambda held: held.ranks in choices)


def _one_card(ranks: str) -> Phrase:
    allowed = _ranks(ranks)
    return _odd_cards(1, None, lambda held: held.ranks[0] in allowed)


def _any_cards(cards: str | None) -> Phrase:
    return _odd_cards(int(cards or 1), None, lambda _held: True)


def _counted(phrase: Phrase, most: str | None, number: str, more: str | None, what: str) -> Phrase:
    count = 0 if number == "no" else int(number)
    allowed = range(0 if most else count, (ACE if more else count) + 1)
    return _and(phrase, lambda held: (held.gaps if what == "gap" else held.high_cards) in allowed)


def _gaps_against_high_cards(phrase: Phrase, spare: str | None) -> Phrase:
    return _and(phrase, lambda held: held.gaps <= held.high_cards + int(spare or 0))


def _with_rank(phrase: Phrase, word: str) -> Phrase:
    return _and(phrase, lambda held: RANKS_BY_WORD[word] in held.ranks)


def _without_ranks(phrase: Phrase, *words: str | None) -> Phrase:
    barred = {RANKS_BY_WORD[word] for word in words if word}
    return _and(phrase, lambda held: barred.isdisjoint(held.ranks))


def _using_only(phrase: Phrase, ranks: str) -> Phrase:
    allowed = _ranks(ranks)
    return _and(phrase, lambda held: allowed.issuperset(held.ranks))


def _with_kickers(phrase: Phrase, number: str, ranks: str | None) -> Phrase | None:
    if phrase.kickers or not phrase.takes_kickers:
        return None
    kickers = 1 if number == "a" else int(number)
    return replace(phrase, kickers=kickers, kicker_ranks=_ranks(ranks or "2 to a"))


def _discarding_wilds(phrase: Phrase, number: str) -> Phrase | None:
    return None if phrase.wilds_discarded else replace(phrase, wilds_discarded=int(number))


_RANK = f"(?:{'|'.join(RANKS_BY_WORD)})"
_RANKS = f"{_RANK}(?: to {_RANK})?"
_CARDS = "(?:10|[2-9tjqka]){2,5}"
_CHOICES = f"{_CARDS}(?:(?: {_CARDS})* or {_CARDS})*"  # as in "JT, QT or KT"
_WITH = "(?:with|and)"

_SHAPES: dict[str, Callable[..., Phrase | None]] = {
    "(royal)(?: flush)?": lambda aim: _draw("5", aim),
    "wild royal(?: flush)?": lambda: _and(_draw("5", "royal"), lambda held: held.wilds > 0),
    "natural royal(?: flush)?": lambda: _and(_draw("5", "royal"), lambda held: not held.wilds),
    "(straight flush|flush|straight)": lambda aim: _draw("5", aim),
    "([2-4]) to a (royal)(?: flush)?": _draw,
    "([2-4]) to a (straight flush|flush|straight)": _draw,
    "([2-4]) to a (open|inside)(?: ended)? (straight flush|straight)": _open_or_inside,
    "([3-5]) of a kind": _of_a_kind,
    f"([3-5]) ({_RANKS})": _of_a_kind,
    "full house": lambda: _two_groups(5, 3),
    "2 pairs?": lambda: _two_groups(4, 2),
    "(?:1 |any )?pair": lambda: _of_a_kind("2"),
    f"pair of ({_RANKS})": lambda ranks: _of_a_kind("2", ranks),
    f"(?:pair of )?({_RANK}) or better": lambda rank: _of_a_kind("2", f"{rank} to a"),
    "(high|low) pair": _high_or_low_pair,
    "([1-5]) (?:(suited|unsuited) )?high card": _high_cards,
    f"({_CHOICES}) (suited|unsuited)": _named_cards,
    f"(suited|unsuited) ({_CHOICES})": lambda suits, names: _named_cards(names, suits),
    f"1 ({_RANKS})": _one_card,
    "any (?:([1-5]) )?card": _any_cards,
    "wild card only": lambda: _any_cards("0"),
    "discard everything": lambda: _and(_any_cards("0"), lambda held: not held.wilds),
}
_CONDITIONS: dict[str, Callable[..., Phrase | None]] = {
    f"{_WITH} (at most )?(no|[0-5]) (or more )?(gap|high card)": _counted,
    f"{_WITH} (?:no|at most (1)) more gap than high card": _gaps_against_high_cards,
    f"{_WITH} (a|[1-3]) (?:({_RANKS}) )?kicker": _with_kickers,
    f"{_WITH} a ({_RANK})": _with_rank,
    f"(?:and )?without a ({_RANK})(?: or a ({_RANK}))?": _without_ranks,
    f"using only ({_RANKS})": _using_only,
    "discarding ([1-5]) wild card": _discarding_wilds,
}
