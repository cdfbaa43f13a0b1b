"""The names of poker hands in a paytable, what each means, and which outranks which.

Besides the fixed names there are three open families:

    <rank>_or_better                      jacks_or_better, tens_or_better
    four_<ranks>[_with_<kicker ranks>]    four_aces, four_5_to_k, four_2_to_4_with_a_to_4
    five_<ranks>                          five_aces, five_3_to_5
"""

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import combinations

from msgspec import Struct

from engine.cards import ACE, RANK_LETTERS
from engine.errors import InputError
from engine.games.video_poker.wilds import RANK_PLURALS, RANKS_BY_WORD, SHORT_FORMS, Wilds
from engine.schema import quoted, suggestion

ALL_RANKS = frozenset(range(len(RANK_LETTERS)))
NOTHING = "nothing"
ORDER_IS_NOT_MODELLED = (
    "Sequential and reversible royals are not modelled, since they pay by the order of the cards"
)


class Kind(Enum):
    """Kinds of hand, highest first. With one joker, five of a kind outranks a wild royal."""

    FIVE_WILDS = auto()
    ROYAL_FLUSH = auto()
    FOUR_OF_A_WILD_RANK = auto()  # all four real cards of it
    WILD_ROYAL_FLUSH = auto()
    FIVE_OF_A_KIND = auto()
    STRAIGHT_FLUSH = auto()
    FOUR_OF_A_KIND = auto()
    FULL_HOUSE = auto()
    FLUSH = auto()
    STRAIGHT = auto()
    THREE_OF_A_KIND = auto()
    TWO_PAIR = auto()
    PAIR = auto()


class Category(Struct, frozen=True, cache_hash=True):
    """One line of a paytable: a kind of hand, perhaps limited to some ranks."""

    name: str
    kind: Kind
    ranks: frozenset[int] = ALL_RANKS  # of the pair, the four or the five
    kickers: frozenset[int] = ALL_RANKS  # of the fifth card beside a four

    @property
    def semantics(self) -> int:
        """The first version of video poker that knows this line's name."""
        is_five_by_rank = self.kind == Kind.FIVE_OF_A_KIND and self.ranks != ALL_RANKS
        return 2 if is_five_by_rank or self.kind == Kind.FIVE_WILDS else 1

    def is_special_case_of(self, other: "Category") -> bool:
        """Whether `other` is of the same kind, and covers all of these ranks and kickers."""
        same_kind = self.kind == other.kind
        return same_kind and self.ranks <= other.ranks and self.kickers <= other.kickers


_FIXED = {
    kind.name.lower(): kind for kind in Kind if kind not in (Kind.FOUR_OF_A_WILD_RANK, Kind.PAIR)
}
_EXAMPLES = (
    *("jacks_or_better", "four_aces", "four_deuces", "four_2_to_4", "four_aces_with_2_to_4"),
    *("four_deuces_with_a", "five_aces", "five_3_to_5", "five_6_to_k"),
)
USUAL_NAMES = (*_FIXED, *_EXAMPLES)
_RANK_NAMES = (*map(str, range(2, 11)), "jack", "queen", "king", "ace")
_RANK = f"(?:{'|'.join(RANKS_BY_WORD)})"
_RANKS = f"{_RANK}(?: to {_RANK})?"
_WITH_RANKS = re.compile(
    f"(?P<lowest_pair>{_RANK}) or better"
    f"|(?P<count>four|five) (?P<ranks>{_RANKS})(?: with (?P<kickers>{_RANKS}))?"
)


def hand_in_words(name: str) -> str:
    """A hand's name as people say it: four_5_to_k is "four 5s to kings".

    Any other outcome's name only has its underscores replaced by spaces.
    """
    words = name.replace("_", " ")
    if not (hand := _WITH_RANKS.fullmatch(words)):
        return words
    if hand["lowest_pair"]:
        return f"{_plural(hand['lowest_pair'])} or better"
    words = f"{hand['count']} {' to '.join(map(_plural, hand['ranks'].split(' to ')))}"
    if not hand["kickers"]:
        return words
    kickers = [_RANK_NAMES[RANKS_BY_WORD[each]] for each in hand["kickers"].split(" to ")]
    article = "any" if len(kickers) > 1 else "an" if kickers[0] in ("8", "ace") else "a"
    return f"{words} with {article} {' to '.join(kickers)}"


def _plural(rank: str) -> str:
    """A rank's plural: "5" gives "5s" and "k" gives "kings", but "deuces" stays as it is."""
    return rank if rank in RANK_PLURALS else f"{_RANK_NAMES[RANKS_BY_WORD[rank]]}s"


