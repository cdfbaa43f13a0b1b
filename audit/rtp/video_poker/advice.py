"""The exact value of each hold of one deal."""

from collections.abc import Sequence
from fractions import Fraction

from audit.files.cards import SeenCard
from audit.rtp.contract import Advice
from audit.rtp.video_poker.deals import HELD
from audit.rtp.video_poker.draws import DrawTables
from audit.rtp.video_poker.sheet import coins_in_words
from engine.cards import ACE, JOKER, Card, names_of
from engine.errors import InputError
from engine.games.video_poker.rules import HAND_SIZE, HOLD_ACTIONS, PokerRules


def advise(rules: PokerRules, tables: DrawTables, coins: int, seen: Sequence[SeenCard]) -> Advice:
    """Return the mean pay of each allowed hold of the five cards seen, the best first."""
    deal = _read_deal(rules, seen)
    names, pays = names_of(deal), (*rules.pays_at(coins), 0)
    ranks, suits = zip(*map(tables.deck.rank_and_suit, deal), strict=True)

    ranked = []
    for hold, counts in enumerate(tables.outcomes(ranks, suits).tolist()):
        if HOLD_ACTIONS[hold] in rules.holds:
            mean, square = (
                Fraction(
                    sum(n * pay**power for n, pay in zip(counts, pays, strict=True)), sum(counts)
                )
                for power in (1, 2)
            )
            held = [name for name, is_held in zip(names, HELD[hold], strict=True) if is_held]
            ranked.append((-mean, -len(held), square, " ".join(held) or "none"))
    return Advice(
        situation=f"{' '.join(names)} at {coins_in_words(coins)}",
        measure="Mean pay for each coin bet, stake included",
        values={f"hold {held}": -loss / coins for loss, _size, _square, held in sorted(ranked)},
    )


def _read_deal(rules: PokerRules, seen: Sequence[SeenCard]) -> list[Card]:
    if len(seen) != HAND_SIZE or any(suit is None and rank <= ACE for rank, suit in seen):
        raise InputError("Give five cards with their suits, as in: Kh Qh Jh Th 9h.")
    deal = [4 * rank + (suit or 0) for rank, suit in seen]
    jokers = deal.count(JOKER)
    if jokers > rules.wilds.jokers:
        in_deck = ("no joker", "only one joker", "only two jokers")[rules.wilds.jokers]
        raise InputError(f"This game has {in_deck}.")
    if len(set(deal) - {JOKER}) < HAND_SIZE - jokers:
        raise InputError("A card is given twice, but the deck holds only one of each.")
    return deal
