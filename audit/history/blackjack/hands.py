"""A row's cards and actions, shared out among its seats and hands.

This only finds where each hand ends. Whether its actions were legal is for the engine to say.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from audit.history.blackjack.actions import Groups
from audit.history.cards import spelt
from audit.history.problems import (
    CARDS_LEFT_OVER,
    ILLEGAL_ACTION,
    ILLEGAL_STAKE,
    MISSING_CARDS,
    UncheckedRowError,
    WrongRoundError,
)
from engine.cards import ACE, Card, rank_of
from engine.games.blackjack.hands import POINTS, count, is_blackjack
from engine.games.blackjack.rules import (
    DECLINE,
    DOUBLE,
    HIT,
    INSURE,
    SPLIT,
    STAND,
    SURRENDER,
    BlackjackRules,
)

MAX_SEATS = 7  # a full table; a game file cannot say how many its supplier offers
# The ways in which a hand may end by itself. Some engines record a stand there, and some do not.
NATURAL, TWENTY_ONE, DOUBLED, NO_MORE_CARDS = ENDINGS = ("natural", "21", "doubled", "no more")
_MOST_TRIES = 500
_ANSWERS = frozenset((INSURE, DECLINE, SURRENDER))  # which may come before any hand is played
_BUST, _STOOD = "bust", "stood"


@dataclass(slots=True)
class FileHand:
    """A hand's final cards, and the actions that were taken on it, starting with any splits."""

    cards: list[Card]
    actions: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Seat:
    """A seat's hands, in the order in which they were played."""

    hands: list[FileHand]
    is_insured: bool = False


class FileRound(NamedTuple):
    """A round as its row tells it."""

    seats: list[Seat]
    dealer: list[Card]  # the up card first
    oddities: int  # stands that were missing or not expected, given the file's habits

    @property
    def misfit(self) -> tuple[int, int]:
        """A score of how unlikely it is that the row means this round. The lowest wins."""
        pairs = ({POINTS[hand.cards[0]] for hand in seat.hands} for seat in self.seats)
        return sum(len(each) > 1 for each in pairs), self.oddities


class Cards(NamedTuple):
    """A row's cards. The player's are in `hands` if the row marks those off, or else `in_a_row`."""

    hands: Sequence[list[Card]]
    in_a_row: Sequence[Card]
    dealer: Sequence[Card] | None  # None if they are in the row too


@dataclass(frozen=True)
class Habits:
    """How one file lists a round."""

    split_cards: str  # as the option of that name
    deal_order: str  # "P" is a card to each seat, and "D" one to the dealer
    stands_after: frozenset[str]  # the ENDINGS after which it records a stand


def share_out(
    rules: BlackjackRules, habits: Habits, cards: Cards, groups: Groups, seats: int
) -> list[FileRound]:
    """Return each round that these cards and actions can make, the likeliest first.

    Where several seats' hands are listed as they ended, a split or a surrender may be one seat's or
    a later one's. Marked-off hands tell their own number of seats.
    """
    fits, errors = [], []
    untried: list[frozenset[int]] = [frozenset()]
    for _ in range(_MOST_TRIES):
        sharing = _Sharing(rules, habits, cards, groups, seats, passed_on := untried.pop(0))
        try:
            fits.append(sharing.round())
        except WrongRoundError as error:
            errors.append(error)
        untried += (
            passed_on | {at} for at in range(max(passed_on, default=-1) + 1, sharing.choices)
        )
        if not untried:
            break
    else:
        raise UncheckedRowError("too many splits", "The row does not show which seats were split.")
    if not fits:
        raise errors[0]
    return sorted(fits, key=attrgetter("misfit")) if fits[1:] else fits


