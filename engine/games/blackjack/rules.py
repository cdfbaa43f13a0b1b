"""The rules of a blackjack table, and the bets that it takes."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Annotated, Literal, Self

from pydantic import Field, InstanceOf, NonNegativeInt, model_validator

from engine.errors import InputError
from engine.games.blackjack.side_bet_rules import TITLES, SideBet, SideBetTables
from engine.games.chance import Draw, card_draw
from engine.games.contract import MAIN_WAGER, Document, Stake
from engine.schema import StrictModel, quoted, suggestion

HIT, STAND, DOUBLE, SPLIT, SURRENDER = "hit", "stand", "double", "split", "surrender"
INSURE, DECLINE = "insure", "decline"

# A card's points, by rank. An ace counts 1 here; a hand decides whether one counts 11.
POINTS_BY_RANK = (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10, 1)
PEEKS_UNDER = {"ace-and-ten": (1, 10), "ace": (1,), "ten": (10,), "none": ()}
HARD_DOUBLES = {"9-11": (9, 10, 11), "10-11": (10, 11)}

INSURANCE_ODDS = 2
MAX_SEATS = 3
_POINTS_IN_A_DECK = 4 * sum(POINTS_BY_RANK)
_MOST_POINTS_IN_A_HAND = 21 + 10
_MOST_POINTS_FOR_THE_DEALER = 16 + 10
_KEYS_SINCE_VERSION_2 = {"dealer_22_pushes"}
_SURRENDER_IN_WORDS = {
    "none": "The player may not surrender.",
    "late": (
        "Late surrender: once the dealer has checked for blackjack, the player may give up the "
        "first two cards and get half the bet back."
    ),
    "early": (
        "Early surrender: the player may give up the first two cards and get half the bet back, "
        "even against a dealer's blackjack."
    ),
    "early-not-ace": (
        "Early surrender, except against an ace: the player may give up the first two cards and "
        "get half the bet back, even against a dealer's blackjack."
    ),
}

_Odds = Annotated[
    str, Field(pattern=r"^[1-9][0-9]?:[1-9][0-9]?$", title='odds such as "3:2" or "6:5"')
]


# Not strict, so that a list will do; its amounts are still strict.
_BySeat = Annotated[tuple[NonNegativeInt, ...], Field(strict=False)]


class BlackjackBet(StrictModel):
    """A blackjack bet: the amount on each seat, and on each seat's side bets, in minor units."""

    seats: _BySeat = Field(title="a list of amounts from the left, with 0 for an empty seat")
    side_bets: dict[str, _BySeat] = Field(default_factory=dict)

    @property
    def taken_seats(self) -> list[tuple[str, int]]:
        """The place and the amount of each seat that has a bet."""
        return [(f"seat {number}", amount) for number, amount in enumerate(self.seats, 1) if amount]

    @property
    def stakes(self) -> tuple[Stake, ...]:
        seats = (Stake(seat, MAIN_WAGER, amount) for seat, amount in self.taken_seats)
        return (*seats, *self.side_stakes)

    @cached_property
    def side_stakes(self) -> tuple[Stake, ...]:
        """The side bets that are placed, seat by seat."""
        return tuple(
            Stake(f"seat {at + 1} {title}", name, self.side_bets[name][at])
            for at in range(len(self.seats))
            for name, title in TITLES.items()
            if name in self.side_bets and self.side_bets[name][at]
        )

    @property
    def total(self) -> int:
        return sum(self.seats) + sum(map(sum, self.side_bets.values()))


class RulesOfPlay(StrictModel):
    """How the hands are dealt, played and paid."""

    decks: Annotated[int, Field(ge=1, le=8)] | Literal["infinite"] = Field(
        title='"infinite" or a whole number from 1 to 8',
        description=(
            "The number of decks in the shoe, which is shuffled before every round. From an "
            "infinite deck, every card is drawn with replacement."
        ),
    )
    dealer_hits_soft_17: bool
    peek: Literal["ace-and-ten", "ace", "ten", "none"] = Field(
        description=(
            "The face-up cards with which the dealer checks the face-down (hole) card for "
            'blackjack before the player acts. With "none" the dealer has no hole card.'
        )
    )
    blackjack_takes: Literal["all-bets", "original-bet"] = Field(
        description=(
            "What the player loses if the dealer turns out to have blackjack after the player has "
            "doubled or split."
        )
    )
    blackjack_pays: _Odds
    double_on: Literal["any", "9-11", "10-11"] = Field(
        description="The hands that may be doubled: any two cards, or these hard totals."
    )
    double_after_split: bool
    max_split_hands: int = Field(
        ge=1,
        le=4,
        description=(
            "The most hands that one seat can make by splitting. With 1, no pair may be split."
        ),
    )
    resplit_aces: bool
    hit_split_aces: bool
    split_tens: Literal["any", "same-rank"]
    surrender: Literal["none", "late", "early", "early-not-ace"] = Field(
        description="Whether the first two cards may be given up for half the bet. An early "
        "surrender escapes a dealer's blackjack too."
    )
    charlie: int = Field(
        ge=0,
        le=21,
        description=(
            "A hand that reaches this many cards without busting beats any dealer's hand but a "
            "blackjack. 0 turns the rule off."
        ),
    )
    stand_on_21: bool = Field(
        description="Whether a hand of 21 stands automatically, so that the player is not asked."
    )
    dealer_22_pushes: bool = Field(
        default=False,
        description=(
            "Whether a dealer's total of 22 is a push (the stake is returned) for hands that "
            "stood. A blackjack, and a hand that wins by the charlie rule, are still paid."
        ),
    )

    @model_validator(mode="after")
    def _refuse_rules_without_a_meaning(self) -> Self:
        if self.surrender == "late" and self.peek != "ace-and-ten":
            raise InputError(
                'surrender = "late" has no agreed meaning unless the dealer always checks for '
                'blackjack first; set peek = "ace-and-ten", or surrender = "early" or "none".'
            )
        if self.charlie in (1, 2):
            raise InputError(
                f"charlie = {self.charlie} would make every hand win as soon as it is dealt; use 3 "
                "or more, or 0 for none."
            )
        return self


