"""Every hand against one up card: the value of each action, and the choice among them.

Unless a strategy is given, the choice is the composition strategy (CDZ-): the best action for the
exact cards of an unsplit hand, reused unchanged after a split, resplitting whenever allowed.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from audit.rtp.blackjack.hands import BLACKJACK, HANDS, OPENINGS, PAIRS, Cards
from audit.rtp.blackjack.odds import Odds, Value
from audit.rtp.blackjack.splits import chance_alike, split_values
from audit.rtp.blackjack.strategy import Plays, drawing_actions
from engine.games.blackjack.rules import DOUBLE, HIT, SPLIT, STAND, SURRENDER

_PLAYER_HANDS = [hand for hand, facts in HANDS.items() if facts.size >= 2]
PEEKED, NATURAL = "dealer shows blackjack", "blackjack"


class Share(NamedTuple):
    """What some of the rounds add to the probability, the mean net win and the mean stake."""

    chance: int | Fraction = 0
    net: int | Fraction = 0
    staked: int | Fraction = 0

    def times(self, factor: int | Fraction) -> "Share":
        return Share(*(factor * part for part in self))

    def plus(self, other: "Share") -> "Share":
        return Share(*(mine + theirs for mine, theirs in zip(self, other, strict=True)))


class UpCard:
    """The scaled value of every hand and action against one up card, and the plays chosen."""

    def __init__(self, odds: Odds, ten_ranks: Sequence[int], given: Plays | None = None) -> None:
        """`ten_ranks` counts the tens, jacks, queens and kings in the full shoe."""
        self.odds = odds
        self._ten_ranks = ten_ranks
        self.plays = Plays()
        hands = odds.possible(_PLAYER_HANDS)
        self.standing = dict(zip(hands, odds.standing_returns(hands, hands), strict=True))
        self.hitting: dict[Cards, int] = {}
        self._splitting: dict[int, Value] = {}
        self.openings = [hand for hand in OPENINGS if hand in self.standing]

        self._choose_hits(given)
        self._rank_openings(given)
        pairs = [PAIRS[hand] for hand in self.openings if self.chance_of_splitting(hand)]
        self._splitting = split_values(odds, self.plays, pairs, ten_ranks)
        self._rank_openings(given)
        if odds.rules.asks_surrender_before_peek(odds.up):
            self.plays.early_surrenders.update(
                (hand, same_rank)
                for hand, same_rank in product(self.openings, (False, True))
                if self.plays.choose(hand, self.actions(hand, same_rank)) == SURRENDER
            )

    def _choose_hits(self, given: Plays | None) -> None:
        played = dict(self.standing)
        # A card only ever raises a packed hand, so this order meets what follows a hand first.
        for hand in sorted(self.standing, reverse=True):
            if self.odds.may_draw(hand):
                if_hit = self.hitting[hand] = self.odds.one_card_more(hand, self.odds.left, played)
                if hand in given.hits if given else if_hit > played[hand] and hand != BLACKJACK:
                    self.plays.hits.add(hand)
                    played[hand] = if_hit

    def _rank_openings(self, given: Plays | None) -> None:
        for hand in self.openings:
            if given:
                self.plays.preferences[hand] = given.preferences[hand]
            else:
                values = self.values(hand)
                ranked = sorted(values, key=lambda action: -values[action].net)
                self.plays.preferences[hand] = tuple(ranked)

    def chance_of_splitting(self, hand: Cards) -> Fraction:
        """The chance that two cards of these points may be split."""
        rules = self.odds.rules
        if hand not in PAIRS or rules.max_split_hands == 1:
            return Fraction(0)
        return chance_alike(rules, self._ten_ranks, PAIRS[hand], cards=2)

    def values(self, hand: Cards) -> dict[str, Value]:
        """Each action of an unsplit hand, valued as `Odds.wager` does. The simplest comes first."""
        odds, size = self.odds, HANDS[hand].size
        standing = odds.wager(self.standing[hand], 1, hand, size)
        no_blackjack = odds.no_blackjack(hand, size)
        if hand == BLACKJACK:
            return {STAND: Value(odds.rules.blackjack_odds * no_blackjack, standing.staked)}

        values = {STAND: standing}
        actions = drawing_actions(odds.rules, hand, after_split=False)
        if HIT in actions:
            values[HIT] = odds.wager(self.hitting[hand], 1, hand, size)
        if DOUBLE in actions:
            values[DOUBLE] = odds.wager(
                odds.one_card_more(hand, odds.left, self.standing), 2, hand, size
            )
        if hand in PAIRS and PAIRS[hand] in self._splitting:
            values[SPLIT] = self._splitting[PAIRS[hand]]
        if size == 2 and odds.rules.allows_surrender(odds.up):
            values[SURRENDER] = self._surrender(no_blackjack)
        return values

    def _surrender(self, no_blackjack: int) -> Value:
        odds, certain = self.odds, self.odds.scale[2]
        if not odds.rules.surrenders_early:
            return Value(Fraction(-no_blackjack, 2), no_blackjack)
        # Other actions leave out the bet that a dealer blackjack takes, so here it counts as saved.
        saved = certain - no_blackjack if odds.spares_later_stakes else 0
        return Value(saved - Fraction(certain, 2), certain)

    def actions(self, hand: Cards, same_rank: bool) -> set[str]:
        """Return what an unsplit hand may do, given whether its first two cards share a rank."""
        is_barred = self.odds.rules.split_tens == "same-rank" and not same_rank
        return set(self.values(hand)) - ({SPLIT} if is_barred else set())

    def choices(self, opening: Cards) -> list[tuple[str, int | Fraction]]:
        """What is done with two cards, and how often: unlike tens may be barred from splitting."""
        allowed = set(self.values(opening))
        action = self.plays.choose(opening, allowed)
        if action != SPLIT:
            return [(action, 1)]
        chance = self.chance_of_splitting(opening)
        return [(SPLIT, chance), (self.plays.choose(opening, allowed - {SPLIT}), 1 - chance)]

    def ways_to_open(self, opening: Cards) -> int:
        """Return in how many ways these two cards can be dealt, in either order."""
        return self.odds.ways(opening) * (1 if opening in PAIRS else 2)

    def starts(self) -> Iterator[tuple[str, Share]]:
        """Each way in which a round with this up card can start, in units of `scale[0]`."""
        odds = self.odds
        for opening in self.openings:
            ways, values = self.ways_to_open(opening), self.values(opening)
            dealer_blackjack = odds.scale[2] - odds.no_blackjack(opening, 2)
            # What `wager` left out is charged here: once, however many hands a split makes.
            loses = odds.spares_later_stakes and opening != BLACKJACK
            lost = dealer_blackjack if loses else 0
            for action, chance in self.choices(opening):
                net, staked = values[action]
                share = Share(odds.scale[2], net - lost, staked)
                is_given_up = action == SURRENDER and odds.rules.surrenders_early
                if odds.peeks and not is_given_up:
                    peeked = Share(dealer_blackjack, -lost, dealer_blackjack)
                    yield PEEKED, peeked.times(ways * chance)
                    share = Share(odds.scale[2] - dealer_blackjack, net, staked)
                yield NATURAL if opening == BLACKJACK else action, share.times(ways * chance)
