"""The exact distribution of a seat's net win.

A hand's *endings* are the sets of cards on which it can finish, each with the number of orders
that lead there and its net win against each dealer result. Busts are too many to list, so they
are written as "the two first cards, busting" less every other ending, busting. The two hands of
a split are joined by taking every pair of endings, and only then is the dealer counted.
"""

from collections import Counter
from fractions import Fraction
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from audit.rtp.blackjack.analysis import BlackjackAnalysis
from audit.rtp.blackjack.dealer import CHARLIE, DEALER_BLACKJACK, PLAYER_BUST, net_win
from audit.rtp.blackjack.hands import BLACKJACK, HANDS, PAIRS, Cards, counts_in
from audit.rtp.blackjack.odds import BATCH, Odds
from audit.rtp.blackjack.shoe import ways_to_deal
from audit.rtp.blackjack.splits import first_actions
from audit.rtp.blackjack.up_card import UpCard
from engine.games.blackjack.rules import DOUBLE, HIT, SPLIT, SURRENDER

_TWO_LONGEST_HANDS = 2 * 21

# By a hand's cards and its net win against each dealer ending, in units of `rules.bet_unit`.
_Orders = Counter[tuple[Cards, tuple[int, ...]]]


class _Endings(NamedTuple):
    cards: NDArray[np.int64]
    orders: NDArray[np.int64]
    nets: NDArray[np.int16]  # a row for each of the dealer's endings


def net_win_chances(
    analysis: BlackjackAnalysis, with_splits: bool, exactly: bool = True
) -> dict[Fraction, Fraction]:
    """The probability of each net win, in original bets.

    Without `with_splits`, rounds in which a pair is split are left out. Resplits need that.
    Unless it is wanted `exactly`, the sums are made in floating point, which is quicker.
    """
    chances: dict[Fraction, Fraction] = {}
    for up, up_card in analysis.up_cards.items():
        for net, chance in _against_up_card(up_card, with_splits, object if exactly else float):
            chances[net] = chances.get(net, Fraction(0)) + analysis.up_card_chances[up] * chance
    return {net: chances[net] for net in sorted(chances) if chances[net]}


def _against_up_card(
    up_card: UpCard, with_splits: bool, dtype: type
) -> list[tuple[Fraction, Fraction]]:
    odds = up_card.odds
    found: list[tuple[Fraction, Fraction]] = []
    unsplit: dict[int | Fraction, _Orders] = {}
    for opening in up_card.openings:
        for action, share in up_card.choices(opening):
            if action != SPLIT:
                orders = unsplit.setdefault(share, Counter())
                _add_endings(orders, up_card, opening, action, 1 if opening in PAIRS else 2)
            elif with_splits:
                found += _chances(odds, _split_endings(up_card, PAIRS[opening]), share, dtype)
            elif odds.peeks:
                peeked = odds.ways(opening) * (odds.scale[2] - odds.no_blackjack(opening, 2))
                found.append((Fraction(-1), share * Fraction(peeked, odds.scale[0])))
    for share, orders in unsplit.items():
        found += _chances(odds, _as_arrays(orders), share, dtype)
    return found