class _Sharing:
    def __init__(
        self,
        rules: BlackjackRules,
        habits: Habits,
        cards: Cards,
        groups: Groups,
        seats: int,
        passed_on: frozenset[int],
    ) -> None:
        """`passed_on` numbers the `choices` at which an action is left for a later hand."""
        self.choices, self._passed_on = 0, passed_on
        self._rules, self._habits = rules, habits
        self._marked, self._row = deque(cards.hands), deque(cards.in_a_row)
        self._has_marks, self._has_dealer = bool(cards.hands), cards.dealer is not None
        self._is_as_dealt = not cards.hands and habits.split_cards != "by-hand"
        self._dealer = list(cards.dealer or ())
        groups = _with_splits_first(groups, len(cards.hands))
        splits = sum(group.count(SPLIT) for group in groups)
        self._seats = max(1, len(cards.hands) - splits) if cards.hands else seats
        if not 1 <= self._seats <= MAX_SEATS:
            raise WrongRoundError(ILLEGAL_STAKE, f"The round has {self._seats:,} seats.")
        self._groups = groups
        self._actions: deque[str] = deque()
        self._oddities = 0

    def round(self) -> FileRound:
        dealt = self._deal() if self._is_as_dealt else []
        insured, surrenders = self._opening_answers()
        seats = []
        for at in range(self._seats):
            first = FileHand(dealt[at] if dealt else self._next_hand())
            is_natural = len(first.cards) == 2 and is_blackjack(tuple(first.cards))
            if surrenders and not is_natural and surrenders.pop(0) == SURRENDER:
                self._actions.appendleft(SURRENDER)
            seats.append(Seat(self._seat(first, at == self._seats - 1), insured[at]))
        if not self._has_dealer:
            self._dealer += self._row
        elif left := [*self._row, *(card for hand in self._marked for card in hand)]:
            raise _left_over(left)
        return FileRound(seats, self._dealer, self._oddities)

    def _deal(self) -> list[list[Card]]:
        dealt: list[list[Card]] = [[] for _ in range(self._seats)]
        for receiver in "PP" if self._has_dealer else self._habits.deal_order:
            for cards in dealt if receiver == "P" else [self._dealer]:
                cards.append(self._take())
        return dealt

    def _opening_answers(self) -> tuple[list[bool], list[str]]:
        """Take out the answers on insurance, and those on early surrender, which precede play."""
        groups, seats = self._groups, self._seats
        insured, surrenders = [False] * seats, list[str]()
        if all(_ANSWERS.isdisjoint(group) for group in groups):
            self._actions = deque(chain.from_iterable(groups))
            return insured, surrenders
        is_by_seat = len(groups) == seats > 1 and not all(len(group) == 1 for group in groups)
        if is_by_seat and all(INSURE not in group[1:] for group in groups):
            insured = [group[:1] == (INSURE,) for group in groups]
            actions = deque(each for group in groups for each in group if each != INSURE)
        else:
            actions = deque(each for group in groups for each in group)
            is_offered = rank_of(self._dealer[0]) == ACE
            for at in range(seats):
                if actions and (actions[0] == INSURE or (actions[0] == DECLINE and is_offered)):
                    insured[at] = actions.popleft() == INSURE
            if self._rules.asks_surrender_before_peek(POINTS[self._dealer[0]]):
                while actions and actions[0] in (SURRENDER, DECLINE) and len(surrenders) < seats:
                    surrenders.append(actions.popleft())
        if INSURE in actions:
            raise WrongRoundError(
                ILLEGAL_ACTION, "Insurance was taken at a point where it is not offered."
            )
        self._actions = deque(each for each in actions if each != DECLINE)
        return insured, surrenders

    def _seat(self, first: FileHand, is_last_seat: bool) -> list[FileHand]:
        hands, actions = list[FileHand](), self._actions
        waiting = [first]  # the next to be played is the last
        while waiting:
            hand = waiting.pop()
            if not hand.cards:
                hand.cards = self._next_hand()
            elif len(hand.cards) == 1:
                hand.cards.append(self._take())
            while (
                actions
                and actions[0] == SPLIT
                and self._is_own_split(hand, bool(hands or waiting), is_last_seat)
            ):
                hand.actions.append(actions.popleft())
                waiting.append(self._split(hand))
            is_split = bool(hands or waiting)
            splits = len(hand.actions)
            self._play(hand, is_split, is_last=is_last_seat and not waiting)
            if hand.actions[splits : splits + 1] == [SPLIT]:
                detail = f"The player chose to split {spelt(hand.cards[:2])}, which is not a pair."
                raise WrongRoundError(ILLEGAL_ACTION, detail)
            hands.append(hand)
        return hands

    def _is_own_split(self, hand: FileHand, is_split: bool, is_last_seat: bool) -> bool:
        """Return whether the split that comes next is this hand's, and not a later one's."""
        if self._is_as_dealt:
            is_pair = POINTS[hand.cards[0]] == POINTS[hand.cards[1]]
            return is_pair or not self._ending(hand.cards, is_split)
        return is_last_seat or len(hand.cards) > 2 or not self._passes_on()

    def _passes_on(self) -> bool:
        """Return whether this try leaves the next action for a later hand."""
        self.choices += 1
        return self.choices - 1 in self._passed_on

    def _split(self, hand: FileHand) -> FileHand:
        if not self._is_as_dealt:
            return FileHand([])
        new = FileHand([hand.cards.pop()])
        hand.cards.append(self._take())
        if self._habits.split_cards == "at-once":
            new.cards.append(self._take())
        return new

    def _play(self, hand: FileHand, is_split: bool, is_last: bool) -> None:
        """Give the hand its actions and cards. The last hand gets all the actions that are left."""
        actions = self._actions
        listed = deque(hand.cards[2:])
        del hand.cards[2:]
        ending = self._ending(hand.cards, is_split)
        while actions and (listed or not ending or (is_last and actions[0] != STAND)):
            action = actions[0]
            if action in (HIT, DOUBLE):
                if self._has_marks and not listed and not is_last:
                    break
                if listed or (not self._has_marks and self._row):
                    hand.cards.append(listed.popleft() if listed else self._take())
                elif not ending:
                    raise WrongRoundError(
                        MISSING_CARDS, f"No card is listed for a {action} on {spelt(hand.cards)}."
                    )
            elif not (action == STAND or is_last or listed) and (
                action == SPLIT or hand.actions or is_split or self._passes_on()
            ):
                break  # the hand stood with no word, and the action is a later hand's
            hand.actions.append(actions.popleft())
            if action in (STAND, SURRENDER):
                ending = _STOOD
                if listed and not actions:
                    break
            else:
                is_bust = (ending := self._ending(hand.cards, is_split)) == _BUST
                ending = DOUBLED if action == DOUBLE and not is_bust else ending
        if listed:
            raise _left_over(listed)
        self._take_stand(hand, ending, is_last)

    def _take_stand(self, hand: FileHand, ending: str, is_last: bool) -> None:
        actions = self._actions
        is_next = bool(actions) and actions[0] == STAND
        is_usual = ending in self._habits.stands_after
        is_optional = self._has_marks and ending in ENDINGS
        if is_next and (is_usual or (is_optional and (is_last or not self._passes_on()))):
            hand.actions.append(actions.popleft())
        elif is_usual or not ending:
            self._oddities += 1
        if is_last and actions:
            self._oddities += 1
            hand.actions += actions
            actions.clear()

    def _ending(self, cards: Sequence[Card], is_split: bool) -> str:
        """Return how the hand has ended by itself, or "" if the player has a choice."""
        rules, total = self._rules, count(tuple(cards))[0]
        if total > 21:
            return _BUST
        if total == 21 and len(cards) == 2 and not is_split:
            return NATURAL
        is_split_ace = is_split and rank_of(cards[0]) == ACE and not rules.hit_split_aces
        if is_split_ace or len(cards) == rules.charlie:
            return NO_MORE_CARDS
        is_asked = not rules.stand_on_21 and TWENTY_ONE in self._habits.stands_after
        return TWENTY_ONE if total == 21 and not is_asked else ""

    def _next_hand(self) -> list[Card]:
        if not self._has_marks:
            return [self._take(), self._take()]
        if not self._marked or len(self._marked[0]) < 2:
            raise WrongRoundError(
                MISSING_CARDS,
                "A hand has fewer than the two cards that a deal or a split gives it.",
            )
        return list(self._marked.popleft())

    def _take(self) -> Card:
        if not self._row:
            raise WrongRoundError(MISSING_CARDS, "The actions call for more cards than are listed.")
        return self._row.popleft()


def _with_splits_first(groups: Groups, hands: int) -> Groups:
    """Mend a file's habit of starting every hand of a split with "split", the last one too."""
    if len(groups) != hands or hands < 2 or any(SPLIT not in group[:2] for group in groups):
        return groups
    first, *others = (tuple(each for each in group if each != SPLIT) for group in groups)
    at = groups[0].index(SPLIT)
    return (first[:at] + (SPLIT,) * (hands - 1) + first[at:], *others)


def _left_over(cards: Sequence[Card]) -> WrongRoundError:
    return WrongRoundError(
        CARDS_LEFT_OVER,
        f"The player has {spelt(cards)}, but no listed action would have drawn that.",
    )
