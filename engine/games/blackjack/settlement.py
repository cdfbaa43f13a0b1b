"""The dealer's own play, and what each stake is paid."""

from engine.cards import Card
from engine.games.blackjack.hands import Hand, count, has_charlie_length, is_blackjack
from engine.games.blackjack.rules import INSURANCE_ODDS, SURRENDER, BlackjackRules
from engine.games.chance import CardSource
from engine.games.events import Settled, Staked


def complete_dealer(
    rules: BlackjackRules,
    dealer: tuple[Card, ...],
    hands: tuple[Hand, ...],
    is_bet_on: bool,
    cards: CardSource,
) -> tuple[Card, ...]:
    """The dealer's final cards. The dealer draws only while some stake depends on it.

    `is_bet_on` is true if insurance or a side bet depends on whether the dealer has a blackjack.
    """
    for hand in hands:
        if _is_live(rules, hand):
            while _dealer_must_hit(rules, dealer):
                dealer += (cards.draw(),)
            return dealer
    if len(dealer) == 1 and (is_bet_on or any(_turns_on_blackjack(rules, hand) for hand in hands)):
        dealer += (cards.draw(),)
    return dealer


def _dealer_must_hit(rules: BlackjackRules, dealer: tuple[Card, ...]) -> bool:
    total, soft = count(dealer)
    return total < 17 or (total == 17 and soft and rules.dealer_hits_soft_17)


def _is_live(rules: BlackjackRules, hand: Hand) -> bool:
    """Whether the hand will be compared with the dealer's total."""
    return not (
        _is_bust(hand)
        or hand.ended_by == SURRENDER
        or hand.is_blackjack
        or has_charlie_length(rules, hand)
    )


def _turns_on_blackjack(rules: BlackjackRules, hand: Hand) -> bool:
    """For a hand that is not live: whether a dealer blackjack would change its pay."""
    if hand.ended_by == SURRENDER:
        return False
    return not _is_bust(hand) or _refund(rules, hand) > 0


def _is_bust(hand: Hand) -> bool:
    return count(hand.cards)[0] > 21


def _refund(rules: BlackjackRules, hand: Hand) -> int:
    """The part of the hand's stake that is returned if the dealer has a blackjack."""
    if rules.blackjack_takes == "all-bets":
        return 0
    return hand.stake - hand.bet if hand.place == hand.seat else hand.stake


def settle(
    rules: BlackjackRules,
    hands: tuple[Hand, ...],
    insurance: tuple[Staked, ...],
    dealer: tuple[Card, ...],
) -> list[Settled]:
    """The outcome and pay of each insurance bet, then of each hand."""
    results = []
    for bet in insurance:
        wins = is_blackjack(dealer)
        paid = (1 + INSURANCE_ODDS) * bet.amount if wins else 0
        results.append(Settled(bet.on, "win" if wins else "lose", bet.amount, paid))
    for hand in hands:
        outcome, paid = _outcome(rules, hand, dealer)
        results.append(Settled(hand.place, outcome, hand.stake, paid))
    return results


def _outcome(rules: BlackjackRules, hand: Hand, dealer: tuple[Card, ...]) -> tuple[str, int]:
    stake = hand.stake
    if hand.ended_by == SURRENDER:  # only an early one can meet a dealer's blackjack
        return "surrender", stake // 2
    if is_blackjack(dealer):
        if hand.is_blackjack:
            return "push", stake
        return "dealer_blackjack", _refund(rules, hand)
    if hand.is_blackjack:
        return "blackjack", stake + int(stake * rules.blackjack_odds)
    total, dealer_total = count(hand.cards)[0], count(dealer)[0]
    if total > 21:
        return "bust", 0
    if has_charlie_length(rules, hand):
        return "charlie", 2 * stake
    if dealer_total == 22 and rules.dealer_22_pushes:
        return "push", stake
    if total > dealer_total or dealer_total > 21:
        return "win", 2 * stake
    return ("push", stake) if total == dealer_total else ("lose", 0)