def _add_endings(
    endings: _Orders, up_card: UpCard, opening: Cards, action: str, orders: int, split: bool = False
) -> None:
    odds, unit = up_card.odds, up_card.odds.rules.bet_unit
    stake = unit * (2 if action == DOUBLE else 1)

    # Half of the original bet is charged to each of two split hands.
    spared = -unit // 2 if split else -unit
    to_blackjack = spared if odds.spares_later_stakes else -stake
    nets = partial(_nets, odds.dealer.endings)
    if opening == BLACKJACK and not split:
        # Like a Charlie, it wins against all but a blackjack.
        endings[opening, nets(CHARLIE, int(unit * odds.rules.blackjack_odds), 0)] += orders
    elif action == SURRENDER:
        to_blackjack = -unit // 2 if odds.rules.surrenders_early else to_blackjack
        endings[opening, nets(PLAYER_BUST, unit // 2, to_blackjack)] += orders
    else:
        if_bust = nets(PLAYER_BUST, stake, to_blackjack)
        endings[opening, if_bust] += orders
        for hand, count in _final_hands(up_card, opening, action).items():
            endings[hand, nets(odds.final_total(hand), stake, to_blackjack)] += orders * count
            endings[hand, if_bust] -= orders * count


@cache
def _nets(dealers: tuple[int, ...], total: float, stake: int, if_blackjack: int) -> tuple[int, ...]:
    return tuple(
        if_blackjack if dealer == DEALER_BLACKJACK else stake * net_win(total, dealer)
        for dealer in dealers
    )


def _final_hands(up_card: UpCard, opening: Cards, action: str) -> Counter[Cards]:
    """The hands short of a bust on which play can stop, and in how many orders."""
    if action not in (HIT, DOUBLE):
        return Counter([opening])
    final: Counter[Cards] = Counter()
    drawing = Counter([opening])
    while drawing:
        still_drawing: Counter[Cards] = Counter()
        for hand, orders in drawing.items():
            for _points, _held, bigger in HANDS[hand].draws:
                hits_again = action == HIT and bigger in up_card.plays.hits
                (still_drawing if hits_again else final)[bigger] += orders
        drawing = still_drawing
    return final


def _split_endings(up_card: UpCard, pair: int) -> _Endings:
    orders: _Orders = Counter()
    for opening, action in first_actions(up_card.odds.rules, up_card.plays, pair).items():
        _add_endings(orders, up_card, opening, action, orders=1, split=True)
    one = _as_arrays(orders)
    # The two hands are alike, so each unordered pair of endings is taken once and counted twice.
    first, second = np.triu_indices(len(one.cards))
    return _Endings(
        one.cards[first] + one.cards[second],
        one.orders[first] * one.orders[second] * np.where(first == second, 1, 2),
        one.nets[:, first] + one.nets[:, second],
    )


def _as_arrays(orders: _Orders) -> _Endings:
    kept = [(cards, count, nets) for (cards, nets), count in orders.items() if count]
    cards, counts, nets = zip(*kept, strict=True)
    return _Endings(np.array(cards), np.array(counts), np.array(nets, dtype=np.int16).T)


def _chances(
    odds: Odds, endings: _Endings, share: int | Fraction, dtype: type
) -> list[tuple[Fraction, Fraction]]:
    hands, hand_of = np.unique(endings.cards, return_inverse=True)
    lowest = int(endings.nets.min())
    occurs = np.zeros(int(endings.nets.max()) - lowest + 1, bool)
    for net in endings.nets:
        occurs[net - lowest] = True
    nets, row_of = lowest + np.flatnonzero(occurs), occurs.cumsum() - 1
    orders = np.zeros((len(endings.nets), len(nets), len(hands)), dtype=np.int64)
    for outcome, net in enumerate(endings.nets):
        cells = row_of[net - lowest] * len(hands) + hand_of
        np.add.at(orders[outcome].reshape(-1), cells, endings.orders)

    scale: NDArray[Any] = np.array(odds.scales(_TWO_LONGEST_HANDS), dtype=dtype)
    possible = np.flatnonzero(odds.can_deal(hands.tolist()))
    totals: NDArray[Any] = np.zeros(len(nets), dtype=dtype)
    for start in range(0, len(possible), BATCH):
        batch = possible[start : start + BATCH]
        chances = _chances_with_dealer(odds, hands[batch].tolist(), scale)
        outcome_at, net_at, hand_at = np.nonzero(orders[:, :, batch])
        counts = orders[outcome_at, net_at, batch[hand_at]]
        np.add.at(totals, net_at, counts * chances[outcome_at, hand_at])
    unit = odds.rules.bet_unit
    return [
        (Fraction(net, unit), share * Fraction(total) / Fraction(scale[0]))
        for net, total in zip(nets.tolist(), totals.tolist(), strict=True)
    ]


def _chances_with_dealer(odds: Odds, hands: list[Cards], scale: NDArray[Any]) -> NDArray[Any]:
    """The scaled chance of each set of cards, in one order, followed by each dealer ending."""
    counts = counts_in(hands)
    sizes = counts.sum(axis=0)
    results = np.zeros((len(odds.dealer.results), len(hands)), dtype=scale.dtype)
    for drawn, ways in enumerate(odds.dealer.ways(odds.shoes_without(hands)), 1):
        for result in np.flatnonzero(ways.any(axis=1)):
            results[result] += ways[result] * scale[sizes + drawn]
    orders = [
        [ways_to_deal(odds.rules, left, held) for held in range(counts.max() + 1)]
        for left in odds.left.values()
    ]
    hand_ways = np.take_along_axis(np.array(orders, scale.dtype), counts, axis=1).prod(axis=0)
    return np.asarray(np.vstack([results, scale[sizes] - results.sum(axis=0)]) * hand_ways)
