"""The exact value of each action on one unsplit hand."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from audit.files.cards import SeenCard
from audit.rtp.blackjack.analysis import BlackjackAnalysis
from audit.rtp.blackjack.chart import card_label
from audit.rtp.blackjack.hands import BLACKJACK, HANDS, cards_of
from audit.rtp.contract import Advice
from engine.cards import ACE
from engine.errors import InputError
from engine.games.blackjack.rules import POINTS_BY_RANK, SURRENDER, BlackjackRules


def advise(rules: BlackjackRules, analysis: BlackjackAnalysis, cards: Sequence[SeenCard]) -> Advice:
    """Return the value of each allowed action. `cards` are the player's, then the up card."""
    _require_possible(rules, cards)
    *held, up = (POINTS_BY_RANK[card.rank] for card in cards)
    hand, up_card = cards_of(held), analysis.up_cards[up]
    if hand not in up_card.standing:
        raise InputError(
            "This hand has bust, or has more cards than the number that wins automatically (the "
            "Charlie rule), so it has no choice to make."
        )

    odds, facts = up_card.odds, HANDS[hand]
    allowed = up_card.actions(hand, same_rank=cards[0].rank == cards[1].rank)
    nets = {
        action: Fraction(value.net)
        for action, value in up_card.values(hand).items()
        if action in allowed
    }
    certain, no_blackjack = odds.scale[facts.size], odds.no_blackjack(hand, facts.size)
    measure = "Mean net win, in initial bets"
    is_before_peek = SURRENDER in nets and rules.asks_surrender_before_peek(up)
    if odds.peeks and not is_before_peek:
        values = {action: net / no_blackjack for action, net in nets.items()}
        measure += ", now that the dealer has checked and has no blackjack"
    else:
        is_charged = odds.spares_later_stakes and hand != BLACKJACK
        to_blackjack = certain - no_blackjack if is_charged else 0
        values = {action: (net - to_blackjack) / certain for action, net in nets.items()}
        if is_before_peek:
            measure += ", before the dealer checks for blackjack"

    total = f"{'soft' if facts.soft else 'hard'} {facts.total}"
    situation = f"{' '.join(map(card_label, held))} ({total}) against a dealer's {card_label(up)}"
    return Advice(situation, measure, dict(sorted(values.items(), key=lambda each: -each[1])))


def _require_possible(rules: BlackjackRules, cards: Sequence[SeenCard]) -> None:
    if not 3 <= len(cards) <= 22:
        raise InputError(
            "Give the player's cards and then the dealer's face-up card, as in: T 6 vs 9."
        )
    if any(card.rank > ACE for card in cards):
        raise InputError("There is no joker in a blackjack shoe.")
    if rules.decks == "infinite":
        return
    # A bare T may be any ten-valued card.
    by_points = Counter(POINTS_BY_RANK[card.rank] for card in cards)
    by_card = Counter(card for card in cards if card.suit is not None)
    too_many = [
        count > 4 * rules.decks * POINTS_BY_RANK.count(points)
        for points, count in by_points.items()
    ]
    if any(too_many) or max(by_card.values(), default=0) > rules.decks:
        raise InputError("The game's shoe does not hold that many of these cards.")
