"""The phrases from which a list is derived. Of two that mean the same, the plainer comes first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product

from engine.cards import ACE, RANK_LETTERS, TEN
from engine.games.video_poker.categories import ALL_RANKS, Category
from engine.games.video_poker.rules import HAND_SIZE
from engine.words import counted

RANK_NAMES = (*"23456789", "10", "jack", "queen", "king", "ace")
_GROUPS = {"five of a kind": "five", "four of a kind": "four", "three of a kind": "three"}
_FROM_EITHER_END = [
    *(frozenset(range(rank, ACE + 1)) for rank in range(1, ACE + 1)),
    *(frozenset(range(rank)) for rank in range(1, ACE + 1)),
]


def made_hands(wilds: int) -> list[str]:
    """Return the hands that a player expects a list to name, the highest first."""
    return [
        "wild royal flush" if wilds else "royal flush",
        *("five of a kind", "straight flush", "four of a kind", "full house", "flush", "straight"),
        *("three of a kind", "two pair", "high pair", "low pair"),
    ]


def last_line(wilds: int, min_hold: int, max_hold: int) -> str:
    """Return the line that matches every deal, by holding as few natural cards as it may."""
    if wilds > max_hold:
        return _discarding("wild cards only", wilds - max_hold)
    if wilds < min_hold:
        return f"any {counted(min_hold - wilds, 'card')}"
    return "wild cards only" if wilds else "discard everything"


def phrases(wilds: int, categories: Sequence[Category] = (), min_hold: int = 0) -> list[str]:
    """Return the phrases worth trying on deals with this many wild cards."""
    found = [*made_hands(wilds), *_groups(categories, min_hold), *_odd_cards(wilds), *_draws()]
    for discarded in range(1, wilds + 1):
        shapes = [*(f"{n} to a royal" for n in (4, 3, 2)), "four of a kind", "three of a kind"]
        found += [_discarding(shape, discarded) for shape in shapes]
    return list(dict.fromkeys(found))


def _groups(categories: Sequence[Category], min_hold: int) -> Iterator[str]:
    yield from ("pair", "two pair with an ace")
    paid = [each.ranks for each in categories if each.ranks != ALL_RANKS]
    for ranks, group in product([*paid, *_FROM_EITHER_END], [*_GROUPS.values(), "pair of"]):
        yield f"{group} {_range(ranks, 's')}"
    for each, group in product(categories, ("four", "three")):
        if each.kickers != ALL_RANKS:
            yield f"{group} {_range(each.ranks, 's')} with {_a(_range(each.kickers))} kicker"
    sizes = {"four of a kind": 4, "two pair": 4, "three of a kind": 3, "high pair": 2, "pair": 2}
    for group, size in sizes.items():
        if size < min_hold:
            yield f"{group} with {counted(min_hold - size, 'kicker')}"


def _odd_cards(wilds: int) -> Iterator[str]:
    yield "1 high card"
    yield from (f"one {name}" for name in RANK_NAMES)
    if wilds:
        yield from (f"one {_range(range(*ends))}" for ends in combinations(range(ACE + 2), 2))
        return
    for cards, suits in product((2, 3, 4), ("suited", "unsuited")):
        yield f"{cards} {suits} high cards"
        for names in combinations(reversed(RANK_LETTERS[TEN:]), cards):
            if cards == 2 or suits == "unsuited":
                yield f"{''.join(names)} {suits}"
        yield f"{cards} {suits} high cards without an ace"
    yield from ("KQ or KJ unsuited", "QT or JT suited", "KQ or KJ suited")
    yield "AK or AQ or AJ suited"


def _draws() -> Iterator[str]:
    highs = ["1 or more high cards", "2 or more high cards", "3 or more high cards"]
    from_rank = [f"using only {RANK_NAMES[rank]}s to aces" for rank in range(2, 6)]
    for cards in range(HAND_SIZE - 1, 1, -1):
        royal = f"{cards} to a royal"
        yield from _each(royal, ["without an ace", "without a 10", "with an ace", "with a 10"])
        yield from _each(royal, ["without an ace or a king", "without an ace or a 10"])
        yield from _each(f"{cards} to a flush", [f"with {each}" for each in highs])
        for aim in ("straight flush", "straight"):
            draws = [f"{cards} to a {aim}"]
            if cards == HAND_SIZE - 1:
                draws += [f"{cards} to an open {aim}", f"{cards} to an inside {aim}"]
            elif (cards, aim) == (2, "straight"):
                continue
            for draw in draws:
                yield from _each(draw, ["without an ace", *from_rank])
                yield from _each(draw, [f"with {each}" for each in highs])
            for gaps in ("no gaps", "at most 1 gap"):
                more = ["and without an ace", *from_rank, *(f"and {each}" for each in highs)]
                yield from _each(f"{draws[0]} with {gaps}", more)
        for gaps in ("no more gaps", "at most 1 more gap"):
            draw = f"{cards} to a straight flush with {gaps} than high cards"
            yield from _each(draw, ["and without an ace", "using only 3s to aces"])


def _each(shape: str, conditions: Iterable[str]) -> list[str]:
    return [shape, *(f"{shape} {condition}" for condition in conditions)]


def _range(ranks: Iterable[int], ending: str = "") -> str:
    ordered = sorted(ranks)
    if ordered[-1] == ACE and len(ordered) > 1 and ordered[-2] != ACE - 1:
        ordered.insert(0, ordered.pop())
    ends = dict.fromkeys([ordered[0], ordered[-1]])
    return " to ".join(RANK_NAMES[rank] + ending for rank in ends)


def _discarding(phrase: str, wilds: int) -> str:
    return f"{phrase} (discarding {counted(wilds, 'wild card')})"


def _a(words: str) -> str:
    return f"{'an' if words.startswith(('a', '8')) else 'a'} {words}"
