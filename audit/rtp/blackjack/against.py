"""The worths and steps that are the same in every round with one up card."""

from fractions import Fraction
from functools import cache

from audit.rtp.appraisal import LuckStep
from audit.rtp.blackjack.hands import BLACKJACK, ONE, Cards
from audit.rtp.blackjack.positions import Positions
from audit.rtp.blackjack.splits import most_hands
from audit.rtp.blackjack.up_card import UpCard
from engine.games.blackjack.rules import SPLIT, SURRENDER


class Against:
    """The worth of every position against one up card, for a bet of 1."""

    def __init__(self, up_card: UpCard) -> None:
        odds = self.odds = up_card.odds
        self.unsplit = Positions(up_card)
        self.split = cache(lambda pair, other_hands: Positions(up_card, pair, other_hands))
        self.splitting = cache(self._splitting)
        self._up_card = up_card
        self.after_peek: dict[Cards, float] = {}  # of a hand that has not been given up before it
        worths = []
        for hand in up_card.openings:
            action = up_card.choices(hand)[0][0]
            worth = self.after_peek[hand] = float(self.unsplit.value(hand, action))
            if action == SURRENDER and odds.rules.asks_surrender_before_peek(odds.up):
                self.after_peek[hand] = float(self._playing_on(hand, same_rank=True))
            goes_on = odds.no_blackjack(hand, 2) / odds.scale[2] if odds.peeks else 1
            worths.append(goes_on * worth - (1 - goes_on) * (hand != BLACKJACK))
        chances = [
            up_card.ways_to_open(each) * odds.scale[2] / odds.scale[0] for each in self.after_peek
        ]
        self.opening = LuckStep.between(worths, chances)
        self.worth = worths[0] - self.opening.sizes[0]
        self.natural = dict(zip(self.after_peek, chances, strict=True)).get(BLACKJACK, 0)

    def early_surrender(self, hand: Cards, same_rank: bool) -> tuple[bool, Fraction]:
        """Return whether the strategy gives up before the peek, and what doing so gains."""
        goes_on = Fraction(self.odds.no_blackjack(hand, 2), self.odds.scale[2])
        playing_on = goes_on * self._playing_on(hand, same_rank) - (1 - goes_on)
        gives_up = (hand, same_rank) in self._up_card.plays.early_surrenders
        return gives_up, Fraction(-1, 2) - playing_on

    def _playing_on(self, hand: Cards, same_rank: bool) -> Fraction:
        """The worth, once the peek has found nothing, of a hand that declined to surrender."""
        allowed = self._up_card.actions(hand, same_rank) - {SURRENDER}
        return self.unsplit.value(hand, self.unsplit.choice(hand, allowed))

    def _splitting(self, pair: int, splits: int, waiting: int) -> Fraction:
        """The worth of a split, at a seat with `splits` already and `waiting` one-card hands.

        The strategy must be followed afterwards. The analysis always resplits, even tens, so its
        value would charge a player twice for each resplit that the strategy would not make.
        """
        hand, after = 2 * ONE[pair], self.split(pair, splits + 1)
        two_hands, allowed = 2 * after.second_card()[0], after.actions(hand)
        room = most_hands(self.odds.rules, pair) - splits - 2
        resplits = after.choice(hand, (*allowed, SPLIT)) == SPLIT
        if not splits:
            once = two_hands - self.unsplit.charge(hand, 2)
            return self.unsplit.value(hand, SPLIT) if resplits else once
        if not (resplits and (chance := after.chance_of_pairing())):
            return two_hands
        # Approximately: each later resplit is taken to gain as much as the next one would.
        gain = two_hands - after.value(hand, after.choice(hand, allowed))
        later = _resplits(chance, waiting + 2, room) - _resplits(chance, waiting, room + 1)
        return two_hands + gain * later


def _resplits(chance: Fraction, waiting: int, room: int) -> Fraction:
    """Return the mean number of resplits, if each second card pairs with this chance."""
    if not (waiting and room):
        return Fraction(0)
    if_paired = 1 + _resplits(chance, waiting + 1, room - 1)
    return chance * if_paired + (1 - chance) * _resplits(chance, waiting - 1, room)