def read_category(name: str, wilds: Wilds) -> Category:
    """The category that a key of [pays] names, in a game with these wild cards."""
    if re.search("sequential|reversible", name, re.IGNORECASE):
        raise InputError(f"{ORDER_IS_NOT_MODELLED}, so {quoted(name)} cannot be in [pays].")
    try:
        category = _named(name, wilds)
    except KeyError:
        hint = suggestion(name, USUAL_NAMES)
        raise InputError(f"Unknown hand {quoted(name)} in [pays]; {hint}") from None
    if category.kind == Kind.FIVE_WILDS and wilds.count < 5:
        raise InputError(
            f"pays.{name} needs five wild cards, and the deck has {wilds.count}; set "
            "rules.wild_ranks and rules.jokers, or remove the hand."
        )
    if category.kind in (Kind.WILD_ROYAL_FLUSH, Kind.FIVE_OF_A_KIND) and not wilds.count:
        raise InputError(f"pays.{name} needs a wild card; set rules.wild or remove the hand.")
    return category


def _named(name: str, wilds: Wilds) -> Category:
    """Raises KeyError if no hand has this name."""
    if name in _FIXED:
        return Category(name, _FIXED[name])
    if pair := re.fullmatch(r"(\w+)_or_better", name):
        return Category(name, Kind.PAIR, frozenset(range(RANKS_BY_WORD[pair[1]], ACE + 1)))
    if four := re.fullmatch(r"four_(\w+?)(?:_with_(\w+))?", name):
        ranks = _read_ranks(four[1])
        kickers = _read_ranks(four[2]) if four[2] else ALL_RANKS
        if len(ranks | kickers) == 1:
            raise InputError(
                f"pays.{name} cannot be made: the kicker (the fifth card) must be of another rank "
                "than the four."
            )
        is_wild_rank = len(ranks) == 1 and ranks <= wilds.ranks
        kind = Kind.FOUR_OF_A_WILD_RANK if is_wild_rank else Kind.FOUR_OF_A_KIND
        return Category(name, kind, ranks, kickers)
    if five := re.fullmatch(r"five_(\w+)", name):
        ranks = _read_ranks(five[1])
        if ranks == ALL_RANKS:
            raise InputError(f"pays.{name} covers every rank; write five_of_a_kind.")
        return Category(name, Kind.FIVE_OF_A_KIND, ranks)
    raise KeyError(name)


def _read_ranks(text: str) -> frozenset[int]:
    """One rank, or a range from low to high. An ace may stand at either end."""
    first, is_range, last = text.partition("_to_")
    low, high = RANKS_BY_WORD[first], RANKS_BY_WORD[last if is_range else first]
    if low == ACE and high != ACE:
        return frozenset([ACE, *range(high + 1)])
    if low > high:
        raise InputError(f"The ranks {text} in [pays] run downwards; write {last}_to_{first}.")
    return frozenset(range(low, high + 1))


def ranked(categories: Iterable[Category], wilds: Wilds) -> tuple[Category, ...]:
    """The categories in the order in which a hand is tried: highest kind, then most specific.

    Raises InputError if two share a hand and neither is the more specific.
    """
    kinds = list(Kind)
    if wilds == SHORT_FORMS["joker"]:  # no hand is both, so this only orders the table
        kinds.remove(Kind.FIVE_OF_A_KIND)
        kinds.insert(kinds.index(Kind.WILD_ROYAL_FLUSH), Kind.FIVE_OF_A_KIND)

    def precedence(category: Category) -> tuple[int, bool, int, int, int, str]:
        return (
            kinds.index(category.kind),
            category.kickers == ALL_RANKS,
            len(category.ranks),
            len(category.kickers),
            -max(category.ranks),
            category.name,
        )

    ordered = tuple(sorted(categories, key=precedence))
    for first, second in combinations(ordered, 2):
        if _clash(first, second):
            raise InputError(
                f"pays.{first.name} and pays.{second.name} share some hands, and neither is a "
                "special case of the other, so it is unclear which pays; list ranges that do not "
                "overlap."
            )
    return ordered


def _clash(first: Category, second: Category) -> bool:
    if first.kind != second.kind or (first.kickers == ALL_RANKS) != (second.kickers == ALL_RANKS):
        return False
    ranks, kickers = first.ranks & second.ranks, first.kickers & second.kickers
    share_a_hand = any(rank != kicker for rank in ranks for kicker in kickers)
    return share_a_hand and first.is_special_case_of(second) == second.is_special_case_of(first)
