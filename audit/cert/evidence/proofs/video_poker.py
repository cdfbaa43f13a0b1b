"""Video poker: the engine's pay on every final hand, at every coin level."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, combinations_with_replacement
from math import comb
from typing import TypeAlias, cast

import numpy as np

from audit.cert.evidence.proofs.dealing import Stacked
from audit.cert.evidence.proofs.proof import Finding, Proof, Subject
from audit.rtp.video_poker.classify import pay_lines
from audit.rtp.video_poker.deck import NO_SUIT, SUITS, Deck
from audit.rtp.video_poker.sheet import coins_in_words
from engine.cards import JOKER, Card, names_of, rank_of
from engine.catalog.game import Game
from engine.games.video_poker.categories import NOTHING
from engine.games.video_poker.rules import HAND_SIZE, PokerBet, PokerRules

Hand: TypeAlias = tuple[Card, ...]

_NOT_COVERED = (
    "Other orders of the cards, other holds, and rounds of several hands, which only the "
    "simulation tests. Here each hand is dealt in one order, as the only hand of its round, with a "
    "coin value of 1."
)


def proofs(subject: Subject) -> Iterator[Proof]:
    game, rules = subject.game, cast(PokerRules, subject.game.rules)
    size = len(rules.deck.items)
    levels = "at its one coin level"
    if rules.max_coins > 1:
        levels = f"at each of the {rules.max_coins} coin levels"
    every_hand = Proof(
        "Every hand",
        f"The name and the pay that the engine gives each of the {comb(size, HAND_SIZE):,} hands "
        f"of five cards, {levels}.",
        _NOT_COVERED,
    )
    if not subject.is_quick:
        openings = combinations(range(size - HAND_SIZE + 2), 2)
        yield every_hand.found(subject.workers.map(partial(_check_opening, game), openings))
        return
    hands = list(_kinds_of_hand(rules))
    yield Proof(
        "Every kind of hand",
        f"The name and the pay that the engine gives {len(hands):,} hands, {levels}. These hold "
        "every combination of five ranks, both in mixed suits and, where that is possible, as a "
        "flush.",
        f"The same ranks in other suits. {_NOT_COVERED}",
    ).found([check_hands(game, hands)])
    yield every_hand.left_out()


def hands_opening_with(rules: PokerRules, first: int, second: int) -> list[Hand]:
    """Return every hand whose two earliest cards are at these places in the unshuffled deck."""
    deck = rules.deck.items
    return [(deck[first], deck[second], *rest) for rest in combinations(deck[second + 1 :], 3)]


def analysers_lines(rules: PokerRules, hands: Sequence[Hand]) -> list[int]:
    """Return the line of the paytable that the analyser gives each hand."""
    by_card = np.array([*map(Deck.of(rules).rank_and_suit, range(JOKER + 1))])
    ranks, suits = np.moveaxis(by_card[np.array(hands)], -1, 0)
    is_suited = ((suits == suits.max(axis=1, keepdims=True)) | (suits == NO_SUIT)).all(axis=1)
    if_mixed, if_suited = pay_lines(rules.categories, ranks)
    return cast(list[int], np.where(is_suited, if_suited, if_mixed).tolist())


def check_hands(game: Game, hands: Sequence[Hand]) -> Finding:
    """Play a round that ends in each hand, at each coin level."""
    rules = cast(PokerRules, game.rules)
    names = [*(each.name for each in rules.categories), NOTHING]
    levels = [
        (PokerBet(coin=1, coins=coins, hands=1), (*rules.pays_at(coins), 0))
        for coins in range(1, rules.max_coins + 1)
    ]
    rounds = 0
    for hand, line in zip(hands, analysers_lines(rules, hands), strict=True):
        cards = _cards_for(hand, rules.draw.max_hold)
        for bet, pays in levels:
            chance = Stacked(cards)
            dealt = game.deal(bet, chance)
            ended = dealt.act(dealt.stand_pat(), chance)
            ((result,),) = ended.settlements
            rounds += 1
            if result.outcome != names[line] or not result.paid == ended.paid == pays[line]:
                return Finding(
                    rounds,
                    f"For {' '.join(names_of(hand))} at {coins_in_words(bet.coins)}, the engine "
                    f"settled {result.paid:,} as {result.outcome} and paid {ended.paid:,}. The "
                    f"analyser pays {pays[line]:,} as {names[line]}.",
                )
    return Finding(rounds)


def _check_opening(game: Game, places: tuple[int, int]) -> Finding:
    return check_hands(game, hands_opening_with(cast(PokerRules, game.rules), *places))


def _cards_for(hand: Hand, held: int) -> Hand:
    """The deal and the draw that end in this hand, if its first `held` cards are held."""
    others = [card for card in range(2 * HAND_SIZE) if card not in hand]
    return (*hand[:held], *others[: HAND_SIZE - held], *hand[held:])


def _kinds_of_hand(rules: PokerRules) -> Iterator[Hand]:
    deck = rules.deck.items
    of_rank = {rank: [it for it in deck if rank_of(it) == rank] for rank in map(rank_of, deck)}
    wild = {*rules.wilds.ranks, rank_of(JOKER)}
    for ranks in combinations_with_replacement(of_rank, HAND_SIZE):
        if any(ranks.count(rank) > len(of_rank[rank]) for rank in ranks):
            continue
        naturals = [rank for rank in ranks if rank not in wild]
        wilds = [
            card for rank in sorted(wild) for card in of_rank.get(rank, [])[: ranks.count(rank)]
        ]
        yield (*wilds, *(of_rank[rank][at % SUITS] for at, rank in enumerate(naturals)))
        if len(set(naturals)) == len(naturals) > 1:
            yield (*wilds, *(of_rank[rank][0] for rank in naturals))
