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
    "none": "No surrender.",
    "late": "Late surrender.",
    "early": "Early surrender: half the bet is returned, even against a dealer's blackjack.",
    "early-not-ace": "Early surrender, but none against an ace: half the bet is returned, even "
    "against a dealer's blackjack.",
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
        description="Decks in the shoe, shuffled for every round. From an infinite deck, every "
        "card is drawn with replacement.",
    )
    dealer_hits_soft_17: bool
    peek: Literal["ace-and-ten", "ace", "ten", "none"] = Field(
        description='The up cards under which the dealer checks for blackjack. With "none" there '
        "is no hole card."
    )
    blackjack_takes: Literal["all-bets", "original-bet"] = Field(
        description="What the player loses to a dealer's blackjack that was not checked for."
    )
    blackjack_pays: _Odds
    double_on: Literal["any", "9-11", "10-11"] = Field(
        description="The hands that may be doubled: any two cards, or these hard totals."
    )
    double_after_split: bool
    max_split_hands: int = Field(ge=1, le=4, description="With 1, no pair may be split.")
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
        description="So many cards without busting beat all but a blackjack; 0 for none.",
    )
    stand_on_21: bool = Field(description="Whether a hand of 21 stands without being asked.")
    dealer_22_pushes: bool = Field(
        default=False,
        description="Whether a dealer's 22 returns the stakes of standing hands. A blackjack and "
        "a Charlie are still paid.",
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
                f"charlie = {self.charlie} would make every hand win as dealt; "
                "use 3 or more, or 0 for none."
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
        """Whether surrender is a question of its own, and not one of a hand's first choices."""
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
        """The most seats: three, unless so many could empty the shoe, as with one deck."""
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
            return (f"A blackjack pays {self.blackjack_pays}, less than an ordinary win.", *found)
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
            raise InputError("Nothing is bet; put an amount above 0 on a seat.")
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
                    f"bet.side_bets.{name} needs an amount for each of the {len(bet.seats)} in "
                    f"bet.seats, but has {len(amounts)}; write 0 for no bet."
                )
            for seat, (amount, main) in enumerate(zip(amounts, bet.seats, strict=True), 1):
                if amount and not main:
                    raise InputError(f"Seat {seat} has {name} but no bet; bet on the seat too.")

    def max_payout(self, bet: BlackjackBet) -> int:
        most_stakes = max(2, self.max_split_hands * (2 if self.double_after_split else 1))
        hands = sum(bet.seats) * max(Fraction(2 * most_stakes), 1 + self.blackjack_odds)
        sides = (sum(bet.side_bets.get(each.name, ())) * each.top_pay for each in self.side_bets)
        return int(hands + sum(sides))

    def _require_seats(self, seats: int) -> None:
        if not 1 <= seats <= self.max_hands:
            raise InputError(f"This game is played on 1 to {self.max_hands} seats, not {seats}.")

    def describe(self) -> tuple[str, ...]:
        doubles = "any two cards" if self.double_on == "any" else f"hard {self.double_on}"
        sentences = [
            f"{self._describe_shoe()} Blackjack pays {self.blackjack_pays}.",
            f"The dealer {'hits' if self.dealer_hits_soft_17 else 'stands on'} soft 17.",
            self._describe_peek(),
            f"Double on {doubles}, {'also' if self.double_after_split else 'not'} after a split.",
            self._describe_splits(),
            _SURRENDER_IN_WORDS[self.surrender],
            "Insurance pays 2:1; there is no even money.",
        ]
        if self.dealer_22_pushes:
            paid = "a blackjack and a Charlie are" if self.charlie else "a blackjack is"
            sentences.append(f"A dealer's 22 pushes with standing hands; {paid} still paid.")
        if self.charlie:
            sentences.append(f"{self.charlie} cards without busting beat all but a blackjack.")
        if self.stand_on_21:
            sentences.append("A hand stands by itself on 21.")
        return (*sentences, *(each.describe() for each in self.side_bets))

    def _describe_shoe(self) -> str:
        if self.decks == "infinite":
            return "An infinite deck: every card is drawn from all 52, with replacement."
        shoe = "1 deck" if self.decks == 1 else f"{self.decks} decks"
        return f"{shoe}, shuffled for every round."

    def _describe_peek(self) -> str:
        if self.peek == "ace-and-ten":
            return "The dealer checks for blackjack under an ace or a ten."
        check = {
            "ace": "The dealer checks for blackjack under an ace only",
            "ten": "The dealer checks for blackjack under a ten only",
            "none": "There is no hole card",
        }[self.peek]
        takes = "all bets" if self.blackjack_takes == "all-bets" else "only the original bet"
        return f"{check}; a blackjack found later takes {takes}."

    def _describe_splits(self) -> str:
        if self.max_split_hands == 1:
            return "No splitting."
        tens = "any two tens" if self.split_tens == "any" else "tens of one rank only"
        aces = "may be hit" if self.hit_split_aces else "get one card"
        if self.max_split_hands > 2:
            aces += " and may be resplit" if self.resplit_aces else " and are not resplit"
        return f"Split to {self.max_split_hands} hands, {tens}; split aces {aces}."


class BlackjackSections(StrictModel):
    """The tables of a blackjack game's file."""

    rules: RulesOfPlay
    side_bets: SideBetTables = Field(default_factory=SideBetTables)

    def joined(self) -> BlackjackRules:
        """The rules that these tables give."""
        return BlackjackRules.model_construct(
            **dict(self.rules), side_bets=self.side_bets.offered()
        )