class BlackjackRules(RulesOfPlay):
    """The rules of a blackjack table, with the side bets that it offers."""

    side_bets: tuple[InstanceOf[SideBet], ...] = ()

    @property
    def semantics(self) -> int:
        has_new_rule = self.decks == "infinite" or self.surrenders_early or self.dealer_22_pushes
        return 2 if has_new_rule or self.side_bets else 1

    @property
    def shoe(self) -> Draw:
        return card_draw(None if self.decks == "infinite" else self.decks)

    @property
    def draws(self) -> tuple[Draw, ...]:
        return (self.shoe,)

    @property
    def wagers(self) -> Mapping[str, int]:
        return {MAIN_WAGER: self.bet_unit} | {each.name: each.unit for each in self.side_bets}

    @property
    def surrenders_early(self) -> bool:
        """Whether a surrendered hand keeps half its bet even against a dealer's blackjack."""
        return self.surrender in ("early", "early-not-ace")

    def allows_surrender(self, up: int) -> bool:
        """Whether two cards may be given up against an up card of these points."""
        return self.surrender != "none" and (self.surrender, up) != ("early-not-ace", 1)

    def asks_surrender_before_peek(self, up: int) -> bool:
        """Whether surrender is offered as a separate question, before the dealer's peek."""
        return self.surrenders_early and self.allows_surrender(up) and up in PEEKS_UNDER[self.peek]

    @property
    def blackjack_odds(self) -> Fraction:
        """What a blackjack wins for each unit bet, such as 3/2."""
        return Fraction(*map(int, self.blackjack_pays.split(":")))

    @property
    def bet_unit(self) -> int:
        # Insurance and surrender both halve a bet.
        return lcm(2, self.blackjack_odds.denominator)

    @property
    def max_hands(self) -> int:
        """The most seats that can be played: three, or fewer if three could empty the shoe."""
        if self.decks == "infinite":
            return MAX_SEATS
        points = self.decks * _POINTS_IN_A_DECK - _MOST_POINTS_FOR_THE_DEALER
        return min(MAX_SEATS, points // (self.max_split_hands * _MOST_POINTS_IN_A_HAND))

    def sections(self) -> Document:
        unknown_keys = _KEYS_SINCE_VERSION_2 if self.semantics == 1 else ()
        rules = self.model_dump(exclude={"side_bets", *unknown_keys})
        side_bets = {each.name: each.table() for each in self.side_bets}
        return {"rules": rules} | ({"side_bets": side_bets} if side_bets else {})

    def warnings(self) -> tuple[str, ...]:
        found = [warning for each in self.side_bets for warning in each.warnings()]
        if self.blackjack_odds < 1:
            return (
                f"A blackjack pays {self.blackjack_pays}, which is less than an ordinary win.",
                *found,
            )
        return tuple(found)

    def level_bet(
        self, amount: int, hands: int, coins: int | None, wagers: Mapping[str, int]
    ) -> Document:
        if coins is not None:
            raise InputError("Blackjack has no coin levels; leave the coins out.")
        self._require_seats(hands)
        bet = {"seats": [wagers.get(MAIN_WAGER, amount)] * hands}
        side_bets = {name: [each] * hands for name, each in wagers.items() if name != MAIN_WAGER}
        return {**bet, "side_bets": side_bets} if side_bets else bet

    def read_bet(self, document: Document) -> BlackjackBet:
        bet = BlackjackBet.read(document, "bet")
        if len(bet.seats) > MAX_SEATS:
            raise InputError(f"The table has {MAX_SEATS} seats, not {len(bet.seats)}.")
        if not bet.taken_seats:
            raise InputError("Nothing is bet; put an amount above 0 on at least one seat.")
        self._require_seats(len(bet.taken_seats))
        if "side_bets" in document:
            self._check_side_bets(bet)
        return bet

    def _check_side_bets(self, bet: BlackjackBet) -> None:
        offered = [each.name for each in self.side_bets]
        if not offered:
            raise InputError("This game has no side bets; leave side_bets out of the bet.")
        for name, amounts in bet.side_bets.items():
            if name not in offered:
                raise InputError(
                    f"There is no side bet {quoted(name)}; {suggestion(name, offered)}"
                )
            if len(amounts) != len(bet.seats):
                raise InputError(
                    f"bet.side_bets.{name} needs an amount for each of the {len(bet.seats)} seats "
                    f"in bet.seats, but has {len(amounts)}; write 0 for no bet."
                )
            for seat, (amount, main) in enumerate(zip(amounts, bet.seats, strict=True), 1):
                if amount and not main:
                    raise InputError(
                        f"Seat {seat} has the side bet {name} but no main bet; bet on the seat too."
                    )

    def max_payout(self, bet: BlackjackBet) -> int:
        most_stakes = max(2, self.max_split_hands * (2 if self.double_after_split else 1))
        hands = sum(bet.seats) * max(Fraction(2 * most_stakes), 1 + self.blackjack_odds)
        sides = (sum(bet.side_bets.get(each.name, ())) * each.top_pay for each in self.side_bets)
        return int(hands + sum(sides))

    def _require_seats(self, seats: int) -> None:
        if not 1 <= seats <= self.max_hands:
            raise InputError(f"This game is played on 1 to {self.max_hands} seats, not {seats}.")

    def describe(self) -> tuple[str, ...]:
        doubles = (
            "any two cards" if self.double_on == "any" else f"a hard total of {self.double_on}"
        )
        sentences = [
            f"{self._describe_shoe()} Blackjack pays {self.blackjack_pays}.",
            (
                f"The dealer {'hits' if self.dealer_hits_soft_17 else 'stands on'} soft 17 (a 17 "
                "that counts an ace as 11)."
            ),
            self._describe_peek(),
            (
                f"The player may double on {doubles}, "
                f"{'including' if self.double_after_split else 'but not'} after a split."
            ),
            self._describe_splits(),
            _SURRENDER_IN_WORDS[self.surrender],
            "Insurance pays 2:1. A player with blackjack is not offered even money instead.",
        ]
        if self.dealer_22_pushes:
            paid = "a blackjack and a Charlie (see below) are" if self.charlie else "a blackjack is"
            sentences.append(
                "If the dealer makes 22, hands that stood are a push (the stake is returned); "
                f"{paid} still paid."
            )
        if self.charlie:
            sentences.append(
                f"A hand of {self.charlie} cards that has not bust (a Charlie) beats any dealer's "
                "hand but a blackjack."
            )
        if self.stand_on_21:
            sentences.append("A hand of 21 stands automatically.")
        return (*sentences, *(each.describe() for each in self.side_bets))

    def _describe_shoe(self) -> str:
        if self.decks == "infinite":
            return "The deck is infinite: every card is drawn from all 52, with replacement."
        shoe = "1 deck" if self.decks == 1 else f"{self.decks} decks"
        return f"{shoe}, shuffled for every round."

    def _describe_peek(self) -> str:
        if self.peek == "ace-and-ten":
            return (
                "The dealer checks for blackjack before play when showing an ace or a ten-value "
                "card."
            )
        check = {
            "ace": "The dealer checks for blackjack before play only when showing an ace",
            "ten": "The dealer checks for blackjack before play only when showing a ten-value card",
            "none": (
                "The dealer has no face-down (hole) card, and takes a second card only after play"
            ),
        }[self.peek]
        takes = (
            "all bets, including doubles and splits"
            if self.blackjack_takes == "all-bets"
            else "only the original bet"
        )
        return f"{check}. A dealer's blackjack that is found after play takes {takes}."

    def _describe_splits(self) -> str:
        if self.max_split_hands == 1:
            return "Pairs may not be split."
        tens = (
            "Any two ten-value cards count as a pair"
            if self.split_tens == "any"
            else "Ten-value cards are a pair only if they have the same rank"
        )
        aces = "may be hit" if self.hit_split_aces else "get one card each"
        if self.max_split_hands > 2:
            aces += " and may be resplit" if self.resplit_aces else " and are not resplit"
        return (
            f"A pair may be split, to make up to {self.max_split_hands} hands. {tens}. Split aces "
            f"{aces}."
        )


class BlackjackSections(StrictModel):
    """The tables of a blackjack game's file."""

    rules: RulesOfPlay
    side_bets: SideBetTables = Field(default_factory=SideBetTables)

    def joined(self) -> BlackjackRules:
        """The rules that these tables give."""
        return BlackjackRules.model_construct(
            **dict(self.rules), side_bets=self.side_bets.offered()
        )
