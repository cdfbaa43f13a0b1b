"""A way to play: for each up card, a choice for every hand."""

from collections.abc import Collection
from dataclasses import dataclass, field

from audit.rtp.blackjack.hands import HANDS, ONE, Cards
from engine.cards import JOKER, rank_of
from engine.games.blackjack.rules import (
    DECLINE,
    DOUBLE,
    HARD_DOUBLES,
    HIT,
    INSURE,
    POINTS_BY_RANK,
    STAND,
    SURRENDER,
    BlackjackRules,
)
from engine.games.contract import Turn

POINTS = [POINTS_BY_RANK[rank_of(card)] for card in range(JOKER)]
AS_HAND = [ONE[points] for points in POINTS]


@dataclass(frozen=True)
class Plays:
    """The choices against one up card. They depend on a hand's own cards alone."""

    hits: set[Cards] = field(default_factory=set)  # where the choice is to hit or stand
    # For two cards: the actions from best to worst. The first that is allowed is taken.
    preferences: dict[Cards, tuple[str, ...]] = field(default_factory=dict)
    # What is given up before a peek, and whether its cards share a rank, which may allow a split.
    # It follows from the preferences and the rules, so the analysis fills it in.
    early_surrenders: set[tuple[Cards, bool]] = field(default_factory=set)

    def choose(self, hand: Cards, allowed: Collection[str]) -> str:
        """Return the action to take with this hand, of those allowed."""
        for action in self.preferences.get(hand, ()):
            if action in allowed:
                return action
        return HIT if HIT in allowed and hand in self.hits else STAND


@dataclass(frozen=True)
class BlackjackStrategy:
    """A `Player` of blackjack, who always declines insurance."""

    by_up_card: dict[int, Plays]

    def choose(self, turn: Turn) -> str:
        if INSURE in turn.actions:
            return DECLINE
        assert turn.dealer_card is not None
        plays = self.by_up_card[POINTS[turn.dealer_card]]
        hand = sum([AS_HAND[card] for card in turn.cards])
        if DECLINE in turn.actions:
            return SURRENDER if (hand, has_same_rank(turn)) in plays.early_surrenders else DECLINE
        return plays.choose(hand, turn.actions)


def has_same_rank(turn: Turn) -> bool:
    """Whether the hand's first two cards are of one rank."""
    return rank_of(turn.cards[0]) == rank_of(turn.cards[1])


def drawing_actions(rules: BlackjackRules, hand: Cards, after_split: bool) -> tuple[str, ...]:
    """Return which of stand, hit and double a hand may do. The caller sees to split aces."""
    size, total, soft, _draws = HANDS[hand]
    if size == rules.charlie or (total == 21 and rules.stand_on_21):
        return (STAND,)
    total_allows = rules.double_on == "any" or (total in HARD_DOUBLES[rules.double_on] and not soft)
    if size == 2 and total_allows and (rules.double_after_split or not after_split):
        return (STAND, HIT, DOUBLE)
    return (STAND, HIT)
