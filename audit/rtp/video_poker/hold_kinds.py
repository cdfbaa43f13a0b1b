"""The best holds, gathered by what kind of cards they keep."""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache

from audit.render.figures import number, percent
from audit.render.model import Cell, Section, Table
from audit.rtp.video_poker.analysis import PokerAnalysis
from audit.rtp.video_poker.deals import HELD
from audit.rtp.video_poker.deck import NO_SUIT, WILD
from engine.cards import ACE
from engine.games.video_poker.rules import HAND_SIZE
from engine.words import counted

_TEN, _JACK = ACE - 4, ACE - 3
_MATCHED = {
    (2, 2): "two pair",
    (3,): "three of a kind",
    (3, 2): "a full house",
    (4,): "four of a kind",
}


def holds_by_kind(analysis: PokerAnalysis) -> Section:
    """Return the section that counts and values deals by the kind of their best hold."""
    deals: defaultdict[str, Counter[int]] = defaultdict(Counter)  # by kind, then by value
    places = [[at for at in range(HAND_SIZE) if held[at]] for held in HELD.tolist()]
    for best in analysis.best:
        suits = best.pattern.suits
        is_suited = [len({suits[at] for at in held} - {NO_SUIT}) == 1 for held in places]
        columns = (best.shape.ranks, best.holds, best.values)
        for ranks, hold, value in zip(*(column.tolist() for column in columns), strict=True):
            kind = _kind(tuple([ranks[at] for at in places[hold]]), is_suited[hold])
            deals[kind][value] += best.pattern.deals

    def mean(values: Counter[int]) -> Fraction:
        return Fraction(sum(value * count for value, count in values.items()), values.total())

    every, bet = sum(values.total() for values in deals.values()), analysis.value_of_a_bet
    rows: list[list[Cell]] = [
        [
            kind,
            values.total(),
            percent(Fraction(values.total(), every), 4),
            *(number(Fraction(each) / bet, 4) for each in (min(values), mean(values), max(values))),
        ]
        for kind, values in sorted(deals.items(), key=lambda each: -mean(each[1]))
    ]
    table = Table(["Hold", "Deals", "Share", "Least value", "Mean", "Most"], rows)
    note = (
        "Each row groups the deals whose best hold is of that kind. A hold's value is its mean "
        "pay, in bets. Where two rows' values overlap, the choice between them depends on the "
        "exact cards."
    )
    return Section("What is held", [table, note])


@cache
def _kind(ranks: tuple[int, ...], is_suited: bool) -> str:
    naturals = [rank for rank in ranks if rank < WILD]
    wilds = len(ranks) - len(naturals)
    wild_cards = counted(wilds, "wild card")
    if not naturals:
        return wild_cards if wilds else "nothing"
    kind = _matched(naturals) or _unmatched(naturals, len(ranks), is_suited)
    return f"{kind}, with {wild_cards}" if wilds else kind


def _matched(ranks: list[int]) -> str | None:
    groups = Counter(ranks).most_common()
    if not (sizes := tuple(size for _rank, size in groups if size > 1)):
        return None
    kind = (
        _MATCHED.get(sizes)
        or f"a pair {'of jacks or better' if groups[0][0] >= _JACK else 'below jacks'}"
    )
    others = len(ranks) - sum(sizes)
    return f"{kind} and {others} more" if others else kind


def _unmatched(ranks: list[int], held: int, is_suited: bool) -> str:
    if len(ranks) == 1:
        return "1 card"
    ace_low = [-1 if rank == ACE else rank for rank in ranks]
    is_close = any(max(each) - min(each) < HAND_SIZE for each in (ranks, ace_low))
    if is_suited:
        aim = "royal flush" if min(ranks) >= _TEN else "straight flush" if is_close else "flush"
    elif is_close and held >= HAND_SIZE - 1:
        aim = "straight"
    else:
        return f"{len(ranks)} cards of mixed suits"
    return f"a {aim}" if held == HAND_SIZE else f"{held} to a {aim}"
